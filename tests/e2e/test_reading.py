"""Awkward inputs that other tools have misread, and files from other libraries' writers."""

import json

import h5py
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from sklearn.datasets import dump_svmlight_file

pytestmark = pytest.mark.sanitized


class Reading:
    def __init__(self, coppice, path, *flags):
        self.warnings = coppice.run("info", path, "-o", "read.h5", *flags).stderr
        with h5py.File(coppice.folder / "read.h5") as result:
            self.values = result["matrix"][:].tolist()
            self.format = json.loads(result.attrs["summary"])["format"]
            self.rows, self.row_annotations = self.read_axis(result, "rows")
            self.columns, self.column_annotations = self.read_axis(result, "columns")

    @staticmethod
    def read_axis(result, axis):
        def texts(dataset):
            return [text.decode() for text in dataset[:]]

        names = result.get(f"{axis}/names")
        annotations = result.get(f"{axis}/annotations", {}).values()
        return texts(names) if names else None, [texts(column) for column in annotations]


def test_row_names_stay_as_typed_and_may_repeat(coppice):
    names = ["MARCH1", "1-Mar", "007", "NA", "MARCH1"]
    text = "gene\ta\n" + "".join(f"{name}\t{row}\n" for row, name in enumerate(names))
    reading = Reading(coppice, coppice.write("in.tsv", text))
    assert reading.rows == names
    assert reading.values == [[0], [1], [2], [3], [4]]


def test_semicolons_come_with_decimal_commas(coppice):
    assert Reading(coppice, coppice.write("in.csv", "a;b\n1,5;2,25\n")).values == [[1.5, 2.25]]


def test_a_header_one_cell_short_leaves_the_first_column_to_names(coppice):
    reading = Reading(coppice, coppice.write("in.txt", '"a" "b"\n"1" 5 6\n"2" 7 8\n'))
    assert (reading.rows, reading.columns) == (["1", "2"], ["a", "b"])
    assert reading.values == [[5, 6], [7, 8]]


COUNTED_ROWS = "".join(f"{row},{row * row}\n" for row in range(1, 12))


@pytest.mark.parametrize(
    ("text", "doubt", "flags"),
    [
        ("Symbol,Entrez_Gene_Id,a\nMYC,4609,0.5\n", "identifiers", "--annotation-columns 2"),
        (",Unnamed: 0,a\n0,0,0.5\n1,1,2\n", "identifiers", "--annotation-columns 2"),
        ("chr,start,a\nchr1,100,0.5\n", "positions", "--annotation-columns 2"),
        ("X,a\n" + COUNTED_ROWS, "numbers the rows", "--annotation-columns 1"),
        ("Land,1990,2000,2010\nPeru,22,26,29\n", "are headings", "--header yes"),
        ("Dose,100,10,1\nA,0.5,0.2,0.1\n", "are headings", "--header yes"),
        ("Taxon,1043,1021\nA,5,2\n", "are headings", "--header yes"),
        ("id;a;b\nx;1.234;12\ny;987;15.000\n", "group thousands", "--decimal comma"),
        ("group,a,a,b\nrep,1,2,1\ngene,,,\nx,1.5,2,3\n", "second row of headings", None),
        ("gene,ill,,well,\n,1,2,1,2\nx,7,8,9,5\n", "second row of headings", None),
        ("s1\ts2\t\nA\t1\t2\nB\t3\t4\n", "no heading", None),
        ("id,a\nx,1\ny,3\n\nMean,2\nSD,1.4\n", "line 5 looks like a row of totals", None),
    ],
)
def test_a_likely_misreading_gets_a_warning_that_its_flag_ends(coppice, text, doubt, flags):
    path = coppice.write("in.txt", text)
    warnings = Reading(coppice, path).warnings
    assert doubt in warnings
    if flags:
        assert flags in warnings
        assert Reading(coppice, path, *flags.split()).warnings == ""


@pytest.mark.parametrize(
    "text", ["food,protein,fat\negg,12.6,9\n", "id;a\nx;1.234\ny;0.125\n", "x,5,9,2\ny,1,7,7\n"]
)
def test_a_plain_table_gets_no_warning(coppice, text):
    assert Reading(coppice, coppice.write("in.txt", text)).warnings == ""


@pytest.mark.parametrize("sheet", ["samples.csv", "samples.xlsx"])
def test_annotations_join_by_name_and_the_missing_sample_is_reported(coppice, sheet):
    rows = [("sample", "group"), ("S3", "ill"), ("S1", "well")]
    coppice.write("samples.csv", "".join(f"{name},{group}\n" for name, group in rows))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(coppice.folder / "samples.xlsx")

    data = coppice.write("in.tsv", "gene\tdir/S1.bam\tdir/S2.bam\tS3\nx\t1\t2\t3\n")
    reading = Reading(coppice, data, "--column-annotations", sheet)
    assert reading.column_annotations == [["well", "", "ill"]]
    assert 'no annotation for 1 of the 3 columns: "dir/S2.bam"' in reading.warnings


def test_featurecounts_positions_are_not_samples(coppice):
    text = "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\n"
    reading = Reading(coppice, coppice.write("in.txt", text + "x\t1\t100\t199\t+\t100\t7\n"))
    assert (reading.format, reading.columns, reading.values) == ("featurecounts", ["a.bam"], [[7]])


def test_htseq_tallies_are_not_genes(coppice):
    text = "x\t8\ny\t2\n__no_feature\t206\n__ambiguous\t1\n__alignment_not_unique\t96\n"
    reading = Reading(coppice, coppice.write("in.txt", text))
    assert (reading.format, reading.rows, reading.values) == ("htseq", ["x", "y"], [[8], [2]])


def make_sparse(rows, columns):
    random = np.random.default_rng(1)
    return random.normal(size=(rows, columns)) * (random.random((rows, columns)) < 0.5)


@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.coo_array])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
def test_matrix_market_from_scipy_reads_back_exactly(coppice, layout, symmetry):
    square = make_sparse(9, 9)
    values = {
        "general": make_sparse(9, 4),
        "symmetric": square + square.T,
        "skew-symmetric": square - square.T,
    }[symmetry]
    scipy.io.mmwrite(coppice.folder / "in.mtx", layout(values), symmetry=symmetry)
    assert Reading(coppice, "in.mtx").values == values.tolist()


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_from_scikit_learn_reads_back(coppice, zero_based):
    values = make_sparse(30, 6).round(6)
    dump_svmlight_file(values, range(30), str(coppice.folder / "in"), zero_based=zero_based)
    reading = Reading(coppice, "in")
    np.testing.assert_allclose(reading.values, values, rtol=1e-15)
    assert reading.row_annotations == [[str(label) for label in range(30)]]
