"""The real window on a display of its own, with each turn of its main loop timed."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .ours import RunFailedError

PROBE = Path(__file__).resolve().parents[1] / "support" / "loop-probe.c"
PATIENCE_SECONDS = 1800
OUTSIDE_WINDOW = (1299, 739)
SERVER = ["Xvfb", "-displayfd", "1", "-screen", "0", "1300x740x24", "-nolisten", "tcp"]


@dataclass(frozen=True)
class Turn:
    """One turn of the main loop, in which the window could answer nothing else."""

    end: float
    seconds: float
    log: str


class Window:
    def __init__(self, process: subprocess.Popen[bytes], log: Path, environment: dict[str, str]):
        self.process = process
        self.environment = environment
        self.reader = log.open(errors="replace")
        self.unread = ""
        self.turns: list[Turn] = []

    def act(self, *arguments: object) -> str:
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def read(self) -> int:
        """Returns the number of turns so far."""
        self.unread += self.reader.read()
        while "\n" in (parts := self.unread.partition("turn: "))[2]:
            times, _, self.unread = parts[2].partition("\n")
            end, duration = map(int, times.split())
            self.turns.append(Turn(end / 1e6, duration / 1e6, parts[0]))
        return len(self.turns)

    def has_logged(self, text: str, since: int) -> bool:
        return any(text in turn.log for turn in self.turns[since : self.read()])

    def wait_for(self, pattern: str, since: int) -> int:
        """Returns the first turn from `since` on whose log matches."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            count = self.read()
            for index in range(since, count):
                if re.search(pattern, self.turns[index].log):
                    return index
            since = max(since, count)
            time.sleep(0.02)
        raise RunFailedError(f"the window never logged '{pattern}'")

    def do(self, texts: list[str], *arguments: object) -> list[Turn]:
        """Acts, and returns the turns until each of `texts` has been logged, in that order."""
        first = last = self.read()
        self.act(*arguments)
        for text in texts:
            last = self.wait_for(text, last)
        return self.turns[first : last + 1]

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.partition("VmHWM:")[2].split()[0])


@contextmanager
def running(
    command: list[str], environment: dict[str, str], log: Path
) -> Iterator[subprocess.Popen[bytes]]:
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=errors
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def open_window(program: Path, data: Path) -> Iterator[Window]:
    """Works in the folder of `data`, and gives the window once it shows that file."""
    home, library = data.parent, data.with_name("loop-probe.so")
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0"], text=True)
    subprocess.run(["cc", "-shared", "-fPIC", PROBE, "-o", library, *flags.split()], check=True)
    (home / ".config/gtk-4.0").mkdir(parents=True)
    (home / ".config/gtk-4.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=false\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    with running(SERVER, environment, home / "server.log") as server:
        assert server.stdout
        environment["DISPLAY"] = f":{server.stdout.readline().decode().strip()}"
        own = {
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GSETTINGS_BACKEND": "memory",
            "GTK_A11Y": "none",
            "G_MESSAGES_DEBUG": "coppice",
            "LD_PRELOAD": str(library),
        }
        # GLib writes debug messages to standard output; they must fall in order among the turns.
        command = ["sh", "-c", 'exec "$0" "$1" >&2', str(program), str(data)]
        with running(command, environment | own, home / "window.log") as process:
            window = Window(process, home / "window.log", environment)
            window.wait_for("frame: ", 0)
            window.act("search", "--onlyvisible", "--name", data.stem, "windowfocus", "--sync")
            window.act("mousemove", *OUTSIDE_WINDOW)
            yield window
