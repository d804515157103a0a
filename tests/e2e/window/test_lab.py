"""The teaching lab's frame, and its pages on partitioning and the cuboid. The numbers on the screen
are checked against those that the command line gets from the engine."""

import json
import re
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
from coppice_process import ROOT
from desktop_driver import wait_for
from lab_driver import TITLE, Lab, number

LESSONS = sorted((ROOT / "resources/lessons").glob("*.json"))
MANUAL = ROOT / "docs/teaching.md"
ELEMENT = r"Global \({}, {}\) is local \((\d+), (\d+)\) on rank \d+ × \d+ \+ \d+ = (\d+)"


def check_local_arrays(lab, summary):
    """Waits for the local sizes of `layout`, then checks the bars' counts."""
    ranks = summary["ranks"]
    lab.wait_for_text(".*".join(f"{r['rank']}: {r['rows']} × {r['columns']} " for r in ranks))
    texts = lab.texts()
    counts = texts[texts.index("Elements of each rank") + 1 :][: 2 * len(ranks) : 2]
    assert list(map(number, counts)) == [r["rows"] * r["columns"] for r in ranks]
    shown = lab.wait_for_text(r"has ([\d.]+) times its fair share|just its fair share")[1]
    assert abs(number(shown or "1") - summary["imbalance"]) < 1e-3


def check_sums(lab):
    """Does each sum on the screen again."""
    pattern = r"((?:[\d ()×+−]|div|mod)+) = (?:[a-z ]+)?(\d+).*"
    sums = [match for text in lab.texts() if (match := re.fullmatch(pattern, text))]
    assert len(sums) >= 6
    for match in sums:
        expression = match[1]
        for sign, operator in {"div": "//", "mod": "%", "×": "*", "−": "-"}.items():
            expression = expression.replace(sign, operator)
        assert eval(expression) == int(match[2]), match[0]


def test_partitioning_shows_what_layout_gives(launch, coppice):
    lab = Lab(launch(GTK_A11Y="test"))
    summary = coppice.summary("layout", "--shape", "9x7", "--grid", "2x3")
    check_local_arrays(lab, summary)

    lab.point_at("5,6")
    assert lab.wait_for_text(ELEMENT.format(5, 6)).groups() == ("1", "2", "3")
    check_sums(lab)
    texts = lab.texts()
    descriptor = texts[texts.index("Descriptor") + 1 :][:18:2]
    assert list(map(int, descriptor)) == summary["ranks"][3]["descriptor"]

    lab.choose("Distribution", "By rows")
    lab.set("Weights", "3,1")
    lab.desktop.wait_for_text("“Weights” needs 6 numbers")
    lab.desktop.type(",0,2,1,1")
    flags = ["--shape", "9x7", "--distribution", "row", "--weights", "3,1,0,2,1,1"]
    check_local_arrays(lab, coppice.summary("layout", *flags))
    lab.point_at("6,2")
    assert lab.wait_for_text(ELEMENT.format(6, 2)).groups() == ("1", "2", "3")
    check_sums(lab)
    lab.wait_for_text("no descriptor for blocks of unequal size")

    lab.choose("Share out", "A triangle")
    ends = lab.wait_for_text(r"Ends at (\S+),.*Ends at (\S+),.*Ends at (\S+),").groups()
    assert ends == ("14", "8.5", "8")
    lab.point_at("17", after="By columns, no diagonal")
    columns, rows = np.triu_indices(8, 1)  # SciPy's condensed order
    lab.wait_for_text(rf"Tile 17 .* row .* = {rows[17]}, column [^=]* = {columns[17]} ")
    assert not [widget for widget in lab.desktop.widgets() if widget.lacks_name]
    assert lab.desktop.quit() == 0


def test_the_cuboid_counts_the_words_that_matmul_sends(launch, coppice):
    lab = Lab(launch())
    lab.open_lesson("Why It Costs That", "Slabs, pencils and cubes")
    lab.wait_for_text("cut 64 × 1 × 1")
    for bar, scheme, grid, shadows in [
        ("2D, 8 × 8 × 1", "summa", "8x8", "2,048 .* 2,048 .* 256"),
        ("3D, 4 × 4 × 4", "3d", "4x4x4", "1,024 .* 1,024 .* 1,024"),
    ]:
        lab.point_at(bar, click=True)
        lab.wait_for_text(f"Shadow on A {shadows} ")
        summary = coppice.summary("matmul", "--scheme", scheme, "--grid", grid, "--size", "128")
        assert number(lab.wait_for_text(r"all ranks receive (\S+)")[1]) == summary["words"]
    lab.wait_for_text(r"A \+ B \+ C 3,072 Loomis–Whitney bound, \S+ \S+ 3,072")

    lab.set("k, terms of a sum", "16")
    lab.choose("Cut", "Best of all")
    lab.wait_for_text("128 × 128 × 16 products, cut 8 × 8 × 1 .* Rank 20 has 16 × 16 × 16")

    lab.choose("Cut", "1D: slabs")
    lab.set("P, ranks", "50")
    words = lab.wait_for_text(r"cut 50 × 1 × 1 .* all ranks receive (\S+)")[1]
    flags = ["--scheme", "striped", "--ranks", 50, "--size", "128x128x16"]
    assert number(words) == coppice.summary("matmul", *flags)["words"]

    desktop = lab.desktop
    desktop.press("ctrl+w")
    desktop.window = lab.main_window
    desktop.leave_dialog(TITLE)
    desktop.press("ctrl+t")
    Lab(desktop, is_open=True).wait_for_text("9 × 7 in blocks")
    assert desktop.quit() == 0
    assert "CopLabWindow outlives" not in desktop.log()


def test_a_released_lesson_opens_and_is_changed_saved_and_exported(launch, tmp_path):
    lab = Lab(launch("--lab", ROOT / "tests/fixtures/v1/lesson.json"), is_open=True)
    desktop = lab.desktop
    assert lab.wait_for_text(ELEMENT.format(7, 4)).groups() == ("1", "3", "2")
    desktop.wait_for_text("Who owns (7, 4)?")
    desktop.press("Up")
    lab.wait_for_text(ELEMENT.format(6, 4))

    desktop.export("ctrl+e", "step.svg")
    exported = [
        text for text in ET.parse(tmp_path / "step.svg").getroot().itertext() if text.strip()
    ]
    assert exported == lab.texts()
    desktop.export("ctrl+e", "step.pdf")
    printed = subprocess.check_output(["pdftotext", tmp_path / "step.pdf", "-"], text=True)
    assert "Elements of each rank" in printed

    desktop.press("ctrl+s")
    desktop.enter_dialog("^New Lesson$")
    desktop.press("ctrl+a")
    desktop.type("<b>Mine & yours")
    desktop.export("Return", "mine.json")
    lesson = json.loads((tmp_path / "mine.json").read_text())
    lesson["settings"]["rows"] = "0"
    (tmp_path / "bad.json").write_text(json.dumps(lesson))

    desktop.press("Down")
    desktop.choose_file("ctrl+o", "^Open Lesson", str(tmp_path / "mine.json"))
    desktop.wait_for_text("<b>Mine & yours")
    lab.wait_for_text(ELEMENT.format(6, 4))
    desktop.choose_file("ctrl+o", "^Open Lesson", str(tmp_path / "bad.json"))
    desktop.wait_for_text("Cannot Open “bad.json”")
    desktop.wait_for_text("from 1 to 1024")


def test_every_ready_made_lesson_opens_without_a_problem(launch):
    desktop = launch("--lab")
    lab = Lab(desktop, is_open=True)
    lab.drawn()
    desktop.xdotool("mousemove", *lab.find_control("Rows", "GtkScale").middle, "click", 1)
    for path in LESSONS:
        desktop.press("Next")
        title = json.loads(path.read_text())["title"]
        wait_for(lambda: desktop.logged("lesson: ")[-1:] == [title], title)  # noqa: B023
    assert not desktop.logged("problem: ")
    desktop.click("Lab menu")
    desktop.click("Keyboard Shortcuts")
    desktop.focus(str(desktop.find("Next or previous lesson").window))
    desktop.press("Escape")
    wait_for(lambda: "Next or previous lesson" not in desktop.texts(), "the shortcuts to close")
    desktop.focus(desktop.window)
    assert desktop.quit() == 0


def test_every_ready_made_lesson_has_an_exercise():
    exercises = re.findall(r"\*\*Exercise.*?\*Answer", MANUAL.read_text(), re.DOTALL)
    text = " ".join(" ".join(exercises).split())
    titles = [json.loads(path.read_text())["title"] for path in LESSONS]
    assert [title for title in titles if f"*{title}*" not in text] == []
