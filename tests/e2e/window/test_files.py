"""Starting the program, and the files that it writes."""

import subprocess
from xml.etree import ElementTree

import pytest
from desktop_driver import share_that_differs


def test_a_saved_result_reopens_with_its_cut(launch, tmp_path):
    desktop = launch("--sample", "iris")
    desktop.wait_for_tree()
    desktop.press("ctrl+bracketright", "alt+bracketright")
    desktop.wait_for_frame(lambda frame: (frame.rows.clusters, frame.columns.clusters) == (4, 2))
    before = desktop.wait_for_tree().cells(desktop.screenshot())
    desktop.export("ctrl+s", "saved.h5")
    desktop.export("ctrl+e", "figure.svg")
    assert desktop.quit() == 0

    texts = {element.text for element in ElementTree.parse(tmp_path / "figure.svg").iter()}
    assert {"4", "setosa", "petal_width"} <= texts

    reopened = launch("saved.h5")
    frame = reopened.wait_for_tree()
    assert (frame.rows.clusters, frame.columns.clusters) == (4, 2)
    assert share_that_differs(frame.cells(reopened.screenshot()), before) < 0.02


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--sample", "nothing"], 2, "golub"),
        (["a.csv", "b.csv"], 2, "one file"),
        (["--nonsense"], 2, "--nonsense"),
        ([], 1, "no display"),
    ],
)
def test_a_start_that_cannot_work_says_why(desktop_program, tmp_path, arguments, status, words):
    environment = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    done = subprocess.run(
        [desktop_program, *arguments], env=environment, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == status
    assert done.stderr.splitlines()[-1].startswith("coppice: ")
    assert words in done.stderr
