"""The other tools. Each takes rows that are already in memory."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import fastcluster
import numpy as np
import quitefastmst

from .datasets import Matrix

PRODUCT_ROWS = 256
REPEATS = 2


@dataclass(frozen=True)
class Peer:
    name: str
    # Takes rows, linkage and metric; returns a linkage matrix, or only the heights.
    call: Callable[[Matrix, str, str], Matrix]


@dataclass(frozen=True)
class PeerRun:
    name: str
    seconds: float
    answer: Any


def distances_by_product(points: Matrix, metric: str) -> Matrix:
    """The condensed distances. Blocks of rows are quicker than one square product."""
    count = len(points)
    if metric == "correlation":
        points = points - points.mean(axis=1, keepdims=True)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    squares = np.einsum("ij,ij->i", points, points)
    condensed = np.empty(count * (count - 1) // 2)
    filled = 0
    for first in range(0, count, PRODUCT_ROWS):
        block = points[first : first + PRODUCT_ROWS]
        if metric == "correlation":
            tile = block @ points[first:].T
            np.subtract(1, tile, out=tile)
        else:
            tile = (-2 * block) @ points[first:].T
            tile += squares[first:]
            tile += squares[first : first + PRODUCT_ROWS, None]
        for offset, row in enumerate(tile):
            later = row[offset + 1 :]
            np.maximum(later, 0, out=condensed[filled : filled + len(later)])
            filled += len(later)
    return condensed if metric == "correlation" else np.sqrt(condensed, out=condensed)


def call_linkage(points: Matrix, linkage: str, metric: str) -> Matrix:
    return np.asarray(fastcluster.linkage(points, linkage, metric))


def call_linkage_vector(points: Matrix, linkage: str, metric: str) -> Matrix:
    return np.asarray(fastcluster.linkage_vector(points, linkage, metric))


def call_blas(points: Matrix, linkage: str, metric: str) -> Matrix:
    distances = distances_by_product(points, metric)
    return np.asarray(fastcluster.linkage(distances, linkage, preserve_input=False))


def call_mst(points: Matrix, linkage: str, metric: str) -> Matrix:
    return np.asarray(quitefastmst.mst_euclid(points)[0])


LINKAGE = Peer("fastcluster linkage", call_linkage)
VECTOR = Peer("fastcluster linkage_vector", call_linkage_vector)
BLAS = Peer("BLAS + fastcluster", call_blas)
MST = Peer("quitefastmst", call_mst)


def time_call(name: str, call: Callable[..., Any], *arguments: object) -> PeerRun:
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        answer = call(*arguments)
        runs.append(PeerRun(name, time.perf_counter() - start, answer))
    return min(runs, key=lambda run: run.seconds)


def time_peer(peer: Peer, points: Matrix, linkage: str, metric: str) -> PeerRun:
    return time_call(peer.name, peer.call, points, linkage, metric)
