"""From opening data to an exported file, with the screen checked against the engine and SciPy."""

import json

import numpy as np
import pytest
from coppice_process import IRIS
from reference import blobs
from terminal_driver import number

pytestmark = pytest.mark.sanitized

CLUSTER_LINE = r"^  +(\d+) +▸? *([\d,]+) "


def sizes_of(labels):
    return [(str(label), f"{size:,}") for label, size in enumerate(np.bincount(labels)) if label]


@pytest.mark.minimal
def test_sample_is_cut_and_exported(tui, coppice):
    tui.start().wait("Iris flowers")
    tui.enter("iris").wait("150 rows in 3 clusters")
    heights = coppice.tree(IRIS)[:, 2]

    height = tui.press("+", "+").wait(r"in 5 clusters, cut at ([\d.]+) ")[1]
    assert number(height) == pytest.approx(heights[-5:-3].mean(), rel=1e-3)
    expected = coppice.labels(IRIS, "-k", 5)
    tui.show("Clusters").expect(lambda: tui.find_all(CLUSTER_LINE), sizes_of(expected))

    tui.export("Clusters", "mine.npy").wait("Saved mine.npy")
    assert np.array_equal(coppice.load("mine.npy"), expected)
    tui.export("Recipe", "again").wait("Saved again.json")
    coppice.run("run", "again.json", "--labels", "again.npy")
    assert np.array_equal(coppice.load("again.npy"), expected)


def test_first_screen_has_the_name_the_size_and_the_values(tui, coppice):
    coppice.write("small.tsv", "id\tkind\ta\tb\nfirst\tx\t1.5\t-2\nsecond\ty\tNA\t40\n")
    tui.start("small.tsv").wait(r"small\.tsv(.|\n)*2 rows . 2 columns, 1 missing")
    tui.wait(r"id +kind +a +b\n first +x +1\.5 +.2\n second +y +· +40$")
    assert tui.press("q").exit_status() == 0

    tui.start().wait(r"Recent +small\.tsv")
    tui.press("Enter").wait("2 rows . 2 columns")


def test_picker_walks_through_folders(tui, coppice):
    (coppice.folder / "deep").mkdir()
    coppice.write("deep/a.csv", "x,y\n1,2\n3,4\n5,6\n")
    coppice.write("deep/0a.csv", "x,y\n1,2\n")
    tui.start().wait("deep/")
    tui.type("dee").press("Tab").wait(r"0a\.csv")
    tui.enter("a.csv").wait("3 rows . 2 columns")


def test_form_sets_up_a_run_and_refuses_bad_values(tui, coppice):
    tui.start(IRIS).wait("150 rows")
    tui.press("r").set_field("Clusters", "many").wait("“Clusters”.*many")
    tui.press("C-u").enter("4").click("ward").click("(?<=│  )average")
    tui.click("euclidean").click("(?<=│  )cityblock").wait("Needs up to")
    tui.press("r").wait("Average, cityblock(.|\n)*150 rows in 4 clusters")
    tui.export("Tree", "mine.npy").wait("Saved")
    expected = coppice.tree(IRIS, "--linkage", "average", "--metric", "cityblock")
    assert np.array_equal(coppice.load("mine.npy"), expected)


def test_kmeans_runs_from_its_table_and_is_charted(tui, coppice):
    tui.start(IRIS).wait("150 rows")
    tui.press("r", "Enter").click("(?<=│  )[Kk]-means").wait("Operation +[Kk]-means")
    tui.set_field("Clusters", "3").press("r")
    summary = coppice.summary("kmeans", IRIS, "-k", 3, "--labels", "labels.npy")
    tui.expect(lambda: tui.find_all(CLUSTER_LINE), sizes_of(coppice.load("labels.npy")))
    inertia = tui.show("Results").wait(r"inertia +([\d.]+)\n")[1]
    assert number(inertia) == pytest.approx(summary["inertia"])
    objective = tui.show("Charts").click("Objective").wait(r"([\d.]+) after \d+ step")[1]
    assert number(objective) == pytest.approx(summary["inertia"], rel=1e-6)


def test_kmeans_charts_its_objective_while_it_runs(tui, coppice):
    tui.start(coppice.source(np.random.default_rng(3).random((20_000, 16)))).wait("20,000 rows")
    tui.press("r", "Enter").click("(?<=│  )[Kk]-means").wait("Operation +[Kk]-means")
    tui.set_field("Clusters", "30").set_field("Restarts", "500").press("r")
    tui.wait(r"Objective +[\d.]+ after \d+ step(.|\n)*[⠁-⣿]")
    tui.press("x").wait("Cancelled")


def test_distances_run_from_their_table(tui, coppice):
    tui.start(IRIS).wait("150 rows")
    tui.press("r", "Enter").click("(?<=│  )Distance").press("r").wait(r"pairs +11175")
    mean = tui.wait(r"mean +([\d.]+)\n")[1]
    assert number(mean) == pytest.approx(coppice.summary("dist", IRIS)["mean"])


def test_run_shows_progress_and_is_cancelled(tui, coppice):
    slow = ["--linkage", "single", "--metric", "minkowski", "--p", 2.7]
    coppice.run("hac", coppice.source(blobs(5, 200)), *slow, "-o", "recipe.h5")
    coppice.source(blobs(12_000, 200))
    tui.start("recipe.h5").wait("A saved result")
    for keys in ("x", "C-c"):
        tui.press("r", "r").wait(r"Cluster rows: \d+%.*\n.*░")
        tui.press("q").wait("has not finished")
        tui.press("n").wait("x cancel")
        tui.press(keys).wait("Cancelled. Nothing was changed")
    assert tui.press("q").exit_status() == 0


def test_refused_file_is_mended_in_the_input_form(tui, coppice):
    rows = "".join(f"{i},{i * i},{'oops' if i == 7 else i}\n" for i in range(30))
    coppice.write("stray.csv", "a,b,c\n" + rows)
    tui.start("stray.csv", size=(100, 40)).wait("cannot be read(.|\n)*oops")
    tui.press("i").set_field("Columns to leave out", "c").wait("30 rows . 2 columns")
    tui.press("r").wait(r"a +b\n 1 +0 +0 ")


def test_constant_row_is_dropped_on_request(tui, coppice):
    coppice.run("hac", coppice.source(blobs(9, 3)), "--scale", "rows", "-o", "recipe.h5")
    coppice.source(np.vstack([blobs(9, 3), [[1, 1, 1]]]))
    tui.start("recipe.h5").wait("A saved result")
    tui.press("r", "r").wait("has no result(.|\n)*drop such rows")
    tui.press("d").wait("9 rows, not cut")


def test_an_export_says_what_its_format_drops(tui, coppice):
    coppice.write("in.gct", "#1.3\n2\t2\t0\t1\nid\ta\tb\ndose\t1\t2\nx\t1\t2\ny\t3\t5\n")
    tui.start("in.gct").wait("2 rows")
    tui.export("Prepared matrix", "out.tsv").wait("column annotation dose")
    assert (coppice.folder / "out.tsv").exists()


def test_nothing_is_lost_or_overwritten_without_a_question(tui, coppice):
    coppice.write("data.csv", IRIS.read_bytes())
    coppice.write("taken.json", "precious")
    tui.start("data.csv").wait("150 rows")
    tui.press("r", "r").wait("150 rows, not cut")
    tui.press("q").wait("has not been saved")
    tui.press("Enter", "o").enter("wine").wait("Close this data set")

    tui.press("n").export("Recipe", "taken.json").wait("taken.json is there already")
    tui.press("n").export("Prepared matrix", "data.csv").wait("would overwrite the input")
    tui.press("C-u").enter("nowhere/x.csv").wait("There is no folder")
    assert (coppice.folder / "taken.json").read_text() == "precious"
    tui.press("C-c").wait("q quit")
    tui.export("Recipe", "taken.json").press("y").wait("Saved taken.json")
    assert "ward" in json.dumps(json.loads((coppice.folder / "taken.json").read_text()))

    tui.press("c").enter("2").export("Result", "kept.h5").wait("Saved kept.h5")
    assert tui.press("q").exit_status() == 0
    tui.start("kept.h5").show("Tree").wait("150 rows in 2 clusters")
