"""`--backend cuda` from the command line, in a prefix whose module is the tests' shim."""

import json
import shutil
import signal
import subprocess

import numpy as np
import pytest
from coppice_process import IRIS, PATIENCE_SECONDS, ROOT, SAMPLES, Coppice
from manual import PAGES, commands_of, make_files, run_in_shell
from mpi_ranks import MPI_ENV, on_ranks
from reference import blobs
from scipy.cluster.hierarchy import linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

MODULE = "lib/libcoppice-cuda.so"
ON_GPU = ["--backend", "cuda"]
# Unlike the shim of the conformance suite, this one starts work at once and is as wide as an H100.
TINY = {"COPPICE_CUDA_MEMORY": "24K", "COPPICE_SHIM_EAGER": "1", "COPPICE_SHIM_WIDTH": "132"}
ON_RANKS_WITH_GPUS = [*on_ranks(2), "--device", "cuda"]
PLACES = pytest.mark.parametrize("place", [ON_GPU, ON_RANKS_WITH_GPUS], ids=["one", "ranks"])
WINE = SAMPLES / "uci" / "wine.csv"


@pytest.fixture
def bare(prefix, tmp_path, tmp_path_factory):
    """`coppice` in a copy of the prefix that has no module."""
    copy = tmp_path_factory.mktemp("prefix")
    unwanted = shutil.ignore_patterns("libcoppice-cuda.so", "coppice-desktop", "share", "include")
    shutil.copytree(prefix, copy, symlinks=True, ignore=unwanted, dirs_exist_ok=True)
    return Coppice(copy / "bin/coppice", tmp_path)


@pytest.fixture
def shim(prefix):
    path = prefix.with_name(prefix.name.removesuffix("-prefix"))
    path /= "tests/cuda/libcoppice-cuda-shim.so"
    if not path.exists():
        pytest.skip(f"{path} has not been built")
    return path


@pytest.fixture
def gpu(bare, shim):
    shutil.copy(shim, bare.program.parents[1] / MODULE)
    return bare


def describe(coppice, **options):
    listed = coppice.summary("backends", **options)["backends"]
    return next(backend for backend in listed if backend["name"] == "cuda")


def test_module_is_loaded_only_from_the_prefix(bare, shim):
    shutil.copy(shim, bare.folder / "libcoppice-cuda.so")
    env = {"LD_LIBRARY_PATH": str(bare.folder)}
    assert "built without CUDA" in describe(bare, env=env)["detail"]
    assert "built without CUDA" in bare.refuse("dist", IRIS, *ON_GPU, env=env)


def test_damaged_module_leaves_the_cpu_working(bare):
    (bare.program.parents[1] / MODULE).write_text("not a library")
    assert "does not load" in bare.refuse("dist", IRIS, *ON_GPU)
    assert bare.summary("dist", IRIS)["pairs"] == 150 * 149 // 2


def test_real_module_loads_and_names_the_gpu_or_what_is_missing(coppice, prefix):
    if not (prefix / MODULE).exists():
        pytest.skip("nvcc was not found")
    backend = describe(coppice)
    assert ("iB" if backend["available"] else "NVIDIA") in backend["detail"]
    if not backend["available"]:
        for place in ON_GPU, ON_RANKS_WITH_GPUS:
            assert backend["detail"] in coppice.refuse("hac", IRIS, *place, env=MPI_ENV)


def test_real_module_names_a_driver_that_is_too_old(coppice, prefix, tmp_path):
    if not (prefix / MODULE).exists():
        pytest.skip("nvcc was not found")
    driver = """
        int cuInit(unsigned flags) { return 0; }
        int cuDriverGetVersion(int *version) { *version = 10020; return 0; }
    """
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(command, input=driver, text=True, check=True)
    detail = describe(coppice, env={"LD_LIBRARY_PATH": str(tmp_path)})["detail"]
    assert "the NVIDIA driver supports CUDA 10.2, and this build needs" in detail


def test_backends_names_the_gpu_or_says_that_there_is_none(gpu):
    usable = {"name": "cuda", "available": True, "built": True}
    assert describe(gpu) == usable | {"detail": "CPU shim 0, 2.0 GiB"}
    none = {"COPPICE_SHIM_GPUS": "0"}
    assert describe(gpu, env=none)["detail"] == "no NVIDIA GPU is visible"
    assert "no NVIDIA GPU" in gpu.refuse("kmeans", IRIS, "--labels", "l.npy", *ON_GPU, env=none)


def test_each_rank_of_a_machine_takes_the_next_gpu(gpu):
    env = {"COPPICE_SHIM_GPUS": "3", "SLURM_LOCALID": "4"}
    assert describe(gpu, env=env)["detail"] == "CPU shim 1, 2.0 GiB; one of 3 GPUs"


@pytest.mark.parametrize(("precision", "tolerance"), [("f32", 1e-4), ("f64", 1e-10)])
def test_matrix_larger_than_both_memories_is_streamed_to_its_file(gpu, precision, tolerance):
    points = blobs(700, 20)
    flags = ["--precision", precision, "--max-memory", "800K", "--distances", "d.npy"]
    env = TINY | {"COPPICE_CUDA_MEMORY": "200K"}
    summary = gpu.summary("dist", gpu.source(points), *flags, *ON_GPU, env=env)
    assert (summary["kernels"], summary["storage"]) == ("cuda", "file")
    np.testing.assert_allclose(gpu.load("d.npy"), pdist(points), rtol=tolerance)


def test_distances_that_are_undefined_or_too_small_are_reported_as_on_the_cpu(gpu):
    gaps = blobs(60, 4)
    gaps[[17, 40], :2] = gaps[[23, 50], 2:] = np.nan
    message = gpu.refuse("dist", gpu.source(gaps), *ON_GPU)
    assert message == gpu.refuse("dist", "points.npy")

    tiny = ["dist", gpu.source(blobs(60, 12) * 1e-39), "--precision", "f32"]
    warning = gpu.run(*tiny, *ON_GPU).stderr
    assert "too small" in warning
    assert warning == gpu.run(*tiny).stderr


@pytest.mark.parametrize("method", ["lloyd", "harmonic"])
def test_kmeans_on_a_gpu_and_on_ranks_with_gpus_equals_the_cpus(gpu, method):
    def run(*flags):
        job = ["kmeans", WINE, "-k", 5, "--method", method, "--max-iter", 8]
        outputs = ["--labels", "l.npy", "--centers", "c.npy"]
        summary = gpu.summary(*job, *outputs, *flags, env=MPI_ENV | {"COPPICE_SHIM_GPUS": "2"})
        return summary["kernels"], gpu.load("l.npy").tolist(), gpu.load("c.npy").tolist()

    assert run(*ON_GPU) == ("cuda", *run()[1:])
    assert run(*ON_RANKS_WITH_GPUS) == ("cuda", *run(*on_ranks(2))[1:])


def test_ranks_with_gpus_fill_one_distance_matrix(gpu):
    points = blobs(130, 20)
    job = ["dist", gpu.source(points), "--distances", "d.npy", *on_ranks(3), "--device", "cuda"]
    assert "no NVIDIA GPU" in gpu.refuse(*job, env=MPI_ENV | {"COPPICE_SHIM_GPUS": "0"})
    assert gpu.summary(*job, env=MPI_ENV)["kernels"] == "cuda"
    np.testing.assert_allclose(gpu.load("d.npy"), pdist(points), rtol=1e-10)


@PLACES
@pytest.mark.parametrize(("method", "metric"), [("ward", "euclidean"), ("average", "correlation")])
def test_tree_from_a_tiny_gpu_is_scipys(gpu, place, method, metric):
    points = blobs(120, 12)
    tree = gpu.tree(points, "--linkage", method, "--metric", metric, *place, env=MPI_ENV | TINY)
    np.testing.assert_allclose(tree, linkage(points, method, metric), rtol=1e-9)


@PLACES
@pytest.mark.parametrize("algorithm", ["coss", "tiles"])
def test_pairs_from_a_tiny_gpu_are_scipys(gpu, place, algorithm):
    points = blobs(500, 12)
    eps = np.quantile(pdist(points), 0.1)
    job = ["join", gpu.source(points), "--eps", eps, "--algorithm", algorithm, "--pairs", "p.npy"]
    gpu.run(*job, *place, env=MPI_ENV | TINY)
    assert sorted(map(tuple, gpu.load("p.npy"))) == sorted(KDTree(points).query_pairs(eps))


@pytest.mark.parametrize(
    ("env", "status", "clue"),
    [
        ({"COPPICE_CUDA_MEMORY": "100"}, 1, "the GPU has too little free memory"),
        ({"COPPICE_CUDA_MEMORY": "plenty"}, 2, 'COPPICE_CUDA_MEMORY cannot be "plenty"'),
        ({"COPPICE_SHIM_FAIL_AT": "30"}, 1, "the GPU failed in cu"),
    ],
)
def test_trouble_on_the_gpu_is_one_line_and_writes_nothing(gpu, env, status, clue):
    job = ["dist", WINE, "--distances", "d.npy", *ON_GPU]
    assert clue in gpu.refuse(*job, status=status, env=env)


@pytest.mark.parametrize(
    ("phase", "operation", "flags"),
    [
        ("distances", "dist", ["--summary-only", "--block", 16]),
        ("cluster rows", "hac", ["--linkage", "ward"]),
        ("join", "join", ["--eps", 3, "--algorithm", "gds", "--indexed-dimensions", 1]),
        ("cluster rows", "kmeans", ["-k", 60, "--init", "forgy", "--tol", 0]),
    ],
)
def test_progress_is_live_and_ctrl_c_stops_the_gpu(gpu, phase, operation, flags):
    job = [operation, gpu.source(blobs(20_000, 20)), *flags, "-o", "r.h5"]
    small = {"COPPICE_CUDA_MEMORY": "256K"}
    before = gpu.snapshot()
    with gpu.start(*job, *ON_GPU, "--progress", "json", env=small) as process:
        try:
            events = map(json.loads, process.stderr)
            next(e for e in events if e.get("phase") == phase and 0 < e.get("fraction", 0) < 1)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE_SECONDS) == 130
        finally:
            process.kill()
    assert gpu.snapshot() == before


def test_the_manuals_commands_run_as_printed(gpu):
    make_files(gpu.folder, ROOT / "docs/cuda.md")
    np.save(gpu.folder / "cells", blobs(1100, 5))
    run_in_shell(gpu, [command for page in PAGES for command in commands_of(page, "gpu")])
    assert len(np.unique(gpu.load("labels.npy"))) == 1024
