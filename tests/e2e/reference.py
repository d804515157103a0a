"""What the answers should be, from SciPy and NumPy."""

import itertools

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance
from scipy.stats import rankdata

TOLERANCE = 1e-9
EXPONENT = 3
GENERAL_LINKAGES = ["single", "complete", "average", "weighted"]
SQUARED_LINKAGES = ["centroid", "median", "ward"]
LINKAGES = GENERAL_LINKAGES + SQUARED_LINKAGES
SUMMED_METRICS = {"euclidean": 2, "sqeuclidean": 1, "cityblock": 1, "minkowski": EXPONENT}
ANGULAR_METRICS = ["cosine", "correlation", "spearman"]
METRICS = [*SUMMED_METRICS, "chebyshev", *ANGULAR_METRICS]
METHODS = [
    *itertools.product(GENERAL_LINKAGES, METRICS),
    *itertools.product(SQUARED_LINKAGES, ["euclidean"]),
]

# The distance from a cluster of size c to the merger of two of sizes a and b, which were at x and y
# from it and at h from each other.
UPDATES = {
    "single": lambda x, y, h, a, b, c: np.minimum(x, y),
    "complete": lambda x, y, h, a, b, c: np.maximum(x, y),
    "average": lambda x, y, h, a, b, c: (a * x + b * y) / (a + b),
    "weighted": lambda x, y, h, a, b, c: (x + y) / 2,
    "centroid": lambda x, y, h, a, b, c: (a * x + b * y) / (a + b) - a * b * h / (a + b) ** 2,
    "median": lambda x, y, h, a, b, c: (x + y) / 2 - h / 4,
    "ward": lambda x, y, h, a, b, c: ((a + c) * x + (b + c) * y - c * h) / (a + b + c),
}


def method_flags(linkage, metric):
    exponent = ["--p", EXPONENT] if metric == "minkowski" else []
    return ["--linkage", linkage, "--metric", metric, *exponent]


def blobs(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    centres = random.normal(0, 2, (6, columns))
    return centres[random.integers(6, size=rows)] + random.normal(size=(rows, columns))


def distances(points, metric):
    """The condensed distances. With missing values, each is over the columns that both rows have,
    and sums are scaled up to all the columns."""
    if not np.isnan(points).any():
        if metric == "spearman":
            return distance.pdist(rankdata(points, axis=1), "correlation")
        return distance.pdist(points, metric, **({"p": EXPONENT} if metric == "minkowski" else {}))

    def between(first, second):
        shared = ~np.isnan(first + second)
        value = distances(np.array([first[shared], second[shared]]), metric)[0]
        if metric in SUMMED_METRICS:
            value *= (len(shared) / shared.sum()) ** (1 / SUMMED_METRICS[metric])
        return value

    return np.array([between(*pair) for pair in itertools.combinations(points, 2)])


def assert_same_tree(tree, expected):
    assert tree.dtype == np.float64
    np.testing.assert_array_equal(tree[:, [0, 1, 3]], expected[:, [0, 1, 3]])
    np.testing.assert_allclose(tree[:, 2], expected[:, 2], rtol=TOLERANCE, atol=1e-14)


def assert_tree_replays(tree, condensed, linkage):
    """Any order of tied merges passes, but each merge must be at the least live distance."""
    hierarchy.is_valid_linkage(tree, throw=True)
    power = 2 if linkage in SQUARED_LINKAGES else 1
    matrix = distance.squareform(condensed)
    matrix **= power
    np.fill_diagonal(matrix, np.inf)
    count = len(matrix)
    assert len(tree) == count - 1
    row_bounds = matrix.min(axis=1)
    sizes = np.ones(count)
    slots = {node: node for node in range(count)}

    for step, (left, right, height, size) in enumerate(tree):
        kept, gone = slots.pop(int(left)), slots.pop(int(right))
        value = matrix[kept, gone]
        slack = power * TOLERANCE * abs(value) + 1e-14
        assert abs(height**power - value) <= slack, f"merge {step} has the wrong height"
        assert size == sizes[kept] + sizes[gone]
        for row in np.flatnonzero(row_bounds < value - slack):
            row_bounds[row] = matrix[row].min()
            assert row_bounds[row] >= value - slack, f"merge {step} is not the nearest pair"

        merged = UPDATES[linkage](
            matrix[kept], matrix[gone], value, sizes[kept], sizes[gone], sizes
        )
        merged[[kept, gone]] = np.inf
        matrix[kept] = matrix[:, kept] = merged
        matrix[gone] = matrix[:, gone] = np.inf
        np.minimum(row_bounds, merged, out=row_bounds)
        row_bounds[[kept, gone]] = merged.min(), np.inf
        sizes[kept] = size
        slots[count + step] = kept


def assert_exact(tree, condensed, linkage):
    """SciPy's own tree where no distances tie, and otherwise one as good."""
    ordered = np.sort(condensed)
    if np.any(np.diff(ordered) <= 1e-14 * ordered[1:]):
        assert_tree_replays(tree, condensed, linkage)
    else:
        assert_same_tree(tree, hierarchy.linkage(condensed, linkage))


def by_first_appearance(labels):
    numbers = {}
    return np.array([numbers.setdefault(label, len(numbers) + 1) for label in labels])
