"""The Cells and Costs views, against the record in the result file."""

import re

import h5py
import numpy as np
import pytest
from desktop_driver import wait_for
from pop_record import PopRun


def shown(desktop, part):
    """Waits until what the view last said of itself has this in it."""
    return wait_for(lambda: [t for t in desktop.logged("cells: ")[-1:] if part in t], part)[0]


def type_in(desktop, label, text):
    row = desktop.find(label)
    fields = [w for w in desktop.widgets() if w.kind == "GtkText" and w.x > row.x]
    field = min(fields, key=lambda w: abs(w.middle[1] - row.middle[1]))
    desktop.xdotool("mousemove", *field.middle, "click", 1)
    desktop.press("ctrl+a")
    desktop.type(text)
    desktop.press("Tab")


def test_the_timeline_shows_what_the_record_holds(launch, coppice, tmp_path):
    run = PopRun(coppice)
    desktop = launch("result.h5")
    assert run.low_share() in shown(desktop, run.heading(0))

    x, y, width, height = map(int, desktop.wait_for_message("map: cells").split()[-4:])
    desktop.point(x + width // 2 + 9, y + height // 2 + 9)
    card = desktop.wait_for_text("Cell ")
    cell, held = map(int, re.match(r"Cell (\d+) holds (\d+)", card).groups())
    assert held == run.cells[cell - 1, 4]

    desktop.press("Page_Down")
    shown(desktop, run.heading(1))
    desktop.press("Right", "Right", "Left")
    step = int(run.phases[1, 4]) + 1
    height = float(re.search(r", at ([\d.]+)", shown(desktop, f"Merge {step} of"))[1])
    assert height == pytest.approx(run.merges[step - 1, 2], rel=1e-3)
    desktop.export("ctrl+e", "cells.svg")
    assert f"Merge {step} of" in (tmp_path / "cells.svg").read_text()

    slider = desktop.find("Timeline")
    desktop.hold(slider.middle, (slider.x + int(0.93 * slider.width), slider.middle[1]))
    desktop.release()
    shown(desktop, f"Phase {len(run.phases)} of")
    desktop.click("Play")
    shown(desktop, "1 cell, 1 cluster; Merge 899 of 899")
    desktop.find("Play")


def test_the_form_previews_the_cells_of_the_next_run(launch, coppice, tmp_path):
    run = PopRun(coppice)
    desktop = launch("result.h5")
    shown(desktop, run.heading(0))
    type_in(desktop, "Cells", "9")
    preview = shown(desktop, "Preview: 9 cells")
    desktop.click("Back to the Result")
    shown(desktop, run.heading(0))

    desktop.press("ctrl+Return")
    assert preview.removeprefix("Preview: ") in shown(desktop, "; 9 cells")
    desktop.export("ctrl+s", "nine.h5")
    with h5py.File(tmp_path / "nine.h5") as file:
        phases = np.array(file["arrays/pop_phases"])
    assert phases[0, 2] == 9
    shown(desktop, f"Phase 1 of {len(phases)};")


def test_choosing_pop_previews_without_a_run_of_it_or_says_why_not(launch, coppice):
    points = coppice.source(np.random.default_rng(8).normal(size=(900, 3)))
    coppice.run("hac", points, "--linkage", "average", "-o", "plain.h5")
    desktop = launch("plain.h5")
    desktop.wait_for_tree()
    desktop.click(desktop.wait_for_text("More options"))
    desktop.click("Auto")
    desktop.click("Pop")
    shown(desktop, "Preview: ")
    type_in(desktop, "Overlap δ", "0.25")
    shown(desktop, "δ = 0.25, 900 clusters")
    desktop.click("Euclidean")
    desktop.click("Chebyshev")
    wait_for(lambda: sum("PoP is exact only" in t for t in desktop.texts()) == 2, "the reason")


def test_costs_come_from_real_runs(launch, coppice):
    PopRun(coppice)
    flags = "--algorithm", "pop", "--linkage", "centroid", "--cells", 50
    expected = coppice.summary("hac", "points.npy", *flags)["working_bytes"]
    desktop = launch("result.h5")
    desktop.click("Costs")
    assert not desktop.logged("cost: ")
    desktop.click("Measure")
    assert desktop.wait_for_text("The traditional method: ").endswith("3.1 MiB")
    kibibytes = re.search(r"([\d.]+) KiB", desktop.logged("cost: 50 cells")[0])[1]
    assert float(kibibytes) * 1024 == pytest.approx(expected, rel=0.01)
