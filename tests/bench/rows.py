"""The kinds of benchmark row, and how each is measured and judged."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from . import agreement, peers
from .datasets import Dataset, Generated, Matrix
from .ours import OurRun, time_ours
from .report import format_bytes, format_seconds

WRONG = "WRONG"


@dataclass(frozen=True)
class Settings:
    program: Path
    seed: int
    scale: float
    ours_only: bool

    def load(self, dataset: Dataset) -> Matrix:
        return dataset.load(self.seed, self.scale)


@dataclass(frozen=True)
class Target:
    """Bounds on a ratio: lower ones for a speed-up, upper ones for a cost."""

    must: float
    goal: float
    is_cost: bool = False

    def describe(self, bound: float) -> str:
        return f"{'≤' if self.is_cost else '≥'} {bound:.3g}x"

    def holds(self, ratio: float, bound: float) -> bool:
        return ratio <= bound if self.is_cost else ratio >= bound


@dataclass(frozen=True)
class Outcome:
    work: str
    ours: OurRun
    against: str = ""
    ratio: float | None = None
    target: Target | None = None
    answers: str = "not checked"
    other_peers: str = ""


class Row(Protocol):
    def measure(self, settings: Settings) -> Iterator[Outcome]: ...


def describe_work(method: str, dataset: Dataset, points: Matrix) -> str:
    return f"{method}, {dataset.name} {len(points):,} x {points.shape[1]}"


def audit_ward(points: Matrix, ours: OurRun) -> str:
    return "audited" if agreement.passes_ward_audit(points, ours.output) else WRONG


@dataclass(frozen=True)
class Race:
    """Our time against that of the fastest peer."""

    dataset: Dataset
    linkage: str
    rivals: tuple[peers.Peer, ...]
    target: Target | None = None
    metric: str = "euclidean"
    has_ties: bool = False

    def compare(self, points: Matrix, ours: OurRun, answers: list[Matrix]) -> str:
        if all(answer.ndim == 1 for answer in answers):
            agree = all(agreement.have_same_heights(points, ours.output, one) for one in answers)
            return "same heights" if agree else WRONG
        if all(agreement.is_same_tree(points, ours.output, answer) for answer in answers):
            return "same tree"
        return audit_ward(points, ours) if self.has_ties else WRONG

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        method = self.linkage + ("" if self.metric == "euclidean" else f", {self.metric}")
        work = describe_work(method, self.dataset, points)
        flags = ("--linkage", self.linkage, "--metric", self.metric)
        ours = time_ours(settings.program, points, *flags)
        if settings.ours_only:
            yield Outcome(work, ours)
            return
        runs = [peers.time_peer(peer, points, self.linkage, self.metric) for peer in self.rivals]
        runs.sort(key=lambda run: run.seconds)
        fastest, *others = (f"{run.name} {format_seconds(run.seconds)}" for run in runs)
        answers = self.compare(points, ours, [run.answer for run in runs])
        ratio = runs[0].seconds / ours.seconds
        yield Outcome(work, ours, fastest, ratio, self.target, answers, "; ".join(others))


@dataclass(frozen=True)
class WardMemory:
    """Our peak against the size of the input. Only the must has an allowance on top."""

    dataset: Dataset
    target: Target
    allowance: float

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        ours = time_ours(settings.program, points)
        must = self.target.must + self.allowance / points.nbytes
        yield Outcome(
            describe_work("ward", self.dataset, points),
            ours,
            f"the input, {format_bytes(points.nbytes)}",
            ours.peak_bytes / points.nbytes,
            Target(must, self.target.goal, is_cost=True),
            "not checked" if settings.ours_only else audit_ward(points, ours),
        )


@dataclass(frozen=True)
class WardGrowth:
    """Our time on many rows against our time on fewer."""

    large: Dataset
    small: Dataset
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        few, many = settings.load(self.small), settings.load(self.large)
        base, ours = (time_ours(settings.program, points) for points in (few, many))
        yield Outcome(
            describe_work("ward", self.large, many),
            ours,
            f"ours on {len(few):,} rows {format_seconds(base.seconds)}",
            ours.seconds / base.seconds,
            self.target,
            "not checked" if settings.ours_only else audit_ward(many, ours),
        )


@dataclass(frozen=True)
class Degenerate:
    """Our time on awkward shapes against our time on an ordinary one."""

    awkward: tuple[Generated, ...]
    ordinary: Generated
    linkages: tuple[str, ...]
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        for linkage in self.linkages:
            base = time_ours(settings.program, settings.load(self.ordinary), "--linkage", linkage)
            for dataset in self.awkward:
                points = settings.load(dataset)
                ours = time_ours(settings.program, points, "--linkage", linkage)
                yield Outcome(
                    describe_work(linkage, dataset, points),
                    ours,
                    f"ours on {self.ordinary.name} {format_seconds(base.seconds)}",
                    ours.seconds / base.seconds,
                    self.target,
                    "not checked" if settings.ours_only else self.compare(points, linkage, ours),
                )

    @staticmethod
    def compare(points: Matrix, linkage: str, ours: OurRun) -> str:
        answer = peers.LINKAGE.call(points, linkage, "euclidean")
        return "same heights" if agreement.have_same_heights(points, ours.output, answer) else WRONG
