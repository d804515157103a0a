"""The steps that choose rows and columns or even out counts, against NumPy."""

import gzip

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, SAMPLES

GOLUB = SAMPLES / "expression" / "golub.tsv.gz"
PATIENTS = SAMPLES / "expression" / "golub.samples.tsv"


@pytest.fixture
def prepared(coppice):
    """Gives the summary, the matrix and the names that a job's result file holds."""

    def run(data, *flags):

        summary = coppice.summary("info", coppice.source(data), *flags, "-o", "result.h5")
        with h5py.File(coppice.folder / "result.h5") as result:
            names = {
                axis: list(result[f"{axis}/names"].asstr()[:])
                for axis in ("rows", "columns")
                if f"{axis}/names" in result
            }
            return summary, result["matrix"][:], names

    return run


def deseq2_size_factors(counts):
    with np.errstate(divide="ignore"):
        logs = np.log(counts)
    means = logs.mean(axis=1)
    usable = np.isfinite(means)
    return np.exp(np.median(logs[usable] - means[usable, None], axis=0))


@pytest.mark.parametrize("seed", range(6))
def test_count_steps_agree_with_numpy(prepared, seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(200, 3000), random.integers(2, 12)
    means = random.lognormal(2, 2.5, (rows, 1)) * random.uniform(0.3, 3, columns)
    counts = random.negative_binomial(4, 4 / (4 + means)).astype(float)
    counts[random.random(counts.shape) < 0.08] = np.nan

    complete = np.isnan(counts).mean(axis=1) <= 0.2
    kept = complete & (np.nansum(counts, axis=1) >= 10)
    factors = deseq2_size_factors(counts[kept])
    flags = ["--log2", "--median-of-ratios", "--min-count", 10, "--max-missing", 0.2]
    summary, matrix, names = prepared(counts, *flags)

    assert summary["dropped_missing"] == (~complete).sum()
    assert summary["dropped_low_count"] == (complete & ~kept).sum() > 0
    assert names["rows"] == [str(row + 1) for row in np.flatnonzero(kept)]
    np.testing.assert_allclose(summary["size_factors"], factors, rtol=1e-12)
    np.testing.assert_allclose(matrix, np.log2(counts[kept] / factors + 1), rtol=1e-12)


def test_lists_and_annotations_choose_genes_and_patients(coppice, prepared):
    with gzip.open(GOLUB, "rt") as file:
        header, *lines = [line.rstrip("\n").split("\t") for line in file]
    chosen = [lines[i] for i in (5, 40, 2000)]
    listed = "# markers\r\n" + "".join(f"{line[0]}\tnote\r\n" for line in chosen[::-1])
    flags = ["--column-annotations", PATIENTS, "--keep-columns-where", "class=AML"]
    flags += [
        "--keep-rows-in",
        coppice.write("genes.txt", (listed + "NOSUCH\r\n").encode("utf-16")),
    ]
    _, matrix, names = prepared(GOLUB, *flags)

    patients = [i for i, name in enumerate(header) if name.startswith("AML")]
    assert names == {"rows": [line[0] for line in chosen], "columns": [header[i] for i in patients]}
    assert matrix.tolist() == [[float(line[i]) for i in patients] for line in chosen]
    warning = 'no row matches 1 of the 4 in --keep-rows-in: "NOSUCH"'
    assert warning in coppice.run("info", GOLUB, *flags).stderr


@pytest.mark.parametrize(
    ("condition", "rows"),
    [("class=setosa", 50), ("class = setosa, virginica", 100), ("class!=setosa", 100)],
)
def test_a_condition_keeps_its_rows(coppice, condition, rows):
    assert coppice.summary("info", IRIS, "--keep-rows-where", condition)["rows"] == rows


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--keep-rows-where", "class"], 2, "class=ALL"),
        (["--keep-rows-where", "kind=a"], 1, 'no annotation "kind"; they have "class"'),
        (["--keep-rows-where", "class=rose"], 1, '"setosa", "versicolor", "virginica"'),
        (["--keep-columns-where", "a=b"], 1, "--column-annotations"),
        (["--keep-rows-in", "absent.txt"], 1, "absent.txt"),
        (["--cpm", "--median-of-ratios"], 2, "give one"),
    ],
)
def test_a_step_that_cannot_work_says_why(coppice, flags, status, words):
    assert words in coppice.refuse("info", IRIS, *flags, status=status)


def test_memory_is_planned_for_the_rows_that_stay(coppice):
    source = coppice.source(np.random.default_rng(1).random((20_000, 2)))
    flags = ["hac", source, "--algorithm", "matrix", "--max-memory", "50M"]
    assert coppice.summary(*flags, "--keep-rows", "1,2,3")["rows"] == 3
    assert "20000 x 2" in coppice.refuse(*flags, "--min-count", 0)
