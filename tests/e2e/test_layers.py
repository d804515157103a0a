"""Dependencies point one way: in what the sources include, and in what the binaries link."""

import re
import subprocess

import pytest
from coppice_process import ROOT

ENGINE_FRONT = ["engine/include", "engine/core", "engine/data"]
TOOLKIT = ["gtk/", "gdk/", "gsk/", "adwaita", "epoxy/"]
DRAWING = ["cairo", "pango/"]

# For each folder: the others that it may include, and the system headers that it may not.
LAYERS = {
    "engine/include": ([], [*TOOLKIT, *DRAWING, "json-glib/", "hdf5", "omp"]),
    "engine": ([], TOOLKIT + DRAWING),
    "examples": (["engine/include"], TOOLKIT + DRAWING),
    "app/session": (ENGINE_FRONT, TOOLKIT + DRAWING),
    "ui/scene": (["app/session", *ENGINE_FRONT], TOOLKIT),
    "ui/gtk": (["ui/scene", "app/session", *ENGINE_FRONT], []),
    "ui/tui": (["ui/scene", "app/session", *ENGINE_FRONT], TOOLKIT + DRAWING),
    "app/cli": (["ui/tui", "ui/scene", "app/session", *ENGINE_FRONT], TOOLKIT),
    "app/desktop": (["ui/gtk", "ui/scene", "app/session", *ENGINE_FRONT], []),
}


def sources_in(folder):
    return sorted((ROOT / folder).rglob("*.[ch]"))


def is_within(path, folders):
    return any(path.is_relative_to(ROOT / folder) for folder in folders)


def find_header(source, name):
    folders = [source.parent, ROOT, ROOT / "engine", ROOT / "engine/include"]
    return next(((folder / name).resolve() for folder in folders if (folder / name).exists()), None)


def test_every_source_belongs_to_a_layer():
    sources = [source for folder in ("app", "engine", "ui") for source in sources_in(folder)]
    assert [source for source in sources if not is_within(source, LAYERS)] == []


@pytest.mark.parametrize("layer", LAYERS)
def test_layer_includes_only_what_is_below_it(layer):
    allowed, forbidden = LAYERS[layer]
    assert sources_in(layer)
    for source in sources_in(layer):
        for name in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', source.read_text(), re.MULTILINE):
            if header := find_header(source, name):
                assert is_within(header, [layer, *allowed]), f"{source} includes {name}"
            else:
                assert not name.startswith(tuple(forbidden)), f"{source} includes {name}"


@pytest.mark.parametrize(
    ("binary", "needed", "forbidden"),
    [
        (
            "lib/libcoppice.so",
            "libgomp libhdf5",
            "libgtk libcairo libpango libmpi libcud libcublas",
        ),
        (
            "bin/coppice",
            "libcoppice libcairo libncursesw",
            "libgtk libadwaita libepoxy libmpi libcud",
        ),
        ("bin/coppice-desktop", "libcoppice libgtk-4 libadwaita libepoxy", "libmpi libcud"),
    ],
)
def test_binary_links_only_what_its_layer_may(prefix, binary, needed, forbidden):
    libraries = subprocess.check_output(["ldd", prefix / binary], text=True)
    assert [name for name in needed.split() if name not in libraries] == []
    assert [name for name in forbidden.split() if name in libraries] == []


def test_library_exports_only_its_own_prefix(prefix):
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols"]
    symbols = subprocess.check_output([*command, prefix / "lib/libcoppice.so"], text=True).split()
    assert "cop_job_run" in symbols
    own = ("cop_", ".gomp_critical_user_cop_")  # GCC always exports a named critical section
    assert [symbol for symbol in symbols if not symbol.startswith(own)] == []
