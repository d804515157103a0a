"""k-means against scikit-learn, and k-harmonic means against its formula."""

import json

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, SAMPLES
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans


def blobs(rows, columns, seed=0, groups=6):
    random = np.random.default_rng(seed)
    centres = random.normal(0, 2, (groups, columns))
    return centres[random.integers(groups, size=rows)] + random.normal(size=(rows, columns))


def kmeans(coppice, points, *flags, start=None):
    if start is not None:
        np.save(coppice.folder / "start.npy", start)
        flags = (*flags, "--init-centers", "start.npy")
    outputs = ("--labels", "labels.npy", "--centers", "centers.npy")
    summary = coppice.summary("kmeans", coppice.source(points), *outputs, *flags)
    return summary, coppice.load("labels.npy"), coppice.load("centers.npy")


def assert_settled(points, summary, labels, centres):
    squares = cdist(points, centres, "sqeuclidean")
    assert list(dict.fromkeys(labels)) == list(range(1, len(centres) + 1))
    np.testing.assert_array_equal(labels, squares.argmin(axis=1) + 1)
    assert summary["inertia"] == pytest.approx(squares.min(axis=1).sum(), rel=1e-12)


@pytest.mark.parametrize(
    ("rows", "columns", "k", "tolerance", "limit"),
    [(20000, 2, 30, 1e-4, 300), (5000, 8, 8, 0, 300), (3000, 65, 40, 0, 4), (300, 700, 5, 0, 50)],
)
def test_the_same_start_gives_scikit_learns_answer(coppice, rows, columns, k, tolerance, limit):
    points = blobs(rows, columns)
    peer = KMeans(k, init=points[:k], n_init=1, tol=tolerance, max_iter=limit).fit(points)
    summary, labels, centres = kmeans(
        coppice, points, "--tol", tolerance, "--max-iter", limit, start=points[:k]
    )
    assert_settled(points, summary, labels, centres)
    np.testing.assert_allclose(centres[labels - 1], peer.cluster_centers_[peer.labels_], atol=1e-11)
    assert summary["iterations"] == peer.n_iter_


@pytest.mark.sanitized
def test_an_empty_cluster_takes_the_furthest_point_as_in_scikit_learn(coppice):
    points = blobs(500, 3)
    start = np.vstack([points[:3], [[100, 100, 100]]])
    peer = KMeans(4, init=start, n_init=1, tol=0).fit(points)
    _, labels, centres = kmeans(coppice, points, "--tol", 0, start=start)
    np.testing.assert_allclose(centres[labels - 1], peer.cluster_centers_[peer.labels_], atol=1e-12)


@pytest.mark.sanitized
@pytest.mark.parametrize("method", ["lloyd", "harmonic"])
@pytest.mark.parametrize("start", ["kmeans++", "forgy", "partition"])
def test_a_seed_fixes_the_result_and_no_cluster_is_empty(coppice, method, start):
    points = blobs(600, 4)
    flags = ("-k", 40, "--method", method, "--init", start, "--max-iter", 3)
    first = kmeans(coppice, points, *flags, "--seed", 5, "--threads", 1)
    assert_settled(points, *first)
    np.testing.assert_array_equal(kmeans(coppice, points, *flags, "--seed", 5)[2], first[2])
    assert not np.array_equal(kmeans(coppice, points, *flags, "--seed", 6)[2], first[2])


def test_restarts_find_the_known_optimum_of_iris(coppice):
    summary = coppice.summary("kmeans", IRIS, "-k", 3, "--restarts", 20, "--init", "forgy")
    points = np.genfromtxt(IRIS, delimiter=",", skip_header=1, usecols=range(4))
    assert summary["inertia"] == pytest.approx(KMeans(3, n_init=20).fit(points).inertia_)


def test_plus_plus_finds_small_distant_groups(coppice):
    random = np.random.default_rng(1)
    points = np.vstack([random.normal(size=(3000, 2)), 1e4 * np.arange(2, 20).reshape(9, 2)])
    _, labels, _ = kmeans(coppice, points, "-k", 10, "--max-iter", 1)
    np.testing.assert_array_equal(labels, [1] * 3000 + list(range(2, 11)))


@pytest.mark.sanitized
@pytest.mark.parametrize("method", ["lloyd", "harmonic"])
def test_more_clusters_than_distinct_rows_says_how_many_there_are(coppice, method):
    source = coppice.source([0.0, -0.0, 1, 1, 1, 5, 5])
    message = coppice.refuse("kmeans", source, "-k", 4, "--method", method)
    assert "only 3 distinct rows" in message
    summary, labels, centres = kmeans(coppice, source, "-k", 3, "--method", method)
    np.testing.assert_array_equal(labels, [1, 1, 2, 2, 2, 3, 3])
    np.testing.assert_allclose(centres[:, 0], [0, 1, 5], atol=1e-9)
    assert summary["inertia"] < 1e-18


def harmonic_objective(points, centres, p):
    return (len(centres) / (cdist(points, centres) ** -p).sum(axis=1)).sum()


@pytest.mark.parametrize("p", [2, 3.5, 6])
def test_harmonic_means_follow_their_formula_and_never_rise(coppice, p):
    points = blobs(700, 3)
    centres = points[:5] + 0.25
    flags = ("--method", "harmonic", "--p", p, "--max-iter", 8, "--tol", 0, "-o", "result.h5")
    _, _, ours = kmeans(coppice, points, *flags, start=centres)
    objective = [harmonic_objective(points, centres, p)]
    for _ in range(8):
        distances = cdist(points, centres)
        weights = distances ** (-p - 2) / (distances**-p).sum(axis=1, keepdims=True) ** 2
        step = weights.T @ points / weights.sum(axis=0)[:, None] - centres
        while harmonic_objective(points, centres + step, p) >= objective[-1]:
            step /= 2
        centres = centres + step
        objective.append(harmonic_objective(points, centres, p))
    assert cdist(ours, centres).min(axis=0).max() < 1e-9
    with h5py.File(coppice.folder / "result.h5") as result:
        np.testing.assert_allclose(np.ravel(result["arrays/objective"]), objective, rtol=1e-10)


def test_the_objective_is_the_inertia_after_each_iteration(coppice):
    points = blobs(900, 2)
    start = np.vstack([points[:6], [[50, 50]]])
    kmeans(coppice, points, "--max-iter", 6, "--tol", 0, "-o", "result.h5", start=start)
    expected = [cdist(points, start, "sqeuclidean").min(axis=1).sum()] + [
        KMeans(7, init=start, n_init=1, tol=0, max_iter=steps).fit(points).inertia_
        for steps in range(1, 7)
    ]
    with h5py.File(coppice.folder / "result.h5") as result:
        np.testing.assert_allclose(np.ravel(result["arrays/objective"]), expected, rtol=1e-11)


def test_written_centres_are_a_start_that_stays(coppice):
    first = coppice.summary("kmeans", IRIS, "-k", 3, "--tol", 0, "--centers", "centers.tsv")
    again = coppice.summary("kmeans", IRIS, "--init-centers", "centers.tsv")
    assert (again["clusters"], again["iterations"]) == (3, 1)
    assert again["inertia"] == first["inertia"]


def test_a_long_run_reports_partial_results(coppice):
    source = coppice.source(np.random.default_rng(0).normal(size=(100_000, 20)))
    flags = ("-k", 50, "--restarts", 1000, "--progress", "json")
    with coppice.start("kmeans", source, *flags) as process:
        try:
            assert any(json.loads(line)["event"] == "partial" for line in process.stderr)
        finally:
            process.terminate()


@pytest.mark.sanitized
def test_unsuitable_input_is_refused_with_the_way_out(coppice):
    assert "--impute mean" in coppice.refuse("kmeans", SAMPLES / "expression" / "spellman.tsv")
    start = coppice.write("start.csv", "1,2\n3,4\n")
    assert "2 columns, but the data have 4" in coppice.refuse(
        "kmeans", IRIS, "--init-centers", start
    )
    assert "has 2 centres" in coppice.refuse("kmeans", IRIS, "--init-centers", start, "-k", 3)
    assert "too large" in coppice.refuse("kmeans", coppice.source([0, 1e200, 3e200]), "-k", 2)


def test_harmonic_centres_that_meet_at_the_mean_get_a_warning(coppice):
    flags = ("--method", "harmonic", "-k")
    digits = SAMPLES / "uci/digits.csv"
    assert "drawn together" in coppice.run("kmeans", digits, *flags, 10).stderr
    assert not coppice.run("kmeans", digits, *flags, 1).stderr
    assert not coppice.run("kmeans", IRIS, *flags, 3).stderr
