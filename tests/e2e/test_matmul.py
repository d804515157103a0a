"""`matmul` from the command line: simulated, on real ranks, and through ScaLAPACK."""

import json
import math

import numpy as np
import pytest
from coppice_process import SAMPLES
from mpi_ranks import MPI_ENV

GRIDS = {
    "striped": "5",
    "summa": "2x3",
    "summa-cyclic": "3x2",
    "stationary-a": "2x3",
    "stationary-b": "3x2",
    "cannon": "2x2",
    "3d": "1x3x2",
    "2.5d": "2x2x2",
    "recursive": "3x1x2",
}


@pytest.fixture
def product(coppice):
    """Saves a.npy and b.npy, whose sizes no grid divides."""
    random = np.random.default_rng(3)
    a, b = random.normal(size=(37, 23)), random.normal(size=(23, 41))
    np.save(coppice.folder / "a.npy", a)
    np.save(coppice.folder / "b.npy", b)
    return a @ b


def multiply_files(coppice, product, *flags, **options):
    summary = coppice.summary("matmul", "a.npy", "b.npy", "--product", "c.npy", *flags, **options)
    np.testing.assert_allclose(coppice.load("c.npy"), product, rtol=0, atol=1e-12)
    assert summary["max_error"] < 1e-12
    return summary


@pytest.mark.parametrize("scheme", GRIDS)
def test_simulated_scheme_gives_numpys_product(coppice, product, scheme):
    summary = multiply_files(coppice, product, "--scheme", scheme, "--grid", GRIDS[scheme])
    assert (summary["rows"], summary["columns"], summary["inner"]) == (37, 41, 23)
    assert summary["algorithm"] == scheme
    assert summary["simulated"]


def test_counts_of_twelve_on_nine_ranks(coppice):
    summa = coppice.summary("matmul", "--size", "12x12x12", "--grid", "3x3")
    cannon = coppice.summary("matmul", "--scheme", "cannon", "--size", 12, "--ranks", 9)
    assert (summa["words"], summa["messages"]) == (576, 36)
    assert (cannon["words"], cannon["messages"]) == (576 + 192, 36 + 12)


@pytest.mark.parametrize(
    ("scheme", "grid", "shares_held", "exchanges"),
    [
        ("striped", "6", 6 + 2, 1),
        ("summa", "3x3", 5, 2 * 3),
        ("stationary-a", "3x3", 5, 2 * 3),
        ("stationary-b", "3x3", 5, 2 * 3),
        ("cannon", "4x4", 3, 2 + (4 - 1)),  # A and B shift at once
        ("3d", "3x3x3", 3 * 3, 3),
        ("2.5d", "4x4x2", 5 * 2, 2 * 4 // 2 + 2),  # and here they are copied at once
        ("recursive", "4x4x4", 3 * 4, 6),
    ],
)
def test_memory_and_rounds_are_the_textbooks(coppice, scheme, grid, shares_held, exchanges):
    """A share is n²/P words."""
    flags = ("--scheme", scheme, "--grid", grid, "--size", 48, "--skip-check")
    ranks = coppice.summary("matmul", *flags, "--trace", "trace.json")["ranks"]
    steps, events = without_times(coppice.folder / "trace.json")
    held = max(amount for kind, _, _, _, amount, *_ in events if kind == "hold")
    assert held * ranks == shares_held * 48**2
    with_messages = {step for kind, _, _, step, *_ in events if kind == "send"}
    assert sum(steps[step]["counted"] for step in with_messages) == exchanges


def test_3d_attains_the_lower_bound(coppice):
    m, n, k, ranks = 96, 48, 24, 64
    bound = 3 * round((m * n * k / ranks) ** (2 / 3)) * ranks - (m * k + k * n + m * n)
    flags = ("--size", f"{m}x{n}x{k}", "--ranks", ranks, "--skip-check")
    words = {s: coppice.summary("matmul", "--scheme", s, *flags)["words"] for s in GRIDS}
    assert words["3d"] == words["recursive"] == min(words.values()) == bound


def test_grid_suits_the_shape(coppice):
    for size, grid in ("640x8x8", "8x1"), ("8x8x640", "1x1x8"), ("64x64x64", "2x2x2"):
        flags = ("--scheme", "3d", "--size", size, "--ranks", 8)
        assert coppice.summary("matmul", *flags)["grid"] == grid


def test_seed_and_recipe_repeat_a_random_product(coppice):
    flags = ("--size", "9x8x7", "--seed", 5, "--save-job", "job.json")
    coppice.run("matmul", *flags, "--product", "first.npy")
    coppice.run("run", "job.json", "--product", "again.npy")
    coppice.run("matmul", "--size", "9x8x7", "--seed", 6, "--product", "other.npy")
    assert coppice.load("first.npy").shape == (9, 8)
    assert np.array_equal(coppice.load("first.npy"), coppice.load("again.npy"))
    assert not np.allclose(coppice.load("first.npy"), coppice.load("other.npy"))


def test_product_of_tables_keeps_their_names(coppice):
    a = coppice.write("a.tsv", "id\tx\ty\nfirst\t1\t2\nsecond\t3\t4\n")
    b = coppice.write("b.tsv", "id\tleft\tright\nx\t1\t0\ny\t1\t2\n")
    lines = coppice.run("matmul", a, b, "--product", "-").stdout.splitlines()
    assert [line.split("\t")[1:] for line in lines] == [["left", "right"], ["3", "4"], ["7", "8"]]
    assert lines[2].startswith("second\t")

    rows = coppice.write("rows.tsv", "id\tkind\nfirst\tup\nsecond\tdown\n")
    columns = coppice.write("columns.tsv", "id\tside\nleft\tport\nright\tstarboard\n")
    flags = ["--annotations", rows, "--column-annotations", columns]
    assert coppice.run("matmul", a, b, *flags).stderr == ""

    swapped = coppice.write("swapped.tsv", "id\tleft\ny\t1\nx\t0\n")
    assert "paired by place" in coppice.run("matmul", a, swapped).stderr


def test_a_cleaned_series_is_multiplied_by_a_design(coppice):
    series = SAMPLES / "fmri" / "fsl_bold.nii.gz"
    flags = ["--auto-mask", "--detrend", "--standardize"]
    design = np.arange(64) // 8 % 2
    by = coppice.write("design.tsv", "\n".join(["task", *map(str, design)]))
    coppice.run("convert", series, *flags, "--matrix", "a.npy")
    outputs = ["--product", "c.npy", "--plot", "c.svg", "--figure", "heatmap"]
    coppice.run("matmul", series, by, *flags, *outputs)
    assert "z-score" not in (coppice.folder / "c.svg").read_text()
    expected = coppice.load("a.npy").astype(float) @ design
    np.testing.assert_allclose(coppice.load("c.npy").ravel(), expected, atol=1e-9)
    assert "does not apply" in coppice.refuse("matmul", by, by, "--auto-mask", status=2)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--scheme cannon --grid 2x5", "the nearest grid that it can use is 3x3 (9 ranks)"),
        ("--scheme cannon --ranks 15", "the nearest grid that it can use is 4x4"),
        ("--scheme striped --grid 2x3", "the nearest grid that it can use is 6x1"),
        ("--scheme summa --grid 2x2x4", "the nearest grid that it can use is 4x4"),
        ("--scheme 2.5d --grid 2x2x4", "the nearest grid that it can use is 4x4"),
        ("--grid 2x2 --ranks 5", "has 4 ranks, not 5"),
        ("--grid 2x0", "the grid must be like"),
        ("--grid 1000x1000", "the simulator has at most"),
        ("--size 3x4", "the size must be MxNxK"),
        ("--scheme pdgemm", "add --backend mpi"),
        ("a.npy", "two files are needed"),
        ("a.npy b.npy --size 4", "--size is for random matrices"),
    ],
)
def test_bad_usage_is_refused(coppice, flags, words):
    assert words in coppice.refuse("matmul", *flags.split(), status=2)


@pytest.mark.usefixtures("product")
def test_bad_factors_are_refused(coppice):
    np.save(coppice.folder / "gap.npy", np.full((23, 2), np.nan))
    np.save(coppice.folder / "vast.npy", np.full((2, 2), 1e200))
    assert "B needs a row for each column" in coppice.refuse("matmul", "a.npy", "a.npy")
    assert "gap.npy has missing values" in coppice.refuse("matmul", "a.npy", "gap.npy")
    assert "too large" in coppice.refuse("matmul", "vast.npy", "vast.npy", "--product", "c.npy")
    assert "needs" in coppice.refuse("matmul", "--size", 2000000000)
    assert "needs" in coppice.refuse("matmul", "--size", 1000, "--max-memory", "10M")


def without_times(path):
    trace = json.loads(path.read_text())
    return trace["steps"], [event[:4] + event[6:] for event in trace["events"]]


def compare_with_simulator(coppice, product, scheme, grid):
    flags = ("--scheme", scheme, "--grid", grid, "--trace")
    simulated = multiply_files(coppice, product, *flags, "simulated.json")
    real = multiply_files(coppice, product, *flags, "real.json", "--backend", "mpi", env=MPI_ENV)
    assert not real["simulated"]
    for key in "words", "messages", "ranks", "grid":
        assert real[key] == simulated[key]
    assert without_times(coppice.folder / "real.json") == without_times(
        coppice.folder / "simulated.json"
    )


@pytest.mark.parametrize("scheme", GRIDS)
def test_real_ranks_send_what_simulated_ones_do(coppice, product, scheme):
    compare_with_simulator(coppice, product, scheme, GRIDS[scheme])


def test_3d_on_27_real_ranks(coppice, product):
    compare_with_simulator(coppice, product, "3d", "3x3x3")


@pytest.mark.huge
@pytest.mark.parametrize(
    ("scheme", "grid"),
    [
        *((scheme, "1") for scheme in GRIDS),
        *((scheme, "9x3") for scheme in ("summa", "summa-cyclic", "stationary-a", "stationary-b")),
        ("striped", "27"),
        ("cannon", "5x5"),
        ("2.5d", "3x3x3"),
        ("recursive", "3x3x3"),
    ],
)
def test_schemes_on_one_real_rank_and_on_many(coppice, product, scheme, grid):
    compare_with_simulator(coppice, product, scheme, grid)


def test_real_ranks_default_to_a_number_that_the_scheme_can_use(coppice):
    cores = coppice.summary("matmul", "--size", 8)["threads"]
    flags = ("--scheme", "cannon", "--size", 8, "--backend", "mpi")
    assert coppice.summary("matmul", *flags, env=MPI_ENV)["ranks"] == math.isqrt(cores) ** 2


def test_trace_of_pdgemm_does_not_count_the_scatter_as_its_words(coppice):
    flags = ("--scheme", "pdgemm", "--size", 8, "--ranks", 2, "--backend", "mpi")
    process = coppice.run("matmul", *flags, "--trace", "t.json", env=MPI_ENV)
    assert "the trace has only the scatter and the gather" in process.stderr
    trace = json.loads((coppice.folder / "t.json").read_text())
    assert not any(trace["steps"][event[3]]["counted"] for event in trace["events"])
    assert (trace["words"], trace["messages"]) == (0, 0)


def test_pdgemm_accepts_our_descriptors(coppice, product):
    flags = ("--scheme", "pdgemm", "--grid", "2x3", "--backend", "mpi")
    assert multiply_files(coppice, product, *flags, env=MPI_ENV)["words"] is None


def test_pdgemm_with_ranks_that_own_nothing(coppice):
    flags = ("--scheme", "pdgemm", "--size", "2x1x5", "--grid", "3x1", "--backend", "mpi")
    assert coppice.summary("matmul", *flags, env=MPI_ENV)["max_error"] < 1e-14
