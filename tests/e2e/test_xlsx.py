"""Workbooks as openpyxl writes them, and with the XML that other writers use."""

import datetime
import gzip
import re
import zipfile

import numpy as np
import openpyxl
import pytest
from matrix_files import read
from numpy.testing import assert_array_equal
from openpyxl.utils.datetime import CALENDAR_MAC_1904

pytestmark = pytest.mark.sanitized

TABLE = [["gene", "a", "b"], ["TP53", 1.5, 2], ["ACTB", None, -3e-7], ["007", "NA", 4]]
VALUES = [[1.5, 2], [np.nan, -3e-7], [np.nan, 4]]
GENES = [["gene", "a"], ["TP53", 1], [datetime.date(2024, 3, 1), 2], ["ACTB", 3], ["MYC", 4]]


def make(rows, first_row=1, first_column=1):
    book = openpyxl.Workbook()
    for row, cells in enumerate(rows, first_row):
        for column, value in enumerate(cells, first_column):
            book.active.cell(row, column, value)
    return book


def save(coppice, book):
    book.save(coppice.folder / "book.xlsx")
    return "book.xlsx"


def write_xml(coppice, rows, strings="", prologue=""):
    def relations(*pairs):
        lines = (f'<Relationship Id="{kind}" Type="t/{kind}" Target="{to}"/>' for kind, to in pairs)
        return f"<Relationships>{''.join(lines)}</Relationships>"

    parts = {
        "_rels/.rels": relations(("officeDocument", "xl/book.xml")),
        "xl/_rels/book.xml.rels": relations(("worksheet", "/s.xml"), ("sharedStrings", "../t.xml")),
        "xl/book.xml": '<workbook><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>',
        "s.xml": f"\ufeff{prologue}<x:worksheet><x:sheetData>{rows}</x:sheetData></x:worksheet>",
        "t.xml": f"<sst>{strings}</sst>",
    }
    with zipfile.ZipFile(coppice.folder / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return "book.xlsx"


@pytest.mark.parametrize(("row", "column"), [(1, 1), (4, 28)])
def test_table_is_found_wherever_it_starts(coppice, row, column):
    data = read(coppice, save(coppice, make(TABLE, row, column)))
    assert_array_equal(data.values, VALUES)
    assert (data.rows.names, data.columns.names) == (["TP53", "ACTB", "007"], ["a", "b"])
    assert data.warnings == ""


def test_titles_empty_rows_and_gzip_change_nothing(coppice):
    save(coppice, make([["Supplementary table 2"], [], *TABLE[:2], [], *TABLE[2:]]))
    coppice.write("packed", gzip.compress((coppice.folder / "book.xlsx").read_bytes()))
    assert_array_equal(read(coppice, "packed").values, VALUES)


def test_random_sheet_reads_as_openpyxl_reads_it(coppice):
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 40)) * 10.0 ** random.integers(-30, 30, (60, 40))
    save(coppice, make(np.where(random.random(values.shape) < 0.2, None, values).tolist()))
    cells = list(openpyxl.load_workbook(coppice.folder / "book.xlsx").active.values)
    data = read(coppice, "book.xlsx", "--header", "no")
    assert_array_equal(data.values, np.array(cells, dtype=float))


def test_flags_set_the_roles_as_in_any_table(coppice):
    book = save(coppice, make([["gene", "a", "b", "ok"], ["x", 1, 2, True], ["y", 3, 4, False]]))
    data = read(coppice, book, "--annotation-columns", "a")
    assert data.rows.annotations == {"a": ["1", "3"], "ok": ["TRUE", "FALSE"]}
    assert_array_equal(data.values, [[2], [4]])


def test_sheet_is_chosen_by_name_or_number_and_hidden_ones_are_passed_over(coppice):
    book = make([[9]])
    book.active.sheet_state = "hidden"
    book.create_sheet("Read me").append(["Nothing here"])
    book.create_sheet("Données").append([1, 2, 3])
    book.active = 1
    save(coppice, book)
    message = coppice.refuse("info", "book.xlsx")
    assert 'this is sheet "Read me", and --sheet can be "Sheet", "Read me", "Données"' in message
    assert "no sheet" in coppice.refuse("info", "book.xlsx", "--sheet", 4)
    for sheet in ("Données", 3):
        summary = coppice.summary("info", "book.xlsx", "--sheet", sheet)
        assert (summary["sheet"], summary["sum"]) == ("Données", 6)


@pytest.mark.parametrize(
    ("style", "name"),
    [("d-mmm", "1-Mar"), ("mmm-yy", "Mar-24"), ("mm-dd-yy", "2024-03-01"), ("General", "45352")],
)
def test_gene_that_became_a_date_is_pointed_out(coppice, style, name):
    book = make(GENES)
    book.active["A3"].number_format = style
    data = read(coppice, save(coppice, book))
    assert data.rows.names[1] == name
    assert "cell A3" in data.warnings
    assert "MARCH1" in data.warnings


def test_gene_that_became_a_date_in_the_header_is_pointed_out(coppice):
    data = read(coppice, save(coppice, make(zip(*GENES, strict=True))))
    assert data.columns.names[1] == "2024-03-01"
    assert "cell C1" in data.warnings


def test_date_among_values_is_an_error_and_never_a_count_of_days(coppice):
    save(coppice, make([["id", "a"], ["x", 1], ["y", datetime.date(2024, 5, 1)], ["z", 2]]))
    process = coppice.attempt("info", "book.xlsx")
    assert process.returncode == 1
    assert 'line 3, column 2 ("a"): "2024-05-01" is not a number' in process.stderr


@pytest.mark.parametrize("is_mac", [False, True])
def test_column_of_dates_is_an_annotation(coppice, is_mac):
    times = [datetime.datetime(2021, 12, 31, 23, 59, 59), datetime.date(1969, 7, 20)]
    book = make([["id", "when", "a"], ["x", times[0], 1], ["y", times[1], 2]])
    if is_mac:
        book.epoch = CALENDAR_MAC_1904
    data = read(coppice, save(coppice, book))
    assert data.rows.annotations == {"when": ["2021-12-31 23:59:59", "1969-07-20"]}
    assert data.warnings == ""


def test_formats_of_numbers_change_no_value_but_keep_leading_zeros(coppice):
    styles = ["00000", '0.0 "days"', "0%", "0.00E+00", "[Red]#,##0;\\-0", "0.0\\m", "@"]
    book = make([["id", *"abcdef"], [1005, *[0.123456789] * 6]])
    for cell, style in zip(book.active[2], styles, strict=True):
        cell.number_format = style
    data = read(coppice, save(coppice, book))
    assert data.rows.names == ["01005"]
    assert_array_equal(data.values, [[0.123456789] * 6])


def test_decimal_comma_in_text_cells_leaves_true_numbers_alone(coppice):
    book = save(coppice, make([["a", "b"], ["1,5", 1.234], ["2,25", 3]]))
    assert_array_equal(read(coppice, book, "--decimal", "comma").values, [[1.5, 1.234], [2.25, 3]])


def test_formula_with_no_stored_value_is_not_taken_for_missing(coppice):
    book = save(coppice, make([["a", "b"], [1, "=A2*2"]]))
    assert "cell B2 has a formula" in coppice.refuse("info", book)


def test_rich_text_escapes_errors_and_cells_with_no_address(coppice):
    strings = (
        "<si><r><t>a </t></r><r><t>&amp;_x00E9_</t></r><rPh><t>reading</t></rPh></si>"
        '<si><t>"b"_x005F_x0041_</t></si>'
    )
    rows = (
        '<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>'
        '<row><c t="s"><v>1</v></c><c t="e"><v>#N/A</v></c></row>'
        '<row r="9"><c t="inlineStr"><is><t>c</t></is></c><c t="str"><f>X</f><v>4</v></c></row>'
    )
    data = read(coppice, write_xml(coppice, rows, strings))
    assert data.rows.names == ["a &é", '"b"_x0041_', "c"]
    assert_array_equal(data.values, [[2], [np.nan], [4]])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "the sheet is empty"),
        ('<row><c t="s"><v>5</v></c></row>', "cell A1 is damaged"),
        ('<row><c r="ZZZZZZZZZZZZZZZ1"><v>5</v></c></row>', "outside its sheet"),
        ('<row><c r="B1"><v>5</v></c><c r="A1"><v>5</v></c></row>', "out of order"),
        ("<row><c><v>5</v></row>", "mismatched tag"),
        (f"<row><c><v>{'5' * 2_000_000}</v></c></row>", "more text than"),
        (f'<row a="{"5" * 2_000_000}"/>', "damaged"),
        ("<a>" * 200, "damaged"),
        ("<row><c><v>5</v></c></row>" * 3000 + '<row><c r="XFD9999"><v>5</v></c></row>', "memory"),
    ],
    ids=range(9),
)
def test_unsound_sheet_is_refused(coppice, rows, message):
    assert message in coppice.refuse("info", write_xml(coppice, rows), "--max-memory", "100M")


def test_entities_are_never_expanded(coppice):
    prologue = '<!DOCTYPE a [<!ENTITY e "5">]>'
    book = write_xml(coppice, "<row><c><v>&e;</v></c></row>", prologue=prologue)
    assert "damaged" in coppice.refuse("info", book)


def test_cut_workbook_is_refused(coppice):
    whole = (coppice.folder / save(coppice, make(TABLE))).read_bytes()
    assert "cut short" in coppice.refuse("info", coppice.write("cut.xlsx", whole[:-200]))


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.huge)])
def test_garbled_parts_give_a_result_or_a_message(coppice, seed):
    """The changes are made inside the archive, whose checksums would otherwise stop them all."""
    random = np.random.default_rng(seed)
    with zipfile.ZipFile(coppice.folder / save(coppice, make([*TABLE, *GENES[2:]]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if "theme" not in name}
    words = [b"", b"0", b"-1", b"9" * 20, b"1e999", b"s", b"d", b"b", b"A0", b"XFD1", b"..", b"[h"]
    values = [
        (name, found.span())
        for name, text in parts.items()
        for found in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', text)
        if re.search("sheet1|workbook|_rels", name) or b"numFmt" in text[found.start() - 12 :][:12]
    ]
    for _ in range(600 if seed else 25):
        garbled = dict(parts)
        for index in sorted(set(random.integers(len(values), size=3)), reverse=True):
            name, (start, end) = values[index]
            word = words[random.integers(len(words))]
            garbled[name] = garbled[name][:start] + word + garbled[name][end:]
        with zipfile.ZipFile(coppice.folder / "garbled.xlsx", "w") as archive:
            for name, text in garbled.items():
                archive.writestr(name, text)
        process = coppice.attempt("info", "garbled.xlsx")
        assert process.returncode in (0, 1)
        assert all(line.startswith("coppice: ") for line in process.stderr.splitlines())
