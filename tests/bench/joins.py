"""The self-join, its curve and DBSCAN."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import dbscan
import faiss
import numpy as np
from scipy.spatial import cKDTree
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

from .datasets import Dataset, Matrix
from .ours import saved, time_command
from .peers import PeerRun, time_call
from .report import format_seconds
from .rows import WRONG, Outcome, Settings, Target, describe_work

SELECTIVITY = 30
RADII = 32
LEAST_POINTS = 10


@dataclass(frozen=True)
class JoinPeer:
    name: str
    count_pairs: Callable[[Matrix, float], int]
    tolerance: float = 0


def pairs_by_kd_tree(points: Matrix, eps: float) -> int:
    return len(cKDTree(points).query_pairs(eps, output_type="ndarray"))


def pairs_by_scikit_learn(points: Matrix, eps: float) -> int:
    search = NearestNeighbors(radius=eps, n_jobs=-1).fit(points)
    return sum(map(len, search.radius_neighbors(return_distance=False))) // 2


def pairs_by_faiss(points: Matrix, eps: float) -> int:
    narrow = points.astype(np.float32)
    index = faiss.IndexFlatL2(points.shape[1])
    index.add(narrow)
    return (int(index.range_search(narrow, eps * eps)[0][-1]) - len(points)) // 2


KD_TREE = JoinPeer("cKDTree.query_pairs", pairs_by_kd_tree)
RADIUS_SEARCH = JoinPeer("scikit-learn", pairs_by_scikit_learn, 1e-6)
FAISS = JoinPeer("faiss", pairs_by_faiss, 1e-3)  # it works in single precision


def find_eps(settings: Settings, source: Path) -> str:
    flags = ("--selectivity", str(SELECTIVITY))
    return repr(time_command(settings.program, "join", source, *flags).summary["eps"])


def rank(runs: list[PeerRun]) -> tuple[PeerRun, str, str]:
    runs = sorted(runs, key=lambda run: run.seconds)
    fastest, *others = (f"{run.name} {format_seconds(run.seconds)}" for run in runs)
    return runs[0], fastest, "; ".join(others)


@dataclass(frozen=True)
class JoinRace:
    dataset: Dataset
    rivals: tuple[JoinPeer, ...]
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        work = describe_work("pairs", self.dataset, points)
        with saved(points) as source:
            eps = find_eps(settings, source)
            ours = time_command(
                settings.program, "join", source, "--eps", eps, output_flag="--pairs"
            )
        if settings.ours_only:
            yield Outcome(work, ours)
            return
        runs = [time_call(peer.name, peer.count_pairs, points, float(eps)) for peer in self.rivals]
        agree = all(
            abs(run.answer - len(ours.output)) <= peer.tolerance * len(ours.output)
            for peer, run in zip(self.rivals, runs, strict=True)
        )
        best, fastest, others = rank(runs)
        answers = "same count" if agree else WRONG
        yield Outcome(
            work, ours, fastest, best.seconds / ours.seconds, self.target, answers, others
        )


@dataclass(frozen=True)
class JoinMethods:
    """GDS-Join and COSS beside `auto`, counting."""

    datasets: tuple[Dataset, ...]

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        for dataset in self.datasets:
            points = settings.load(dataset)
            with saved(points) as source:
                flags = ("--eps", find_eps(settings, source), "--algorithm")
                runs = [
                    time_command(settings.program, "join", source, *flags, algorithm)
                    for algorithm in ("auto", "gds", "coss")
                ]
            for run in runs:
                method = f"{run.summary['candidates']:,} candidates"
                answers = (
                    "same count" if run.summary["pairs"] == runs[0].summary["pairs"] else WRONG
                )
                yield Outcome(describe_work(method, dataset, points), run, answers=answers)


@dataclass(frozen=True)
class CurveCost:
    """An exact curve against a count at its largest distance."""

    datasets: tuple[Dataset, ...]
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        for dataset in self.datasets:
            points = settings.load(dataset)
            with saved(points) as source:
                eps = find_eps(settings, source)
                radii = ",".join(map(str, np.geomspace(float(eps) / 4, float(eps), RADII)))
                count = time_command(settings.program, "join", source, "--eps", eps)
                ours = time_command(settings.program, "selectivity", source, "--eps", radii)
            agree = ours.summary["curve"][-1]["pairs"] == count.summary["pairs"]
            yield Outcome(
                describe_work(f"{RADII} radii", dataset, points),
                ours,
                f"our count {format_seconds(count.seconds)}",
                ours.seconds / count.seconds,
                self.target,
                "same count" if agree else WRONG,
            )


def noise_by_dbscan(points: Matrix, eps: float) -> Matrix:
    return np.asarray(dbscan.DBSCAN(points, eps=eps, min_samples=LEAST_POINTS)[0] < 0)


def noise_by_scikit_learn(points: Matrix, eps: float) -> Matrix:
    return np.asarray(DBSCAN(eps, min_samples=LEAST_POINTS, n_jobs=-1).fit(points).labels_ < 0)


@dataclass(frozen=True)
class DbscanRace:
    dataset: Dataset
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        work = describe_work("DBSCAN", self.dataset, points)
        with saved(points) as source:
            eps = find_eps(settings, source)
            flags = ("--eps", eps, "--min-points", str(LEAST_POINTS))
            ours = time_command(settings.program, "dbscan", source, *flags, output_flag="--labels")
        if settings.ours_only:
            yield Outcome(work, ours)
            return
        runs = [
            time_call("dbscan", noise_by_dbscan, points, float(eps)),
            time_call("scikit-learn", noise_by_scikit_learn, points, float(eps)),
        ]
        agree = all(np.array_equal(run.answer, ours.output == 0) for run in runs)
        best, fastest, others = rank(runs)
        answers = "same noise" if agree else WRONG
        yield Outcome(
            work, ours, fastest, best.seconds / ours.seconds, self.target, answers, others
        )
