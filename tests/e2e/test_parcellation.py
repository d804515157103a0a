"""From an image to its parcels, on the command line."""

import io
import re
from base64 import b64decode

import nibabel
import numpy as np
import pytest
from images import BOLD, BOLD_MASK, load, rows_of, save
from nibabel.affines import from_matvec
from nilearn.maskers import NiftiLabelsMasker
from PIL import Image
from scipy import ndimage

pytestmark = pytest.mark.sanitized


def test_case_19_nothing_merges_across_a_gap(coppice):
    series = save(coppice, "a.nii", np.reshape([0, 10, np.nan, 10, 30], (5, 1, 1)))
    mask = save(coppice, "m.nii", np.reshape([True, True, False, True, True], (5, 1, 1)))
    command = ["hac", series, "--mask", mask, "--neighbors", 6, "--labels", "l.nii"]
    assert coppice.summary(*command, "-k", 3)["parts"] == 2
    assert list(load(coppice, "l.nii").get_fdata().ravel()) == [1, 1, 0, 2, 3]
    process = coppice.attempt(*command, "-k", 1)
    assert process.returncode == 1
    assert "2 parts" in process.stderr


def test_real_series_gives_connected_parcels_and_their_signals(coppice):
    flags = ["--auto-mask", "--min-island", 50, "--neighbors", 6, "-k", 40]
    coppice.run("hac", BOLD, *flags, "--labels", "l.nii.gz", "--signals", "s.npy")
    image, series = load(coppice, "l.nii.gz"), load(coppice, BOLD)
    np.testing.assert_array_equal(image.affine, series.affine)
    labels = np.asarray(image.dataobj)
    assert [ndimage.label(labels == label)[1] for label in range(1, 41)] == [1] * 40
    masker = NiftiLabelsMasker(image, standardize=None, reports=False)
    np.testing.assert_allclose(coppice.load("s.npy"), masker.fit_transform(series).T, rtol=1e-4)


def test_kmeans_writes_an_image(coppice):
    flags = ["kmeans", BOLD, "--mask", BOLD_MASK, "--standardize", "-k", 5, "--restarts", 1]
    coppice.run(*flags, "--labels", "l.nii", "--signals", "s.npy", "--matrix", "rows.npy")
    labels = rows_of(load(coppice, "l.nii").get_fdata(), load(coppice, BOLD_MASK).get_fdata())
    rows = coppice.load("rows.npy").astype(float)
    means = [rows[labels[:, 0] == label].mean(axis=0) for label in range(1, 6)]
    np.testing.assert_allclose(coppice.load("s.npy"), means, atol=1e-12)


def draw_corner(coppice, order, signs):
    """One image, bright towards the subject's right, front and top, stored in any direction."""
    values = np.ones((12, 14, 10), "f4")
    values[7:, 8:, 6:] = 5
    image = nibabel.Nifti1Image(values, from_matvec(np.diag([2, 2, 3]), [-10, -10, -10]))
    image.as_reoriented(np.column_stack([order, signs])).to_filename(coppice.folder / "a.nii")
    flags = ["--at", "8,10,11", "--parcel-opacity", 0, "--figure-size", "900x330"]
    coppice.run("hac", "a.nii", *flags, "--plot", "a.svg")
    text = (coppice.folder / "a.svg").read_text()
    assert "x = 8, y = 10, z = 11 mm" in text
    pictures = re.findall(r"base64,([^\"]+)", text)[:3]
    letters = re.findall(r'<text[^>]*?(?: x="|translate\()([\d.]+)[^>]*>([LRPA])<', text)
    return [
        np.asarray(Image.open(io.BytesIO(b64decode(p))).convert("L")) for p in pictures
    ], letters


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 0, 2)])
@pytest.mark.parametrize("signs", [(1, 1, 1), (-1, 1, 1), (1, -1, -1)])
def test_left_is_left_however_the_image_is_stored(coppice, order, signs):
    pictures, letters = draw_corner(coppice, order, signs)
    assert len(pictures) == 3
    for picture in pictures:
        assert picture[0, -1] == 255
        assert picture[0, 0] == picture[-1, 0] == picture[-1, -1] < 100
    from_the_left = sorted(letters, key=lambda letter: float(letter[0]))
    assert "".join(letter for _, letter in from_the_left) == "PALRLAR"


def test_figure_refuses_a_place_outside_and_does_not_guess_sides(coppice):
    nibabel.AnalyzeImage(np.ones((4, 4, 4), "f4"), None).to_filename(coppice.folder / "a.img")
    command = ["hac", "a.img", "--plot", "a.svg"]
    assert "outside the image" in coppice.refuse(*command, "--at", "0,0,9", status=2)
    assert "not a place" in coppice.refuse(*command, "--at", "1,2", status=2)
    coppice.run(*command)
    text = (coppice.folder / "a.svg").read_text()
    assert "left and right are unknown" in text
    assert ">L<" not in text
