"""PoP against our own traditional method."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import agreement
from .datasets import Dataset
from .ours import time_ours
from .report import format_bytes, format_seconds
from .rows import WRONG, Outcome, Settings, Target, describe_work

CELLS = (25, 100, 400, 1600)


@dataclass(frozen=True)
class PopGain:
    """The targets are for the cells that PoP chooses; other starts are only reported."""

    dataset: Dataset
    speed: Target
    size: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        flags = ("--linkage", "centroid", "--algorithm")
        base = None if settings.ours_only else time_ours(settings.program, points, *flags, "matrix")
        for start in ((), *(("--cells", str(cells)) for cells in CELLS)):
            ours = time_ours(settings.program, points, *flags, "pop", *start)
            working = ours.summary["working_bytes"] / 1e6
            method = f"centroid, {ours.summary['cells']} cells, {working:.1f} MB working"
            work = describe_work(method, self.dataset, points)
            if base is None:
                yield Outcome(work, ours)
                continue
            same = agreement.is_same_tree(points, ours.output, base.output)
            comparisons = (
                (format_seconds(base.seconds), base.seconds / ours.seconds, self.speed),
                (format_bytes(base.peak_bytes), base.peak_bytes / ours.peak_bytes, self.size),
            )
            for figure, ratio, target in comparisons:
                answers = "same tree" if same else WRONG
                yield Outcome(
                    work, ours, f"matrix {figure}", ratio, None if start else target, answers
                )
