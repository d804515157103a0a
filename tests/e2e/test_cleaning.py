"""Cleaning agrees with nilearn, and runs and parcels are handled as documented."""

import json

import numpy as np
import pytest
from images import BOLD, BOLD_MASK, OBLIQUE, ball, load, raw_series, read, rows_of, save
from nilearn import image, signal
from nilearn.maskers import NiftiMasker

pytestmark = [pytest.mark.sanitized, pytest.mark.filterwarnings("ignore:::nilearn")]

SHAPE, SCANS = (9, 8, 7), 40
MASK = ball(SHAPE)


def write_confounds(coppice, name, table):
    header = "\t".join(f"motion_{i}" for i in range(table.shape[1]))
    np.savetxt(coppice.folder / name, table, delimiter="\t", header=header, comments="")
    return name


def clean(rows, **steps):
    return signal.clean(rows.T, **({"detrend": False, "standardize": None, "t_r": 2.0} | steps)).T


@pytest.mark.parametrize("seed", range(24))
def test_any_choice_of_steps_agrees_with_nilearn(coppice, seed):
    random = np.random.default_rng(seed)
    values = raw_series(seed, scans=random.integers(25, 70))
    name = save(coppice, "a.nii", values, OBLIQUE)
    flags, steps = ["--mask", save(coppice, "m.nii", MASK, OBLIQUE)], {}
    dropped = random.integers(0, 5)
    flags += ["--drop-volumes", dropped]
    if random.random() < 0.5:
        fwhm = random.choice([0.5, 4, 7.5, 40])
        flags += ["--smooth", fwhm]
        values = image.smooth_img(load(coppice, name), fwhm).get_fdata()
    if seed % 2:
        flags += ["--detrend"]
        steps["detrend"] = True
    if kind := [None, "butterworth", "cosine"][seed % 3]:
        steps |= {"filter": kind, "high_pass": random.uniform(0.012, 0.08)}
        flags += ["--filter", kind, "--high-pass", steps["high_pass"]]
    if seed // 6 % 2:
        table = random.normal(size=(values.shape[3], 4)).cumsum(axis=0) * [1, 1e-3, 1e3, 1]
        flags += ["--confounds", write_confounds(coppice, "c.tsv", table)]
        steps["confounds"] = table[dropped:]
    if seed // 12:
        flags += ["--standardize"]
        steps["standardize"] = "zscore_sample"
    expected = clean(rows_of(values[..., dropped:], MASK), **steps)
    np.testing.assert_allclose(read(coppice, name, *flags), expected, atol=1e-7)


def test_real_series_agrees_with_the_masker(coppice):
    masker = NiftiMasker(
        BOLD_MASK,
        smoothing_fwhm=6,
        detrend=True,
        high_pass=0.01,
        t_r=3,
        standardize="zscore_sample",
        clean_args={"butterworth__copy": True},
        reports=False,
    )
    wide = image.new_img_like(BOLD, load(coppice, BOLD).get_fdata())
    cleaned = masker.inverse_transform(masker.fit_transform(wide)).get_fdata()
    flags = ["--smooth", 6, "--detrend", "--high-pass", 0.01, "--repetition-time", 3]
    rows = read(coppice, BOLD, "--mask", BOLD_MASK, *flags, "--standardize")
    expected = rows_of(cleaned, load(coppice, BOLD_MASK).get_fdata())
    np.testing.assert_allclose(rows, expected, atol=1e-4)


def test_cleaning_does_not_depend_on_threads(coppice):
    flags = ["--auto-mask", "--smooth", 5, "--detrend", "--high-pass", 0.02, "--standardize"]
    name = save(coppice, "a.nii", raw_series(0, (30, 29, 28), 21))
    one, many = (read(coppice, name, *flags, "--threads", threads) for threads in (1, 3))
    np.testing.assert_array_equal(one, many)


def test_constant_and_missing_voxels(coppice):
    values = raw_series(1)
    values[0], values[1], values[2, ..., 7] = 0.1, np.arange(SCANS) / 3, np.nan
    name = save(coppice, "a.nii", values)
    process = coppice.run("convert", name, "a.npy", "--detrend", "--standardize")
    assert "56 voxels have missing values" in process.stderr
    cleaned = coppice.load("a.npy").reshape(values.shape, order="F")
    assert not cleaned[:2].any()
    assert np.isnan(cleaned[2]).all()
    np.testing.assert_allclose(cleaned[3:].std(axis=3, ddof=1), 1)

    smoothed = image.smooth_img(load(coppice, name), 5).get_fdata()
    expected = rows_of(np.where(np.isnan(values), np.nan, smoothed))
    np.testing.assert_allclose(read(coppice, name, "--smooth", 5), expected)


def test_confounds_are_chosen_by_name_and_may_be_redundant(coppice):
    values, table = raw_series(2), np.random.default_rng(2).normal(size=(SCANS, 3))
    lines = ["trans_x\ttrans_x_derivative1\ttrans_twice\ttrans_flat\tunused\tcsf"]
    for scan, (x, change, csf) in enumerate(table):
        lines.append(f"{x}\t{change if scan else 'n/a'}\t{2 * x}\t1.1\tn/a\t{csf}")
    flags = [save(coppice, "a.nii", values), "--confounds", "c.tsv"]
    coppice.write("c.tsv", "\n".join(lines))
    table[0, 1] = table[1, 1]
    rows = read(coppice, *flags, "--confound-columns", "trans_*,csf")
    np.testing.assert_allclose(rows, clean(rows_of(values), confounds=table))
    assert '"rot_x"' in coppice.refuse("info", *flags, "--confound-columns", "rot_x")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--drop-volumes", SCANS], "leave none"),
        (["--drop-volumes", SCANS - 2, "--detrend"], "at least 3 volumes"),
        (["--high-pass", 0.01], "--repetition-time"),
        (["--high-pass", 0.3, "--repetition-time", 2], "below 0.25 Hz"),
        (["--high-pass", 0.01, "--repetition-time", 2, "--drop-volumes", 22], "--filter cosine"),
        (["--confounds", "short.tsv"], "short.tsv has 30 rows of confounds, but a.nii has 40"),
        (["--confounds", "wide.tsv"], "--confound-columns"),
        (["--confounds", "gap.tsv"], '("motion_1") has no value in row 6'),
        (["--add-run", "small.nii"], "one grid"),
    ],
)
def test_impossible_cleaning_is_refused(coppice, flags, words):
    table = np.random.default_rng(3).normal(size=(SCANS, 50))
    write_confounds(coppice, "short.tsv", table[:30, :2])
    write_confounds(coppice, "wide.tsv", table)
    table[5, 1] = np.nan
    write_confounds(coppice, "gap.tsv", table[:, :2])
    save(coppice, "small.nii", raw_series(3, (3, 3, 3)))
    name = save(coppice, "a.nii", raw_series(3), seconds=None)
    assert words in coppice.refuse("info", name, *flags)


def test_runs_are_cleaned_one_by_one_and_the_recipe_repeats_it(coppice):
    flags, expected = ["--detrend", "--high-pass", 0.02, "--standardize", "--drop-volumes", 2], []
    for run, (scans, seconds, dtype) in enumerate([(30, 2, "f4"), (45, 1, "f8"), (25, 3, "i2")]):
        values = raw_series(run, scans=scans).astype(dtype)
        table = np.random.default_rng(run).normal(size=(scans, run + 1))
        name = save(coppice, f"run {run}, a.nii.gz", values, seconds=seconds)
        flags += ["--add-run", name] if run else [name]
        flags += ["--confounds", write_confounds(coppice, f"{run}.tsv", table)]
        steps = {"detrend": True, "high_pass": 0.02, "standardize": "zscore_sample"}
        rows = rows_of(values[..., 2:].astype(float))
        expected.append(clean(rows, confounds=table[2:], t_r=seconds, **steps))
    coppice.run("info", *flags, "--save-job", "job.json")
    assert len(json.loads((coppice.folder / "job.json").read_text())["input"]["add-run"]) == 2
    elsewhere = coppice.folder / "elsewhere"
    elsewhere.mkdir()
    coppice.run("run", "../job.json", "--matrix", "../rows.npy", cwd=elsewhere)
    np.testing.assert_allclose(coppice.load("rows.npy"), np.hstack(expected), atol=1e-7)

    assert "for each run" in coppice.refuse("info", *flags[:-2], status=2)
    coppice.refuse("hac", *flags, "-k", 2, "--labels", name, status=2)


def test_raw_series_is_clustered_as_it_is_with_a_warning(coppice):
    name = save(coppice, "a.nii", raw_series(4))
    assert "raw BOLD" in coppice.run("hac", name).stderr
    for flags in (["--standardize"], ["--detrend"], ["--scale", "rows"]):
        assert not coppice.run("hac", name, *flags).stderr
    assert not coppice.run("info", name).stderr


@pytest.mark.parametrize("saved", ["parcels.nii.gz", "result.h5"])
def test_signals_of_this_run_and_of_another(coppice, saved):
    first, second = raw_series(5), raw_series(6, scans=23)
    flags = ["--mask", save(coppice, "m.nii", MASK), "--standardize", "-k", 7]
    outputs = ["--labels", "parcels.nii.gz", "--signals", "signals.npy", "-o", "result.h5"]
    coppice.run("hac", save(coppice, "a.nii", first), *flags, *outputs)
    labels = rows_of(load(coppice, "parcels.nii.gz").get_fdata())[:, 0]

    def means(values):
        rows = clean(rows_of(values), standardize="zscore_sample")
        return [rows[labels == label].mean(axis=0) for label in range(1, 8)]

    np.testing.assert_allclose(coppice.load("signals.npy"), means(first), atol=1e-12)
    coppice.run("cut", "result.h5", "-k", 7, "--signals", "again.npy")
    np.testing.assert_array_equal(coppice.load("again.npy"), coppice.load("signals.npy"))
    other = read(coppice, save(coppice, "b.nii", second), "--parcels", saved, "--standardize")
    np.testing.assert_allclose(other, means(second), atol=1e-12)


def test_atlas_with_gaps_in_its_labels(coppice):
    values, atlas = raw_series(7), np.zeros(SHAPE, "i2")
    atlas[0], atlas[3], atlas[4] = 7, 2001, 30
    flags = [save(coppice, "a.nii", values), "--parcels", save(coppice, "atlas.nii", atlas)]
    process = coppice.run(
        "convert", *flags[:1], "a.tsv", *flags[1:], "--mask", save(coppice, "m.nii", MASK)
    )
    assert "1 of the 3 parcels" in process.stderr
    table = np.genfromtxt(coppice.folder / "a.tsv", delimiter="\t", skip_header=1)
    assert list(table[:, 0]) == [7, 30, 2001]
    assert np.isnan(table[0, 1:]).all()
    np.testing.assert_allclose(table[2, 1:], values[3][MASK[3]].mean(axis=0))
    save(coppice, "atlas.nii", atlas / 4)
    assert "whole numbers" in coppice.refuse("info", *flags)
