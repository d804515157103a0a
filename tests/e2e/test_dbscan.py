"""DBSCAN against scikit-learn."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN


def by_first_appearance(labels):
    numbers = {-1: 0}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


@pytest.mark.sanitized
@pytest.mark.parametrize("algorithm", ["grid", "tiles", "gds", "coss"])
@pytest.mark.parametrize(
    ("columns", "digits", "eps", "least"),
    [(2, 9, 0.08, 6), (2, 1, 0.15, 25), (3, 9, 0.9, 60), (9, 9, 1.7, 4), (2, 9, 0.02, 1)],
)
def test_the_labels_are_scikit_learns(coppice, algorithm, columns, digits, eps, least):
    random = np.random.default_rng(least)
    centres = random.normal(0, 2, (8, columns))
    points = (centres[random.integers(8, size=4000)] + random.normal(size=(4000, columns))).round(
        digits
    )
    peer = DBSCAN(eps=eps, min_samples=least).fit(points)
    flags = ("--eps", eps, "--min-points", least, "--algorithm", algorithm)
    summary = coppice.summary("dbscan", coppice.source(points), *flags, "--labels", "labels.npy")
    np.testing.assert_array_equal(coppice.load("labels.npy"), by_first_appearance(peer.labels_))
    assert summary["clusters"] == peer.labels_.max() + 1 > 1
    assert summary["noise"] == (peer.labels_ < 0).sum()
    assert summary["core_points"] == len(peer.core_sample_indices_)


def test_identical_points_are_one_cluster_in_little_memory(coppice):
    source = coppice.source(np.ones((100_000, 2)))
    summary = coppice.summary("dbscan", source, "--eps", 0.5, "--max-memory", "40M")
    assert (summary["clusters"], summary["noise"], summary["pairs"]) == (1, 0, 4_999_950_000)


@pytest.mark.sanitized
def test_a_result_with_noise_is_stored_and_judged_without_it(coppice):
    flags = ("--eps", 1, "--min-points", 2, "-o", "result.h5")
    coppice.run("dbscan", coppice.source([50, 0, 1, 10, 11]), *flags)
    coppice.run("cut", "result.h5", "--labels", "labels.npy")
    np.testing.assert_array_equal(coppice.load("labels.npy"), [0, 1, 1, 2, 2])
    widths = coppice.summary("judge", "result.h5", "--widths")["widths"]
    assert widths[:2] == [None, pytest.approx(1 - 1 / 10.5)]
