"""Markdown, printed a line at a time because peers can take minutes."""

import json
import os
import platform
import subprocess
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info


def print_row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(headings: list[str]) -> None:
    print()
    print_row(headings)
    print_row("---" for _ in headings)


def format_seconds(seconds: float) -> str:
    return f"{seconds:.3f} s" if seconds < 1 else f"{seconds:.2f} s"


def format_bytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"


def describe_processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def print_setting(program: Path, seed: int, scale: float) -> None:
    def ask(*arguments: str) -> str:
        return subprocess.check_output([program, *arguments], text=True).strip()

    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    cpu = json.loads(ask("backends", "--json"))["backends"][0]["detail"]
    peers = (
        f"{name} {version(name)}"
        for name in ("fastcluster", "quitefastmst", "scikit-learn", "numpy", "scipy")
    )
    blas = (
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')})"
        f" on {pool['num_threads']} threads"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    )
    cores = len(os.sched_getaffinity(0))
    print(f"- Hardware: {describe_processor()}, {cores} cores, {memory:.0f} GiB")
    print(f"- Ours: {ask('--version')} ({cpu}); the whole process, best of three")
    print(f"- Peers: {', '.join(peers)}; the call alone, best of two")
    threads = "fastcluster and ward_tree use one, quitefastmst all"
    print(f"- Peers' threads: {threads}; {', '.join(sorted(blas))}")
    print(f"- Seed {seed}" + (f"; sizes times {scale:g}, so no verdicts" if scale != 1 else ""))
