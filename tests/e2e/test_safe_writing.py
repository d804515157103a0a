"""A full disk or a kill damages no file, and leaves none behind."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matrix_files import write_named

OLD_FILES = ["out.h5", "out.cdt", "out.gtr", "out.atr", "out.tsv", "out.gct", "out.npy"]
OUTPUTS = [("-o", "out.h5"), ("--tree", "out.cdt")]
OUTPUTS += [("--matrix", f"out.{extension}") for extension in ("h5", "tsv", "gct", "npy")]


@pytest.fixture
def source(coppice):
    """Its names, which hardly compress, take more room than its values."""
    random = np.random.default_rng(0)
    names = [random.bytes(40).hex() for _ in range(1000)]
    return write_named(coppice, random.random((1000, 2)), names)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(("flag", "name"), OUTPUTS)
def test_limit_on_file_size_keeps_the_old_files(coppice, source, flag, name):
    command = ["hac", source, "--axis", "both", flag, name]
    coppice.run(*command)
    size = (coppice.folder / name).stat().st_size
    for old in OLD_FILES:
        coppice.write(old, "from an earlier run")
    for limit in (100, size // 2, size - 200):

        def set_limit(limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        assert "File too large" in coppice.refuse(*command, preexec_fn=set_limit)


def test_companion_that_cannot_be_written_keeps_the_others_back(coppice, source):
    coppice.write("out.cdt", "old")
    coppice.write("out.gtr", "old")
    (coppice.folder / "out.atr").mkdir()
    assert "out.atr" in coppice.refuse("hac", source, "--axis", "both", "--tree", "out.cdt")


@pytest.mark.parametrize("kilobytes", [32, 44, 60, 72])
@pytest.mark.parametrize(("flag", "name"), OUTPUTS[:4])
def test_full_disk_keeps_the_old_files(coppice, source, flag, name, kilobytes):
    """The small disk is a tmpfs that only the test's own mount namespace sees."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    disk, old, after = (coppice.folder / part for part in ("disk", "old", "after"))
    disk.mkdir()
    mount = f"mount -t tmpfs -o size={kilobytes}k tmpfs disk"
    options = {"cwd": coppice.folder, "capture_output": True, "text": True, "check": False}
    if (
        not shutil.which("unshare")
        or subprocess.run([*unshare, *mount.split()], **options).returncode
    ):
        pytest.skip("cannot mount a tmpfs")
    old.mkdir()
    for file in OLD_FILES[:5]:
        (old / file).write_text("from an earlier run")

    script = f'{mount} && cp old/* disk && "$@"; status=$?; cp -a disk after; exit $status'
    command = [coppice.program, "hac", source, "--axis", "both", flag, f"disk/{name}"]
    process = subprocess.run([*unshare, "sh", "-c", script, "sh", *command], **options)
    assert process.returncode == 1
    assert process.stderr.count("\n") == 1
    assert "No space left on device" in process.stderr
    assert contents(after) == contents(old)


def count_bytes_in_open_files(process, folder):
    links = Path(f"/proc/{process.pid}/fd").iterdir()
    return sum(link.stat().st_size for link in links if link.readlink().parent == folder)


def test_kill_while_writing_leaves_the_folder_as_it_was(coppice, source):
    out = coppice.folder / "out"
    out.mkdir()
    try:
        os.close(os.open(out, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("the file system has no files without a name")
    for name in OLD_FILES[:3]:
        (out / name).write_text("from an earlier run")
    before = contents(out)

    # Nobody reads standard output, so the run stalls there, after its files and before any commit.
    flags = ["--axis", "both", "-o", "out/out.h5", "--tree", "out/out.cdt", "--matrix", "-"]
    with coppice.start("hac", source, *flags, pipesize=4096) as process:
        try:
            assert process.stdout.readline()
            assert count_bytes_in_open_files(process, out) > 200_000
        finally:
            process.kill()
    assert process.returncode == -9
    assert contents(out) == before
