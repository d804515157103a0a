"""The benchmarks' inputs: generated from a seed, or read from real tables."""

import gzip
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Generator = Callable[[np.random.Generator, int, int], Matrix]

SAMPLES = Path(__file__).resolve().parents[2] / "data" / "samples"
FEWEST_ROWS = 50


class DataUnavailableError(Exception):
    """The row needs real data that is not at hand."""


def blobs(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    """20 centres from N(0, 2^2); each row is one of them plus N(0, 1) noise."""
    centres = random.normal(0, 2, (20, columns))
    return centres[random.integers(20, size=rows)] + noise(random, rows, columns)


def noise(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    return random.normal(size=(rows, columns))


def gappy_blobs(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    """Blobs with one value in twenty missing."""
    points = blobs(random, rows, columns)
    points[random.random(points.shape) < 0.05] = np.nan
    return points


def duplicates(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    """Each distinct row occurs about fifty times."""
    distinct = noise(random, max(rows // 50, 2), columns)
    return distinct[random.integers(len(distinct), size=rows)]


def chain(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    """A line with growing gaps, so that only one pair are each other's nearest."""
    positions = np.cumsum(np.sort(random.uniform(1, 100, rows)))
    return np.outer(random.permutation(positions), random.normal(size=columns))


def hub(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    """One centre, with every other row at nearly the same distance from it."""
    points = noise(random, rows, columns)
    points *= random.uniform(1, 1.001, (rows, 1)) / np.linalg.norm(points, axis=1, keepdims=True)
    points[0] = 0
    return points


def outliers(random: np.random.Generator, rows: int, columns: int) -> Matrix:
    """Noise, with five rows a billion times as far out."""
    points = noise(random, rows, columns)
    points[random.choice(rows, 5, replace=False)] *= 1e9
    return points


@dataclass(frozen=True)
class Generated:
    generator: Generator
    rows: int
    columns: int

    @property
    def name(self) -> str:
        return self.generator.__name__.replace("_", " ")

    def load(self, seed: int, scale: float) -> Matrix:
        rows = max(round(self.rows * scale), FEWEST_ROWS)
        return self.generator(np.random.default_rng(seed), rows, self.columns)


@dataclass(frozen=True)
class Real:
    name: str
    path: str
    columns: range
    is_shipped: bool

    def locate(self) -> Path:
        if self.is_shipped:
            return SAMPLES / self.path
        folder = os.environ.get("COPPICE_TEST_DATA")
        if not folder or not Path(folder, self.path).exists():
            raise DataUnavailableError(f"needs $COPPICE_TEST_DATA/{self.path}")
        return Path(folder, self.path)

    def load(self, seed: int, scale: float) -> Matrix:
        delimiter = "," if ".csv" in self.path else "\t"
        with gzip.open(self.locate(), "rt") as table:
            points = np.loadtxt(table, delimiter=delimiter, skiprows=1, usecols=self.columns)
        rows = max(round(len(points) * scale), FEWEST_ROWS)
        if rows <= len(points):
            return points[:rows]
        # Copies would be merged at once, so further rows only share the mean and covariance.
        more = np.random.default_rng(seed).multivariate_normal(
            points.mean(axis=0), np.cov(points, rowvar=False), rows - len(points)
        )
        return np.vstack([points, more])


Dataset = Generated | Real

LEUKAEMIA = Real("ALL", "real/expression/all_chiaretti.tsv.gz", range(1, 129), is_shipped=False)
FASHION = Real("Fashion-MNIST", "real/images/fashion_mnist_10k.csv.gz", range(784), False)
LETTER = Real("letter", "uci/letter.csv.gz", range(16), is_shipped=True)
SHUTTLE = Real("shuttle", "uci/shuttle.csv.gz", range(9), is_shipped=True)
COVERTYPE = Real("covertype", "real/uci/covertype_15120.csv.gz", range(54), is_shipped=False)
HIGGS = Real("Higgs", "real/uci/higgs_7500.csv.gz", range(28), is_shipped=False)
SKIN = Real("skin", "real/uci/skin.csv.gz", range(3), is_shipped=False)
