"""A small run of PoP, and what its views should say of it, worked out from the result file."""

import h5py
import numpy as np


class PopRun:
    def __init__(self, coppice):
        points = np.random.default_rng(8).normal(size=(900, 2))
        flags = "--algorithm", "pop", "--linkage", "centroid", "--cells", 16
        coppice.run("hac", coppice.source(points), *flags, "-o", "result.h5")
        with h5py.File(coppice.folder / "result.h5") as file:
            self.points, self.phases, self.cells, self.merges = (
                np.array(file[f"arrays/pop_{name}"])
                for name in ("points", "phases", "cells", "merges")
            )

    def count_shared(self, phase):
        delta, first, count, _, step = self.phases[phase, :5]
        places = dict(enumerate(self.points))
        for a, b, _, _, *point in self.merges[: int(step)]:
            del places[int(max(a, b))]
            places[int(min(a, b))] = point
        places = np.array(list(places.values()))[:, None]
        cells = self.cells[int(first) : int(first + count)]
        is_near = (places >= cells[:, [0, 2]] - delta / 2) & (
            places <= cells[:, [1, 3]] + delta / 2
        )
        return (is_near.all(axis=2).sum(axis=1) > 1).sum()

    def heading(self, phase, separator="; "):
        delta, _, cells, clusters = self.phases[phase, :4]
        return (
            f"Phase {phase + 1} of {len(self.phases)}{separator}{cells:.0f} cells, "
            f"δ = {delta:.4g}, {clusters:.0f} clusters, "
            f"{self.count_shared(phase)} in several cells"
        )

    def low_share(self):
        heights = self.merges[:, 2]
        return f"{np.floor(1000 * np.mean(heights < heights.max() / 10)) / 10:.1f}% are below"
