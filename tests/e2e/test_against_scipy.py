"""Trees and cuts of generated data equal SciPy's."""

import numpy as np
import pytest
from reference import (
    LINKAGES,
    METHODS,
    assert_exact,
    assert_same_tree,
    blobs,
    by_first_appearance,
    distances,
    method_flags,
)
from scipy.cluster import hierarchy
from scipy.stats import zscore


@pytest.mark.parametrize("algorithm", ["auto", "matrix"])
@pytest.mark.parametrize("shape", [(700, 4), (500, 37)], ids=["thin", "wide"])
@pytest.mark.parametrize(("linkage", "metric"), METHODS)
def test_tree_is_exact(coppice, linkage, metric, shape, algorithm):
    points = blobs(*shape)
    tree = coppice.tree(points, *method_flags(linkage, metric), "--algorithm", algorithm)
    assert_exact(tree, distances(points, metric), linkage)


@pytest.mark.parametrize("shape", [(4000, 2), (3000, 24)], ids=["plane", "wide"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_larger_tree_equals_scipy(coppice, linkage, shape):
    points = blobs(*shape, seed=1)
    assert_same_tree(coppice.tree(points, "--linkage", linkage), hierarchy.linkage(points, linkage))


@pytest.mark.parametrize(("linkage", "metric"), METHODS)
def test_missing_values_use_the_columns_that_both_rows_have(coppice, linkage, metric):
    points = blobs(50, 21)
    points[np.random.default_rng(2).random(points.shape) < 0.12] = np.nan
    tree = coppice.tree(points, *method_flags(linkage, metric))
    assert_exact(tree, distances(points, metric), linkage)


def test_single_precision_input_is_clustered_in_double(coppice):
    points = blobs(400, 20).astype(np.float32)
    assert_same_tree(coppice.tree(points), hierarchy.linkage(points.astype(float), "ward"))


@pytest.mark.parametrize("linkage", LINKAGES)
def test_columns_are_clustered_as_the_transpose(coppice, linkage):
    points = blobs(45, 120).T.copy()
    tree = coppice.tree(points, "--axis", "columns", "--linkage", linkage)
    assert_same_tree(tree, hierarchy.linkage(points.T, linkage))


@pytest.mark.sanitized
def test_both_axes_take_their_own_methods_and_cuts(coppice):
    points = blobs(120, 30)
    flags = "--axis both -k 4 --labels labels.npy --column-linkage average --column-metric cosine"
    flags += " --column-k 3 --column-tree columns.npy --column-labels column-labels.npy"
    rows = coppice.tree(points, *flags.split())
    columns = coppice.load("columns.npy")

    assert_same_tree(rows, hierarchy.linkage(points, "ward"))
    assert_same_tree(columns, hierarchy.linkage(points.T, "average", "cosine"))
    for name, tree, count in (("labels.npy", rows, 4), ("column-labels.npy", columns, 3)):
        expected = by_first_appearance(hierarchy.fcluster(tree, count, "maxclust"))
        np.testing.assert_array_equal(coppice.load(name), expected)


@pytest.mark.parametrize("count", [1, 2, 17, 199])
def test_cut_by_count_equals_fcluster(coppice, count):
    points = blobs(200, 5)
    expected = hierarchy.fcluster(hierarchy.linkage(points, "ward"), count, "maxclust")
    np.testing.assert_array_equal(
        coppice.labels(points, "-k", count), by_first_appearance(expected)
    )


@pytest.mark.parametrize("linkage", LINKAGES)
def test_cut_by_height_equals_fcluster(coppice, linkage):
    points = blobs(200, 5)
    tree = coppice.tree(points, "--linkage", linkage)
    for height in (0, tree[60, 2], tree[180, 2], tree[:, 2].max() + 1):
        flags = ["--linkage", linkage, "--height", height, "--labels", "labels.npy"]
        summary = coppice.summary("hac", "points.npy", *flags)
        expected = by_first_appearance(hierarchy.fcluster(tree, height, "distance"))
        np.testing.assert_array_equal(coppice.load("labels.npy"), expected)
        assert summary["clusters"] == expected.max()


@pytest.mark.parametrize(("name", "axis"), [("rows", 1), ("columns", 0)])
def test_centring_and_scaling_come_before_clustering(coppice, name, axis):
    points = blobs(150, 12)
    centred = points - points.mean(axis=axis, keepdims=True)
    scaled = zscore(points, axis=axis, ddof=1)
    assert_same_tree(coppice.tree(points, "--center", name), hierarchy.linkage(centred, "ward"))
    assert_same_tree(coppice.tree(points, "--scale", name), hierarchy.linkage(scaled, "ward"))
