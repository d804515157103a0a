"""Ward on touching voxels, against scikit-learn."""

import nibabel
import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import ward_tree

REACH = {6: 1, 18: 2, 26: 3}


def save(coppice, name, values):
    nibabel.Nifti1Image(values, np.eye(4)).to_filename(coppice.folder / name)
    return name


def ward(coppice, series, mask, neighbours):
    flags = ("--mask", save(coppice, "mask.nii", mask.astype(np.uint8)), "--neighbors", neighbours)
    summary = coppice.summary("hac", save(coppice, "run.nii", series), *flags, "--tree", "tree.npy")
    return summary, coppice.load("tree.npy")


def in_file_order(series, mask):
    return series.transpose(2, 1, 0, 3)[mask.T].astype(float)


def touching(mask, neighbours):
    return sparse.csr_matrix(
        squareform(pdist(np.argwhere(mask.T), "sqeuclidean") <= REACH[neighbours])
    )


@pytest.mark.sanitized
@pytest.mark.parametrize("neighbours", [6, 18, 26])
@pytest.mark.parametrize(("scans", "kind"), [(1, np.float64), (30, np.float32)])
def test_the_tree_is_scikit_learns(coppice, neighbours, scans, kind):
    random = np.random.default_rng(neighbours)
    series = ndimage.gaussian_filter(random.normal(size=(13, 11, 9, scans)), (0.7, 0.7, 0.7, 0))
    series = (series * random.lognormal(size=(13, 11, 9, 1))).astype(kind)
    islands, _ = ndimage.label(random.random((13, 11, 9)) < 0.8)
    mask = islands == np.bincount(islands[islands > 0]).argmax()

    summary, tree = ward(coppice, series, mask, neighbours)
    children, *_, heights = ward_tree(
        in_file_order(series, mask), connectivity=touching(mask, neighbours), return_distance=True
    )
    assert summary["parts"] == 1
    np.testing.assert_array_equal(tree[:, :2], np.sort(children))
    np.testing.assert_allclose(tree[:, 2], heights, rtol=1e-9)


@pytest.mark.sanitized
@pytest.mark.parametrize("seed", range(3))
def test_with_ties_and_islands_each_merge_is_a_least_touching_pair(coppice, seed):
    random = np.random.default_rng(seed)
    series = random.integers(2, size=(7, 6, 5, 2)).astype(np.float32)
    mask = random.random((7, 6, 5)) < 0.45
    summary, tree = ward(coppice, series, mask, 6)
    assert summary["parts"] == ndimage.label(mask)[1] > 1

    points, touches = in_file_order(series, mask), touching(mask, 6).toarray()
    members = {leaf: [leaf] for leaf in range(len(points))}
    pairs = set(zip(*np.nonzero(np.triu(touches)), strict=True))

    def height(pair):
        a, b = (points[members[node]] for node in pair)
        return np.linalg.norm(a.mean(0) - b.mean(0)) * np.sqrt(2 / (1 / len(a) + 1 / len(b)))

    real = len(points) - summary["parts"]
    for node, (left, right, value, _) in enumerate(tree[:real], len(points)):
        assert (left, right) in pairs
        assert value == pytest.approx(height((left, right)), abs=1e-12)
        assert value <= min(map(height, pairs)) + 1e-12
        members[node] = members[left] + members[right]
        renamed = ({node if end in (left, right) else end for end in pair} for pair in pairs)
        pairs = {tuple(sorted(pair)) for pair in renamed if len(pair) == 2}
    assert tree[real:, 2].min() > tree[:real, 2].max()


def test_neighbours_need_voxels_and_ward(coppice):
    source = coppice.source([1, 2, 3])
    assert "voxels of an image" in coppice.refuse("hac", source, "--neighbors", 6)
    message = coppice.refuse("hac", source, "--neighbors", 6, "--linkage", "single", status=2)
    assert "--linkage ward" in message
