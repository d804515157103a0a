"""The figures of a PoP run."""

import numpy as np
import pytest
from pop_record import PopRun


def draw(coppice, *flags):
    coppice.run("plot", "result.h5", "--plot", "figure.svg", *flags)
    return (coppice.folder / "figure.svg").read_text()


@pytest.mark.sanitized
def test_the_cells_are_the_usual_figure_at_any_phase_or_step(coppice):
    run = PopRun(coppice)
    for phase, flags in (0, []), (2, ["--phase", 3]):
        figure = draw(coppice, *flags)
        assert all(part in figure for part in run.heading(phase).split("; "))
        assert run.low_share() in figure
    assert "Merge 899 of 899" in draw(coppice, "--step", 899)
    assert "Traditional" in draw(coppice, "--figure", "costs")
    for flags, message in [
        (["--step", 900], "last is 899"),
        (["--phase", 99], f"last is {len(run.phases)}"),
        (["--phase", 1, "--step", 1], "together"),
    ]:
        assert message in coppice.refuse("plot", "result.h5", "--plot", "no.svg", *flags, status=2)


@pytest.mark.sanitized
@pytest.mark.parametrize("linkage", ["single", "ward"])
@pytest.mark.parametrize(
    "points",
    [[[0, 0], [1, 1]], np.ones((9, 2)), np.arange(300.0) ** 2, 1e150 * np.eye(4)],
    ids=["two", "equal", "line", "huge"],
)
def test_awkward_points_are_drawn(coppice, points, linkage):
    flags = "--algorithm", "pop", "--linkage", linkage, "--cells", 4
    coppice.run("hac", coppice.source(points), *flags, "-o", "result.h5")
    figure = draw(coppice, "--step", 1)
    assert f"Merge 1 of {len(points) - 1}" in figure
    assert "nan" not in figure.replace("dominant", "")
