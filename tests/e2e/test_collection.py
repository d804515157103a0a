"""Files that other tools wrote give the figures that those tools' own readers give."""

import csv
import gzip
import os
import shutil
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("COPPICE_TEST_DATA") or "absent") / "formats"
INDEX = FOLDER / "EXPECTED.tsv"


def list_expectations():
    if not INDEX.exists():
        return [pytest.param(None, marks=pytest.mark.skip("COPPICE_TEST_DATA is not set"))]
    with INDEX.open() as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [pytest.param(row, id=row["path"]) for row in rows]


def assert_has_figures(coppice, path, expected):
    summary = coppice.summary("info", path)
    for key in ("rows", "columns", "missing"):
        assert summary[key] == int(expected[key]), key
    assert summary["sum"] == pytest.approx(float(expected["sum"]), rel=1e-9)


@pytest.mark.sanitized
@pytest.mark.parametrize("expected", list_expectations())
def test_a_file_gives_its_figures(coppice, expected):
    path = FOLDER / expected["path"]
    if expected["rows"] == "0":
        assert "no rows of values" in coppice.refuse("info", path)
        return
    assert_has_figures(coppice, path, expected)

    if expected["first_row_name"] != "-":
        coppice.run("convert", path, "out.tsv")
        first_row = (coppice.folder / "out.tsv").read_text().splitlines()[1]
        assert first_row.split("\t")[0] == expected["first_row_name"]

    if path.is_file() and path.suffix not in (".gz", ".hdr"):
        with path.open("rb") as plain, gzip.open(coppice.folder / "nameless", "wb", 1) as packed:
            shutil.copyfileobj(plain, packed)
        assert_has_figures(coppice, "nameless", expected)
