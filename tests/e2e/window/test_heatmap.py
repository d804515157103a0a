"""Looking at a result: what is drawn, and how it answers the pointer and the keys."""

import numpy as np
from desktop_driver import share_that_differs, wait_for

CLUSTER_STRIP_OFFSET = 14  # from the cells to the rows' strip, beside the clusters' numbers


def colours_in_row_strip(desktop, frame):
    strip = desktop.screenshot()[frame.rows.start : frame.rows.end]
    colours = {tuple(pixel) for pixel in strip[:, frame.columns.start - CLUSTER_STRIP_OFFSET - 1]}
    return colours - {(255, 255, 255)}


def test_the_sample_opens_to_a_heatmap_with_both_trees(launch):
    desktop = launch("--sample", "golub")
    frame = desktop.wait_for_tree()
    assert (frame.rows.count, frame.rows.clusters) == (3051, 6)
    assert (frame.columns.count, frame.columns.clusters) == (38, 2)

    picture = desktop.screenshot().astype(int)
    warmth = frame.cells(picture)[..., 0] - frame.cells(picture)[..., 2]
    assert (warmth > 40).mean() > 0.1
    assert (warmth < -40).mean() > 0.1
    row_tree = picture[frame.rows.start : frame.rows.end, frame.rows.line + 10]
    column_tree = picture[frame.columns.line + 30, frame.columns.start : frame.columns.end]
    for tree in row_tree, column_tree:
        assert 6 <= (np.ptp(tree, axis=1) > 60).sum() < len(tree) / 2
    assert desktop.quit() == 0


def test_opengl_and_cairo_draw_the_same(launch):
    pictures = {}
    for renderer in "opengl", "cairo":
        desktop = launch("--sample", "golub", COPPICE_RENDERER=renderer)
        frame = desktop.wait_for_tree()
        assert frame.renderer == renderer
        whole = frame.cells(desktop.screenshot())
        desktop.press("ctrl+plus")
        pictures[renderer] = whole, desktop.wait_for_new_cells(frame, whole)
        assert desktop.quit() == 0
    # A pixel whose middle lies on the border of two cells may fall to either.
    for opengl, cairo in zip(*pictures.values(), strict=True):
        assert share_that_differs(opengl, cairo) < 0.02


def test_dragging_the_cut_recolours_before_the_button_is_released(launch, tmp_path):
    desktop = launch("--sample", "golub")
    frame = desktop.wait_for_tree()
    assert len(colours_in_row_strip(desktop, frame)) == 6

    desktop.hold((frame.rows.line, frame.rows.middle), (frame.rows.line - 30, frame.rows.middle))
    dragged = desktop.wait_for_frame(lambda frame: frame.rows.clusters < 6)
    clusters = dragged.rows.clusters
    wait_for(lambda: len(colours_in_row_strip(desktop, frame)) == clusters, "new colours")
    desktop.release()

    desktop.export("ctrl+l", "dragged.npy")
    assert set(np.load(tmp_path / "dragged.npy")) == set(range(1, clusters + 1))


def test_the_pointer_and_the_keys_zoom_and_pan(launch):
    desktop = launch("--sample", "golub")
    whole = desktop.wait_for_tree()
    before = whole.cells(desktop.screenshot())
    middle = (whole.columns.middle, whole.rows.middle)

    desktop.point(*middle)
    desktop.xdotool("click", "--repeat", 5, 4)
    zoomed = desktop.wait_for_frame(lambda frame: frame.rows.count < 700)
    assert zoomed.columns.count == 38
    assert zoomed.rows.first < 3051 / 2 < zoomed.rows.first + zoomed.rows.count
    desktop.wait_for_new_cells(whole, before)

    desktop.hold(middle, (middle[0], middle[1] + 100))
    desktop.release()
    panned = desktop.wait_for_frame(lambda frame: frame.rows.first < zoomed.rows.first)
    desktop.press("Page_Down")
    desktop.wait_for_frame(lambda frame: frame.rows.first > panned.rows.first)
    desktop.press("0")
    desktop.wait_for_frame(lambda frame: frame.rows.count == 3051)


def test_hovering_names_the_row_the_column_and_the_value(launch, tmp_path):
    (tmp_path / "small.csv").write_text("id,a,b\nfirst,1,2\n<b>&,3,4.25\nlast,NA,6\n")
    desktop = launch("small.csv")
    desktop.wait_for_frame()
    for row, column, expected in (1, 1, "<b>& | b | 4.25"), (2, 0, "last | a | missing"):

        def is_described(row=row, column=column, expected=expected):
            frame = desktop.wait_for_frame()
            desktop.point(frame.columns.pixel(column), frame.rows.pixel(row))
            return expected in desktop.logged("hover: ")

        wait_for(is_described, expected)
