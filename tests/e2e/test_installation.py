"""The installed prefix serves users and programmers, wherever it is."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from coppice_process import IRIS, ROOT


@pytest.fixture
def moved_prefix(prefix, tmp_path):
    return shutil.copytree(prefix, tmp_path / "moved", symlinks=True)


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def test_moved_prefix_works_with_no_environment(moved_prefix, tmp_path):
    for name in "coppice", "coppice-desktop", "coppice-worker":
        libraries = output_of("ldd", moved_prefix / "bin" / name)
        assert f"{moved_prefix}/bin/../lib/libcoppice.so" in libraries

    sample = moved_prefix / "share/coppice/samples/uci/iris.csv"
    command = [moved_prefix / "bin/coppice", "hac", sample, "--json", "--plot", "iris.png"]
    assert json.loads(output_of(*command, env={}, cwd=tmp_path))["rows"] == 150
    assert (tmp_path / "iris.png").read_bytes().startswith(b"\x89PNG")


def test_samples_are_installed_with_their_credits(prefix):
    samples = prefix / "share/coppice/samples"
    credits = (samples / "README.md").read_text()
    assert (samples / "licenses/README.txt").exists()
    for path in samples.glob("*/*"):
        is_annotation = path.name.endswith((".samples.tsv", ".genes.tsv"))
        assert path.parent.name == "licenses" or is_annotation or path.name in credits


def test_example_builds_with_pkg_config_and_runs(prefix, tmp_path):
    env = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "coppice", env=env))
    program = tmp_path / "example"
    source = ROOT / "examples/cluster-points.c"
    output_of("cc", "-Wall", "-Werror", source, *flags, f"-Wl,-rpath,{prefix}/lib", "-o", program)

    lines = output_of(program).splitlines()
    assert lines[:2] == ["0 and 1 merge at 1.000", "2 and 6 merge at 2.118"]
    assert lines[-1] == "clusters: 1 1 1 2 2 2"


def test_python_example_reads_a_result(coppice, prefix):
    coppice.summary("hac", IRIS, "-k", 3, "-o", "iris.h5")
    example = prefix / "share/doc/coppice/examples/read-result.py"
    lines = output_of(sys.executable, example, coppice.folder / "iris.h5").splitlines()
    assert lines[0] == "hac on 150 rows and 4 columns"
    assert [line.split()[2] for line in lines[1:]] == ["50", "64", "36"]


@pytest.mark.parametrize("name", ["coppice-desktop", "coppice-worker"])
def test_other_programs_have_a_manual_page(prefix, name):
    link = prefix / f"share/man/man1/{name}.1"
    assert str(link.readlink()) == "coppice.1"  # so that the prefix can move
    assert name.replace("-", "\\-") in link.read_text()


def test_manual_page_has_every_flag_and_no_warning(coppice, prefix):
    page = prefix / "share/man/man1/coppice.1"
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", page]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert process.stderr == ""
    flags = re.findall(r"^\| `(-[-\w.]+)", output_of(coppice.program, "help", "--markdown"), re.M)
    assert len(flags) > 100
    assert set(flags) <= set(process.stdout.split())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (["km"], ["kmeans"]),
        (["hosts", "ch"], ["check"]),
        (["hosts", "add", "x", "--sched"], ["--scheduler"]),
        (["hac", "f", "--linkage", "w"], ["weighted", "ward"]),
        (["hac", "f", "--linkage", "=", "ce"], ["centroid"]),
        (["hac", "f", "--axis", "="], ["rows", "columns", "both"]),
        (["gui", "--sample", "go"], ["golub"]),
        (["hac", "f", "--host", ""], ["big"]),
        (["hac", "--labels", ""], []),
        (["nonsense", "--"], []),
    ],
)
def test_bash_completes(coppice, prefix, typed, offered):
    env = {"XDG_CONFIG_HOME": str(coppice.folder)}
    coppice.run("hosts", "add", "big", "--ssh", "nowhere.invalid", env=env)
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _coppice "$1"
        echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/coppice"
    words = output_of("bash", "-c", script, completion, coppice.program, *typed, env=env)
    assert words.split() == offered


def test_desktop_file_and_appstream_data_are_valid(prefix):
    share = prefix / "share"
    assert output_of("desktop-file-validate", share / "applications/coppice-desktop.desktop") == ""
    subprocess.run(["appstreamcli", "validate", "--no-net", *share.glob("metainfo/*")], check=True)


def test_results_have_their_own_mime_type_and_other_hdf5_files_keep_theirs(coppice, prefix):
    coppice.run("hac", IRIS, "-o", "result.h5")
    coppice.run("convert", IRIS, "matrix.h5")
    database = shutil.copytree(prefix / "share/mime", coppice.folder / "mime")
    shutil.copy("/usr/share/mime/packages/freedesktop.org.xml", database / "packages")
    env = {"XDG_DATA_HOME": coppice.folder, "XDG_DATA_DIRS": coppice.folder}
    output_of("update-mime-database", "-n", database, env=env | {"PKGSYSTEM_ENABLE_FSYNC": "0"})

    def type_of(name):
        query = ["gio", "info", "-a", "standard::content-type", coppice.folder / name]
        return output_of(*query, env=env).split()[-1]

    assert type_of("result.h5") == "application/x-coppice-result"
    assert type_of("matrix.h5") == "application/x-hdf"


@pytest.mark.minimal
def test_build_without_figures_or_window_clusters_and_says_what_it_lacks(coppice):
    assert coppice.tree(IRIS).shape == (149, 4)
    assert "-Dplots=enabled" in coppice.refuse("hac", IRIS, "--plot", "figure.png")
    assert "-Ddesktop=enabled" in coppice.refuse("gui")
    assert "cairo" not in output_of("ldd", coppice.program)
