"""The operations that need no data set, in the terminal."""

import re

import pytest


@pytest.mark.sanitized
def test_layout_and_product_give_the_known_counts(tui):
    tui.start(size=(100, 36)).wait("Ctrl-T lab")
    tui.press("C-t").click("Layout ").wait("Distribution")
    tui.press("r").wait(r"0,0 +5 +3 +15  1 0 9 7 4 2 0 0 5")
    tui.press("Escape").wait("Distribution")
    tui.press("Escape").wait("Ctrl-T lab")

    tui.press("C-t").click("Matrix product").wait("Scheme")
    tui.set_field("Size", "12").set_field("Grid", "3x3").wait("Grid +3x3")
    tui.press("r").wait(r"words +576")


def test_the_data_set_is_multiplied_by_a_file(tui, coppice):
    coppice.write("b.tsv", "id\tsum\nx\t1\ny\t10\n")
    tui.start(coppice.write("a.tsv", "id\tx\ty\np\t1\t2\nq\t3\t4\n"), size=(100, 32))
    tui.wait(r"\d rows")
    tui.press("r", "Enter").click("(?<=│  )Matrix product").wait("a second matrix, of 2 rows")
    assert not re.search("Size|Preparation", tui.screen())
    tui.press("Down", "Enter").wait("b.tsv")
    tui.enter("b.tsv").wait("Second matrix +b.tsv")
    tui.press("r").wait("words +6")
    tui.export("Product", "c.npy")
    tui.until((coppice.folder / "c.npy").exists, tui.screen)
    assert coppice.load("c.npy").tolist() == [[21], [43]]


@pytest.mark.sanitized
def test_refusal_is_shown_and_a_run_can_be_left(tui):
    tui.start("--sample", "iris", size=(100, 36)).wait("Tree")
    tui.press("C-t").click("Matrix product").wait("Scheme")
    tui.set_field("Grid", "2x2x2").wait("Grid +2x2x2")
    tui.press("r").wait("nearest")
    tui.press("Escape").wait("Scheme")

    tui.set_field("Grid", "1x2").set_field("Size", "5000").wait("Size +5000")
    tui.press("r").wait("Running… ")
    tui.press("Escape").wait("Scheme")


@pytest.mark.sanitized
def test_benchmark_prints_its_tables_and_refuses_in_the_words_of_the_form(tui):
    tui.start(size=(100, 36)).wait("Ctrl-T lab")
    tui.press("C-t").click("Benchmark").wait("Row blocks")
    tui.set_field("Rows", "60").set_field("Row blocks", "0").wait("Row blocks +0")
    tui.press("r").wait("“Row blocks” cannot be")
    tui.press("Escape").wait("Row blocks +0")
    tui.set_field("Row blocks", "24").set_field("Column blocks", "16").wait("Column blocks +16")
    tui.press("r").wait("best block +24")
    tui.wait(r"60 +24 +16 +1 ")
