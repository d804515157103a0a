"""The window's frames, stalls and cancelling."""

import re
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .datasets import Generated
from .ours import OurRun, saved
from .report import format_seconds
from .rows import Outcome, Settings, Target
from .window_process import OUTSIDE_WINDOW, Turn, Window, open_window

FRAME = "frame: "
CANCEL_AT = (0.1, 0.5, 2, 8, 60)  # seconds into the job
ZOOMS = 12


def cluster(window: Window) -> list[Turn]:
    """Runs what the window suggests, until its heatmap shows."""
    return window.do([": done", "appearance: ", FRAME], "key", "ctrl+Return")


def describe_axis(turns: list[Turn], axis: str) -> dict[str, int]:
    fields = re.findall(rf"; {axis} ([^;\n]*)", "".join(turn.log for turn in turns))[-1]
    return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", fields)}


def pan_and_zoom(window: Window) -> float:
    """The mean time of a whole frame, on the way from the whole matrix to single cells and back."""
    frames = []
    for keys in ZOOMS * ["plus", "Down", "Right", "Up", "Left"] + ZOOMS * ["minus"]:
        frames.append(window.do([FRAME], "key", keys)[-1].seconds)
    window.do([FRAME], "key", "0")
    return statistics.mean(frames)


def cut(window: Window, turns: list[Turn]) -> list[Turn]:
    """Drags the rows' line from the root to near the leaves."""
    rows, columns = describe_axis(turns, "rows"), describe_axis(turns, "columns")
    y = (rows["from"] + rows["to"]) // 2
    window.act("mousemove", rows["line"], y, "mousedown", 1)
    places = range(rows["line"] + 15, columns["from"] - 25, 10)
    dragged = [turn for x in places for turn in window.do([FRAME], "mousemove", x, y)]
    window.act("mouseup", 1, "mousemove", *OUTSIDE_WINDOW)
    return dragged


def cancel(window: Window) -> tuple[list[float], float]:
    """The times from the key to the job's end, and how long the job is known to take.

    That is the last of the moments, unless the job ends before it.
    """
    delays: list[float] = []
    for moment in CANCEL_AT:
        first = window.read()
        started = window.do([": started"], "key", "ctrl+Return")[-1].end
        while time.time() < started + moment and not window.has_logged(": done", first):
            time.sleep(0.05)
        pressed = time.time()
        window.act("key", "ctrl+period")
        end = window.turns[window.wait_for("ancelled|: done", first)]
        if ": done" in end.log:
            return delays, end.end - started
        delays.append(end.end - pressed)
    return delays, CANCEL_AT[-1]


@dataclass(frozen=True)
class WindowRows:
    large: Generated
    small: Generated
    slow: Generated  # takes over a minute to cluster
    frames: Target
    stalls: Target
    cancelling: Target

    def measure(self, settings: Settings) -> Iterator[Outcome]:
        program = settings.program.with_name("coppice-desktop")
        with saved(self.small.load(settings.seed, 1)) as data, open_window(program, data) as window:
            cluster(window)
            small_frame = pan_and_zoom(window)
        points = settings.load(self.large)
        size = f"{len(points):,} x {points.shape[1]:,}"
        with saved(points) as data, open_window(program, data) as window:
            del points
            phases = {"reading": window.do([": done", "appearance: ", FRAME], "key", "F5")}
            turns = phases["clustering"] = cluster(window)
            frame = pan_and_zoom(window)
            phases["cutting"] = cut(window, turns)
            peak = window.peak_bytes()

        def outcome(
            work: str, seconds: float, against: str, base: float, target: Target
        ) -> Outcome:
            ours = OurRun(seconds, peak, "", np.empty(0))
            return Outcome(
                f"{work}, {size}", ours, f"{against} {format_seconds(base)}", seconds / base, target
            )

        yield outcome("a frame", frame, "on the small matrix", small_frame, self.frames)
        for phase, turns in phases.items():
            longest = max(turn.seconds for turn in turns)
            yield outcome(f"longest stall, {phase}", longest, "a frame", frame, self.stalls)

        points = settings.load(self.slow)
        size = f"{self.slow.name} {len(points):,} x {points.shape[1]:,}"
        with saved(points) as data, open_window(program, data) as window:
            del points
            delays, job = cancel(window)
            peak = window.peak_bytes()
        if delays:
            against = f"1% of the job's first {format_seconds(job)},"
            yield outcome("cancel", max(delays), against, job / 100, self.cancelling)
