"""Images for the tests, written and read by nibabel."""

import nibabel
import numpy as np
from coppice_process import SAMPLES
from nibabel.affines import from_matvec
from nibabel.eulerangles import euler2mat

BOLD = SAMPLES / "fmri" / "fsl_bold.nii.gz"
BOLD_MASK = SAMPLES / "fmri" / "fsl_bold_mask.nii.gz"
PLAIN = np.diag([2.0, 2.5, 3.0, 1.0])
OBLIQUE = from_matvec(euler2mat(0.3, -0.2, 0.1) * [-2, 2.5, 3], [30.25, -40.5, 7])


def save(coppice, name, values, affine=PLAIN, seconds=2.0):
    values = np.asarray(values)
    image = nibabel.Nifti1Image(values.astype("u1") if values.dtype == bool else values, affine)
    if values.ndim == 4 and seconds:
        image.header.set_xyzt_units("mm", "sec")
        image.header["pixdim"][4] = seconds
    image.to_filename(coppice.folder / name)
    return name


def load(coppice, name):
    return nibabel.load(coppice.folder / name)


def rows_of(values, mask=None):
    """The voxels in file order, x fastest."""
    rows = values.reshape(np.prod(values.shape[:3]), -1, order="F")
    return rows if mask is None else rows[mask.ravel(order="F") != 0]


def read(coppice, name, *flags):
    coppice.run("convert", name, "rows.npy", *flags)
    return coppice.load("rows.npy")


def read_mask(coppice, name, *flags):
    coppice.run("convert", name, "rows.tsv", *flags)
    lines = (coppice.folder / "rows.tsv").read_text().splitlines()[1:]
    mask = np.zeros(load(coppice, name).shape[:3], bool)
    for line in lines:
        mask[tuple(map(int, line.split("\t")[0].split("_")))] = True
    return mask


def raw_series(seed, shape=(9, 8, 7), scans=40):
    """Like a scanner's: bright in places, drifting, and noisy."""
    random = np.random.default_rng(seed)
    brightness = random.uniform(500, 1500, (*shape, 1))
    drift = random.normal(0, 20, (*shape, 1)) * np.linspace(0, 1, scans) ** 2
    return brightness + drift + random.normal(0, 10, (*shape, scans))


def ball(shape, radius=0.45):
    grid = np.meshgrid(*(np.linspace(-0.5, 0.5, length) for length in shape), indexing="ij")
    return sum(axis**2 for axis in grid) < radius**2
