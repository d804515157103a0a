"""`coppice dist`: its values, its outputs, and matrices larger than the memory."""

import json
import resource
import signal
import subprocess

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, PATIENCE_SECONDS
from reference import blobs
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

TOLERANCES = {"f32": 1e-4, "f64": 1e-10}
METRICS = ["euclidean", "sqeuclidean", "cityblock", "chebyshev", "cosine", "correlation"]


def distances(coppice, data, *flags):
    summary = coppice.summary("dist", coppice.source(data), "--distances", "d.npy", *flags)
    return coppice.load("d.npy"), summary


def in_long_double(points):
    wide = points.astype(np.longdouble)
    rows = [np.sqrt(((wide[i + 1 :] - wide[i]) ** 2).sum(axis=1)) for i in range(len(wide))]
    return np.concatenate(rows)


@pytest.mark.sanitized
@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("metric", [*METRICS, "minkowski", "spearman"])
def test_every_metric_agrees_with_scipy(coppice, metric, precision):
    points = blobs(310, 37)
    flags = ["--p", 2.5] if metric == "minkowski" else []
    found, summary = distances(
        coppice, points, "--metric", metric, "--precision", precision, *flags
    )
    if metric == "spearman":
        expected = pdist(rankdata(points, axis=1), "correlation")
    else:
        expected = pdist(points, metric, **({"p": 2.5} if flags else {}))
    assert found.dtype == {"f32": np.float32, "f64": np.float64}[precision]
    np.testing.assert_allclose(found, expected, rtol=TOLERANCES[precision])
    assert summary["pairs"] == len(expected)
    assert (summary["min"], summary["max"]) == (found.min(), found.max())
    assert summary["mean"] == pytest.approx(found.mean(dtype=float), rel=1e-12)


@pytest.mark.parametrize("columns", [2, 40])
def test_near_points_far_from_the_origin_keep_their_distance(coppice, columns):
    points = np.random.default_rng(8).standard_normal((100, columns))
    points[:3] = 0
    points[:3, :2] = [(10000, -10000), (10001, -10001), (10000, -10000)]
    found, _ = distances(coppice, points, "--precision", "f32")
    assert list(found[:2]) == [np.float32(np.sqrt(2)), 0]


@pytest.mark.parametrize("precision", TOLERANCES)
def test_tight_groups_in_ten_thousand_columns_hold_the_tolerance(coppice, precision):
    random = np.random.default_rng(2)
    groups = random.normal(9000, 1000, (3, 10_000))
    points = groups[random.integers(3, size=60)] + random.normal(0, 1e-3, (60, 10_000))
    found, _ = distances(coppice, points, "--precision", precision)
    assert np.abs(found / in_long_double(points) - 1).max() <= TOLERANCES[precision]


def test_missing_values_are_treated_as_in_clustering(coppice):
    points = blobs(80, 12)
    points[np.random.default_rng(3).random(points.shape) < 0.1] = np.nan
    found, _ = distances(coppice, points)
    steps = (points[:, None] - points) ** 2
    expected = squareform(np.sqrt(12 * np.nanmean(steps, axis=2)))
    np.testing.assert_allclose(found, expected, rtol=1e-12)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("rows", "flags", "words"),
    [
        ([[1, 2]], [], "at least 2 rows"),
        ([[1, 2], [1, np.nan], [np.nan, 2]], [], "row 2 and row 3 have no column present in both"),
        ([[1, 2], [3, 3]], ["--metric", "correlation"], "row 2 is constant"),
        ([[1e39, 0], [0, 0]], ["--precision", "f32"], "too large for single precision"),
        ([[1e200] * 9, [0] * 9], ["--metric", "sqeuclidean"], "too large for double precision"),
    ],
)
def test_rows_without_a_distance_are_refused(coppice, rows, flags, words):
    assert words in coppice.refuse("dist", coppice.source(rows), "--distances", "d.npy", *flags)


def test_distances_too_small_for_the_precision_get_a_warning(coppice):
    done = coppice.run("dist", coppice.source([[0], [1e-50], [1]]), "--precision", "f32")
    assert "1 of the distances is too small for single precision" in done.stderr


@pytest.mark.sanitized
def test_text_is_square_and_hdf5_is_condensed_with_names(coppice):
    table = coppice.write("t.tsv", "id\tx\ty\n007\t0\t0\nNA\t3\t4\né\t6\t8\n")
    square = "name\t007\tNA\té\n007\t0\t5\t10\nNA\t5\t0\t5\né\t10\t5\t0\n"
    assert coppice.run("dist", table, "--distances", "-").stdout == square
    assert coppice.run("dist", table, "--distances", "-", "--summary-only").stdout == square
    coppice.run("dist", table, "--distances", "d.h5", "-o", "result.h5")
    with h5py.File(coppice.folder / "d.h5") as file:
        assert list(file["distances"]) == [5, 10, 5]
        assert list(file["names"].asstr()) == ["007", "NA", "é"]
    with h5py.File(coppice.folder / "result.h5") as file:
        assert list(file["arrays/distances"]) == [5, 10, 5]


@pytest.mark.sanitized
@pytest.mark.parametrize("name", ["d.npy", "d.h5"])
@pytest.mark.parametrize(("columns", "budget"), [(3, "1M"), (20, "6M"), (300, "4M")])
def test_a_matrix_beyond_the_budget_is_streamed(coppice, name, columns, budget):
    points = blobs(1300, columns)
    flags = ["--distances", name, "--max-memory", budget, "--threads", 2]
    summary = coppice.summary("dist", coppice.source(points), *flags)
    assert summary["storage"] == "file"
    if name == "d.h5":
        with h5py.File(coppice.folder / name) as file:
            found = file["distances"][:]
    else:
        found = coppice.load(name)
    np.testing.assert_allclose(found, pdist(points), rtol=1e-10)
    assert summary["mean"] == pytest.approx(found.mean(), rel=1e-12)


def test_a_recipe_streams_too(coppice):
    expected, _ = distances(coppice, blobs(1500, 4), "--save-job", "job.json")
    summary = coppice.summary("run", "job.json", "--max-memory", "2M", "--distances", "again.npy")
    assert summary["streamed_to"] == "again.npy"
    assert np.array_equal(coppice.load("again.npy"), expected)


@pytest.mark.parametrize("flags", [[], ["--distances", "d.tsv"]])
def test_a_matrix_that_cannot_stream_is_refused_with_the_way_out(coppice, flags):
    message = coppice.refuse("dist", coppice.source(blobs(3000, 2)), "--max-memory", "4M", *flags)
    assert all(words in message for words in ("34.", "MiB", ".npy", "--summary-only"))


def test_the_free_disk_is_checked_first(coppice):
    source = coppice.source(np.zeros(20_000_000, dtype=np.int8))
    message = coppice.refuse("dist", source, "--distances", "d.npy")
    assert "cannot write d.npy: it needs 1.4 PiB, but the free space on its disk is" in message


def test_a_limit_on_file_size_is_checked_first(coppice):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    assert "ulimit -f" in coppice.refuse("dist", IRIS, "--distances", "d.h5", preexec_fn=limit)


@pytest.mark.sanitized
def test_a_failure_late_in_a_stream_leaves_the_old_file(coppice):
    points = blobs(1500, 2)
    points[-1, 0] = points[-2, 1] = np.nan
    flags = ["--distances", coppice.write("d.npy", "old"), "--max-memory", "2M"]
    assert "row 1499 and row 1500" in coppice.refuse("dist", coppice.source(points), *flags)


@pytest.mark.sanitized
def test_an_interrupted_stream_leaves_no_file(coppice):
    source = coppice.source(blobs(6000, 400))
    before = coppice.snapshot()
    flags = "--metric minkowski --p 2.7 --threads 1 --max-memory 60M --distances d.npy"
    with coppice.start("dist", source, *flags.split(), "--progress", "json") as process:
        events = map(json.loads, process.stderr)
        assert any(event["phase"] == "distances" and event["fraction"] > 0 for event in events)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 130
    assert coppice.snapshot() == before


def peak_and_estimate(coppice, *arguments):
    command = ["/usr/bin/time", "-f%M", coppice.program, "dist", *arguments, "--progress", "json"]
    done = subprocess.run(command, cwd=coppice.folder, capture_output=True, text=True, check=True)
    *events, kibibytes = map(json.loads, done.stderr.splitlines())
    return 1024 * kibibytes, max(event.get("bytes", 0) for event in events)


@pytest.mark.parametrize("flags", ["", "--metric spearman", "--max-memory 40M --distances d.npy"])
def test_the_memory_estimate_is_true(coppice, flags):
    program, _ = peak_and_estimate(coppice, IRIS)
    source = coppice.source(blobs(4000, 400))
    peak, estimate = peak_and_estimate(coppice, source, "--threads", "2", *flags.split())
    assert 0.7 * estimate < peak - program < estimate + (4 << 20)
    assert "--max-memory" not in flags or estimate <= 40 << 20


@pytest.mark.huge
@pytest.mark.parametrize("columns", [2, 12])
def test_more_pairs_than_32_bits_count(coppice, columns):
    count = 70_000
    points = blobs(count, columns)
    flags = ["--precision", "f32", "--max-memory", "300M", "--distances", "d.npy"]
    summary = coppice.summary("dist", coppice.source(points), *flags)
    found = np.load(coppice.folder / "d.npy", mmap_mode="r")
    (coppice.folder / "d.npy").unlink()
    assert summary["pairs"] == len(found) == count * (count - 1) // 2 > 2**31
    for i in (0, 32_768, 45_400, 65_536, count - 2):
        start = count * i - i * (i + 1) // 2
        expected = np.linalg.norm(points[i + 1 :] - points[i], axis=1)
        np.testing.assert_allclose(found[start : start + len(expected)], expected, rtol=1e-4)
