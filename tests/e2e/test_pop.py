"""PoP on the command line, against SciPy."""

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, SAMPLES
from scipy.cluster.hierarchy import linkage

LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]


@pytest.mark.sanitized
@pytest.mark.parametrize("method", LINKAGES)
def test_skewed_data_give_scipys_tree(coppice, method):
    points = np.random.default_rng(1).lognormal(0, 1.5, (2500, 2))
    tree = coppice.tree(points, "--algorithm", "pop", "--linkage", method, "--cells", 100)
    np.testing.assert_allclose(tree, linkage(points, method), rtol=1e-9)


def test_the_result_records_each_phase(coppice):
    points = np.random.default_rng(2).random((20000, 2))
    flags = ("--algorithm", "pop", "--cells", 100, "--delta", 0.002, "-o", "result.h5")
    summary = coppice.summary("hac", coppice.source(points), "--linkage", "centroid", *flags)
    with h5py.File(coppice.folder / "result.h5") as result:
        phases, cells = (result["arrays"][name][:] for name in ("pop_phases", "pop_cells"))
    assert (summary["algorithm"], summary["cells"], summary["delta"]) == ("pop", 100, 0.002)
    assert summary["phases"] == len(phases)
    assert phases[-1, 2] == 1
    assert phases[:, 5].sum() == cells[:, 5].sum() == len(points) - 1
    assert summary["distances"] == phases[:, 6].sum() < 100 * len(points)
    assert summary["working_bytes"] == phases[:, 7].max() < 400 * len(points)
    assert 200 <= cells[:100, 4].mean() <= cells[:100, 4].max() < 300


@pytest.mark.sanitized
def test_both_axes_and_equal_rows_work(coppice):
    points = np.random.default_rng(3).normal(size=(200, 150))
    flags = ("--algorithm", "pop", "--axis", "both", "--column-tree", "columns.npy")
    np.testing.assert_allclose(coppice.tree(points, *flags), linkage(points, "ward"), rtol=1e-9)
    np.testing.assert_allclose(coppice.load("columns.npy"), linkage(points.T, "ward"), rtol=1e-9)
    assert not coppice.tree(np.ones((50, 3)), "--algorithm", "pop")[:, 2].any()


def test_cells_that_would_overlap_wholly_are_fewer_and_it_says_so(coppice):
    process = coppice.run("hac", IRIS, "--algorithm", "pop", "--cells", 100, "--delta", 50)
    assert "not 100" in process.stderr


def test_what_pop_cannot_do_exactly_is_refused_with_the_reason(coppice):
    flags = ("--algorithm", "pop", "--linkage", "average")
    assert "exact only" in coppice.refuse("hac", IRIS, *flags, "--metric", "cosine", status=2)
    assert "--impute mean" in coppice.refuse("hac", SAMPLES / "expression" / "spellman.tsv", *flags)
    assert "--algorithm pop" in coppice.refuse("hac", IRIS, "--cells", 4, status=2)


def test_a_far_outlier_leaves_the_cells_their_use(coppice):
    points = np.vstack([np.random.default_rng(4).normal(size=(2000, 2)), [[1e15, 1e15]]])
    summary = coppice.summary(
        "hac", coppice.source(points), "--algorithm", "pop", "--tree", "t.npy"
    )
    np.testing.assert_allclose(coppice.load("t.npy"), linkage(points, "ward"), rtol=1e-9)
    assert summary["distances"] < 100 * len(points)
