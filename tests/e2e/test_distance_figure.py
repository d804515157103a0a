"""`--figure distances`."""

import base64
import io
import re

import numpy as np
import pytest
from coppice_process import IRIS
from PIL import Image
from reference import blobs
from scipy.cluster.hierarchy import leaves_list
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr


def drawn_cells(coppice, *arguments):
    """The lightness of the largest image in the figure."""
    coppice.run(*arguments, "--plot", "d.svg")
    encoded = re.findall(r"base64,([^\"]+)", (coppice.folder / "d.svg").read_text())
    images = [Image.open(io.BytesIO(base64.b64decode(text))).convert("L") for text in encoded]
    return np.asarray(max(images, key=lambda image: image.width * image.height))


def assert_shows(cells, distances):
    rows, columns = (
        ((np.arange(count) + 0.5) * pixels / count).astype(int)
        for count, pixels in zip(distances.shape, cells.shape, strict=True)
    )
    assert abs(spearmanr(cells[np.ix_(rows, columns)].ravel(), distances.ravel())[0]) > 0.99


@pytest.mark.sanitized
def test_it_draws_the_runs_metric_in_leaf_order(coppice):
    points = blobs(300, 12)
    flags = ["--metric", "cosine", "--linkage", "average", "-o", "result.h5"]
    order = leaves_list(coppice.tree(points, *flags))
    expected = squareform(pdist(points[order], "cosine"))
    figure = ["plot", "result.h5", "--figure", "distances"]
    assert_shows(drawn_cells(coppice, *figure), expected)
    part = ["--row-range", "101-150", "--column-range", "120-270"]
    assert_shows(drawn_cells(coppice, *figure, *part), expected[100:150, 119:270])


def test_it_is_the_usual_figure_of_dist_and_of_a_precomputed_matrix(coppice):
    points = blobs(90, 3)
    expected = squareform(pdist(points))
    source = coppice.source(points)
    assert_shows(drawn_cells(coppice, "dist", source, "--distances", "d.npy"), expected)
    cells = drawn_cells(coppice, "hac", "d.npy", "--precomputed", "--tree", "tree.npy")
    order = leaves_list(coppice.load("tree.npy"))
    assert_shows(cells, expected[np.ix_(order, order)])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["info", IRIS, "--figure", "distances"], "needs a result of dist"),
        (["dist", IRIS, "--sort-columns", "mean"], "--sort-columns does not apply to distances"),
    ],
)
def test_what_it_cannot_draw_is_refused(coppice, arguments, words):
    assert words in coppice.refuse(*arguments, "--plot", "d.png", status=2)
