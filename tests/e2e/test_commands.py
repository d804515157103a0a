"""Summaries, help and the smaller commands."""

import re
import shutil

import pytest
from coppice_process import IRIS, ROOT

pytestmark = pytest.mark.sanitized

COMMANDS = ["info", "hac", "run", "plot", "backends", "gui"]
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "BROADWAY_DISPLAY": ""}


def test_json_summary_holds_what_scripts_rely_on(coppice):
    summary = coppice.summary("hac", IRIS, "-k", 3, "-o", "result.h5")
    assert (summary["rows"], summary["columns"], summary["clusters"]) == (150, 4, 3)
    assert summary["backend"] == "cpu"
    assert summary["algorithm"]
    assert set(summary["seconds"]) == {"read", "compute", "write"}
    assert all(seconds > 0 for seconds in summary["seconds"].values())


def test_readable_summary_gives_the_shape_and_the_files(coppice):
    text = coppice.run("hac", IRIS, "--tree", "tree.npy").stdout
    for line in ("rows +150", "columns +4", "linkage +ward", r"wrote +tree\.npy"):
        assert re.search(f"^{line}$", text, re.MULTILINE)


def test_flags_may_come_first_and_a_file_may_look_like_one(coppice):
    shutil.copy(IRIS, coppice.folder / "--help")
    text = coppice.run("hac", "--linkage=single", "-k", 9, "-k", 2, "--", "--help").stdout
    assert re.search("^linkage +single$", text, re.MULTILINE)
    assert re.search("^clusters +2$", text, re.MULTILINE)


def test_version_is_that_of_the_project(coppice):
    version = re.search(r" version: '(.*)'", (ROOT / "meson.build").read_text())[1]
    assert coppice.run("--version").stdout == f"coppice {version}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_command_is_listed_and_has_help_that_fits_a_terminal(coppice, command):
    assert f"\n  {command} " in coppice.run("--help").stdout
    text = coppice.run(command, "--help").stdout
    assert text.startswith(f"Usage: coppice {command}")
    assert max(map(len, text.splitlines())) <= 80
    assert coppice.run("help", command).stdout == text


def test_reference_in_the_manual_is_current(coppice):
    page = "docs/command-reference.md"
    fresh = coppice.run("help", "--markdown").stdout
    assert (ROOT / page).read_text() == fresh, f"run: scripts/run help --markdown > {page}"


def test_backends_says_what_is_there_and_why_not(coppice):
    env = {"COPPICE_ISA": "portable", "CUDA_VISIBLE_DEVICES": ""}
    listed = coppice.summary("backends", env=env)["backends"]
    backends = {backend["name"]: backend for backend in listed}
    assert backends["cpu"]["available"]
    assert backends["cpu"]["built"]
    assert "portable" in backends["cpu"]["detail"]
    assert not backends["cuda"]["available"]
    assert backends["cuda"]["detail"] in coppice.run("backends", env=env).stdout


@pytest.fixture
def lone_program(coppice, prefix):
    """`coppice` in a prefix that has no window."""
    (coppice.folder / "bin").mkdir()
    (coppice.folder / "lib").symlink_to(prefix / "lib")
    coppice.program = shutil.copy(coppice.program, coppice.folder / "bin")
    return coppice


def test_gui_says_when_the_window_is_not_built(lone_program):
    assert "-Ddesktop=enabled" in lone_program.refuse("gui")


def test_gui_becomes_the_program_beside_it_if_there_is_a_display(lone_program):
    window = lone_program.folder / "bin" / "coppice-desktop"
    window.write_text('#!/bin/sh\nprintf "%s\\n" $$ "$@"\nexit 7\n')
    window.chmod(0o755)
    assert "no display" in lone_program.refuse("gui", env=NO_DISPLAY)

    arguments = ["--sample", "golub", "two words"]
    with lone_program.start("gui", *arguments, env={"DISPLAY": "unused"}) as process:
        assert process.stdout.read().splitlines() == [str(process.pid), *arguments]
    assert process.returncode == 7


def test_tables_in_a_summary_have_a_line_for_each_row(coppice):
    curve = coppice.summary("selectivity", IRIS)["curve"]
    lines = [line.split() for line in coppice.run("selectivity", IRIS).stdout.splitlines()]
    start = lines.index(["curve", "eps", "selectivity", "pairs"]) + 1
    shown = [(float(eps), int(pairs)) for eps, _, pairs in lines[start : start + len(curve)]]
    assert shown == [(point["eps"], point["pairs"]) for point in curve]
