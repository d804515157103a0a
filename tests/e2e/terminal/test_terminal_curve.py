"""The selectivity curve in the terminal, and the runs that start from it."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN

pytestmark = pytest.mark.sanitized


@pytest.fixture
def points(coppice):
    random = np.random.default_rng(3)
    values = random.normal(0, 5, (4, 2))[random.integers(4, size=600)]
    values += random.normal(size=values.shape)
    coppice.source(values)
    return values


def run(tui, title):
    tui.start("points.npy").wait("600 rows")
    tui.press("r", "Enter").click(f"(?<=│  ){title}")
    tui.wait(f"Operation +{title}")
    return tui.press("r")


def test_the_distance_moves_and_starts_a_join_and_dbscan(tui, coppice, points):
    curve = coppice.summary("selectivity", "points.npy")["curve"]
    first = next(i for i, point in enumerate(curve) if point["selectivity"] >= 10)
    run(tui, "Selectivity curve").wait(rf"neighbours a row · {curve[first]['pairs']:,} pairs")
    tui.wait("of memory · about ")
    tui.press("Up").wait(rf"neighbours a row · {curve[first + 1]['pairs']:,} pairs")
    tui.press("Down").wait(rf"neighbours a row · {curve[first]['pairs']:,} pairs")
    eps = float(tui.press("Left").wait(r"ε = ([\d.]+): about ")[1])
    assert eps < curve[first]["eps"]

    tui.press("Enter").wait(rf" {(pdist(points) <= eps).sum():,} pairs")
    tui.press("Up").show("Curve").wait(rf"ε = {eps}: about ")
    tui.press("d").wait("Least points")
    labels = DBSCAN(eps=eps, min_samples=8).fit(points).labels_
    tui.enter("8").wait(rf"{labels.max() + 1} clusters of rows")
    tui.press("End").wait(rf"{(labels < 0).sum()} rows in Noise")


def test_the_form_of_dbscan_runs_as_it_starts_and_takes_a_distance(tui, points):
    run(tui, "DBSCAN").wait("DBSCAN, selectivity 10 .* noise")
    tui.press("r").set_field("Distance ε", "0.0001").wait("Selectivity +From ε")
    tui.press("r").wait("0 clusters, 600 noise")
    for screen, shown in ("Clusters", "600 rows in Noise"), ("Charts", "600 with none"):
        tui.show(screen).wait(shown)
    tui.show("Scatter").wait("PC1|Column 1")


def test_the_dimension_comes_with_advice(tui, coppice, points):
    k = coppice.summary("dimension", "points.npy")["indexed_dimensions"]
    run(tui, "Intrinsic dimension").wait(f"GDS-Join with k = {k}")
