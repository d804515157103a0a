"""Ward among neighbouring voxels, from a NIfTI file, against scikit-learn's ward_tree."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from sklearn.cluster import ward_tree
from sklearn.feature_extraction.image import grid_to_graph

from . import agreement, peers
from .datasets import SAMPLES, Matrix
from .ours import OurRun, time_command
from .report import format_bytes, format_seconds
from .rows import WRONG, Outcome, Settings, Target

# Arrays here are indexed z, y, x, so that their order is the file's.
Mask = NDArray[np.bool_]
SMOOTHING_IN_VOXELS = 1.5


def box() -> Mask:
    return np.ones((32, 40, 40), bool)


def brain() -> Mask:
    image = nibabel.Nifti1Image.from_filename(SAMPLES / "fmri" / "mni152_2mm_brain_mask.nii.gz")
    return np.asarray(image.get_fdata().T > 0)


def shrink(mask: Mask, scale: float) -> Mask:
    """Only the largest part is kept, because the peer would invent links between parts."""
    parts, _ = ndimage.label(ndimage.zoom(mask, scale ** (1 / 3), order=0))
    return np.asarray(parts == np.bincount(parts.ravel())[1:].argmax() + 1)


def write_series(folder: Path, mask: Mask, scans: int, seed: int) -> Matrix:
    """Writes smoothed noise over the whole grid, and returns the mask's rows."""
    random = np.random.default_rng(seed)
    image = nibabel.Nifti1Image(mask.astype(np.uint8).T, np.diag([2, 2, 2, 1]))
    image.to_filename(folder / "mask.nii")
    header: Any = image.header
    header.set_data_shape((*mask.T.shape, scans))
    header.set_data_dtype(np.float32)
    points = np.empty((np.count_nonzero(mask), scans))
    # A volume at a time: at ten times the brain, the whole series takes 11 GB.
    with (folder / "series.nii").open("wb") as series:
        header.write_to(series)
        for scan in range(scans):
            noise = random.standard_normal(mask.shape, np.float32)
            volume = ndimage.gaussian_filter(noise, SMOOTHING_IN_VOXELS)
            series.write(volume.data)
            points[:, scan] = volume[mask]
    return points


def time_ward_tree(points: Matrix, mask: Mask) -> peers.PeerRun:
    graph = grid_to_graph(*mask.shape, mask=mask).tocsr()

    def call(points: Matrix, linkage: str, metric: str) -> Matrix:
        children, *_, heights = ward_tree(points, connectivity=graph, return_distance=True)
        return np.column_stack([np.sort(children, axis=1), heights])

    return peers.time_peer(peers.Peer("scikit-learn ward_tree", call), points, "ward", "euclidean")


def compare(ours: OurRun, answer: Matrix) -> str:
    is_same = np.array_equal(ours.output[:, :2], answer[:, :2]) and np.allclose(
        ours.output[:, 2], answer[:, 2], rtol=agreement.TOLERANCE, atol=0
    )
    return "same tree" if is_same else WRONG


@dataclass(frozen=True)
class Parcellation:
    make_mask: Callable[[], Mask]
    scans: int
    speed: Target
    memory: Target | None = None

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        mask = shrink(self.make_mask(), settings.scale)
        with tempfile.TemporaryDirectory(prefix="coppice-bench-") as name:
            folder = Path(name)
            points = write_series(folder, mask, self.scans, settings.seed)
            files = (folder / "series.nii", "--mask", folder / "mask.nii")
            ours = time_command(
                settings.program, "hac", *files, "--neighbors=6", output_flag="--tree"
            )

        work = f"ward, 6 neighbours, {self.make_mask.__name__} {len(points):,} x {self.scans}"
        answers = "not checked"
        if settings.ours_only:
            yield Outcome(work, ours)
        else:
            peer = time_ward_tree(points, mask)
            against = f"{peer.name} {format_seconds(peer.seconds)}"
            answers = compare(ours, peer.answer)
            yield Outcome(work, ours, against, peer.seconds / ours.seconds, self.speed, answers)
        if self.memory:
            against = f"the masked series in f64, {format_bytes(points.nbytes)}"
            ratio = ours.peak_bytes / points.nbytes
            yield Outcome(work, ours, against, ratio, self.memory, answers)
