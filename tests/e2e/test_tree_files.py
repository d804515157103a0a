"""Trees open in the programs that they are written for."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from Bio import Cluster, Phylo
from coppice_process import PATIENCE_SECONDS
from matplotlib.figure import Figure
from matrix_files import read, write_named
from numpy.testing import assert_allclose, assert_array_equal
from reference import blobs
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

pytestmark = pytest.mark.sanitized

TREEVIEW = Path("/usr/share/treeview")
ROWS, COLUMNS = [f"gene {i}" for i in range(30)], [f"sample {i}" for i in range(8)]


def cluster_both_axes(coppice, *flags, notes=None):
    """Writes out.cdt, and returns the values and both trees."""
    values = np.round(blobs(len(ROWS), len(COLUMNS)), 3)
    values[3, 4] = np.nan
    source = write_named(coppice, values, ROWS, COLUMNS, notes)
    flags = ["--axis", "both", "--linkage", "average", *flags]
    coppice.run("hac", source, *flags, "--tree", "out.cdt")
    rows = coppice.tree(source, *flags, "--column-tree", "columns.npy")
    return values, rows, coppice.load("columns.npy")


def in_leaf_order(items, tree):
    return np.asarray(items)[hierarchy.leaves_list(tree)]


def test_newick_gives_biopython_the_same_names_and_distances(coppice):
    names = ["a b", "it's", 'say "x"', "a,b", "a:1", "(a)", "[a]", "a_b", "a;", "é", "007", "a\\"]
    names += ["a''b'", "1e5", " a ", "b\\c d"]
    source = write_named(coppice, blobs(len(names), 3), names)
    distances = squareform(hierarchy.cophenet(coppice.tree(source)))
    coppice.run("hac", source, "--tree", "tree.nwk")
    tree = Phylo.read(coppice.folder / "tree.nwk", "newick")
    leaves = {leaf.name: leaf for leaf in tree.get_terminals()}
    assert sorted(leaves) == sorted(names)
    found = [[tree.distance(leaves[a], leaves[b]) for b in names] for a in names]
    assert_allclose(found, 2 * distances, atol=1e-9)


def test_backslash_before_a_quote_does_not_derail_biopython(coppice):
    source = write_named(coppice, [[0], [1], [3]], ["a b\\", "c\\'d", "e f"])
    coppice.run("hac", source, "--tree", "tree.nwk")
    leaves = Phylo.read(coppice.folder / "tree.nwk", "newick").get_terminals()
    assert sorted(leaf.name for leaf in leaves) == ["a b\\ ", "c\\ 'd", "e f"]


@pytest.mark.parametrize("linkage", ["ward", "centroid"])
@pytest.mark.parametrize("extension", ["npy", "tsv"])
def test_scipy_draws_the_linkage_matrix_in_the_order_of_the_newick(coppice, linkage, extension):
    source, path = coppice.source(blobs(40, 3)), coppice.folder / f"tree.{extension}"
    coppice.run("hac", source, "--linkage", linkage, "--tree", path)
    coppice.run("hac", source, "--linkage", linkage, "--tree", "tree.nwk")
    tree = np.load(path) if extension == "npy" else np.loadtxt(path, skiprows=1)
    drawn = hierarchy.dendrogram(tree, ax=Figure().add_subplot())
    leaves = Phylo.read(coppice.folder / "tree.nwk", "newick").get_terminals()
    assert drawn["leaves"] == [int(leaf.name) - 1 for leaf in leaves]


def test_cdt_less_its_tree_identifiers_is_what_biopython_reads(coppice):
    values, rows, columns = cluster_both_axes(coppice)
    lines = (coppice.folder / "out.cdt").read_text().splitlines()
    # Bio.Cluster.read knows neither the GID column nor the AID row, not even in its own files.
    cells = [line.split("\t") for line in lines if not line.startswith("AID")]
    kept = [row[:1] + row[2:] if row[0] == "EWEIGHT" else row[1:] for row in cells]
    record = Cluster.read(io.StringIO("".join("\t".join(row) + "\n" for row in kept)))
    assert record.geneid == record.genename == list(in_leaf_order(ROWS, rows))
    assert record.expid == list(in_leaf_order(COLUMNS, columns))
    expected = in_leaf_order(in_leaf_order(values, rows).T, columns).T
    assert_array_equal(np.where(record.mask, record.data, np.nan), expected)


def test_gtr_and_atr_are_those_that_biopython_writes(coppice):
    values, *trees = cluster_both_axes(coppice, "--metric", "correlation")
    record = Cluster.Record()
    record.data, record.geneid, record.expid, record.uniqid = values, ROWS, COLUMNS, "id"

    def as_biopython(tree):
        def node(index):
            return int(index if index <= len(tree) else len(tree) - index)

        return Cluster.Tree([Cluster.Node(node(a), node(b), height) for a, b, height, _ in tree])

    record.save(str(coppice.folder / "peer"), *map(as_biopython, trees))
    for extension in ("gtr", "atr"):
        ours, peer = (
            np.loadtxt(coppice.folder / f"{stem}.{extension}", str) for stem in ("out", "peer")
        )
        assert_array_equal(np.sort(ours[:, :3]), np.sort(peer[:, :3]))
        assert_allclose(ours[:, 3].astype(float), peer[:, 3].astype(float))


NOTES = {"ROW": {"kind": ["a", "b"] * 15}, "COL": {"batch": ["x", "y"] * 4}}


def test_cdt_is_read_back_with_its_annotations(coppice):
    values, rows, columns = cluster_both_axes(coppice, notes=NOTES)
    data = read(coppice, "out.cdt")
    assert_array_equal(data.values, in_leaf_order(in_leaf_order(values, rows).T, columns).T)
    assert data.rows.annotations["kind"] == list(in_leaf_order(NOTES["ROW"]["kind"], rows))
    assert data.columns.annotations["batch"] == list(in_leaf_order(NOTES["COL"]["batch"], columns))


@pytest.mark.parametrize(("axis", "files"), [("rows", "cdt gtr"), ("columns", "atr cdt")])
def test_cdt_has_a_companion_for_each_tree(coppice, axis, files):
    values = blobs(5, 4)
    coppice.run("hac", coppice.source(values), "--axis", axis, "--tree", "out.cdt")
    assert sorted(path.suffix[1:] for path in coppice.folder.glob("out.*")) == files.split()
    assert_array_equal(np.sort(read(coppice, "out.cdt").values, None), np.sort(values, None))


def test_companion_never_overwrites_an_input(coppice):
    data = coppice.write("out.gtr", "1\n2\n")
    assert "overwrite the input" in coppice.refuse("hac", data, "--tree", "out.cdt", status=2)


def nest(tree):
    """The tree as TreeViewDump writes it: leaves by their places, and 1 - height at each node."""
    nodes = np.argsort(hierarchy.leaves_list(tree)).tolist()
    for left, right, height, _ in tree:
        nodes.append([nodes[int(left)], nodes[int(right)], 1 - height])
    return nodes[-1]


@pytest.mark.huge
@pytest.mark.parametrize("metric", ["correlation", "euclidean"])
def test_java_treeview_loads_the_matrix_and_both_trees(coppice, metric):
    if not (TREEVIEW.exists() and shutil.which("javac")):
        pytest.skip("needs Debian's treeview and a JDK")
    values, *trees = cluster_both_axes(coppice, "--metric", metric, notes=NOTES)
    jars = f"{TREEVIEW}/TreeView.jar:{TREEVIEW}/plugins/Dendrogram.jar"
    program = Path(__file__).with_name("TreeViewDump.java")
    command = ["java", "-Djava.awt.headless=true", "-cp", jars, program, "out.cdt", "dump.txt"]
    subprocess.run(command, cwd=coppice.folder, check=True, timeout=PATIENCE_SECONDS)

    *axes, cells = (coppice.folder / "dump.txt").read_text().splitlines()
    for line, names, tree in zip(axes, (ROWS, COLUMNS), trees, strict=True):
        *found, nested = line.split("\t")
        assert found == list(in_leaf_order(names, tree))
        assert json.loads(nested) == nest(tree)
    expected = in_leaf_order(in_leaf_order(values, trees[0]).T, trees[1]).T
    assert_array_equal(np.array(cells.split(), float), expected.ravel())
