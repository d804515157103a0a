"""Running the installed `coppice` as a user would, in a folder of the test's own."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "data" / "samples"
IRIS = SAMPLES / "uci" / "iris.csv"
PATIENCE_SECONDS = 600


class Coppice:
    def __init__(self, program, folder):
        self.program = program
        self.folder = folder

    def start(self, *arguments, env=None, **options):
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            **(defaults | options),
        )

    def attempt(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            try:
                output, errors = process.communicate(timeout=PATIENCE_SECONDS)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def run(self, *arguments, **options):
        process = self.attempt(*arguments, **options)
        assert process.returncode == 0, process.stderr
        return process

    def summary(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refuse(self, *arguments, status=1, **options):
        """Returns the one line of a failure, having checked that no file changed. The folder's
        name, which holds the test's, is left out so that it cannot pass for the message."""
        before = self.snapshot()
        process = self.attempt(*arguments, **options)
        assert process.returncode == status, process.stderr
        assert not process.stdout
        assert process.stderr.startswith("coppice: ")
        assert process.stderr.count("\n") == 1, process.stderr
        assert self.snapshot() == before
        return process.stderr.replace(f"{self.folder}/", "")

    def snapshot(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def source(self, data):
        """A file to name for `data`, which is one already or is saved as .npy."""
        if isinstance(data, str | Path):
            return data
        points = np.asarray(data, dtype=getattr(data, "dtype", float))
        np.save(self.folder / "points.npy", points.reshape(len(points), -1))
        return "points.npy"

    def load(self, name):
        return np.load(self.folder / name)

    def tree(self, data, *flags, **options):
        self.run("hac", self.source(data), "--tree", "tree.npy", *flags, **options)
        return self.load("tree.npy")

    def labels(self, data, *flags):
        self.run("hac", self.source(data), "--labels", "labels.npy", *flags)
        return self.load("labels.npy")
