"""Released result files of PoP and the joins keep opening. All are of the points 0, 1, 3 and 7."""

import numpy as np
from coppice_process import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "v1"


def test_a_result_of_pop_keeps_its_tree_and_its_cells(coppice):
    coppice.run("cut", FIXTURES / "pop.h5", "--tree", "tree.npy")
    np.testing.assert_allclose(coppice.load("tree.npy")[:, 2], [1, 2.5, 17 / 3])
    coppice.run("plot", FIXTURES / "pop.h5", "--figure", "cells", "--plot", "cells.svg")


def test_a_result_of_dbscan_keeps_its_noise_and_its_counts(coppice):
    coppice.run("cut", FIXTURES / "dbscan.h5", "--labels", "labels.npy")
    np.testing.assert_array_equal(coppice.load("labels.npy"), [1, 1, 1, 0])
    coppice.run("plot", FIXTURES / "dbscan.h5", "--figure", "neighbor-counts", "--plot", "n.svg")


def test_a_selectivity_curve_keeps_its_points(coppice):
    summary = coppice.summary("plot", FIXTURES / "curve.h5", "--plot", "curve.svg")
    assert [point["pairs"] for point in summary["curve"]] == [1, 3, 6]
