"""Progress, and stopping a job that is under way."""

import itertools
import json
import re
import shlex
import signal
import subprocess
import tempfile
import time

import pytest
from coppice_process import IRIS, PATIENCE_SECONDS
from reference import blobs

OUTPUTS = ["--tree", "tree.npy", "-o", "result.h5", "--plot", "figure.png"]


@pytest.fixture
def endless_job(coppice):
    """Billions of powers on one thread, in little memory."""
    flags = "--linkage single --metric minkowski --p 2.7 --threads 1"
    return ["hac", coppice.source(blobs(12_000, 200)), *flags.split(), *OUTPUTS]


class Terminal:
    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *arguments):
        command = ["tmux", "-S", self.socket, "-f", "/dev/null", *arguments]
        return subprocess.check_output(command, text=True)

    def run(self, coppice, *arguments):
        command = shlex.join(map(str, [coppice.program, *arguments]))
        script = f'trap : INT; {command}; echo "exit $?"; exec cat'
        size = ["-x", "90", "-y", "40"]
        self.tmux("new-session", "-d", "-c", coppice.folder, *size, "sh", "-c", script)

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE_SECONDS / 5
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p", "-J")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)
        return [line.rstrip() for line in screen.strip().splitlines()]


@pytest.fixture
def terminal():
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(f"{folder}/tmux")
        yield terminal
        terminal.tmux("kill-server")


def test_terminal_shows_a_bar_and_ctrl_c_clears_it(coppice, terminal, endless_job):
    before = coppice.snapshot()
    terminal.run(coppice, *endless_job)
    screen = terminal.wait_for(r"cluster rows +\[[#-]+\] +\d+% +[\d.]+ \w+ left")
    assert len(screen) == 1

    terminal.tmux("send-keys", "C-c")
    assert terminal.wait_for(r"exit \d+") == ["coppice: interrupted", "exit 130"]
    assert coppice.snapshot() == before


def test_terminal_shows_names_with_escapes_harmlessly(coppice, terminal):
    table = coppice.write("data.tsv", "id\tx\n\x1b[2Jwiped\t1\n<b>&\t2\n$(x)\t9\n")
    terminal.run(coppice, "hac", table, "-k", 2, "--labels", "-")
    screen = "\n".join(terminal.wait_for(r"exit \d+"))
    for text in (r"\x1b[2Jwiped", "<b>&", "$(x)", "exit 0"):
        assert text in screen
    assert "%" not in screen


@pytest.mark.sanitized
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_signal_cancels_the_job_and_leaves_no_file(coppice, endless_job, number):
    before = coppice.snapshot()
    with coppice.start(*endless_job, "--progress", "json") as process:
        assert any(json.loads(line)["phase"] == "cluster rows" for line in process.stderr)
        process.send_signal(number)
        assert process.stderr.read().splitlines()[-1] == "coppice: interrupted"
        assert process.wait(PATIENCE_SECONDS) == 130
    assert coppice.snapshot() == before


def test_signal_ends_a_command_that_is_stuck_on_a_pipe(coppice):
    source = coppice.source(blobs(20_000, 2))
    before = coppice.snapshot()
    with coppice.start("hac", source, "--tree", "-", "-o", "result.h5") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 130
    assert coppice.snapshot() == before


@pytest.mark.sanitized
def test_json_progress_is_one_event_a_line(coppice):
    source = coppice.source(blobs(3000, 40))
    process = coppice.run("hac", source, "--axis", "both", "--progress", "json", "--json")
    events = [json.loads(line) for line in process.stderr.splitlines()]

    phases = []
    for phase, group in itertools.groupby(events, lambda event: event["phase"]):
        fractions = [0, *(event["fraction"] for event in group), 1]
        assert fractions == sorted(fractions)
        phases.append(phase)
    assert phases[:4] == ["read", "prepare", "cluster rows", "cluster columns"]
    assert any(event["event"] == "estimate" and event["bytes"] > 0 for event in events)
    assert events[-1]["event"] == "done"
    assert json.loads(process.stdout)["rows"] == 3000


def test_pipe_gets_a_bar_only_when_asked(coppice):
    assert coppice.run("hac", IRIS).stderr == ""
    assert "cluster rows" in coppice.run("hac", IRIS, "--progress", "bar").stderr


@pytest.mark.sanitized
def test_warning_goes_to_standard_error_in_every_style(coppice):
    coppice.write("data.tsv", "id\tx\nknown\t1\nstranger\t2\n")
    coppice.write("notes.tsv", "id\tkind\nknown\ta\n")
    arguments = ["info", "data.tsv", "--annotations", "notes.tsv", "--progress"]
    assert re.fullmatch("coppice: warning: .*stranger.*\n", coppice.run(*arguments, "none").stderr)
    events = map(json.loads, coppice.run(*arguments, "json").stderr.splitlines())
    assert any(event["event"] == "warning" and "stranger" in event["message"] for event in events)
