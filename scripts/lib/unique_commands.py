"""unique_commands.py BUILD OUT writes a compilation database with one command for each source
file that is not generated, and prints the files, each ended with a NUL."""

import json
import sys
from pathlib import Path


def main() -> None:
    build, out = (Path(argument).resolve() for argument in sys.argv[1:])
    commands: dict[Path, object] = {}
    for command in json.loads((build / "compile_commands.json").read_text()):
        source = Path(command["directory"], command["file"]).resolve()
        if not source.is_relative_to(build):
            commands.setdefault(source, command)
    out.mkdir(exist_ok=True)
    (out / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    print(*commands, sep="\0", end="\0")


if __name__ == "__main__":
    main()
