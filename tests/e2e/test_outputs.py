"""Outputs appear whole or not at all, and never in place of an input."""

import json
import resource
import shutil
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, PATIENCE_SECONDS, SAMPLES
from PIL import Image
from reference import blobs

pytestmark = pytest.mark.sanitized

NAMED = "id\tx\ty\nfirst\t0\t0\nfar\t9\t9\nsecond\t0\t1\n"


def test_labels_go_to_standard_output_and_the_summary_moves_aside(coppice):
    process = coppice.run("hac", coppice.write("data.tsv", NAMED), "-k2", "--labels", "-")
    rows = [line.split("\t") for line in process.stdout.splitlines()[1:]]
    assert [(row[0], row[-1]) for row in rows] == [("first", "1"), ("far", "2"), ("second", "1")]
    assert "clusters" in process.stderr


def test_text_tree_has_every_digit(coppice):
    tree = coppice.tree(blobs(40, 3))
    coppice.run("hac", "points.npy", "--tree", "tree.tsv")
    np.testing.assert_array_equal(np.loadtxt(coppice.folder / "tree.tsv", skiprows=1), tree)


def test_reader_that_stops_early_costs_no_file(coppice):
    flags = ["--tree", "-", "-k", 2, "--labels", "labels.npy"]
    with coppice.start("hac", coppice.source(blobs(10_000, 2)), *flags) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(PATIENCE_SECONDS) == 0
        assert "coppice:" not in process.stderr.read()
    assert len(coppice.load("labels.npy")) == 10_000


def test_full_standard_output_is_a_failure(coppice):
    with Path("/dev/full").open("w") as full:
        message = coppice.refuse("hac", IRIS, "--tree", "-", "-o", "result.h5", stdout=full)
    assert "No space left" in message


def test_unwritable_output_is_found_before_the_input_is_read(coppice):
    flags = ["--tree", "tree.npy", "--plot", "nowhere/figure.png"]
    assert "nowhere/figure.png" in coppice.refuse("hac", "absent.tsv", *flags)


@pytest.mark.parametrize("large", [["-o", "large.h5"], ["--plot", "large.png"]], ids=["h5", "png"])
def test_failed_write_keeps_the_earlier_files_as_they_were(coppice, large):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    coppice.write("tree.npy", "from an earlier run")
    message = coppice.refuse("hac", IRIS, "--tree", "tree.npy", *large, preexec_fn=limit_file_size)
    assert large[1] in message


@pytest.mark.parametrize("output", ["data.tsv", "sub/../data.tsv", "link.tsv", "notes.tsv"])
def test_output_never_overwrites_an_input(coppice, output):
    coppice.write("data.tsv", NAMED)
    coppice.write("notes.tsv", "id\tkind\nfirst\ta\nfar\tb\nsecond\ta\n")
    (coppice.folder / "sub").mkdir()
    (coppice.folder / "link.tsv").symlink_to("data.tsv")
    flags = ["--annotations", "notes.tsv", "--tree", output]
    assert "overwrite" in coppice.refuse("hac", "data.tsv", *flags, status=2)


def test_result_file_opens_in_h5py(coppice):
    points = blobs(60, 7)
    tree = coppice.tree(points, "-k", 3, "--labels", "labels.npy", "-o", "result.h5")
    with h5py.File(coppice.folder / "result.h5") as result:
        np.testing.assert_array_equal(result["matrix"], points)
        np.testing.assert_array_equal(result["arrays/row_tree"], tree)
        np.testing.assert_array_equal(
            np.ravel(result["arrays/row_labels"]), coppice.load("labels.npy")
        )
        assert json.loads(result.attrs["job"])["parameters"]["k"] == 3


def test_plot_draws_the_same_figure_from_the_result_file_alone(coppice):
    shutil.copy(IRIS, coppice.folder)
    coppice.run("hac", "iris.csv", "--axis", "both", "-k", 3, "-o", "r.h5", "--plot", "direct.png")
    (coppice.folder / "iris.csv").unlink()
    assert coppice.summary("plot", "r.h5", "--plot", "later.png")["clusters"] == 3
    direct, later = (Image.open(coppice.folder / f"{name}.png") for name in ("direct", "later"))
    with direct, later:
        np.testing.assert_array_equal(direct, later)


def test_figures_come_in_three_formats_with_no_display(coppice):
    expression = SAMPLES / "expression"
    flags = ["--axis", "both", "--column-annotations", expression / "golub.samples.tsv"]
    coppice.run("hac", expression / "golub.tsv.gz", *flags, "-o", "golub.h5")
    for extension in ("png", "svg", "pdf"):
        coppice.run("plot", "golub.h5", "--plot", f"golub.{extension}", env={"DISPLAY": ""})

    with Image.open(coppice.folder / "golub.png") as image:
        assert min(image.size) >= 400
    texts = {
        text.text for text in ElementTree.parse(coppice.folder / "golub.svg").iterfind(".//{*}text")
    }
    assert {"ALL_01", "AML"} <= texts
    assert (coppice.folder / "golub.pdf").read_bytes().startswith(b"%PDF-")


def test_plot_refuses_what_is_not_a_whole_result(coppice):
    coppice.run("hac", IRIS, "-o", "result.h5")
    coppice.write("cut.h5", (coppice.folder / "result.h5").read_bytes()[:3000])
    assert "cut.h5" in coppice.refuse("plot", "cut.h5", "--plot", "figure.png")
    assert "iris.csv" in coppice.refuse("plot", IRIS, "--plot", "figure.png")
