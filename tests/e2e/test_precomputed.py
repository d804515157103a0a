"""Clustering from a distance matrix, against SciPy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

DISTANCES = pdist(np.random.default_rng(0).normal(size=(300, 4)), "cityblock")


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "method", ["single", "complete", "average", "weighted", "centroid", "median", "ward"]
)
def test_square_and_condensed_distances_give_scipys_tree(coppice, method):
    np.save(coppice.folder / "condensed.npy", DISTANCES)
    for source in ("condensed.npy", squareform(DISTANCES)):
        tree = coppice.tree(source, "--precomputed", "--linkage", method)
        np.testing.assert_allclose(tree, linkage(DISTANCES, method), rtol=1e-9)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_distances_may_be_of_any_size(coppice, scale):
    tree = coppice.tree(squareform(DISTANCES) * scale, "--precomputed")
    np.testing.assert_allclose(tree[:, 2] / scale, linkage(DISTANCES, "ward")[:, 2], rtol=1e-9)


@pytest.mark.sanitized
def test_the_result_has_a_row_for_each_point_and_is_judged_by_the_distances(coppice):
    narrow = DISTANCES.astype(np.float32)
    flags = ("--precomputed", "--order", "optimal", "-k", 3, "-o", "result.h5")
    tree = coppice.tree(narrow, *flags, "--save-job", "job.json")
    summary = coppice.summary("judge", "result.h5")
    assert summary["rows"] == coppice.summary("run", "job.json")["rows"] == 300
    assert summary["cophenetic"] == pytest.approx(cophenet(tree, narrow.astype(float))[0])


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([[0, 1, 2], [1, 0, 3]], "this is 2 x 3"),
        ([1, 2, 3, 4], "this is 4 x 1"),
        ([[1, 0.5], [0.5, 1]], "row 1, column 1 is not 0"),
        ([[0, 1], [2, 0]], "differs from that the other way round"),
        ([1, -2, 3], "is negative"),
        ([1, np.nan, 3], "is missing"),
    ],
)
def test_what_is_no_distance_matrix_is_refused(coppice, values, words):
    assert words in coppice.refuse("hac", coppice.source(values), "--precomputed")


def test_distances_cannot_be_prepared(coppice):
    message = coppice.refuse("hac", coppice.source([1, 2, 3]), "--precomputed", "--log2", status=2)
    assert "--log2 cannot go with it" in message
