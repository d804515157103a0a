"""What Coppice makes of a file, seen through `convert` and h5py."""

from dataclasses import dataclass

import h5py
import numpy as np


@dataclass
class Axis:
    names: list | None
    annotations: dict


@dataclass
class Read:
    values: np.ndarray
    rows: Axis
    columns: Axis
    warnings: str


def read_axis(group):
    notes = [group["annotations"][str(i)] for i in range(len(group["annotations"]))]
    return Axis(
        list(group["names"].asstr()) if "names" in group else None,
        {note.attrs["heading"].decode(): list(note.asstr()) for note in notes},
    )


def read(coppice, path, *flags):
    process = coppice.run("convert", path, "as-read.h5", *flags)
    with h5py.File(coppice.folder / "as-read.h5") as file:
        axes = read_axis(file["rows"]), read_axis(file["columns"])
        return Read(file["matrix"][:], *axes, process.stderr)


def write_named(coppice, values, rows=None, columns=None, notes=None):
    """Saves a matrix as GCTX, which carries any text unchanged. `notes` are by "ROW" and "COL"."""
    with h5py.File(coppice.folder / "named.gctx", "w") as file:
        file["0/DATA/0/matrix"] = np.transpose(values)
        for axis, names in (("ROW", rows), ("COL", columns)):
            vectors = (notes or {}).get(axis, {}) | ({"id": names} if names else {})
            for heading, texts in vectors.items():
                file[f"0/META/{axis}/{heading}"] = np.array(texts, dtype=h5py.string_dtype())
    return "named.gctx"
