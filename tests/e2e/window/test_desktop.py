"""The steps, the forms, unsaved results, and fitting in on a desktop."""

import configparser
import json

import h5py
import pytest
from coppice_process import SAMPLES
from desktop_driver import QUESTION, wait_for


def test_proposed_steps_are_explained_edited_and_brought_back(launch, tmp_path):
    desktop = launch(SAMPLES / "expression" / "spellman.tsv")
    desktop.wait_for_text("These look like log ratios")
    desktop.click("Remove “Centre on the mean”")
    desktop.click("Use the Proposal")
    desktop.find("Centre on the mean")
    desktop.click("Remove “Drop rows missing a share over”")
    desktop.add_step("Choose Rows", "Keep rows by name")
    desktop.wait_for_text("Fill in “Keep rows by name”")
    desktop.type("YAR007C, YAL022C, YAL040C, NOSUCH")
    desktop.click("Cluster")
    desktop.click("Both")
    desktop.click("Rows")
    desktop.press("ctrl+Return")
    desktop.wait_for_text('"NOSUCH"')
    assert desktop.wait_for_tree().rows.count == 3

    desktop.export("ctrl+s", "three.h5")
    with h5py.File(tmp_path / "three.h5") as result:
        steps = json.loads(result.attrs["job"])["prepare"]
        assert list(result["rows/names"].asstr()) == ["YAL022C", "YAL040C", "YAR007C"]
    assert {name for name, value in steps.items() if value} == {"keep-rows", "center"}


def test_the_form_follows_the_method(launch):
    desktop = launch("--sample", "iris")
    desktop.wait_for_tree()
    desktop.click("Hierarchical clustering")
    desktop.click("k-means")
    desktop.find("Restarts")
    assert "Linkage" not in desktop.texts()
    desktop.click("Run")
    desktop.wait_for_message("K-means, k = 3: done")
    desktop.click("Ward, euclidean")
    desktop.find("Linkage")


def test_unsaved_results_are_not_lost_without_a_question(launch, tmp_path):
    desktop = launch("--sample", "iris")
    desktop.wait_for_tree()
    desktop.press("ctrl+bracketright")
    desktop.wait_for_frame(lambda frame: frame.rows.clusters == 4)
    for ask in lambda: desktop.press("ctrl+w"), lambda: desktop.click("Remove the selected result"):
        ask()
        desktop.answer("Cancel")
        desktop.leave_dialog(QUESTION)
        assert "Ward, euclidean" in desktop.texts()

    desktop.press("ctrl+q")
    desktop.answer("Save…")
    desktop.choose_file(None, "^Save ", "kept.h5", may_quit=True)
    assert desktop.process.wait(60) == 0
    with h5py.File(tmp_path / "kept.h5") as result:
        assert result["arrays/row_labels"][:].max() == 4


def test_size_panels_and_style_are_remembered(launch, home):
    desktop = launch("--sample", "iris")
    desktop.wait_for_tree()
    desktop.click("Sidebar")
    desktop.xdotool("windowsize", desktop.window, 1000, 680)
    wait_for(lambda: desktop.widgets()[0].width <= 1000, "the new size")
    desktop.click("Main menu")
    desktop.click("Style")
    desktop.click("Dark")
    wait_for(lambda: desktop.screenshot()[:40, :900].mean() < 100, "the dark style")
    desktop.press("Escape")
    wait_for(lambda: "Dark" not in desktop.texts(), "the menu to close")
    size = desktop.widgets()[0].width, desktop.widgets()[0].height
    assert desktop.quit() == 0
    assert not desktop.log().count("question: ")

    desktop = launch("--sample", "iris")
    desktop.wait_for_tree()
    window, *widgets = desktop.widgets()
    assert (window.width, window.height) == size
    assert {"CopSidebar", "CopInspector"} & {w.kind for w in widgets} == {"CopInspector"}
    assert desktop.screenshot()[:40, :900].mean() < 100
    state = configparser.ConfigParser()
    state.read(home / ".local/state/coppice/window.ini")
    assert state["Window"]["version"] == "1"


@pytest.mark.parametrize("screen_size", ["2600x1480"])
def test_a_dense_screen_of_720_lines_fits_every_control_with_a_name(launch):
    desktop = launch("--sample", "iris", GDK_SCALE="2", GTK_A11Y="test")
    desktop.wait_for_frame(lambda frame: frame.rows.clusters)

    def check():
        widgets = desktop.widgets()
        assert [w for w in widgets if w.lacks_name] == []
        for window in (w for w in widgets if w.kind in ("CopWindow", "CopImportDialog")):
            assert 2000 < window.width <= 2560
            assert window.height <= 1440

    check()
    desktop.add_step("Choose Rows", "Keep rows by annotation")
    desktop.find("Pick a value")
    check()
    desktop.click("Import…")
    desktop.find("Role of class")
    check()
