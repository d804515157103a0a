"""Timing the whole `coppice` process, from reading a .npy to writing the tree."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .datasets import Matrix

REPEATS = 3


class RunFailedError(Exception):
    """`coppice` gave an error instead of a tree."""


@dataclass(frozen=True)
class OurRun:
    seconds: float
    peak_bytes: int
    algorithm: str
    tree: Matrix


def time_ours(program: Path, points: Matrix, *flags: str) -> OurRun:
    """The best time and the highest peak of a few runs."""
    with tempfile.TemporaryDirectory(prefix="coppice-bench-") as folder:
        source, tree, peak = (Path(folder, name) for name in ("in.npy", "tree.npy", "peak"))
        np.save(source, points)
        # A child of this process would inherit its peak size, so GNU time stands between.
        command: list[str | Path] = ["/usr/bin/time", "--format=%M", f"--output={peak}"]
        command += [program, "hac", source, "--tree", tree, "--json", *flags]
        seconds, kibibytes = [], []
        for _ in range(REPEATS):
            tree.unlink(missing_ok=True)
            start = time.perf_counter()
            process = subprocess.run(command, capture_output=True, text=True, check=False)
            seconds.append(time.perf_counter() - start)
            if process.returncode != 0:
                raise RunFailedError(process.stderr.strip() or f"exit {process.returncode}")
            kibibytes.append(int(peak.read_text()))
        algorithm = json.loads(process.stdout)["algorithm"]
        return OurRun(min(seconds), 1024 * max(kibibytes), algorithm, np.load(tree))
