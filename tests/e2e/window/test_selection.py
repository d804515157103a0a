"""Selecting in the heatmap, and what follows: copies, flips, subsets, the look, and undo."""

import json
import subprocess

import h5py
import numpy as np
import pytest
from desktop_driver import wait_for
from scipy.cluster import hierarchy

N_ROWS = 24


@pytest.fixture
def coppice(desktop_program, tmp_path):
    def run(*arguments):
        subprocess.run([desktop_program.with_name("coppice"), *arguments], cwd=tmp_path, check=True)

    return run


@pytest.fixture
def tree(coppice, tmp_path):
    """Leaves r.h5, with three clear clusters of rows, and gives its tree."""
    values = np.random.default_rng(1).normal(size=(N_ROWS, 6))
    values += np.array([-9, 0, 20])[np.arange(N_ROWS) % 3, None]
    lines = [f"g{i},{'xy'[i % 2]}," + ",".join(map(str, row)) for i, row in enumerate(values)]
    (tmp_path / "in.csv").write_text("\n".join(["id,kind,a,b,c,d,e,f", *lines, ""]))
    coppice("hac", "in.csv", "-k", "3", "-o", "r.h5", "--tree", "tree.npy")
    return np.load(tmp_path / "tree.npy")


def after(desktop, start, act):
    """Acts, and returns the next debug message that has this start."""
    seen = len(desktop.logged(start))
    act()
    return wait_for(lambda: desktop.logged(start)[seen:], start)[0]


def copy(desktop, keys="ctrl+c"):
    after(desktop, "copied: ", lambda: desktop.press(keys))
    command = ["xclip", "-out", "-selection", "clipboard"]
    return subprocess.check_output(command, env=desktop.environment, text=True).splitlines()


def click(desktop, x, y, button=1):
    desktop.xdotool("mousemove", x, y, "click", button)


def test_a_branch_is_copied_flipped_and_clustered_again(launch, tree, tmp_path):
    names = [f"g{leaf}" for leaf in hierarchy.leaves_list(tree)]
    desktop = launch("r.h5")
    frame = desktop.wait_for_tree()
    branch = frame.rows.line + 8, frame.rows.pixel(11)
    assert after(desktop, "selection: ", lambda: click(desktop, *branch)) == "8 rows, 0 columns"
    assert copy(desktop) == names[8:16]

    after(desktop, "appearance: ", lambda: desktop.click("Flip"))
    assert copy(desktop) == names[8:16][::-1]
    assert [line.split("\t")[0] for line in copy(desktop, "ctrl+shift+c")[1:]] == names[15:7:-1]
    desktop.export("ctrl+shift+e", "part.npy")
    with h5py.File(tmp_path / "r.h5") as result:
        expected = result["matrix"][:][hierarchy.leaves_list(tree)[15:7:-1]]
    assert np.array_equal(np.load(tmp_path / "part.npy"), expected)

    assert after(desktop, "appearance: ", lambda: desktop.press("ctrl+z")) == "{}"
    assert copy(desktop) == names[8:16]
    desktop.press("ctrl+r")
    desktop.wait_for_frame(lambda frame: frame.rows.count == 8 and frame.rows.clusters)


def test_keys_drags_and_undo_change_the_selection_and_the_cut(launch, tree):
    names = [f"g{leaf}" for leaf in hierarchy.leaves_list(tree)]
    desktop = launch("r.h5")
    frame = desktop.wait_for_tree()
    desktop.hold(*((frame.columns.end + 12, frame.rows.pixel(row)) for row in (2, 4)))
    desktop.release()
    assert copy(desktop) == names[2:5]
    desktop.press("shift+Down", "shift+Down")
    assert copy(desktop) == names[16:]
    desktop.press("ctrl+z", "ctrl+z", "ctrl+z", "ctrl+shift+z")
    assert copy(desktop) == names[2:5]

    desktop.press("ctrl+bracketright")
    desktop.wait_for_frame(lambda frame: frame.rows.clusters == 4)
    desktop.press("ctrl+z")
    desktop.wait_for_frame(lambda frame: frame.rows.clusters == 3)


def test_a_pasted_list_is_found_and_the_rest_reported(launch, tree):
    desktop = launch("r.h5")
    desktop.wait_for_tree()
    absent = [f"absent{i}" for i in range(9000)]  # more than a text field holds
    command = ["xclip", "-quiet", "-selection", "clipboard"]
    with subprocess.Popen(
        command, env=desktop.environment, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as owner:
        owner.stdin.write("\r\n".join(["G3", *absent, "g17"]).encode())
        owner.stdin.close()
        owner.stderr.readline()

        def is_found():
            desktop.press("ctrl+v")
            return desktop.logged("search: ")

        outcome = wait_for(is_found, "the search")[0]
        owner.terminate()
    assert outcome == "2 rows; 9000 of 9002 not found"
    desktop.wait_for_text("9000 not found: absent0, absent1")


def test_the_look_is_saved_and_gives_the_same_figure_as_the_flags(launch, tree, coppice, tmp_path):
    desktop = launch("r.h5")
    frame = desktop.wait_for_tree()
    click(desktop, frame.columns.start - 10, frame.rows.pixel(3), button=3)
    after(desktop, "appearance: ", lambda: desktop.click("Split by “kind”"))
    desktop.focus(desktop.window)
    desktop.click("Look")
    desktop.click("Lowest value")
    look = after(desktop, "appearance: ", lambda: desktop.press("Tab", "1", "2", "Return"))
    assert json.loads(look) == {"split-rows": "kind", "color-max": "12"}
    desktop.export("ctrl+s", "saved.h5")
    desktop.export("ctrl+e", "window.svg")

    coppice("plot", "r.h5", "--plot", "flags.svg", "--split-rows", "kind", "--color-max", "12")
    coppice("plot", "saved.h5", "--plot", "saved.svg")
    coppice("plot", "r.h5", "--plot", "plain.svg")
    figures = {path.stem: path.read_text() for path in tmp_path.glob("*.svg")}
    assert figures["window"] == figures["flags"] == figures["saved"] != figures["plain"]
    assert desktop.quit() == 0
    assert launch("saved.h5").wait_for_message("appearance: ") == look
