"""Multiplying the data set by a file in the window."""

import gzip

import numpy as np
from coppice_process import SAMPLES

GOLUB = SAMPLES / "expression" / "golub.tsv.gz"


def test_a_sample_with_steps_and_annotations_is_multiplied_as_it_was_read(launch, coppice):
    with gzip.open(GOLUB, "rt") as table:
        a = np.loadtxt(table, delimiter="\t", skiprows=1, usecols=range(2, 40))
    b = np.random.default_rng(1).normal(size=(38, 5))
    np.save(coppice.folder / "b.npy", b)
    desktop = launch("--sample", "golub")
    desktop.wait_for_tree()
    desktop.click("Cluster")
    desktop.click("Hierarchical clustering", desktop.find("Run").window)
    desktop.click("Matrix product")
    desktop.wait_for_text("a second matrix, of 38 rows")
    assert "Size" not in desktop.texts()
    desktop.click("Choose…")
    desktop.choose_file(None, "^Second matrix", coppice.folder / "b.npy")
    desktop.click("Run")
    desktop.wait_for_text("words in")
    desktop.click("Export")
    desktop.click("Product…")
    desktop.export(None, "c.npy")
    np.testing.assert_allclose(coppice.load("c.npy"), a @ b, atol=1e-12)
