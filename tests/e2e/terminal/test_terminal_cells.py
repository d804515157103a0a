"""The Cells screen, against the record in the result file."""

import re

import pytest
from pop_record import PopRun


@pytest.mark.sanitized
def test_stepping_shows_what_the_record_holds(tui, coppice):
    run = PopRun(coppice)
    tui.start("result.h5", size=(120, 36)).show("Cells").wait(re.escape(run.heading(0, "  ")))
    tui.mouse(0, 40, 17).mouse(0, 40, 17, "m")
    cell, held = map(int, tui.wait(r"Cell (\d+) holds (\d+) cl").groups())
    assert held == run.cells[cell - 1, 4]

    tui.press("Down").wait(re.escape(run.heading(1, "  ")))
    step = int(run.phases[1, 4]) + 1
    height = tui.press("Right", "Right", "Left").wait(rf"Merge {step} of 899, at ([\d.]+) ")[1]
    assert float(height) == pytest.approx(run.merges[step - 1, 2], rel=1e-3)
    tui.press("End").wait("1 cell, 1 cluster")
    tui.press(",").wait("Merge 898 of 899")
    tui.show("Charts").click("90-10 rule").wait(re.escape(run.low_share()))
