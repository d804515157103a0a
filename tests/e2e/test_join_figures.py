"""The figures of selectivity, join and dimension."""

import re

import numpy as np
import pytest
from coppice_process import IRIS
from scipy.spatial.distance import pdist

pytestmark = pytest.mark.sanitized

POINTS = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))


def texts_of(coppice, *arguments):
    coppice.run(*arguments, "--plot", "figure.svg")
    return re.findall(r">([^<>]+)</text>", (coppice.folder / "figure.svg").read_text())


def test_a_curve_says_whether_it_is_exact(coppice):
    assert {"Selectivity", "exact"} <= set(texts_of(coppice, "selectivity", IRIS))
    flags = ("--sample", 50, "--figure-eps", 0.5, "--figure-k", 7)
    shown = {"from 50 of 150 rows", "95% band", "ε = 0.5", "7-distance"}
    assert shown <= set(texts_of(coppice, "selectivity", IRIS, *flags))


def test_every_method_is_run_and_finds_the_same_pairs(coppice):
    texts = texts_of(coppice, "join", IRIS, "--eps", 0.55, "--figure", "methods")
    assert f"ε = 0.55: {(pdist(POINTS) <= 0.55).sum():,} pairs in 13 of 13 finished runs" in texts
    coss = coppice.summary("join", IRIS, "--eps", 0.55, "--algorithm", "coss")
    assert texts[texts.index("COSS") + 2] == f"{coss['candidates']:,}"


def test_a_highlighted_row_shows_its_neighbours(coppice):
    source = coppice.write("named.csv", "id,x,y\na,0,0\nb,0,1\nc,1,0\nd,1,1\n")
    texts = texts_of(coppice, "join", source, "--eps", 1, "--figure", "scatter", "--highlight", "a")
    assert "a has 2 neighbours within ε = 1" in texts


@pytest.mark.parametrize(
    "points", [np.ones((70, 2)), [0, 1], np.r_[np.zeros(300), np.arange(4000) * 9.0]]
)
def test_odd_data_are_drawn(coppice, points):
    source = coppice.source(points)
    assert "Selectivity" in texts_of(coppice, "selectivity", source, "--figure-k", 4)
    assert "Neighbour counts" in texts_of(coppice, "join", source, "--eps", 0, "--figure-k", 4)
    assert any("the advice is" in text for text in texts_of(coppice, "dimension", source))
