"""Inputs that other tools have got wrong."""

import itertools
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from bench.agreement import passes_ward_audit
from PIL import Image
from reference import LINKAGES, assert_tree_replays, blobs, distances
from scipy.cluster import hierarchy

CONSTANT_ROW = "id\ta\tb\tc\nrising\t1\t2\t4\nflat\t3\t3\t3\nfalling\t5\t2\t1\npeak\t1\t7\t2\n"


def assert_draws(coppice, *arguments):
    coppice.run(*arguments, "--plot", "figure.png")
    with Image.open(coppice.folder / "figure.png") as image:
        assert len(np.unique(np.asarray(image.convert("L")))) > 10

    coppice.run(*arguments, "--plot", "figure.svg")
    outlines = [
        element.get("d", "").lower()
        for element in ElementTree.parse(coppice.folder / "figure.svg").findall(".//{*}path")
    ]
    assert outlines
    assert not any("nan" in outline or "inf" in outline for outline in outlines)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("linkage", "heights"),
    [
        ("single", [1, 2, 4]),
        ("complete", [1, 3, 7]),
        ("average", [1, 2.5, 5.666667]),
        ("centroid", [1, 2.5, 5.666667]),
        ("weighted", [1, 2.5, 5.25]),
        ("median", [1, 2.5, 5.25]),
        ("ward", [1, 2.886751, 6.940221]),
    ],
)
def test_four_points_on_a_line_have_the_textbook_heights(coppice, linkage, heights):
    tree = coppice.tree([0, 1, 3, 7], "--linkage", linkage)
    np.testing.assert_allclose(tree[:, 2], heights, atol=1e-6)


@pytest.mark.parametrize("sides", [(25, 24), (2,) * 9], ids=["plane", "hypercube"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_grid_gives_one_valid_tree_for_any_threads_and_instruction_set(coppice, linkage, sides):
    grid = np.array(list(itertools.product(*map(range, sides))), dtype=float)
    tree = coppice.tree(grid, "--linkage", linkage, "--threads", 1)
    assert_tree_replays(tree, distances(grid, "euclidean"), linkage)
    for threads, env in ((2, {}), (5, {}), (3, {"COPPICE_ISA": "portable"})):
        again = coppice.tree(grid, "--linkage", linkage, "--threads", threads, env=env)
        np.testing.assert_array_equal(again, tree)


@pytest.mark.sanitized
def test_cut_between_tied_merges_gives_exactly_k_clusters(coppice):
    assert coppice.labels([0, 1, 10, 11], "--linkage", "single", "-k", 3).tolist() == [1, 1, 2, 3]


@pytest.mark.sanitized
@pytest.mark.parametrize("linkage", LINKAGES)
def test_identical_points_merge_at_zero_and_draw(coppice, linkage):
    heights = coppice.tree([5, 5, 5, 9], "--linkage", linkage)[:, 2]
    assert heights[:2].tolist() == [0, 0]
    assert heights[2] == pytest.approx(24**0.5 if linkage == "ward" else 4)
    assert_draws(coppice, "hac", "points.npy", "--linkage", linkage)


@pytest.mark.sanitized
def test_inversion_is_kept_cut_and_drawn(coppice):
    points = [[0, 0], [2, 0], [1, 1.8]]
    flags = ["--linkage", "centroid", "-k", 2]
    np.testing.assert_allclose(coppice.tree(points, *flags)[:, 2], [2, 1.8])
    assert coppice.labels(points, *flags).tolist() == [1, 1, 2]
    assert_draws(coppice, "hac", "points.npy", *flags)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "flags",
    [
        "--linkage average --metric correlation",
        "--linkage complete --metric spearman",
        "--scale rows",
    ],
)
def test_constant_row_is_named_with_a_way_out_that_works(coppice, flags):
    table = coppice.write("genes.tsv", CONSTANT_ROW)
    message = coppice.refuse("hac", table, *flags.split(), "--tree", "tree.npy")
    assert "flat" in message
    assert "--drop-constant" in message

    tree = coppice.tree(table, *flags.split(), "--drop-constant")
    assert tree.shape == (2, 4)
    assert np.isfinite(tree).all()


@pytest.mark.sanitized
@pytest.mark.parametrize("linkage", ["ward", "single", "average"])
def test_rows_with_no_shared_column_are_named_with_a_way_out_that_works(coppice, linkage):
    table = coppice.write("genes.csv", "id,a,b\nfull,1,2\nearly,3,NA\nlate,NA,5\n")
    message = coppice.refuse("hac", table, "--linkage", linkage, "--tree", "tree.npy")
    assert "early" in message
    assert "late" in message
    assert "--impute mean" in message
    assert np.isfinite(coppice.tree(table, "--linkage", linkage, "--impute", "mean")).all()


@pytest.mark.parametrize("columns", [2, 12])
def test_seventy_thousand_rows_overflow_nothing(coppice, columns):
    points = blobs(70_000, columns)
    tree = coppice.tree(points, "-k", 66_000, "--labels", "labels.npy", "--max-memory", "1G")
    assert passes_ward_audit(points, tree)
    assert tree[-1, 3] == 70_000
    assert len(np.unique(coppice.load("labels.npy"))) == 66_000


@pytest.mark.huge
def test_seventy_thousand_rows_without_an_index_give_the_same_heights(coppice):
    # On a line every metric agrees, and single linkage's heights are the sorted gaps.
    line = blobs(70_000, 1)
    points = np.pad(line, ((0, 0), (0, 11)))
    tree = coppice.tree(points, "--linkage", "single", "--metric", "cityblock")
    np.testing.assert_allclose(tree[:, 2], np.sort(np.diff(np.sort(line[:, 0]))), rtol=1e-9)


def test_chain_of_a_hundred_thousand_is_built_cut_exported_and_drawn(coppice):
    count = 100_000
    flags = ["--linkage", "single", "-k", 3]
    tree = coppice.tree(np.arange(count) ** 2.0, *flags, "--labels", "labels.npy", "-o", "chain.h5")

    assert hierarchy.is_valid_linkage(tree)
    np.testing.assert_array_equal(tree[:, 2], np.arange(1, 2 * count - 1, 2))
    np.testing.assert_array_equal(tree[:, 3], np.arange(2, count + 1))
    assert coppice.load("labels.npy").tolist() == [1] * (count - 2) + [2, 3]

    process = coppice.run("hac", "points.npy", *flags, "--tree", "-", "--json")
    assert json.loads(process.stderr)["clusters"] == 3
    np.testing.assert_array_equal(np.loadtxt(process.stdout.splitlines()[-len(tree) :]), tree)
    coppice.run("hac", "points.npy", *flags, "--tree", "chain.nwk")
    assert (coppice.folder / "chain.nwk").read_text().count(")") == count - 1
    assert_draws(coppice, "plot", "chain.h5")
