"""The checks that other tests rely on can fail."""

import itertools

import numpy as np
import pytest
from bench.agreement import passes_ward_audit
from reference import LINKAGES, assert_tree_replays, blobs, distances
from scipy.cluster import hierarchy

GRID = np.array(list(itertools.product(range(7), repeat=2)), dtype=float)
LINE = np.array([[0.0], [1], [3], [7]])


@pytest.mark.parametrize("linkage", LINKAGES)
def test_replay_accepts_scipy_on_ties_and_refuses_a_tree_of_other_data(linkage):
    condensed = distances(GRID, "euclidean")
    assert_tree_replays(hierarchy.linkage(GRID, linkage), condensed, linkage)
    perturbed = hierarchy.linkage(GRID + 1e-6 * blobs(*GRID.shape), linkage)
    with pytest.raises(AssertionError, match="wrong height"):
        assert_tree_replays(perturbed, condensed, linkage)


def test_replay_and_audit_refuse_true_heights_of_the_wrong_pairs():
    tree = np.array([[1, 2, 2, 2], [0, 4, (16 / 3) ** 0.5, 3], [3, 5, (289 / 6) ** 0.5, 4]])
    with pytest.raises(AssertionError, match="not the nearest"):
        assert_tree_replays(tree, distances(LINE, "euclidean"), "ward")
    assert not passes_ward_audit(LINE, tree)
    assert passes_ward_audit(LINE, hierarchy.linkage(LINE, "ward"))
