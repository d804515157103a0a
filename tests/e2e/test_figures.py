"""Every figure of --plot, read back by other programs."""

import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from coppice_process import IRIS
from PIL import Image
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_score

SVG = "{http://www.w3.org/2000/svg}"
POINTS = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
SPECIES = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=4, dtype=str)
WORDS = {
    "heatmap": "setosa",
    "scatter": "PC1",
    "profiles": "petal_width",
    "table": "setosa",
    "judge": "Silhouettes",
    "silhouettes": "mean",
    "heights": "Height",
    "inertia": "Inertia",
    "comparison": "virginica",
    "objective": "Step",
    "convergence": "Objective",
}


def draw(coppice, *arguments):
    coppice.run(*arguments, "--plot", "figure.svg")
    return ElementTree.parse(coppice.folder / "figure.svg").getroot()


def texts_of(svg):
    return [element.text for element in svg.iter(f"{SVG}text")]


@pytest.mark.parametrize("figure", WORDS)
def test_a_figure_has_its_size_and_real_text_in_every_format(coppice, figure):
    command = "kmeans" if figure in ("objective", "convergence") else "hac"
    flags = [command, IRIS, "-k", 3, "--figure", figure, "--figure-size"]
    svg = draw(coppice, *flags, "640x480")
    assert (svg.get("width"), svg.get("height")) == ("640", "480")
    assert any(WORDS[figure] in text for text in texts_of(svg))

    coppice.run(*flags, "640x480", "--plot", "figure.png")
    picture = np.asarray(Image.open(coppice.folder / "figure.png").convert("L"), dtype=float)
    assert picture.shape == (480, 640)

    pdf = coppice.folder / "figure.pdf"
    coppice.run(*flags, "640x480", "--plot", pdf)
    assert WORDS[figure] in subprocess.check_output(["pdftotext", pdf, "-"], text=True)
    subprocess.run(["pdftoppm", "-r", "96", "-singlefile", pdf, pdf.with_suffix("")], check=True)
    printed = np.asarray(Image.open(pdf.with_suffix(".ppm")).convert("L"), dtype=float)

    def blurred(image):
        return image.reshape(30, 16, 40, 16).mean(axis=(1, 3)).ravel()

    assert np.corrcoef(blurred(picture), blurred(printed))[0, 1] > 0.9


def test_a_size_on_paper_is_kept(coppice):
    flags = ["hac", IRIS, "--figure", "scatter", "--figure-size"]
    coppice.run(*flags, "127x76.2mm", "--plot", "figure.pdf")
    facts = subprocess.check_output(["pdfinfo", coppice.folder / "figure.pdf"], text=True)
    assert "360 x 216 pts" in facts
    for more, dpi in [([], 300), (["--figure-dpi", 150], 150)]:
        coppice.run(*flags, "5x3in", *more, "--plot", "figure.png")
        with Image.open(coppice.folder / "figure.png") as image:
            assert image.size == (5 * dpi, 3 * dpi)
            assert image.info["dpi"] == pytest.approx((dpi, dpi), abs=0.1)


def test_the_numbers_in_figures_agree_with_scipy_and_scikit_learn(coppice):
    labels = coppice.labels(IRIS, "-k", 3, "-o", "result.h5")
    judged = texts_of(draw(coppice, "plot", "result.h5", "--figure", "judge"))
    assert f"mean {silhouette_score(POINTS, labels):.3f}" in judged
    assert f"{cophenet(linkage(POINTS, 'ward'), pdist(POINTS))[0]:.3f}" in judged

    compared = texts_of(draw(coppice, "plot", "result.h5", "--against", "class"))
    assert f"Adjusted Rand index {adjusted_rand_score(SPECIES, labels):.3f}" in compared
    assert str(np.sum((labels == 2) & (SPECIES == "virginica"))) in compared

    other = coppice.labels(IRIS, "-k", 5, "--linkage", "average", "-o", "other.h5")
    compared = texts_of(draw(coppice, "plot", "result.h5", "--against", "other.h5"))
    assert f"Adjusted Rand index {adjusted_rand_score(other, labels):.3f}" in compared


def test_a_scatter_plot_puts_each_point_in_its_place_and_colour(coppice):
    svg = draw(coppice, "info", IRIS, "--scatter-y", "petal_width", "--color-by", "class")
    discs = list(svg.iter(f"{SVG}circle"))[-len(POINTS) :]
    x, y = (np.array([float(disc.get(name)) for disc in discs]) for name in ("cx", "cy"))
    assert abs(np.corrcoef(x, PCA(1).fit_transform(POINTS)[:, 0])[0, 1]) == pytest.approx(1)
    assert np.corrcoef(y, POINTS[:, 3])[0, 1] == pytest.approx(-1)
    colours = [disc.get("fill") for disc in discs]
    assert adjusted_rand_score(SPECIES, colours) == 1
    heatmap = draw(coppice, "info", IRIS)
    assert set(colours) <= {box.get("fill") for box in heatmap.iter(f"{SVG}rect")}


def test_many_points_are_embedded_as_an_image(coppice):
    points = np.random.default_rng(0).normal(size=(100_000, 2))
    svg = draw(coppice, "info", coppice.source(points), "--figure", "scatter")
    assert len(list(svg.iter(f"{SVG}image"))) == 1
    assert len(list(svg.iter())) < 200
    assert "Column 2" in texts_of(svg)


@pytest.mark.parametrize("figure", ["scatter", "profiles", "table", "comparison"])
def test_names_stay_text(coppice, figure):
    rows = [f"<b>&{i},{'<b>&' if i < 3 else '</svg>'},{i},{i * i}" for i in range(6)]
    data = coppice.write("data.csv", "\n".join(["name,kind,<b>&x,y", *rows]))
    flags = ["hac", data, "-k", 2, "--figure", figure]
    assert any("<b>&" in text for text in texts_of(draw(coppice, *flags)))
    coppice.run(*flags, "--plot", "figure.pdf")
    command = ["pdftotext", coppice.folder / "figure.pdf", "-"]
    assert "<b>&" in subprocess.check_output(command, text=True)


@pytest.mark.parametrize("figure", ["scatter", "profiles", "table"])
@pytest.mark.parametrize(
    "points", [[[1.0]], [[5.0, 5, 5]] * 4, [[np.nan, 1], [np.nan, 2]], [[-1e308, 0], [1e308, 1]]]
)
def test_awkward_data_give_finite_drawings(coppice, figure, points):
    draw(coppice, "info", coppice.source(points), "--figure", figure, "--figure-size", "120x120")
    assert not re.search(r"\b(nan|inf)\b", (coppice.folder / "figure.svg").read_text())


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--figure-size 800", "800x600"),
        ("--figure-size 10x10mm", "too small"),
        ("--figure-size 50x50in", "too large"),
        ("--figure pie", "scatter"),
        ("--figure silhouettes", "needs clusters"),
        ("--figure table --scatter-x PC1", "only with --figure scatter"),
        ("--scatter-x PC9", "PC1 to PC4"),
        ("--x-range 3:1", "lower and a higher"),
        ("--color-by genus", "class"),
        ("--highlight nobody", "nobody"),
        ("--table-sort genus", "no such heading"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(coppice, flags, words):
    assert words in coppice.refuse("hac", IRIS, "--plot", "x.png", *flags.split(), status=2)


def test_a_slip_in_the_figure_does_not_lose_the_run(coppice):
    figure = ["--plot", "figure.svg", "--scatter-x", "petal_girth"]
    process = coppice.attempt("hac", IRIS, *figure, "-o", "result.h5", "--tree", "tree.npy")
    assert process.returncode == 2
    assert "petal_girth" in process.stderr
    assert "but the figure were written" in process.stderr
    assert {path.name for path in coppice.snapshot()} == {"result.h5", "tree.npy"}
    assert "PC1" in " ".join(texts_of(draw(coppice, "plot", "result.h5", "--figure", "scatter")))
