"""From the selectivity curve to a join and to DBSCAN, with the numbers checked by SciPy."""

import re

import numpy as np
import pytest
from desktop_driver import wait_for
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN

READING = r"ε = ([\d.]+): (about )?[\d.,]+ neighbours a row · ([\d,]+) pairs"


def run(desktop, title):
    desktop.wait_for_frame()
    desktop.click("Cluster")
    desktop.click("Hierarchical clustering")
    desktop.click(title)
    wait_for(lambda: "Linkage" not in desktop.texts(), "the form")
    desktop.click("Run")


def place_of(desktop, start, across, down):
    x, y, width, height = map(int, desktop.wait_for_message(start).split()[-4:])
    return round(x + across * width), round(y + down * height)


def read_curve(desktop, condition=lambda eps: True):
    """The distance, whether it was counted, and its pairs, once memory and time are predicted."""

    def latest():
        text = desktop.wait_for_message("curve: exact; ")
        found = re.match(READING + " · .* of memory · about ", text)
        return found if found and condition(float(found[1])) else None

    eps, about, pairs = wait_for(latest, "a forecast").groups()
    return float(eps), not about, int(pairs.replace(",", ""))


@pytest.fixture
def points(tmp_path):
    random = np.random.default_rng(3)
    values = random.normal(0, 5, (4, 2))[random.integers(4, size=600)]
    values += random.normal(size=values.shape)
    np.save(tmp_path / "points.npy", values)
    return values


def test_the_curve_leads_to_dbscan(launch, coppice, points):
    desktop = launch("points.npy")
    run(desktop, "Selectivity curve")
    curve = coppice.summary("selectivity", "points.npy")["curve"]
    first = next(i for i, point in enumerate(curve) if point["selectivity"] >= 10)
    eps, is_counted, pairs = read_curve(desktop)
    assert is_counted
    assert pairs == curve[first]["pairs"] == (pdist(points) <= curve[first]["eps"]).sum()
    desktop.wait_for_message("k-distances: 4-distance")

    desktop.hold(*(place_of(desktop, "chart: Selectivity", x, 0.5) for x in (0.9, 0.3)))
    desktop.release()
    read_curve(desktop, lambda dragged: dragged < eps)
    desktop.press("End")
    assert read_curve(desktop, lambda end: end > eps)[2] == curve[-1]["pairs"]
    desktop.press("Home", *["Up"] * first)
    assert read_curve(desktop, lambda back: back == eps)[2] == pairs
    desktop.press("Right")
    eps, is_counted, pairs = read_curve(desktop, lambda further: further > eps)
    assert not is_counted
    assert pairs == pytest.approx((pdist(points) <= eps).sum(), rel=0.05)

    desktop.export("ctrl+e", "curve.svg")
    figure = (coppice.folder / "curve.svg").read_text()
    assert f"ε = {eps:g}<" in figure
    assert "4-distance" in figure

    desktop.click("Run DBSCAN")
    labels = DBSCAN(eps=eps, min_samples=5).fit(points).labels_
    desktop.wait_for_text(f"{labels.max() + 1} clusters, {(labels < 0).sum()} noise")
    desktop.wait_for_message("view: scatter")
    desktop.press("alt+3")
    desktop.xdotool("mousemove", *place_of(desktop, "profile: Noise", 0.5, 0.5), "click", 1)
    assert int(desktop.wait_for_message("selected: ")) == (labels < 0).sum()


def test_a_join_shows_neighbours_and_compares_methods(launch, coppice, points):
    desktop = launch("points.npy")
    run(desktop, "Similarity join")
    joined = coppice.summary("join", "points.npy", "--selectivity", 10)
    counts = (squareform(pdist(points)) <= joined["eps"]).sum(axis=1) - 1
    note = desktop.wait_for_message("neighbour counts: ")
    assert note == f"mean {counts.mean():.4g}; {(counts == 0).sum()} with none"
    desktop.xdotool("mousemove", *place_of(desktop, "chart: Neighbour", 0.01, 0.5), "click", 1)
    assert int(desktop.wait_for_message("selected: ")) == (counts == 0).sum()

    desktop.press("alt+4")
    desktop.xdotool("mousemove", *place_of(desktop, "table: ", 0.05, 0.5), "click", 1)
    wait_for(lambda: desktop.logged("selected: ")[1:] == ["1"], "one row")
    desktop.press("alt+2")
    row, count = re.match(
        r"Row (\d+) has (\d+) ", desktop.wait_for_message("neighbours: ")
    ).groups()
    assert int(count) == counts[int(row) - 1]

    desktop.click("Methods")
    desktop.click("Run Them")
    outcome = desktop.wait_for_message("methods: Run Again; ")
    assert outcome.endswith(f": {counts.sum() // 2:,} pairs in 11 of 11 finished runs")
    flags = ("--eps", joined["eps"], "--algorithm", "gds", "--indexed-dimensions", 1)
    candidates = coppice.summary("join", "points.npy", *flags)["candidates"]
    assert desktop.logged("trial: k = 1: ") == [f"{candidates} candidates"]


def test_a_long_curve_starts_from_a_sample(launch, tmp_path):
    np.save(tmp_path / "large.npy", np.random.default_rng(1).random((400_000, 24), np.float32))
    desktop = launch("large.npy")
    run(desktop, "Selectivity curve")

    def samples():
        return {text.split()[0] for text in desktop.logged("curve: from ")}

    wait_for(lambda: len(samples()) > 1, "a larger sample")
    desktop.press("ctrl+period")
    desktop.wait_for_message("problem: Cancelled")
    assert desktop.quit() == 0


def test_the_dimension_comes_with_advice(launch, coppice, points):
    desktop = launch("points.npy")
    run(desktop, "Intrinsic dimension")
    summary = coppice.summary("dimension", "points.npy")
    shown = desktop.wait_for_message(f"dimension: {summary['intrinsic_dimension']} dimension")
    assert shown.endswith(f"GDS-Join with k = {summary['indexed_dimensions']}.")
