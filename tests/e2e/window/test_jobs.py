"""Running, cancelling, and the ways out of a failure."""

import numpy as np
import pytest
from desktop_driver import QUESTION, wait_for

FLAT_ROW = """id,a,b,c,d,e,f
p,1,2,4,3,2,1
flat,3,3,3,3,3,3
q,5,1,2,4,2,1
r,1,5,2,2,2,7
s,2,2,3,4,5,6
t,6,5,4,1,1,2
"""


@pytest.fixture
def busy_desktop(launch, tmp_path):
    """A window whose job would run for many minutes."""
    points = np.random.default_rng(1).standard_normal((600_000, 24), dtype=np.float32)
    np.save(tmp_path / "large.npy", points)
    desktop = launch("large.npy")
    desktop.wait_for_frame()
    desktop.press("ctrl+Return")
    desktop.wait_for_message("progress: Cluster rows")
    yield desktop
    (tmp_path / "large.npy").unlink()


def test_a_run_can_be_cancelled(busy_desktop):
    busy_desktop.press("ctrl+period")
    busy_desktop.wait_for_message("problem: Cancelled")
    assert busy_desktop.quit() == 0


def test_the_window_can_close_during_a_run(busy_desktop):
    assert busy_desktop.quit() == 0


def test_another_file_can_be_opened_and_run_during_a_run(busy_desktop, tmp_path):
    (tmp_path / "points.csv").write_text("x,y\n0,1\n1,5\n3,2\n7,4\n")
    busy_desktop.choose_file("ctrl+o", "^Open ", "points.csv")
    busy_desktop.answer("Discard")
    busy_desktop.leave_dialog(QUESTION)
    busy_desktop.wait_for_frame(lambda frame: frame.rows.count == 4)
    busy_desktop.press("ctrl+Return")
    assert busy_desktop.wait_for_tree().rows.count == 4
    assert busy_desktop.quit() == 0


def test_a_bad_file_gets_its_message_and_can_be_read_again(launch, tmp_path):
    path = tmp_path / "bad.csv"
    path.write_text("a,b\n1,2\n3,oops\n5,6\n7,8\n9,1\n")
    desktop = launch("bad.csv")
    message = desktop.wait_for_message("problem: This File Cannot Be Read")
    assert "line 3" in message
    assert "oops" in message

    path.write_text(path.read_text().replace("oops", "NA"))
    desktop.press("F5")
    assert desktop.wait_for_frame().rows.count == 5


def test_constant_rows_are_dropped_on_offer(launch, tmp_path):
    (tmp_path / "flat.csv").write_text(FLAT_ROW)
    desktop = launch("flat.csv")
    desktop.wait_for_frame()
    desktop.press("ctrl+Return")
    assert '"flat"' in desktop.wait_for_message("problem: ")

    def accept_offer():
        desktop.press("alt+d")
        return len(desktop.logged("Average, correlation: started")) == 2

    wait_for(accept_offer, "the offer")
    assert desktop.wait_for_tree().rows.count == 5
