"""`cut` gives what `hac` would have, from the result file alone."""

import json

import h5py
import nibabel
import numpy as np
import pytest
from coppice_process import IRIS, ROOT
from matrix_files import read
from reference import blobs

pytestmark = pytest.mark.sanitized

FIXTURES = ROOT / "tests/fixtures/v1"
OUTPUTS = {
    "--labels": "labels.tsv",
    "--column-labels": "columns.npy",
    "--tree": "tree.nwk",
    "--column-tree": "tree.cdt",
    "--matrix": "matrix.npy",
    "--save-job": "job.json",
    "--plot": "figure.png",
}


@pytest.mark.parametrize(
    "cut", [["-k", 7, "--column-height", 30], ["--height", 9.5, "--column-k", 3]], ids=str
)
def test_outputs_are_those_of_clustering_again(coppice, cut):
    data = coppice.source(blobs(80, 6))
    outputs = [word for pair in OUTPUTS.items() for word in pair]
    direct = coppice.summary("hac", data, "--axis", "both", *cut, *outputs)
    expected = {name: (coppice.folder / name).read_bytes() for name in OUTPUTS.values()}
    coppice.run("hac", data, "--axis", "both", "-k", 2, "--column-k", 2, "-o", "result.h5")
    for name in (data, *expected):
        (coppice.folder / name).unlink()

    later = coppice.summary("cut", "result.h5", *cut, *outputs)
    assert {name: (coppice.folder / name).read_bytes() for name in expected} == expected
    assert later | {"seconds": 0} == direct | {"seconds": 0}


def test_new_result_file_has_the_new_cut_and_its_recipe(coppice):
    coppice.run("hac", IRIS, "--axis", "both", "--height", 5, "--column-k", 2, "-o", "old.h5")
    coppice.run("cut", "old.h5", "-k", 4, "-o", "new.h5")
    with h5py.File(coppice.folder / "new.h5") as result:
        assert np.max(result["arrays/row_labels"]) == 4
        assert np.max(result["arrays/column_labels"]) == 2
        parameters = json.loads(result.attrs["job"])["parameters"]
    assert (parameters["k"], parameters.get("height")) == (4, None)


def test_tree_is_taken_from_the_file_with_its_children_in_their_order(coppice):
    coppice.run("hac", coppice.source([0, 1, 3, 7]), "--linkage", "single", "-o", "result.h5")
    tree = [[1, 0, 1, 2], [4, 2, 2, 3], [5, 3, 10, 4]]
    with h5py.File(coppice.folder / "result.h5", "r+") as result:
        result["arrays/row_tree"][:] = tree
    for extension in ("npy", "nwk", "cdt"):
        coppice.run("cut", "result.h5", "--tree", f"tree.{extension}")
    assert coppice.load("tree.npy").tolist() == tree
    assert (coppice.folder / "tree.nwk").read_text() == "(((2:1,1:1):1,3:2):8,4:10);\n"
    assert (coppice.folder / "tree.gtr").read_text().startswith("NODE1X\tGENE1X\tGENE0X\t0\n")
    lines = (coppice.folder / "tree.cdt").read_text().splitlines()
    assert [line.split("\t")[1] for line in lines[2:]] == ["2", "1", "3", "4"]


@pytest.mark.parametrize("flag", ["-k", "--column-k"])
def test_lone_column_tree_is_cut_by_either_flag(coppice, flag):
    coppice.run("hac", IRIS, "--axis", "columns", "-o", "result.h5")
    coppice.run("cut", "result.h5", flag, 3, "--labels", "labels.npy")
    assert (len(coppice.load("labels.npy")), coppice.load("labels.npy").max()) == (4, 3)


def test_k_means_result_gives_its_outputs_but_has_no_tree_to_cut(coppice):
    outputs = ["--labels", "labels.npy", "--centers", "centers.npy"]
    coppice.run("kmeans", IRIS, "-k", 3, "-o", "result.h5", "--matrix", "iris.npy", *outputs)
    labels, points = coppice.load("labels.npy"), coppice.load("iris.npy")
    coppice.run("cut", "result.h5", "--labels", "again.npy", "--centers", "centers.tsv")
    np.testing.assert_array_equal(coppice.load("again.npy"), labels)
    centers = read(coppice, "centers.tsv")
    np.testing.assert_array_equal(centers.values, coppice.load("centers.npy"))
    np.testing.assert_allclose(centers.values, [points[labels == c].mean(0) for c in (1, 2, 3)])
    assert (centers.rows.names, centers.columns.names[0]) == (["1", "2", "3"], "sepal_length")
    assert "no tree to cut" in coppice.refuse("cut", "result.h5", "-k", 2)


@pytest.mark.parametrize("centers", [np.ones((2, 4)), np.ones((3, 5)), np.full((3, 4), np.nan)])
def test_centres_that_do_not_fit_are_refused(coppice, centers):
    coppice.run("kmeans", IRIS, "-k", 3, "-o", "result.h5")
    with h5py.File(coppice.folder / "result.h5", "r+") as result:
        del result["arrays/centers"]
        result["arrays/centers"] = centers
    assert "centers does not fit" in coppice.refuse("cut", "result.h5")


def test_optimal_order_survives_the_result_file(coppice):
    tree = coppice.tree(blobs(50, 3), "--order", "optimal", "-o", "result.h5")
    assert (tree[:, 0] > tree[:, 1]).any()
    coppice.run("cut", "result.h5", "-k", 3, "--tree", "again.npy")
    np.testing.assert_array_equal(coppice.load("again.npy"), tree)


def test_first_release_s_result_file_is_cut(coppice):
    assert coppice.summary("cut", FIXTURES / "result.h5", "-k", 3)["clusters"] == 3


def test_stored_parcels_are_cut_into_an_image(coppice):
    coppice.run("cut", FIXTURES / "parcels.h5", "-k", 3, "--labels", "parcels.nii")
    image = nibabel.load(coppice.folder / "parcels.nii")
    assert np.asarray(image.dataobj).ravel().tolist() == [1, 1, 0, 2, 3]
    np.testing.assert_array_equal(image.affine, np.diag([2, 3, 4, 1]))


def test_stored_k_means_gives_its_centres(coppice):
    coppice.run("cut", FIXTURES / "kmeans.h5", "--centers", "centers.npy")
    assert coppice.load("centers.npy").tolist() == [[0, 0.5], [10, 10.5]]


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["-k", 151], 1, "result.h5: a tree of 150 leaves cannot be cut into 151"),
        (["-k", 2, "--height", 1], 2, "give one of them"),
        (["--column-k", 2], 1, "no tree of the columns"),
        (["--labels", "labels.tsv"], 2, "needs a cut"),
        (["-k", 2, "-o", "result.h5"], 2, "would overwrite"),
    ],
)
def test_impossible_cut_is_refused(coppice, flags, status, message):
    coppice.run("hac", IRIS, "-o", "result.h5")
    assert message in coppice.refuse("cut", "result.h5", *flags, status=status)


def test_data_file_is_no_result(coppice):
    assert "not a result file" in coppice.refuse("cut", IRIS, "-k", 2)
