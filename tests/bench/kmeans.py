"""k-means against scikit-learn, from the same start."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from .datasets import Dataset, Matrix
from .ours import OurRun, saved, time_command
from .peers import PeerRun, time_call
from .report import format_seconds
from .rows import WRONG, Outcome, Settings, Target, describe_work

MOST_ITERATIONS = 50


def time_model(name: str, model: Any, points: Matrix) -> PeerRun:
    return time_call(name, lambda: model.fit(points).labels_)


def is_same_partition(first: Matrix, second: Matrix) -> bool:
    pairs = np.unique(np.column_stack([first, second]), axis=0)
    return len(pairs) == len(np.unique(first)) == len(np.unique(second))


def report_intelex(k: int, options: dict[str, Any], points: Matrix, ours: OurRun) -> str:
    from sklearnex.cluster import KMeans as IntelKMeans

    model = IntelKMeans(k, **options)
    run = time_model(f"scikit-learn-intelex {version('scikit-learn-intelex')}", model, points)
    labels = "same" if is_same_partition(ours.output, run.answer) else "other"
    return (
        f"{run.name} {format_seconds(run.seconds)}, {run.seconds / ours.seconds:.2f}x"
        f" ({model.n_iter_} iterations, {labels} labels)"
    )


@dataclass(frozen=True)
class KmeansRace:
    """scikit-learn-intelex is reported where it is installed, and does not set the ratio."""

    dataset: Dataset
    k: int
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        start = points[: self.k]
        with saved(points) as source, saved(start) as centres:
            flags = ("--init-centers", centres, "--max-iter", str(MOST_ITERATIONS))
            ours = time_command(settings.program, "kmeans", source, *flags, output_flag="--labels")
        method = f"k = {self.k}, {ours.summary['iterations']} iterations"
        work = describe_work(method, self.dataset, points)
        if settings.ours_only:
            yield Outcome(work, ours)
            return

        options = {"init": start, "n_init": 1, "max_iter": MOST_ITERATIONS}
        runs = [
            time_model(f"scikit-learn {name}", KMeans(self.k, algorithm=name, **options), points)
            for name in ("lloyd", "elkan")
        ]
        runs.sort(key=lambda run: run.seconds)
        agree = all(is_same_partition(ours.output, run.answer) for run in runs)
        fastest, *others = (f"{run.name} {format_seconds(run.seconds)}" for run in runs)
        if find_spec("sklearnex"):
            others.append(report_intelex(self.k, options, points, ours))
        ratio = runs[0].seconds / ours.seconds
        answers = "same labels" if agree else WRONG
        yield Outcome(work, ours, fastest, ratio, self.target, answers, "; ".join(others))
