"""The distance matrix in the window."""

import json
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from coppice_process import IRIS
from desktop_driver import wait_for
from scipy.cluster.hierarchy import leaves_list
from scipy.spatial.distance import pdist, squareform


def wait_until_sharp(desktop, condition):
    desktop.wait_for_frame(condition)
    wait_for(lambda: desktop.logged("distances: ")[-1:] == ["sharp"], "the finest tiles")
    return desktop.wait_for_frame(condition)


def hover(desktop, frame, row, column):
    seen = len(desktop.logged("hover: "))
    desktop.point(frame.columns.pixel(column), frame.rows.pixel(row))
    return wait_for(lambda: desktop.logged("hover: ")[seen:], "a card")[-1].split(" | ")


def test_it_shows_the_runs_metric_in_leaf_order_and_shares_the_selection(launch, coppice):
    points = np.random.default_rng(1).standard_normal((30, 5))
    flags = ["--metric", "cityblock", "--linkage", "average", "-k", 3, "-o", "result.h5"]
    order = leaves_list(coppice.tree(points, *flags))
    desktop = launch("result.h5")
    desktop.wait_for_tree()
    desktop.click("The distance between every two rows")
    frame = wait_until_sharp(desktop, lambda frame: frame.columns.count == 30)
    assert (frame.rows.clusters, frame.columns.clusters) == (3, 3)

    row, column, value = hover(desktop, frame, 4, 21)
    assert (row, column) == (f"Row {order[4] + 1}", f"Row {order[21] + 1}")
    expected = squareform(pdist(points, "cityblock"))[order[4], order[21]]
    assert float(value) == pytest.approx(expected, rel=1e-4)

    # A name below the cells is a row too.
    desktop.xdotool("mousemove", frame.columns.pixel(21), frame.rows.end + 12, "click", 1)
    desktop.wait_for_text("1 row")
    desktop.press("alt+bracketright")
    desktop.wait_for_frame(lambda frame: (frame.rows.clusters, frame.columns.clusters) == (4, 4))
    desktop.click("The values as colours, with their trees")
    desktop.wait_for_frame(lambda frame: (frame.columns.count, frame.rows.clusters) == (5, 4))
    desktop.wait_for_text("1 row")
    assert desktop.quit() == 0


def test_two_hundred_thousand_rows_show_coarsely_and_then_sharply(launch, coppice):
    random = np.random.default_rng(1)
    points = 30 * np.eye(10)[np.arange(200_000) % 2] + random.standard_normal((200_000, 10))
    coppice.run("kmeans", coppice.source(points), "-k", 2, "-o", "result.h5")
    desktop = launch("result.h5")
    desktop.click("The distance between every two rows")
    wait_until_sharp(desktop, lambda frame: frame.columns.count == 200_000)
    assert desktop.logged("distances: ")[0] == "coarse"
    frame = desktop.wait_for_tree()
    light = frame.cells(desktop.screenshot()).mean(axis=2)
    (near, far), (also_far, also_near) = (
        [light[rows, columns].mean() for columns in (slice(9, 99), slice(-99, -9))]
        for rows in (slice(9, 99), slice(-99, -9))
    )
    assert abs(near - far) > 60 > 10 > max(abs(near - also_near), abs(far - also_far))

    desktop.press(*["ctrl+plus"] * 13)
    frame = wait_until_sharp(desktop, lambda frame: frame.rows.count < 30)
    *names, value = hover(desktop, frame, frame.rows.first + 3, frame.columns.first + 9)
    first, second = (points[int(name.split()[1]) - 1] for name in names)
    assert float(value) == pytest.approx(np.linalg.norm(first - second), rel=1e-4)
    assert desktop.quit() == 0


def test_a_result_of_dist_opens_to_it_and_exports_what_it_did_not_keep(launch, coppice):
    coppice.run("dist", IRIS, "--distances", "expected.npy")
    coppice.run("dist", IRIS, "--summary-only", "-o", "result.h5")
    desktop = launch("result.h5")
    wait_until_sharp(desktop, lambda frame: frame.columns.count == 150)
    desktop.export("ctrl+e", "figure.svg")
    assert "Distance" in ElementTree.parse(coppice.folder / "figure.svg").getroot().itertext()

    desktop.click("Export")
    desktop.click("Distances…")
    desktop.export(None, "found.npy")
    assert np.array_equal(coppice.load("found.npy"), coppice.load("expected.npy"))
    assert desktop.quit() == 0


def test_a_long_export_can_be_stopped(launch, coppice):
    source = coppice.source(np.random.default_rng(1).standard_normal((6000, 400)))
    coppice.run("dist", source, "--summary-only", "--threads", 1, "-o", "result.h5")
    with h5py.File(coppice.folder / "result.h5", "r+") as file:
        # Billions of powers on one thread, which only the export has to compute.
        job = json.loads(file.attrs["job"])
        section = next(part for part in job.values() if isinstance(part, dict) and "metric" in part)
        section |= {"metric": "minkowski", "p": 2.7}
        text = json.dumps(job).encode() + b"\0"
        file.attrs.create("job", text, dtype=h5py.string_dtype("utf-8", len(text)))
    before = coppice.snapshot()
    desktop = launch("result.h5")
    desktop.click("Export")
    desktop.click("Distances…")
    desktop.choose_file(None, "^Save ", "d.npy")
    desktop.click("Stop")
    assert "cancelled" in desktop.wait_for_message("export: ")
    assert coppice.snapshot() == before
    assert desktop.quit() == 0
