"""A saved job repeats exactly, from anywhere."""

import json
import shutil

import numpy as np
import pytest
from coppice_process import IRIS

pytestmark = pytest.mark.sanitized


def recipe(**changes):
    base = {"format": "coppice-job", "version": 1, "operation": "hac", "input": {"file": str(IRIS)}}
    return json.dumps(base | changes)


def test_recipe_repeats_the_job_from_another_folder(coppice):
    shutil.copy(IRIS, coppice.folder)
    flags = "--linkage average --metric minkowski --p 1.7 --scale columns -k 4 --save-job job.json"
    tree = coppice.tree("iris.csv", *flags.split())

    elsewhere = coppice.folder / "elsewhere"
    elsewhere.mkdir()
    saved = (coppice.folder / "job.json").rename(elsewhere / "moved.json")
    outputs = ["--tree", "tree.npy", "--save-job", "again.json"]
    assert coppice.summary("run", "moved.json", *outputs, cwd=elsewhere)["clusters"] == 4
    np.testing.assert_array_equal(np.load(elsewhere / "tree.npy"), tree)
    assert (elsewhere / "again.json").read_text() == saved.read_text()


def test_relative_path_in_a_recipe_starts_at_its_folder(coppice):
    (coppice.folder / "study").mkdir()
    shutil.copy(IRIS, coppice.folder / "study")
    coppice.write("iris.csv", "a,b\n1,2\n3,4\n")
    coppice.write("study/job.json", recipe(input={"file": "iris.csv"}))
    assert coppice.summary("run", "study/job.json")["rows"] == 150


def test_flags_override_where_a_recipe_runs(coppice):
    coppice.write("job.json", recipe(run={"threads": 3}))
    assert coppice.summary("run", "job.json")["threads"] == 3
    assert coppice.summary("run", "job.json", "--threads", 1)["threads"] == 1


def test_recipe_goes_to_standard_output(coppice):
    process = coppice.run("hac", IRIS, "--linkage", "median", "--save-job", "-")
    assert json.loads(process.stdout)["parameters"]["linkage"] == "median"


def test_output_that_the_operation_lacks_is_refused(coppice):
    coppice.write("job.json", recipe(operation="info"))
    assert "--tree" in coppice.refuse("run", "job.json", "--tree", "tree.npy", status=2)


BAD_RECIPES = {
    "empty": ("", "job"),
    "cut short": (recipe()[:-10], "JSON"),
    "binary": (b"\x93NUMPY\x00", "not a recipe"),
    "newer": (recipe(version=999), "newer"),
    "unknown operation": (recipe(operation="shuffle"), "shuffle"),
    "unknown parameter": (recipe(parameters={"linkgae": "ward"}), "linkgae"),
    "bad value": (recipe(parameters={"k": -1}), "-1"),
}


@pytest.mark.parametrize(("content", "clue"), BAD_RECIPES.values(), ids=BAD_RECIPES)
def test_bad_recipe_is_bad_input(coppice, content, clue):
    message = coppice.refuse("run", coppice.write("saved.json", content), "--tree", "tree.npy")
    assert "saved.json" in message
    assert clue in message
