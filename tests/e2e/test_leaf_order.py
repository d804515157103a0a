"""Optimal leaf ordering, against trying every order and against SciPy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import leaves_list, optimal_leaf_ordering
from scipy.spatial.distance import pdist, squareform


def path_length(square, order):
    return square[order[:-1], order[1:]].sum()


def all_orders(tree):
    orders = [[[leaf]] for leaf in range(len(tree) + 1)]
    for left, right in tree[:, :2].astype(int):
        pairs = [(a, b) for a in orders[left] for b in orders[right]]
        orders.append([a + b for a, b in pairs] + [b + a for a, b in pairs])
    return orders[-1]


def least_length(tree, square):
    """The plain recurrence, with nothing left out."""
    costs = [(np.array([leaf]), np.zeros((1, 1))) for leaf in range(len(square))]
    for left, right in tree[:, :2].astype(int):
        (a, in_a), (b, in_b) = costs[left], costs[right]
        entering = np.array([(row[:, None] + square[np.ix_(a, b)]).min(axis=0) for row in in_a])
        across = np.array([(row[:, None] + in_b).min(axis=0) for row in entering])
        joined = np.block([[in_a + np.inf, across], [across.T, in_b + np.inf]])
        costs.append((np.concatenate([a, b]), joined))
    return costs[-1][1].min()


@pytest.mark.sanitized
@pytest.mark.parametrize("seed", range(8))
def test_no_order_of_a_small_tree_is_shorter(coppice, seed):
    points = np.random.default_rng(seed).normal(size=(2 + seed * 3 // 2, 3))
    linkage = ("single", "average", "ward", "centroid")[seed % 4]
    tree = coppice.tree(points, "--linkage", linkage, "--order", "optimal")
    square = squareform(pdist(points))
    shortest = min(path_length(square, order) for order in all_orders(tree))
    assert path_length(square, leaves_list(tree)) == pytest.approx(shortest, rel=1e-12)


@pytest.mark.parametrize(("linkage", "metric"), [("ward", "euclidean"), ("average", "cosine")])
def test_a_large_tree_keeps_its_merges_and_reaches_the_optimum(coppice, linkage, metric):
    points = np.random.default_rng(0).normal(size=(600, 6))
    flags = ("--linkage", linkage, "--metric", metric)
    plain, tree = coppice.tree(points, *flags), coppice.tree(points, *flags, "--order", "optimal")
    np.testing.assert_array_equal(np.sort(tree[:, :2]), plain[:, :2])
    np.testing.assert_array_equal(tree[:, 2:], plain[:, 2:])

    distances = pdist(points, metric)
    square = squareform(distances)
    length = path_length(square, leaves_list(tree))
    assert length == pytest.approx(least_length(plain, square), rel=1e-12)
    peer = path_length(square, leaves_list(optimal_leaf_ordering(plain, distances)))
    assert length <= peer * (1 + 1e-12)


def test_too_many_leaves_are_refused_before_any_work(coppice):
    source = coppice.source(np.arange(20000.0))
    message = coppice.refuse("hac", source, "--order", "optimal", "--max-memory", "1G")
    assert "--order optimal needs all the distances" in message
