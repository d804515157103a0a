"""Which voxels become rows."""

import numpy as np
import pytest
from images import (
    BOLD,
    BOLD_MASK,
    OBLIQUE,
    PLAIN,
    ball,
    load,
    raw_series,
    read,
    read_mask,
    rows_of,
    save,
)
from nilearn.masking import compute_epi_mask
from scipy import ndimage

pytestmark = pytest.mark.sanitized

SHAPE = (9, 8, 7)
FLIPPED = PLAIN @ [[-1, 0, 0, SHAPE[0] - 1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


@pytest.fixture
def series(coppice):
    return save(coppice, "a.nii", raw_series(0, scans=3))


def test_mask_keeps_its_voxels_in_file_order(coppice):
    values = raw_series(1, (17, 19, 5), 37)
    mask = np.random.default_rng(1).random(values.shape[:3]) < 0.3
    rows = read(coppice, save(coppice, "a.nii", values), "--mask", save(coppice, "m.nii", mask))
    np.testing.assert_array_equal(rows, rows_of(values, mask))


@pytest.mark.parametrize(
    ("shape", "affine", "words"),
    [
        ((8, 9, 7), PLAIN, ["8 x 9 x 7", "9 x 8 x 7"]),
        (SHAPE, FLIPPED, ["LAS", "RAS"]),
        (SHAPE, PLAIN + np.eye(4, k=3), ["(1, 0, 0)", "(0, 0, 0)"]),
        (SHAPE, OBLIQUE, ["tilted"]),
    ],
)
def test_case_18_mask_on_another_grid(coppice, series, shape, affine, words):
    mask = save(coppice, "m.nii", np.ones(shape, bool), affine)
    message = coppice.refuse("info", series, "--mask", mask)
    assert all(word in message for word in [*words, "m.nii", "a.nii", "--resample-mask"])


def test_flipped_mask_is_turned_when_asked(coppice, series):
    mask = np.random.default_rng(2).random(SHAPE) < 0.5
    name = save(coppice, "m.nii", mask[::-1], FLIPPED)
    found = read_mask(coppice, series, "--mask", name, "--resample-mask")
    np.testing.assert_array_equal(found, mask)


@pytest.mark.parametrize("order", [0, 1])
def test_resampling_agrees_with_scipy(coppice, series, order):
    chances = ndimage.gaussian_filter(np.random.default_rng(3).random((14, 13, 12)), 1)
    values = chances if order else (chances > 0.5) * 1.0
    affine = OBLIQUE.copy()
    affine[:3, 3] = [17, -1, -9]
    flags = ["--mask", save(coppice, "m.nii", values, affine), "--resample-mask"]
    found = read_mask(coppice, series, *flags, *(["--mask-threshold", 0.5] if order else []))
    mapping = np.linalg.inv(load(coppice, "m.nii").affine) @ PLAIN
    expected = ndimage.affine_transform(values, mapping, 0, SHAPE, None, order, "grid-constant")
    np.testing.assert_array_equal(found, expected > 0.5)


def test_probability_map_is_cut_or_questioned(coppice, series):
    chances = np.random.default_rng(4).random(SHAPE)
    flags = ["--mask", save(coppice, "m.nii", chances)]
    assert "--mask-threshold" in coppice.run("info", series, *flags).stderr
    found = read_mask(coppice, series, *flags, "--mask-threshold", 0.7)
    np.testing.assert_array_equal(found, chances > 0.7)
    assert "no voxel" in coppice.refuse("info", series, *flags, "--mask-threshold", 1)


@pytest.mark.parametrize("seed", range(3))
def test_islands_are_reported_and_dropped(coppice, series, seed):
    mask = np.random.default_rng(seed).random(SHAPE) < 0.25
    parts, count = ndimage.label(mask)
    sizes = np.bincount(parts.ravel())
    flags = ["--mask", save(coppice, "m.nii", mask)]
    warning = coppice.run("info", series, *flags).stderr
    assert f"{count} islands, of 1 to {sizes[1:].max()} voxels; --min-island" in warning

    flags += ["--min-island", 3]
    kept = mask & (sizes[parts] >= 3)
    np.testing.assert_array_equal(read_mask(coppice, series, *flags), kept)
    summary = coppice.summary("info", series, *flags)
    assert summary["islands"] == (sizes[1:] >= 3).sum()
    assert summary["dropped_voxels"] == mask.sum() - kept.sum()


def test_automatic_mask_of_a_stripped_series_is_its_signal(coppice):
    automatic = coppice.summary("info", BOLD, "--auto-mask")
    given = coppice.summary("info", BOLD, "--mask", BOLD_MASK)
    assert (automatic["rows"], automatic["sum"]) == (given["rows"], given["sum"])


def head(seed, shape):
    random = np.random.default_rng(seed)
    tissue = ball(shape, 0.4) & (random.random(shape) < 0.99)
    tissue[:2, :2, :2] = True
    level = np.where(tissue, random.uniform(700, 1200, shape), 0)
    return tissue, np.abs(level[..., None] + random.normal(0, 20, (*shape, 4)))


def test_automatic_mask_of_a_head_agrees_with_nilearn(coppice):
    name = save(coppice, "a.nii.gz", head(5, (26, 24, 22))[1], np.diag([4, 4, 4, 1]))
    expected = compute_epi_mask(load(coppice, name)).get_fdata() > 0
    np.testing.assert_array_equal(read_mask(coppice, name, "--auto-mask"), expected)


def test_automatic_mask_survives_a_thin_slab(coppice):
    tissue, values = head(6, (26, 24, 23))
    name = save(coppice, "a.nii", values[:, :, 10:13])
    np.testing.assert_array_equal(read_mask(coppice, name, "--auto-mask"), tissue[:, :, 10:13])


def test_automatic_mask_of_centred_runs_needs_a_signal_in_each(coppice):
    runs = np.random.default_rng(7).normal(size=(2, *SHAPE, 5))
    runs[0, 0], runs[1, 1], runs[1, 2, ..., 3] = 0, 7, np.nan
    names = [save(coppice, f"{i}.nii", run) for i, run in enumerate(runs)]
    found = read_mask(coppice, names[0], "--add-run", names[1], "--auto-mask")
    assert found[3:].all()
    assert not found[:3].any()


def test_unusable_masks_are_refused(coppice, series):
    assert "3 volumes" in coppice.refuse("info", series, "--mask", series)
    assert "not a NIfTI" in coppice.refuse("info", series, "--mask", coppice.write("m.txt", "1\n"))
    empty = save(coppice, "m.nii", np.zeros(SHAPE))
    assert "no voxel" in coppice.refuse("info", series, "--mask", empty)
    assert "only with --mask" in coppice.refuse("info", series, "--mask-threshold", 1, status=2)
