"""`convert` writes files that Coppice and others read back the same."""

import csv

import numpy as np
import pytest
from coppice_process import IRIS
from matrix_files import read, write_named
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.sanitized

NAMES = ["MARCH1", "1-Mar", "007", "NA", "007", 'a "b", c;d', '"q', "#1", "<b>&", "é $(x)"]
NAMINGS = {
    "none": lambda count: None,
    "words": lambda count: [f"n{i}" for i in range(count)],
    "numbers": lambda count: [str(10 * i) for i in range(count)],
    "odd": lambda count: NAMES[:count],
}


@pytest.mark.parametrize("extension", ["tsv", "csv", "gct", "h5"])
@pytest.mark.parametrize("rows", NAMINGS)
@pytest.mark.parametrize("columns", NAMINGS)
def test_values_and_names_come_back_the_same(coppice, extension, rows, columns):
    random = np.random.default_rng(list(f"{extension}{rows}{columns}".encode()))
    shape = random.integers(1, len(NAMES) + 1, 2)
    values = random.normal(size=shape) * 10.0 ** random.integers(-20, 20, shape)
    values = np.where(random.random(shape) < 0.2, np.nan, values)
    values[0, 0] = 1
    names = NAMINGS[rows](shape[0]), NAMINGS[columns](shape[1])
    coppice.run("convert", write_named(coppice, values, *names), f"out.{extension}")
    data = read(coppice, f"out.{extension}")
    assert_array_equal(data.values, values)
    for given, axis, length in zip(names, (data.rows, data.columns), shape, strict=True):
        assert axis.names in ([given] if given else [None, [str(i + 1) for i in range(length)]])


@pytest.mark.parametrize("extension", ["tsv", "csv"])
@pytest.mark.parametrize("values", [[[1, 5]], [[1], [np.nan], [2]], [[1, 234], [5, 678]]])
def test_bare_table_of_any_shape_comes_back(coppice, extension, values):
    coppice.run("convert", coppice.source(values), f"out.{extension}")
    assert_array_equal(read(coppice, f"out.{extension}").values, values)


NOTES = {
    "ROW": {"class": ["0", "1"], "kind": ["a", ""], "note": ["x", "y"], "start": ["100", "200"]},
    "COL": {"batch": ["1", "2"]},
}


@pytest.mark.parametrize("extension", ["gct", "h5"])
def test_annotations_of_both_axes_are_kept(coppice, extension):
    source = write_named(coppice, np.eye(2), ["p", "q"], ["r", "s"], NOTES)
    assert "not_written" not in coppice.summary("convert", source, f"out.{extension}")
    data = read(coppice, f"out.{extension}")
    assert (data.rows.annotations, data.columns.annotations) == (NOTES["ROW"], NOTES["COL"])


def test_table_leaves_out_what_would_come_back_as_values_and_says_so(coppice):
    source = write_named(coppice, np.eye(2), ["p", "q"], ["r", "s"], NOTES)
    summary = coppice.summary("convert", source, "out.tsv")
    assert summary["not_written"] == ["row annotation start", "column annotation batch"]
    data = read(coppice, "out.tsv")
    assert_array_equal(data.values, np.eye(2))
    assert list(data.rows.annotations) == ["class", "kind", "note"]


def test_gct_is_of_version_1_2_where_that_will_do(coppice):
    coppice.run("convert", coppice.write("in.tsv", "id\ta\tb\nx\t1\tNA\n"), "out.gct")
    expected = "#1.2\n1\t2\nName\tDescription\ta\tb\nx\tna\t1\t\n"
    assert (coppice.folder / "out.gct").read_text() == expected


def test_input_and_preparation_flags_apply(coppice):
    values = np.random.default_rng(0).random((5, 3))
    coppice.run("convert", coppice.source(values), "--transpose", "out.npy", "--center", "rows")
    np.testing.assert_allclose(coppice.load("out.npy"), (values - values.mean(axis=0)).T)


def test_any_operation_writes_its_prepared_matrix(coppice):
    coppice.run("hac", IRIS, "--scale", "columns", "--matrix", "m.npy")
    np.testing.assert_allclose(coppice.load("m.npy").std(axis=0, ddof=1), 1)


def test_standard_output_takes_tsv(coppice):
    process = coppice.run("convert", coppice.write("in.csv", "a;b\n1,5;2,25\n"), "-")
    assert process.stdout == "a\tb\n1.5\t2.25\n"


def test_no_cell_of_a_csv_is_a_formula(coppice):
    names = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "a;=1", "\t=1", "-2"]
    notes = {"ROW": {"=note": names}}
    source = write_named(coppice, -np.eye(8), names, names, notes)
    outputs = ["--matrix", "m.csv", "--labels", "r.csv", "--column-labels", "c.csv"]
    coppice.run("hac", source, "--axis", "both", "-k", 2, "--column-k", 2, *outputs)
    for name in outputs[1::2]:
        with (coppice.folder / name).open(newline="") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert {"'=1+1", "'@SUM(A1)", "a;=1", "-2"} <= cells
        starts = tuple("=+-@")
        assert {cell for cell in cells if cell.strip().startswith(starts)} <= {"-2", "-1", "-0"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["in.tsv"], "two files are needed"),
        (["in.tsv", "a.tsv", "b.tsv"], "takes two files"),
        (["in.tsv", "out.xls"], ".npy, .tsv, .csv, .gct, .h5"),
        (["in.tsv", "./in.tsv"], "would overwrite the input"),
    ],
)
def test_bad_usage_is_refused(coppice, words, message):
    coppice.write("in.tsv", "1\t2\n")
    assert message in coppice.refuse("convert", *words, status=2)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["<f2", ">f2", "<f4", ">f8", "i1", ">i2", "<u2", ">u4", "i8", "?"])
def test_npy_of_any_usual_type_and_order_is_read(coppice, kind, order):
    values = np.random.default_rng(0).integers(-100, 100, (7, 5)).astype(kind, order=order)
    np.save(coppice.folder / "in.npy", values)
    coppice.run("convert", "in.npy", "out.npy")
    assert_array_equal(coppice.load("out.npy"), values)
