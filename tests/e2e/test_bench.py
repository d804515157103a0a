"""`coppice bench`, and the blocks that it saves for `dist`. Nothing here depends on speed."""

import configparser
import re
from xml.etree import ElementTree

import pytest
from coppice_process import ROOT
from reference import blobs

SMALL = ["bench", "--rows", 200, "--columns", 40, "--repeats", 1]


@pytest.fixture
def tuning(coppice, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(coppice.folder / "config"))
    return coppice.folder / "config" / "coppice" / "tuning.ini"


def blocks_of_dist(coppice, *flags):
    summary = coppice.summary("dist", coppice.source(blobs(600, 20)), *flags)
    return summary["block"], summary["column_block"]


@pytest.mark.sanitized
def test_it_sweeps_blocks_and_threads(coppice, tuning):
    summary = coppice.summary(
        *SMALL, "--threads", 3, "--blocks", "64,16", "--column-blocks", "8,32"
    )
    blocks, threads = summary["block_sweep"], summary["thread_sweep"]
    assert [(run["block"], run["threads"]) for run in blocks] == [
        (16, 1),
        (16, 3),
        (64, 1),
        (64, 3),
    ]
    assert summary["best_block"] == min(blocks[1::2], key=lambda run: run["seconds"])["block"]
    assert [run["column_block"] for run in summary["column_block_sweep"]] == [8, 8, 32, 32]
    assert [(run["rows"], run["threads"]) for run in threads] == [
        (rows, count) for rows in (100, 200) for count in (1, 2, 3)
    ]
    for run in threads[3:]:
        assert run["speedup"] == pytest.approx(threads[3]["seconds"] / run["seconds"])
        assert run["efficiency"] == pytest.approx(run["speedup"] / run["threads"])
        assert run["gflops"] == pytest.approx(200 * 199 * 40e-9 / run["seconds"])
    assert not tuning.exists()


@pytest.mark.parametrize("threads", [1, 2])
def test_it_prints_a_table_and_draws_the_charts(coppice, threads):
    printed = coppice.run(*SMALL, "--threads", threads, "--plot", "bench.svg").stdout
    assert re.search(r"seconds +GFLOP/s +speed-up +efficiency\n +200 +48 +256 +1 ", printed)
    texts = set(ElementTree.parse(coppice.folder / "bench.svg").getroot().itertext())
    assert {"Time", "Speed-up", "Efficiency", "Block of rows", "Block of columns"} <= texts


@pytest.mark.sanitized
def test_dist_uses_the_blocks_saved_for_its_precision(coppice, tuning):
    usual = blocks_of_dist(coppice)
    coppice.run(*SMALL, "--blocks", 40, "--column-blocks", 24, "--save")
    assert blocks_of_dist(coppice, "--precision", "f32") == usual != (40, 24)
    coppice.run(*SMALL, "--blocks", 56, "--column-blocks", 12, "--save", "--precision", "f32")
    assert blocks_of_dist(coppice) == (40, 24)
    assert blocks_of_dist(coppice, "--precision", "f32") == (56, 12)
    assert blocks_of_dist(coppice, "--block", 7) == (7, 24)


def test_the_released_file_is_read_on_its_processor_only(coppice, tuning):
    usual = blocks_of_dist(coppice)
    coppice.run(*SMALL, "--save")
    saved = configparser.ConfigParser()
    saved.read(tuning)
    released = (ROOT / "tests" / "fixtures" / "v1" / "tuning.ini").read_text()
    tuning.write_text(released)
    assert blocks_of_dist(coppice) == usual
    tuning.write_text(released.replace("dist f64 avx2 Example CPU", saved.sections()[1]))
    assert blocks_of_dist(coppice) == (120, 192)


@pytest.mark.parametrize("content", ["\0?", "[coppice]\nversion=2\n"])
def test_a_file_that_cannot_be_read_gets_a_warning_and_is_kept(coppice, tuning, content):
    tuning.parent.mkdir(parents=True)
    tuning.write_text(content)
    assert "tuning.ini" in coppice.run("dist", coppice.source(blobs(9, 2))).stderr
    assert "remove it" in coppice.refuse(*SMALL, "--save")


@pytest.mark.parametrize("flags", [["--blocks", "0"], ["--blocks", "8,,9"], ["--plot", "a.gif"]])
def test_bad_flags_are_refused(coppice, flags):
    assert flags[1] in coppice.refuse(*SMALL, *flags, status=2)


def test_a_benchmark_beyond_the_memory_is_refused(coppice):
    assert "lower --rows" in coppice.refuse("bench", "--rows", 5_000_000)
