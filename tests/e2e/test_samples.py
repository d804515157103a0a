"""Every shipped table is read as Python reads it, and clustered exactly."""

import csv
import gzip

import fastcluster
import numpy as np
import pytest
from bench.agreement import have_same_heights, passes_ward_audit
from coppice_process import SAMPLES
from reference import LINKAGES, assert_exact, assert_same_tree, distances, method_flags
from scipy.cluster import hierarchy

# Each table's numeric columns.
TABLES = {
    "expression/golub.tsv.gz": slice(2, None),
    "expression/khan_srbct.tsv.gz": slice(1, None),
    "expression/nci60.tsv.gz": slice(1, None),
    "expression/spellman.tsv": slice(1, None),
    "points/bei_trees.csv": slice(None),
    "points/world_cities.csv.gz": slice(1, 3),
    "uci/digits.csv": slice(-1),
    "uci/iris.csv": slice(-1),
    "uci/letter.csv.gz": slice(-1),
    "uci/satellite.csv.gz": slice(-1),
    "uci/shuttle.csv.gz": slice(-1),
    "uci/wine.csv": slice(-1),
}
WITH_GAPS = "expression/spellman.tsv"
BEYOND_A_MATRIX = ["points/world_cities.csv.gz", "uci/shuttle.csv.gz"]
COMPLETE = [name for name in TABLES if name != WITH_GAPS]
QUICK_ROWS = 1200


def read_table(path, columns):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as text:
        _, *rows = csv.reader(text, delimiter="," if ".csv" in path.name else "\t")
    return np.array([[float(cell.replace("NA", "nan")) for cell in row[columns]] for row in rows])


def read_sample(name):
    return read_table(SAMPLES / name, TABLES[name])


def check_every_linkage(coppice, source, points):
    euclidean = distances(points, "euclidean")
    for linkage in LINKAGES:
        assert_exact(coppice.tree(source, "--linkage", linkage), euclidean, linkage)
    if points.shape[1] > 2:
        tree = coppice.tree(source, *method_flags("average", "correlation"))
        assert_exact(tree, distances(points, "correlation"), "average")


def test_no_numeric_table_is_left_out():
    shipped = {str(path.relative_to(SAMPLES)) for path in SAMPLES.glob("*/*.[ct]sv*")}
    only_text = (".samples.tsv", ".genes.tsv", "pdb50_ss3.tsv")
    assert {name for name in shipped if not name.endswith(only_text)} == set(TABLES)


@pytest.mark.parametrize("name", TABLES)
def test_info_agrees_with_python(coppice, name):
    points = read_sample(name)
    summary = coppice.summary("info", SAMPLES / name)
    assert (summary["rows"], summary["columns"]) == points.shape
    assert summary["missing"] == np.isnan(points).sum()
    assert summary["sum"] == pytest.approx(np.nansum(points), rel=1e-9, abs=1e-8)


@pytest.mark.parametrize("name", COMPLETE)
def test_first_rows_are_clustered_exactly(coppice, name):
    points = read_sample(name)[:QUICK_ROWS]
    check_every_linkage(coppice, points, points)


def test_genes_with_missing_values_are_clustered_exactly(coppice):
    points = read_sample(WITH_GAPS)
    present = ~np.isnan(points)
    # Two genes of the whole table share no column, so it needs its gaps filled or its sparse
    # rows left out.
    assert not (present @ present.T).all()
    assert "--impute mean" in coppice.refuse("hac", SAMPLES / WITH_GAPS)

    filled = np.where(present, points, np.nanmean(points, axis=0))
    tree = coppice.tree(SAMPLES / WITH_GAPS, "--impute", "mean")
    assert_same_tree(tree, hierarchy.linkage(filled, "ward"))

    measured = points[present.mean(axis=1) > 0.6][:400]
    check_every_linkage(coppice, measured, measured)


def test_golub_equals_scipy_on_both_axes(coppice):
    name = "expression/golub.tsv.gz"
    points = read_sample(name)
    rows = coppice.tree(SAMPLES / name, "--axis", "both", "--column-tree", "columns.npy")
    assert_same_tree(rows, hierarchy.linkage(points, "ward"))
    assert_same_tree(coppice.load("columns.npy"), hierarchy.linkage(points.T, "ward"))


@pytest.mark.huge
@pytest.mark.parametrize("name", [name for name in COMPLETE if name not in BEYOND_A_MATRIX])
def test_whole_sample_is_clustered_exactly(coppice, name):
    check_every_linkage(coppice, SAMPLES / name, read_sample(name))


@pytest.mark.huge
@pytest.mark.parametrize("name", BEYOND_A_MATRIX)
def test_sample_too_large_for_scipy_is_clustered_exactly(coppice, name):
    points = read_sample(name)
    single = coppice.tree(SAMPLES / name, "--linkage", "single")
    assert have_same_heights(points, single, fastcluster.linkage_vector(points, "single"))
    assert passes_ward_audit(points, coppice.tree(SAMPLES / name))


def test_large_expression_matrix_equals_scipy(coppice, real_data):
    path = real_data / "expression" / "all_chiaretti.tsv.gz"
    points = read_table(path, slice(1, None))
    tree = coppice.tree(path, *method_flags("average", "correlation"))
    assert_same_tree(tree, hierarchy.linkage(points, "average", "correlation"))
