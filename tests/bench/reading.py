"""Reading a TSV against polars."""

import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars

from .datasets import Dataset, Matrix
from .ours import OurRun, time_command
from .peers import REPEATS
from .report import format_seconds
from .rows import WRONG, Outcome, Settings, Target, describe_work


def write_table(points: Matrix, path: Path) -> None:
    headings = [f"sample{column}" for column in range(points.shape[1])]
    names = polars.Series("gene", [f"gene{row}" for row in range(len(points))])
    table = polars.DataFrame(points, schema=headings, orient="row").insert_column(0, names)
    table.write_csv(path, separator="\t", float_precision=5)


def time_polars(path: Path) -> tuple[float, Matrix]:
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        table = polars.read_csv(path, separator="\t")
        seconds.append(time.perf_counter() - start)
    return min(seconds), table.drop("gene").to_numpy()


def has_same_figures(ours: OurRun, values: Matrix) -> bool:
    figures = [ours.summary[key] for key in ("rows", "columns", "min", "max")]
    return figures == [*values.shape, values.min(), values.max()] and math.isclose(
        ours.summary["sum"], values.sum(), rel_tol=1e-9
    )


@dataclass(frozen=True)
class ReadRace:
    dataset: Dataset
    target: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        points = settings.load(self.dataset)
        work = describe_work("info on a TSV", self.dataset, points)
        with tempfile.TemporaryDirectory(prefix="coppice-bench-") as folder:
            path = Path(folder, "in.tsv")
            write_table(points, path)
            ours = time_command(settings.program, "info", path)
            if settings.ours_only:
                yield Outcome(work, ours)
                return
            seconds, values = time_polars(path)
        answers = "same figures" if has_same_figures(ours, values) else WRONG
        against = f"polars read_csv {format_seconds(seconds)}"
        yield Outcome(work, ours, against, seconds / ours.seconds, self.target, answers)
