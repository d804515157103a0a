"""Driving `coppice tui` in a real terminal, and reading what that terminal shows."""

import os
import re
import shlex
import subprocess
import time
from pathlib import Path

PATIENCE_SECONDS = 120
RESTORED = "alternate=0 mouse=0 cursor=1 keypad=0"

# With job control, as in a user's shell. A suspended program is resumed by Enter.
SCRIPT = """
set -m; trap : INT; ulimit -c 0; stty -g > ~/before
sh -c 'echo $$ > ~/pid; exec "$@" 2> ~/errors' sh {command}; status=$?
while [ $status = 148 ]; do
    stty -g > ~/after; echo suspended; read -r _; fg > /dev/null; status=$?
done
stty -g > ~/after; echo "exit $status"; exec cat
"""


def number(text):
    return float(text.replace(",", "").replace("\N{MINUS SIGN}", "-"))


class Tui:
    def __init__(self, coppice, home):
        self.coppice = coppice
        self.home = home
        self.sessions = 0
        unwanted = ("TMUX", "NO_COLOR", "LC_", "XDG_")
        inherited = {
            name: text for name, text in os.environ.items() if not name.startswith(unwanted)
        }
        self.environment = inherited | {"HOME": str(home), "LANG": "C.UTF-8"}
        self.environment |= {"LINES": "24", "COLUMNS": "80"}  # stale, as a shell may leave them

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", self.home / "tmux", "-f", "/dev/null", *map(str, arguments)]
        options = {"env": self.environment, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, check=check, **options).stdout

    def start(self, *arguments, size=(80, 24), **variables):
        """Commands go to the newest session, so a test may start the program again."""
        settings = [
            f"{name}={text}" for name, text in ({"TERM": "tmux-256color"} | variables).items()
        ]
        command = shlex.join(map(str, ["env", *settings, self.coppice.program, "tui", *arguments]))
        self.sessions += 1
        place = ["-c", self.coppice.folder, "-x", size[0], "-y", size[1], "-s", f"s{self.sessions}"]
        self.tmux("new-session", "-d", *place, "sh", "-c", SCRIPT.format(command=command))
        return self

    def on_pane(self, command, *arguments):
        return self.tmux(command, "-t", f"s{self.sessions}:", *arguments)

    def stop(self):
        """Returns the standard error of the last program, which the hang-up ends."""
        self.tmux("kill-server", check=False)
        if not (self.home / "pid").exists():
            return ""
        self.until(lambda: not self.is_alive(), lambda: "it outlived its terminal")
        return self.errors()

    def errors(self):
        return (self.home / "errors").read_text()

    def pid(self):
        return int((self.home / "pid").read_text())

    def process_file(self, name):
        return Path(f"/proc/{self.pid()}/{name}").read_text()

    def is_alive(self):
        try:
            return "\nState:\tZ" not in self.process_file("status")
        except OSError:
            return False

    def screen(self):
        return self.on_pane("capture-pane", "-p")

    def until(self, condition, explain):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (outcome := condition()):
            assert time.monotonic() < deadline, explain()
            time.sleep(0.01)
        return outcome

    def wait(self, pattern):
        """Returns the match."""
        return self.until(
            lambda: re.search(pattern, self.screen(), re.MULTILINE),
            lambda: f"no {pattern!r} in\n{self.screen()}\n{self.errors()}",
        )

    def expect(self, read, expected):
        """Waits for what `read` makes of the screen, because a frame may come in parts."""
        self.until(lambda: read() == expected, lambda: f"{read()}\n{expected}\n{self.screen()}")

    def find_all(self, pattern):
        return re.findall(pattern, self.screen(), re.MULTILINE)

    def press(self, *keys):
        self.on_pane("send-keys", *keys)
        return self

    def type(self, text):
        return self.press("-l", "--", text)

    def enter(self, text):
        return self.type(text).press("Enter")

    def paste(self, text):
        self.tmux("set-buffer", "--", text)
        self.on_pane("paste-buffer", "-p")
        return self

    def locate(self, pattern):
        """The cell where a match starts, on a line with no wide characters."""
        match = self.wait(pattern)
        before = match.string[: match.start()].split("\n")
        return len(before[-1]), len(before) - 1

    def mouse(self, code, x, y, end="M"):
        return self.type(f"\x1b[<{code};{x + 1};{y + 1}{end}")

    def click(self, pattern):
        x, y = self.locate(pattern)
        return self.mouse(0, x, y).mouse(0, x, y, "m")

    def show(self, title):
        return self.click(rf"(?<=\d ){title}\b")

    def set_field(self, label, text):
        """Types in a field of the form."""
        x, y = self.locate(rf"(?<=  ){label}  ")
        self.mouse(0, x + 40, y)
        return self.enter(text)

    def export(self, kind, name):
        self.press("e").click(rf"(?<=│  ){kind}  ").wait("Save: ")
        return self.enter(name)

    def resize(self, width, height):
        self.on_pane("resize-window", "-x", width, "-y", height)
        return self

    def papers(self):
        """The background of each cell as one of 256 colours, or None."""
        lines, paper = [[]], None
        text = self.on_pane("capture-pane", "-p", "-e", "-N")
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", text, re.DOTALL):
            if character == "\n":
                lines.append([])
            elif character:
                lines[-1].append(paper)
            elif codes.startswith("48;5;"):
                paper = int(codes[5:])
            elif codes.split(";")[0] in ("0", "49"):
                paper = None
        return lines

    def modes(self):
        flags = "alternate=#{alternate_on} mouse=#{mouse_any_flag} cursor=#{cursor_flag}"
        return self.on_pane("display-message", "-p", flags + " keypad=#{keypad_flag}").strip()

    def check_restored(self):
        assert self.modes() == RESTORED
        assert (self.home / "after").read_text() == (self.home / "before").read_text()

    def exit_status(self):
        status = int(self.wait(r"exit (\d+)$")[1])
        self.check_restored()
        return status
