"""The installed prefix serves users and programmers, wherever it is."""

import json
import os
import shlex
import shutil
import subprocess

import pytest
from coppice_process import IRIS, ROOT


@pytest.fixture
def moved_prefix(prefix, tmp_path):
    return shutil.copytree(prefix, tmp_path / "moved", symlinks=True)


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def test_moved_prefix_works_with_no_environment(moved_prefix, tmp_path):
    for program in (moved_prefix / "bin").iterdir():
        assert f"{moved_prefix}/bin/../lib/libcoppice.so" in output_of("ldd", program)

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


@pytest.mark.minimal
def test_build_without_figures_or_window_clusters_and_says_what_it_lacks(coppice):
    assert coppice.tree(IRIS).shape == (149, 4)
    assert "-Dplots=enabled" in coppice.refuse("hac", IRIS, "--plot", "figure.png")
    assert "-Ddesktop=enabled" in coppice.refuse("gui")
    assert "cairo" not in output_of("ldd", coppice.program)
