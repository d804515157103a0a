"""The slices of an image, with the pointer and the keys."""

import re
from dataclasses import dataclass

import nibabel
import numpy as np
import pytest
from desktop_driver import wait_for
from images import BOLD

SAGITTAL, CORONAL, AXIAL, TREE = range(4)


@dataclass
class Slices:
    parcels: int
    selected: int
    line: int
    rects: np.ndarray
    world: np.ndarray
    voxel: tuple
    parcel: int | None

    @classmethod
    def parse(cls, text):
        figures, caption = text.replace("\N{MINUS SIGN}", "-").split("; ")
        parcels, selected, line, *rects = map(int, figures.split())
        world = np.array(re.findall(r"[xyz] = (-?[\d.]+)", caption), float)
        voxel = tuple(map(int, re.search(r"voxel ([\d,]+)", caption)[1].split(",")))
        parcel = re.search(r"parcel (\d+)", caption)
        rects = np.reshape(rects, (4, 4))
        return cls(parcels, selected, line, rects, world, voxel, parcel and int(parcel[1]))

    def at(self, part, across, down):
        x, y, width, height = self.rects[part]
        return int(x + across * width), int(y + down * height)


def wait_for_slices(desktop, condition=lambda slices: True):
    def latest():
        frames = desktop.logged("slices: ")
        slices = Slices.parse(frames[-1]) if frames else None
        return slices if slices and condition(slices) else None

    return wait_for(latest, "the slices")


def click(desktop, place):
    desktop.xdotool("mousemove", *place, "click", 1)


@pytest.fixture
def sample(launch):
    desktop = launch("--sample", "fmri")
    return desktop, wait_for_slices(desktop, lambda slices: slices.parcels == 100)


def test_a_click_selects_the_parcel_that_is_exported(sample, tmp_path):
    desktop, start = sample
    click(desktop, start.at(AXIAL, 0.3, 0.3))
    chosen = wait_for_slices(desktop, lambda slices: slices.selected)
    assert chosen.world[0] < start.world[0]
    assert chosen.world[1] > start.world[1]

    desktop.export("ctrl+l", "parcels.nii.gz")
    image = nibabel.load(tmp_path / "parcels.nii.gz")
    labels = np.asarray(image.dataobj)
    assert labels[chosen.voxel] == chosen.parcel
    assert (labels == chosen.parcel).sum() == chosen.selected
    np.testing.assert_array_equal(
        (nibabel.load(BOLD).affine @ [*chosen.voxel, 1])[:3], chosen.world
    )

    click(desktop, chosen.at(AXIAL, 0.3, 0.3))
    desktop.press("Right", "Page_Up", "Escape")
    moved = wait_for_slices(desktop, lambda slices: not slices.selected)
    assert list(moved.world - chosen.world) == [4, 0, 6]
    desktop.export("ctrl+e", "figure.svg")
    assert "voxel {},{},{}".format(*moved.voxel) in (tmp_path / "figure.svg").read_text()


def test_the_tree_and_the_slider_cut_and_select(sample, tmp_path):
    desktop, start = sample
    x, y = start.at(TREE, 0.5, 0.2)
    desktop.hold((x, start.line), (x, y))
    desktop.release()
    few = wait_for_slices(desktop, lambda slices: 1 < slices.parcels < 30)
    click(desktop, few.at(TREE, 0.02, 0.9))
    chosen = wait_for_slices(desktop, lambda slices: slices.selected)
    assert chosen.voxel != start.voxel

    desktop.export("ctrl+l", "parcels.nii")
    assert nibabel.load(tmp_path / "parcels.nii").get_fdata().max() == few.parcels

    slider = desktop.find("Fewer or more parcels")
    desktop.hold(slider.middle, (slider.middle[0] + 20, slider.middle[1]))
    wait_for_slices(desktop, lambda slices: slices.parcels > 100)
    desktop.point(1200, slider.middle[1])
    desktop.release()
    wait_for_slices(desktop, lambda slices: (slices.parcels, slices.selected) == (22468, 1))
    desktop.press("ctrl+z")
    wait_for_slices(desktop, lambda s: (s.parcels, s.selected) == (few.parcels, chosen.selected))


def test_raw_bold_is_cleaned_by_default(launch, coppice):
    desktop = launch(str(BOLD))
    wait_for_slices(desktop)
    desktop.press("ctrl+Return")
    wait_for_slices(desktop, lambda slices: slices.parcels > 1)
    desktop.export("ctrl+s", "result.h5")
    coppice.run("convert", "result.h5", "rows.npy")
    rows = coppice.load("rows.npy")
    assert rows.shape == (22468, 64)
    np.testing.assert_allclose(rows.std(axis=1, ddof=1), 1, rtol=1e-5)


def test_an_image_opens_in_slices_whatever_was_last_looked_at(launch):
    desktop = launch("--sample", "iris")
    desktop.wait_for_tree()
    desktop.press("alt+4")
    desktop.wait_for_message("view: table")
    desktop.press("ctrl+w")
    desktop.click("Brain parcels")
    desktop.wait_for_message("view: slices")
    assert desktop.logged("view: ").count("table") == 1
