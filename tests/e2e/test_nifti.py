"""NIfTI files are read as nibabel reads them, and labels go back in the same geometry."""

import csv
import gzip
import struct

import h5py
import nibabel
import numpy as np
import pytest
from images import OBLIQUE, PLAIN, ball, load, raw_series, read, rows_of, save

pytestmark = pytest.mark.sanitized

TYPES = ["u1", "i1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
KINDS = [
    (nibabel.Nifti1Image, "a.nii"),
    (nibabel.Nifti2Image, "a.nii.gz"),
    (nibabel.Nifti1Pair, "a.hdr"),
    (nibabel.Nifti2Pair, "a.img.gz"),
    (nibabel.AnalyzeImage, "a.img"),
]


def patch(coppice, name, offset, layout, *values):
    content = bytearray((coppice.folder / name).read_bytes())
    struct.pack_into(layout, content, offset, *values)
    return coppice.write(name, bytes(content))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_in_either_byte_order(coppice, dtype, order):
    random = np.random.default_rng(TYPES.index(dtype))
    shape = (11, 9, 3, 19)
    if dtype[0] == "f":
        values = random.normal(size=shape).astype(dtype)
    else:
        values = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
    kind, name = KINDS[(TYPES.index(dtype) + (order == ">")) % 4]
    header = kind.header_class(endianness=order)
    kind(values, PLAIN, header, dtype=dtype).to_filename(coppice.folder / name)
    np.testing.assert_array_equal(read(coppice, name), rows_of(values).astype(float))


@pytest.mark.parametrize(("kind", "name"), KINDS)
@pytest.mark.parametrize("shape", [(5,), (4, 3), (4, 3, 2), (4, 3, 2, 1, 3)])
def test_every_container_and_rank(coppice, kind, name, shape):
    values = np.arange(np.prod(shape), dtype="i2").reshape(shape)
    image = kind(values, PLAIN)
    if kind is not nibabel.AnalyzeImage:
        image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"words" * 30))
    image.to_filename(coppice.folder / name)
    np.testing.assert_array_equal(read(coppice, name), rows_of(values))


@pytest.mark.parametrize(
    ("slope", "intercept", "scaled"),
    [(0.1, -7.3, True), (2, 10, True), (0, 5, False), (np.nan, 5, False), (np.nan, np.nan, False)],
)
def test_case_17_slope_and_intercept(coppice, slope, intercept, scaled):
    values = np.arange(-12, 12, dtype="i2").reshape(2, 2, 2, 3) * 2001
    name = patch(coppice, save(coppice, "a.nii", values), 112, "=ff", slope, intercept)
    expected = values * float(np.float32(slope)) + float(np.float32(intercept))
    np.testing.assert_array_equal(read(coppice, name), rows_of(expected if scaled else values))


@pytest.mark.parametrize(
    ("dtype", "slope", "held"),
    [("i2", 1, "f4"), ("i2", 2, "f4"), ("i2", 0.1, "f8"), ("f4", 1, "f4"), ("i4", 1, "f8")],
)
def test_single_precision_only_where_it_loses_nothing(coppice, dtype, slope, held):
    name = patch(coppice, save(coppice, "a.nii", np.ones((2, 2, 2), dtype)), 112, "=ff", slope, 0)
    coppice.run("info", name, "-o", "a.h5")
    with h5py.File(coppice.folder / "a.h5") as file:
        assert file["matrix"].dtype == held


def test_collected_files(coppice, real_data):
    folder = real_data.parent / "formats"
    with (folder / "EXPECTED.tsv").open() as file:
        rows = [row for row in csv.reader(file, delimiter="\t") if row[0].startswith("nifti")]
    assert rows
    for name, *figures in rows:
        summary = coppice.summary("info", folder / name)
        assert summary["format"] == name.split("/")[0]
        found = [summary[key] for key in ("rows", "columns", "missing", "sum")]
        assert found == pytest.approx([float(figure) for figure in figures[:4]], rel=1e-11)


@pytest.mark.parametrize(
    ("offset", "layout", "values", "words"),
    [
        (40, "=5h", (4, 32767, 32767, 32767, 32767), "past the limit"),
        (40, "=5h", (4, 1000, 1000, 1000, 32767), "cut short"),
        (40, "=5h", (4, 4, -3, 2, 5), "dimension 2 has a length of -3"),
        (40, "=h", (9,), "9 dimensions"),
        (70, "=h", (32,), "complex"),
        (70, "=h", (128,), "colours"),
        (68, "=h", (3002,), "CIFTI"),
        (108, "=f", (np.nan,), "puts the values"),
        (108, "=f", (100,), "at byte 100"),
        (108, "=f", (1e12,), "cut short"),
        (112, "=ff", (2, np.inf), "intercept"),
        (280, "=4f", (0, 0, 0, 0), "sform"),
        (280, "=f", (np.nan,), "sform"),
        (344, "4s", (b"ni1\0",), ".img file beside it"),
        (356, "=f", (np.inf,), "voxel 1_0_0 is infinite in volume 1"),
    ],
)
def test_damaged_image_is_refused(coppice, offset, layout, values, words):
    name = save(coppice, "a.nii", np.ones((4, 3, 2, 5), "f4"))
    message = coppice.refuse("info", patch(coppice, name, offset, layout, *values))
    assert message.startswith("coppice: a.nii: ")
    assert words in message


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("length", [100, 350, -1])
def test_cut_image_is_refused(coppice, pack, length):
    content = (coppice.folder / save(coppice, "a.nii", raw_series(0))).read_bytes()
    assert "cut short" in coppice.refuse("info", coppice.write("b.nii", pack(content[:length])))


def test_image_beyond_the_budget_is_refused_with_a_way_out(coppice):
    name = save(coppice, "a.nii", np.zeros((40, 40, 40, 50), "u1"))
    assert "--mask" in coppice.refuse("info", name, "--max-memory", "8M")
    mask = save(coppice, "m.nii", ball((40, 40, 40), 0.2))
    coppice.run("info", name, "--mask", mask, "--max-memory", "8M")


def test_image_flags_are_refused_for_a_table(coppice):
    name = coppice.source([[1, 2], [3, 4]])
    assert "does not apply" in coppice.refuse("info", name, "--detrend", status=2)
    message = coppice.refuse("hac", name, "-k", 2, "--labels", "a.nii", status=2)
    assert "NIfTI" in message


def with_forms(kind, values, qform, sform):
    image = kind(values, None)
    image.header.set_zooms((2, 2.5, 3, 1)[: values.ndim])
    image.set_qform(qform, 0 if qform is None else 1)
    image.set_sform(sform, 0 if sform is None else 4)
    return image


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize(
    ("qform", "sform"), [(OBLIQUE, None), (None, OBLIQUE), (PLAIN, OBLIQUE), (None, None)]
)
def test_labels_keep_the_geometry(coppice, kind, qform, sform):
    values = raw_series(1, (5, 4, 3), 6)
    mask = ball((5, 4, 3), 0.6)
    with_forms(kind, values, qform, sform).to_filename(coppice.folder / "a.nii")
    original = load(coppice, "a.nii")
    # The mask has only an sform, so it fits only if the qform was understood.
    save(coppice, "m.nii", mask, original.affine)
    labels = coppice.labels("a.nii", "--mask", "m.nii", "-k", 4, "-o", "a.h5")
    coppice.run("hac", "a.nii", "--mask", "m.nii", "-k", 4, "--labels", "direct.nii.gz")
    (coppice.folder / "a.nii").unlink()
    coppice.run("cut", "a.h5", "-k", 4, "--labels", "cut.nii")

    for image in (load(coppice, "direct.nii.gz"), load(coppice, "cut.nii")):
        np.testing.assert_array_equal(image.affine, original.affine)
        np.testing.assert_array_equal(image.get_qform(), original.get_qform())
        for field in ("qform_code", "sform_code"):
            assert image.header[field] == original.header[field]
        found = np.asarray(image.dataobj)
        assert found.dtype.kind == "i"
        assert found.shape == mask.shape
        assert not found[~mask].any()
        np.testing.assert_array_equal(rows_of(found, mask)[:, 0], labels)


def test_labels_follow_the_voxels_that_preparation_keeps(coppice):
    values = raw_series(2, (5, 4, 3), 6)
    flags = ["--top-variance", 20, "-k", 3, "--labels", "l.nii"]
    coppice.run("hac", save(coppice, "a.nii", values), *flags)
    variances = values.var(axis=3)
    kept = variances >= np.sort(variances, axis=None)[-20]
    np.testing.assert_array_equal(load(coppice, "l.nii").get_fdata() > 0, kept)


def test_more_labels_than_sixteen_bits_hold(coppice):
    name = save(coppice, "a.nii", np.arange(33**3, dtype="f4").reshape(33, 33, 33))
    coppice.run("hac", name, "--linkage", "single", "-k", 33**3, "--labels", "l.nii")
    assert load(coppice, "l.nii").get_fdata().max() == 33**3


@pytest.mark.parametrize(("part", "value"), [("voxels", 60), ("voxels", 1), ("shape", 2**40)])
def test_result_with_damaged_voxels_is_refused(coppice, part, value):
    coppice.run("hac", save(coppice, "a.nii", raw_series(3, (5, 4, 3), 6)), "-o", "a.h5")
    with h5py.File(coppice.folder / "a.h5", "r+") as file:
        file["rows/volume"][part][0] = value
    assert "damaged" in coppice.refuse("cut", "a.h5", "-k", 2, "--labels", "l.nii")
