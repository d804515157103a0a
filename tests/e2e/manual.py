"""The manual's commands, by what they need, and the files that they read."""

import gzip
import os
import re
import shlex
import shutil
import subprocess

import h5py
import numpy as np
from coppice_process import ROOT, SAMPLES
from mpi_ranks import MPI_ENV
from reference import blobs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Commands that need more than a shell. The scripts in tests/install run those that build.
NEEDS = {
    "window": r"coppice gui|coppice-desktop",
    "terminal": r"coppice tui",
    "gpu": r"coppice .*(--backend|--device) cuda",
    "cluster": r"coppice (hosts|jobs|[^#]* --host )|srun ",
    "build": r"scripts/(run *#|test|package|gpu-)|meson ",
}


def need_of(command):
    return next((need for need, pattern in NEEDS.items() if re.match(pattern, command)), None)


def commands_of(page, need=None):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
    # The build on a cluster is a recipe for a machine with environment modules.
    text = "".join(block for block in blocks if not block.startswith("module load"))
    lines = re.sub(r"scripts/run (?=\w)", "coppice ", text).replace("\\\n", " ").splitlines()
    return [line for line in lines if line and need_of(line) == need]


def list_screens(need):
    """Each page and the words of each of its commands that open a window or a terminal."""
    return [
        (page, shlex.split(command, comments=True))
        for page in PAGES
        for command in commands_of(page, need)
    ]


def make_tables(folder):
    for sample in (SAMPLES / "expression").glob("golub*"):
        shutil.copy(sample, folder)
    (folder / "genes.tsv").write_bytes(gzip.decompress((folder / "golub.tsv.gz").read_bytes()))
    counts = np.random.default_rng(1).poisson(50, (600, 6))
    rows = ["\t".join([f"g{i}", *map(str, row)]) for i, row in enumerate(counts)]
    (folder / "counts.tsv").write_text("\n".join(["gene\ta\tb\tc\td\te\tf", *rows, ""]))
    tissues = [f"{name}\t{'liver' if name < 'e' else 'skin'}" for name in "abcdef"]
    (folder / "samples.tsv").write_text("\n".join(["id\ttissue", *tissues, ""]))
    with h5py.File(folder / "cells.h5ad", "w") as file:
        file["X"] = file["layers/counts"] = counts
    shutil.copy(SAMPLES / "uci/digits.csv", folder / "new.csv")


def make_matrices(folder):
    points = np.column_stack([blobs(200, 64), np.arange(200) % 3])
    for name in "points", "cells", "voxels", "genes", "stars":
        np.save(folder / name, points)
    for name, values in {"a": points[:9, :7], "b": points[:7, :5]}.items():
        np.save(folder / name, values)
        np.savetxt(folder / f"{name}.csv", values, delimiter=",")


def make_runs(folder):
    shutil.copy(SAMPLES / "fmri/fsl_bold_mask.nii.gz", folder / "brain.nii.gz")
    bold = SAMPLES / "fmri/fsl_bold.nii.gz"
    scans = int(np.frombuffer(gzip.decompress(bold.read_bytes()), "<i2", 1, 48)[0])
    for run in 1, 2, 3:
        shutil.copy(bold, folder / f"run{run}.nii.gz")
        motion = np.random.default_rng(run).normal(size=(scans, 2))
        np.savetxt(folder / f"run{run}.tsv", motion, delimiter="\t", header="x\ty", comments="")


def make_files(folder, page):
    shutil.copytree(SAMPLES, folder / "data/samples")
    shutil.copytree(ROOT / "examples", folder / "examples")
    for make in make_tables, make_matrices, make_runs:
        make(folder)
    for name, places in {"cells.h5ad": "expression", "new.csv": "", "points.npy": ""}.items():
        shutil.copy(folder / name, folder / "data/samples" / places)
    if job := re.search(r'```json\n(\{"format": "coppice-job".*?)```', page.read_text(), re.S):
        (folder / "job.json").write_text(job[1])


def run_in_shell(coppice, commands, **variables):
    prefix = coppice.program.parents[1]
    env = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "XDG_CONFIG_HOME": str(coppice.folder),
    }
    process = subprocess.run(
        ["bash", "-exc", "\n".join(commands).replace("PREFIX", str(prefix))],
        cwd=coppice.folder,
        env=os.environ | MPI_ENV | env | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stderr
