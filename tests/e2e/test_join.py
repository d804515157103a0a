"""The self-join, its curve and the intrinsic dimension, against SciPy and NumPy."""

import json
import resource

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, SAMPLES
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist

ALGORITHMS = ["auto", "gds", "coss", "grid", "tiles"]
SWITCHES = ["short-circuit", "reorder-dimensions", "reorder-queries", "ilp", "batches"]


def blobs(rows, columns):
    random = np.random.default_rng(columns)
    centres = random.normal(0, 2, (6, columns))
    return centres[random.integers(6, size=rows)] + random.normal(size=(rows, columns))


def in_order(pairs):
    return pairs[np.lexsort(pairs.T[::-1])]


def true_pairs(points, eps):
    return in_order(cKDTree(points).query_pairs(eps, output_type="ndarray"))


def join(coppice, points, *flags):
    summary = coppice.summary("join", coppice.source(points), "--pairs", "pairs.npy", *flags)
    return summary, in_order(coppice.load("pairs.npy"))


@pytest.mark.sanitized
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("rows", "columns", "eps"), [(20000, 3, 0.4), (3000, 18, 4.0)])
def test_the_pairs_are_scipys(coppice, algorithm, rows, columns, eps):
    points = blobs(rows, columns)
    summary, pairs = join(coppice, points, "--eps", eps, "--algorithm", algorithm)
    np.testing.assert_array_equal(pairs, true_pairs(points, eps))
    assert (summary["pairs"], summary["selectivity"]) == (len(pairs), 2 * len(pairs) / rows)
    assert len(pairs) <= summary["candidates"] < rows * rows / 2 + 32 * rows
    assert summary["predicted_pairs"] == pytest.approx(len(pairs), rel=0.3)


def test_auto_takes_the_grid_where_it_prunes_and_the_tiles_elsewhere(coppice):
    wide = blobs(5000, 18)
    flat = wide * ([100, 100] + [0.01] * 16)
    assert coppice.summary("join", coppice.source(wide), "--eps", 4)["algorithm"] == "tiles"
    assert coppice.summary("join", coppice.source(flat), "--eps", 4)["algorithm"] == "grid"


@pytest.mark.parametrize("switch", SWITCHES)
def test_an_optimisation_can_be_switched_off(coppice, switch):
    points = blobs(3000, 10) * ([0.1] * 7 + [3] * 3)
    flags = ("--eps", 2, "--algorithm", "gds", "--indexed-dimensions", 3)
    usual = coppice.summary("join", coppice.source(points), *flags)
    summary, pairs = join(coppice, points, *flags, f"--no-{switch}")
    np.testing.assert_array_equal(pairs, true_pairs(points, 2))
    assert (summary["candidates"] > 5 * usual["candidates"]) == (switch == "reorder-dimensions")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_distance_decides_although_its_square_rounds_down(coppice, algorithm):
    source = coppice.source([[0, 0, 0], [1, 1, 1]])
    assert 1.7320508075688772**2 < 3
    for eps, pairs in ((1.7320508075688772, 1), (1.732050807568877, 0)):
        summary = coppice.summary("join", source, "--eps", eps, "--algorithm", algorithm)
        assert summary["pairs"] == pairs


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_identical_points_are_counted_without_being_compared(coppice, algorithm):
    source = coppice.source(np.ones((100_000, 4)))
    summary = coppice.summary("join", source, "--eps", 0, "--algorithm", algorithm)
    assert summary["pairs"] == 4_999_950_000
    assert summary["candidates"] < 100


@pytest.mark.sanitized
def test_zero_finds_duplicates_and_text_names_them(coppice):
    table = coppice.write("t.csv", "id,x,y\na,1,0\nb,2,2\nc,1,-0\nd,1,1e-9\n")
    lines = coppice.run("join", table, "--eps", 0, "--pairs", "-").stdout.splitlines()
    assert lines == ["i\tj\tname_i\tname_j", "0\t2\ta\tc"]


@pytest.mark.sanitized
@pytest.mark.parametrize("eps", [0, 0.5])
def test_every_format_holds_the_same_pairs(coppice, eps):
    points = blobs(900, 2).round(1) if eps else blobs(900, 2)
    expected = np.column_stack(np.triu_indices(900, 1))[pdist(points) <= eps]
    for name in ("pairs.h5", "pairs.tsv", "pairs.npy"):
        coppice.run("join", coppice.source(points), "--eps", eps, "--pairs", name)
    with h5py.File(coppice.folder / "pairs.h5") as file:
        np.testing.assert_array_equal(in_order(file["pairs"][:]), expected)
    lines = (coppice.folder / "pairs.tsv").read_text().splitlines()[1:]
    assert sorted([int(cell) for cell in line.split()] for line in lines) == expected.tolist()
    np.testing.assert_array_equal(in_order(coppice.load("pairs.npy")), expected)


def test_pairs_stream_within_the_budget_unless_batches_are_off(coppice):
    flags = ("--eps", 100, "--algorithm", "gds", "--max-memory", "4M", "--pairs", "pairs.npy")
    source = coppice.source(blobs(2500, 2))
    assert "--max-memory" in coppice.refuse("join", source, *flags, "--no-batches")
    coppice.run("join", source, *flags)
    assert len(coppice.load("pairs.npy")) == 2500 * 2499 // 2


def test_a_join_that_would_fill_the_disk_is_refused_first(coppice):
    source = coppice.source(np.zeros(5_000_000, dtype=np.float32))
    message = coppice.refuse("join", source, "--eps", 1, "--pairs", "pairs.npy")
    assert "free space" in message
    assert "about 12499997500000 pairs" in message


def test_a_limit_on_file_size_is_known_beforehand(coppice):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    flags = ("--eps", 1, "--pairs", "pairs.tsv")
    message = coppice.refuse("join", coppice.source(blobs(5000, 2)), *flags, preexec_fn=limit)
    assert "pairs are predicted" in message


@pytest.mark.sanitized
@pytest.mark.parametrize(("columns", "target"), [(2, 0.5), (2, 30), (40, 30), (5, 2999)])
def test_a_selectivity_is_met(coppice, columns, target):
    points = blobs(3000, columns)
    summary = coppice.summary("join", coppice.source(points), "--selectivity", target)
    assert summary["selectivity"] == pytest.approx(target, rel=0.02)
    assert summary["pairs"] == (pdist(points) <= summary["eps"] * (1 + 1e-14)).sum()


def test_ties_that_keep_a_selectivity_out_of_reach_are_reported(coppice):
    grid = np.indices((40, 40)).reshape(2, -1).T.astype(float)
    process = coppice.run("join", coppice.source(grid), "--selectivity", 5, "--json")
    assert json.loads(process.stdout)["selectivity"] == 3.9
    assert json.loads(process.stdout)["eps"] < 1.01
    assert "equally far apart" in process.stderr


@pytest.mark.sanitized
@pytest.mark.parametrize("columns", [2, 12])
def test_the_exact_curve_counts_every_distance(coppice, columns):
    points = blobs(2500, columns)
    distances = np.sort(pdist(points))
    summary = coppice.summary("selectivity", coppice.source(points), "-o", "result.h5")
    curve = summary["curve"]
    assert summary["exact"]
    assert curve[0]["selectivity"] < 1 < 500 < curve[-1]["selectivity"]
    given = coppice.summary("selectivity", "points.npy", "--eps", "3, 0,1.5")["curve"]
    assert [point["eps"] for point in given] == [0, 1.5, 3]
    for point in curve + given:
        assert point["pairs"] == np.searchsorted(distances, point["eps"], side="right")
        assert point["selectivity"] == 2 * point["pairs"] / 2500


def test_the_band_of_a_sampled_curve_usually_holds_all_of_the_true_one(coppice):
    source = coppice.source(blobs(8000, 4))
    flags = ("--eps", "0.2,0.3,0.5,0.8,1.2,2")
    exact = [
        point["selectivity"] for point in coppice.summary("selectivity", source, *flags)["curve"]
    ]
    held = 0
    for seed in range(20):
        summary = coppice.summary("selectivity", source, *flags, "--sample", 1000, "--seed", seed)
        low, high = ([point[end] for point in summary["curve"]] for end in ("low", "high"))
        held += all(np.less_equal(low, exact) & np.less_equal(exact, high))
        assert (summary["exact"], summary["sample"]) == (False, 1000)
        assert high[-1] - low[-1] < 0.2 * exact[-1]
    assert held >= 17


@pytest.mark.sanitized
@pytest.mark.parametrize(("rank", "columns", "method"), [(3, 12, "gds"), (6, 150, "coss")])
def test_the_intrinsic_dimension_of_a_flat_is_its_rank(coppice, rank, columns, method):
    random = np.random.default_rng(0)
    axes = np.linalg.qr(random.normal(size=(columns, rank)))[0].T
    source = coppice.source(random.normal(size=(2000, rank)) @ axes)
    summary = coppice.summary("dimension", source, "--sample", 12)
    assert (summary["intrinsic_dimension"], summary["recommended"]) == (rank, method)
    assert summary["indexed_dimensions"] == 2


def test_the_mean_dimension_is_that_of_local_pca(coppice):
    points = blobs(400, 9) * 0.6 ** np.arange(9)
    nearest = cKDTree(points).query(points, 101)[1][:, 1:]
    spectra = np.array([np.linalg.eigvalsh(np.cov(points[rows].T)) for rows in nearest])
    summary = coppice.summary("dimension", coppice.source(points), "--sample", 400)
    assert summary["mean_dimension"] == (spectra > 0.05 * spectra[:, -1:]).sum(axis=1).mean()


@pytest.mark.parametrize("command", ["join", "selectivity", "dbscan"])
def test_bad_distances_and_missing_values_get_a_message(coppice, command):
    for eps in ("-1", "nan", "inf"):
        assert "0 or more" in coppice.refuse(command, IRIS, f"--eps={eps}", status=2)
    message = coppice.refuse(command, SAMPLES / "expression" / "spellman.tsv", "--eps", 1)
    assert "is missing" in message
    assert "--impute mean" in message


@pytest.mark.sanitized
@pytest.mark.parametrize("eps", [1e-8, 1e20])
def test_powers_of_ten_stay_valid_json(coppice, eps):
    source = coppice.write("1e-08.0.csv", "1,2\n3,4\n")
    flags = ("--eps", eps, "--save-job", "job.json", "-o", "result.h5")
    assert coppice.summary("join", source, *flags)["eps"] == eps
    assert coppice.summary("cut", "result.h5")["eps"] == eps
    recipe = json.loads((coppice.folder / "job.json").read_text())
    assert (recipe["parameters"]["eps"], recipe["input"]["file"][-11:]) == (eps, source)

    coppice.write("stored.json", json.dumps(recipe).replace(f": {eps}", f": {eps}.0"))
    assert coppice.summary("run", "stored.json")["eps"] == eps


@pytest.mark.parametrize("command", ["join --eps 0", "selectivity", "hac", "kmeans -k 2"])
def test_a_value_that_would_make_the_other_rows_equal_is_refused(coppice, command):
    source = coppice.source([[0, 0], [1, 0], [5, 5], [1e300, 0]])
    name, *flags = command.split()
    assert "row 4, column 1 is too large" in coppice.refuse(name, source, *flags)


def test_an_outlier_does_not_stretch_the_curve(coppice):
    source = coppice.source(np.vstack([blobs(300, 2), [[1e15, 0]]]))
    curve = [point["selectivity"] for point in coppice.summary("selectivity", source)["curve"]]
    assert curve[0] < 1 < curve[16] < 50 < curve[-1]
