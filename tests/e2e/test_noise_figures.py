"""Every figure of a result with noise, whose label is 0."""

import re

import numpy as np
import pytest
from coppice_process import IRIS
from sklearn.metrics import adjusted_rand_score

pytestmark = pytest.mark.sanitized

WITH_A_NAME_FOR_NOISE = ["heatmap", "scatter", "profiles", "table", "comparison"]


def texts_of(coppice, *flags):
    coppice.run("plot", "result.h5", "--plot", "figure.svg", *flags)
    return re.findall(r">([^<>]+)</text>", (coppice.folder / "figure.svg").read_text())


@pytest.mark.parametrize("eps", [0.3, 0.001], ids=["some", "all"])
def test_noise_has_its_name_in_every_figure(coppice, eps):
    coppice.run("dbscan", IRIS, "--eps", eps, "-o", "result.h5")
    for figure in WITH_A_NAME_FOR_NOISE:
        texts = texts_of(coppice, "--figure", figure)
        assert "Noise" in texts, figure
        assert "Cluster 0" not in texts
    assert "Inertia" in texts_of(coppice, "--figure", "judge")


def test_a_comparison_counts_noise_as_one_group(coppice):
    coppice.run("dbscan", IRIS, "--eps", 0.4, "-o", "result.h5", "--labels", "labels.npy")
    index = adjusted_rand_score(np.repeat([0, 1, 2], 50), coppice.load("labels.npy"))
    assert any(f"{index:.3f}" in text for text in texts_of(coppice, "--figure", "comparison"))


def test_figures_take_a_hundred_thousand_clusters(coppice):
    points = np.r_[np.repeat(np.arange(100_000.0), 2), -5, -9]
    flags = ("--eps", 0.1, "--min-points", 2, "-o", "result.h5")
    assert coppice.summary("dbscan", coppice.source(points), *flags)["clusters"] == 100_000
    for figure in "heatmap", "scatter", "profiles", "table":
        assert texts_of(coppice, "--figure", figure)
