"""Checks that a fast answer is also the right one."""

import numpy as np
from numpy.typing import ArrayLike

from .datasets import Matrix

TOLERANCE = 1e-9
AUDITED_MERGES = 64


def rounding_floor(points: Matrix) -> float:
    """The absolute error of a peer that subtracts plain means or centred rows."""
    return 1e-14 * float(np.median(np.abs(points).max(axis=1)))


def have_same_heights(points: Matrix, tree: Matrix, answer: Matrix) -> bool:
    heights = answer if answer.ndim == 1 else answer[:, 2]
    return len(tree) == len(heights) and np.allclose(
        np.sort(tree[:, 2]), np.sort(heights), rtol=TOLERANCE, atol=rounding_floor(points)
    )


def is_same_tree(points: Matrix, tree: Matrix, answer: Matrix) -> bool:
    return have_same_heights(points, tree, answer) and np.array_equal(
        tree[:, [0, 1, 3]], answer[:, [0, 1, 3]]
    )


def cluster_means(points: Matrix, tree: Matrix) -> tuple[Matrix, Matrix]:
    """The mean and size of every node, filled in a level at a time."""
    count = len(points)
    children = tree[:, :2].astype(np.int64)
    levels = [0] * count
    for left, right in children.tolist():
        levels.append(max(levels[left], levels[right]) + 1)
    merge_levels = np.array(levels[count:])
    order = np.argsort(merge_levels, kind="stable")

    means = np.concatenate([points, np.empty_like(points[1:])])
    sizes = np.ones(2 * count - 1)
    for merges in np.split(order, np.flatnonzero(np.diff(merge_levels[order])) + 1):
        left, right = children[merges].T
        sizes[count + merges] = sizes[left] + sizes[right]
        share = sizes[right] / sizes[count + merges]
        means[count + merges] = means[left] + share[:, None] * (means[right] - means[left])
    return means, sizes


def passes_ward_audit(points: Matrix, tree: Matrix) -> bool:
    """For data that is tied or too large for a peer: every height follows from the clusters'
    means, and at merges spread over the tree no live cluster was nearer."""
    count = len(points)
    children = tree[:, :2].astype(np.int64)
    if not np.array_equal(np.sort(children, axis=None), np.arange(2 * count - 2)):
        return False
    means, sizes = cluster_means(points, tree)
    floor = rounding_floor(points)

    def ward(first: ArrayLike, second: ArrayLike) -> Matrix:
        a, b = np.asarray(first), np.asarray(second)
        gap = np.linalg.norm(means[a] - means[b], axis=-1)
        return np.asarray(gap * np.sqrt(2 * sizes[a] * sizes[b] / (sizes[a] + sizes[b])))

    heights = tree[:, 2]
    if not np.allclose(ward(*children.T), heights, rtol=TOLERANCE, atol=floor):
        return False
    merged_at = np.full(2 * count - 1, count)
    merged_at[children] = np.arange(count - 1)[:, None]
    for step in np.linspace(0, count - 2, AUDITED_MERGES).astype(int):
        node = children[step, 0]
        live = np.flatnonzero(merged_at[: count + step] >= step)
        if ward(node, live[live != node]).min() < heights[step] * (1 - TOLERANCE) - floor:
            return False
    return bool(np.all(np.diff(heights) >= 0))
