"""HDF5 files as h5py writes them, in each convention, and those that must be refused."""

import gzip

import h5py
import numpy as np
import pytest
from coppice_process import IRIS, ROOT
from matrix_files import read
from numpy.testing import assert_array_equal
from scipy import sparse

pytestmark = pytest.mark.sanitized

VALUES = np.array([[1.0, 0, 2], [0, 0, 0], [0, 3, 0], [4, 0, 5]])
ROWS, COLUMNS = ["a", "b", "c", "é"], ["x", "y", "z"]


def texts(values):
    return np.array(values, dtype=h5py.string_dtype())


@pytest.fixture
def create(coppice):
    return lambda **options: h5py.File(coppice.folder / "data.h5", "w", **options)


def put_sparse(group, matrix):
    group["data"], group["indices"], group["indptr"] = matrix.data, matrix.indices, matrix.indptr
    return group


def put_anndata(file, matrix, rows=ROWS, columns=COLUMNS):
    if sparse.issparse(matrix):
        group = put_sparse(file.create_group("X"), matrix)
        group.attrs.update({"encoding-type": f"{matrix.format}_matrix", "shape": matrix.shape})
    else:
        file["X"] = matrix
    for frame, names in (("obs", rows), ("var", columns)):
        file[f"{frame}/_index"] = texts(names)
        file[frame].attrs["_index"] = "_index"


@pytest.mark.parametrize("kind", ["<f8", ">f4", "f2", "i1", ">i2", "u4", "i8", "?"])
def test_every_type_of_number_is_read(coppice, create, kind):
    with create() as file:
        file["deep/down/values"] = VALUES.astype(kind)
    assert_array_equal(read(coppice, "data.h5").values, VALUES.astype(kind))


@pytest.mark.parametrize("seed", range(6))
def test_any_chunking_gives_the_same_values_also_transposed(coppice, create, seed):
    random = np.random.default_rng(seed)
    shape = [(700, 500), (3, 140_000), (140_000, 2)][seed % 3]
    values = random.normal(size=shape).astype(random.choice(["f4", "f8"]))
    values[random.random(shape) < 0.1] = np.nan
    chunks = tuple(random.integers(length // 20 + 1, length + 1) for length in shape)
    with create() as file:
        file.create_dataset("0/DATA/0/matrix" if seed % 2 else "x", data=values, chunks=chunks)
    assert_array_equal(read(coppice, "data.h5").values, values.T if seed % 2 else values)


def test_siblings_name_and_annotate_the_axis_that_they_fit(coppice, create):
    with create() as file:
        file["g/values"] = VALUES
        file["g/class"] = texts(["p", "q", "p", "p"])
        file["g/things"] = np.array([name.encode() for name in ROWS])
        file["g/weight"] = np.array([0.1, np.nan, 2, 3], dtype="f4")
        file["g/sample_id"] = [7, 8, 9]
        file["g/other"] = [1, 2]
    data = read(coppice, "data.h5")
    assert data.rows.names == ROWS
    assert data.rows.annotations == {"class": list("pqpp"), "weight": ["0.1", "", "2", "3"]}
    assert (data.columns.names, data.columns.annotations) == (["7", "8", "9"], {})


def test_square_matrix_takes_only_names_that_say_their_axis(coppice, create):
    with create() as file:
        file["m"] = np.eye(3)
        file["colnames"], file["genes"] = texts(COLUMNS), texts(ROWS[:3])
    data = read(coppice, "data.h5")
    assert (data.rows.names, data.columns.names) == (None, COLUMNS)
    assert "genes may be about its rows or its columns" in data.warnings


def test_several_matrices_are_listed_and_dataset_chooses(coppice, create):
    with create() as file:
        file["raw"], file["g/scaled"], file["vector"] = VALUES, 2 * VALUES, np.arange(5)
        file["alias"] = h5py.SoftLink("/raw")
    assert "/g/scaled, /raw; choose one with --dataset" in coppice.refuse("info", "data.h5")
    assert "/g/scaled, /raw" in coppice.refuse("info", "data.h5", "--dataset", "absent")
    assert "is a group" in coppice.refuse("info", "data.h5", "--dataset", "g")
    assert_array_equal(read(coppice, "data.h5", "--dataset", "g/scaled").values, 2 * VALUES)
    assert_array_equal(read(coppice, "data.h5", "--dataset", "alias").values, VALUES)
    assert read(coppice, "data.h5", "--dataset", "/vector").values.shape == (5, 1)
    assert "does not apply" in coppice.refuse("info", IRIS, "--dataset", "x", status=2)


def test_gzipped_file_and_one_with_a_user_block_are_read(coppice, create):
    with create(userblock_size=1024) as file:
        file["x"] = VALUES
    coppice.write("packed", gzip.compress((coppice.folder / "data.h5").read_bytes()))
    assert_array_equal(read(coppice, "data.h5").values, VALUES)
    assert_array_equal(read(coppice, "packed").values, VALUES)


def test_matlab_stores_its_matrices_the_other_way(coppice, create):
    with create(userblock_size=512) as file:
        file["A"] = VALUES.T
    with (coppice.folder / "data.h5").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file, Platform: GLNXA64")
    assert_array_equal(read(coppice, "data.h5").values, VALUES)


def test_gctx_has_metadata_on_both_axes(coppice, create):
    with create() as file:
        file["0/DATA/0/matrix"] = VALUES.T
        file["0/META/ROW/id"], file["0/META/ROW/dose"] = [5720, 7, 8, 9], [0.5, -666, 10, 1]
        file["0/META/COL/id"], file["0/META/COL/cell"] = texts(COLUMNS), [b"A375", b"-666", b"PC3"]
    data = read(coppice, "data.h5")
    assert_array_equal(data.values, VALUES)
    assert (data.rows.names[0], data.columns.names) == ("5720", COLUMNS)
    assert data.rows.annotations == {"dose": ["0.5", "", "10", "1"]}
    assert data.columns.annotations == {"cell": ["A375", "", "PC3"]}


def test_loom_has_attributes_on_both_axes(coppice, create):
    with create() as file:
        file["matrix"], file["row_attrs/Gene"] = VALUES, texts(ROWS)
        file["col_attrs/CellID"], file["col_attrs/cluster"] = texts(COLUMNS), [1, 2, 1]
        file["col_attrs/tsne"] = np.ones((3, 2))
    data = read(coppice, "data.h5")
    assert (data.rows.names, data.columns.names) == (ROWS, COLUMNS)
    assert data.columns.annotations == {"cluster": ["1", "2", "1"]}


@pytest.mark.parametrize(
    ("place", "ids", "symbols"),
    [("matrix", "features/id", "features/name"), ("GRCh38", "genes", "gene_names")],
)
def test_10x_is_genes_by_cells_even_when_square(coppice, create, place, ids, symbols):
    with create() as file:
        group = put_sparse(file.create_group(place), sparse.csc_matrix(VALUES[:3].astype("i4")))
        group["shape"], group["barcodes"] = [3, 3], texts(COLUMNS)
        group[ids], group[symbols] = texts(ROWS[:3]), texts(["A", "B", "C"])
    data = read(coppice, "data.h5")
    assert_array_equal(data.values, VALUES[:3])
    assert (data.rows.names, data.columns.names) == (ROWS[:3], COLUMNS)
    assert data.rows.annotations == {"symbol": ["A", "B", "C"]}


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
@pytest.mark.parametrize("shape", [(1, 1), (40, 40), (1500, 900)])
def test_anndata_gives_the_same_matrix_dense_or_sparse(coppice, create, form, shape):
    values = np.random.default_rng(1).poisson(2, shape).astype("f4") + np.eye(*shape, dtype="f4")
    rows, columns = ([f"n{i}" for i in range(length)] for length in shape)
    with create() as file:
        put_anndata(file, form(values), rows, columns)
    data = read(coppice, "data.h5")
    assert_array_equal(data.values, values)
    assert (data.rows.names, data.columns.names) == (rows, columns)


def test_sparse_entries_may_be_unordered_or_repeated(coppice, create):
    matrix = sparse.csr_matrix(([1.0, 2, 4], [2, 0, 2], [0, 3, 3, 3, 3]), shape=(4, 3))
    with create() as file:
        put_anndata(file, matrix)
    assert_array_equal(read(coppice, "data.h5").values, matrix.toarray())


def test_anndata_columns_of_every_encoding_become_annotations(coppice, create):
    with create() as file:
        put_anndata(file, VALUES)
        obs = file["obs"]
        obs["type/codes"], obs["type/categories"] = [1, -1, 0, 1], texts(["B", "T"])
        obs["age/values"], obs["age/mask"] = [30, 1, 50, 60], [False, True, False, False]
        obs["old"], obs["__categories/old"] = [0, 0, 1, 0], texts(["u", "v"])
        obs["doublet"] = [True, False, False, False]
        obs["bad/codes"], obs["bad/categories"] = [0, 0, 0, 2], texts(["B", "T"])
        obs.attrs["column-order"] = texts(["type", "age", "old", "bad", "doublet"])
    data = read(coppice, "data.h5")
    assert data.rows.annotations == {
        "type": ["T", "", "B", "T"],
        "age": ["30", "", "50", "60"],
        "old": ["u", "u", "v", "u"],
        "doublet": ["TRUE", "FALSE", "FALSE", "FALSE"],
    }
    assert "no category for the code 2; the annotation bad is left out" in data.warnings


def test_anndata_layers_and_embeddings_keep_their_names(coppice, create):
    with create() as file:
        put_anndata(file, VALUES)
        file["layers/counts"], file["obsm/X_pca"] = 2 * VALUES, VALUES[:, :2]
    assert coppice.summary("info", "data.h5")["dataset"] == "/X"
    layer = read(coppice, "data.h5", "--dataset", "layers/counts")
    assert (layer.values.sum(), layer.columns.names) == (2 * VALUES.sum(), COLUMNS)
    embedding = read(coppice, "data.h5", "--dataset", "obsm/X_pca")
    assert (embedding.rows.names, embedding.columns.names) == (ROWS, None)


def test_anndata_of_before_2020_keeps_its_frames_as_records(coppice, create):
    with create() as file:
        group = put_sparse(file.create_group("X"), sparse.csr_matrix(VALUES))
        group.attrs.update({"h5sparse_format": "csr", "h5sparse_shape": VALUES.shape})
        file["obs"] = np.array(
            list(zip("abcd", [0, 1, 1, 0], strict=True)), [("index", "S4"), ("louvain", "i1")]
        )
        file["var"] = np.array([(name,) for name in COLUMNS], [("index", "S1")])
        file["uns/louvain_categories"] = texts(["B", "T"])
    data = read(coppice, "data.h5")
    assert_array_equal(data.values, VALUES)
    assert (data.rows.names, data.columns.names) == (list("abcd"), COLUMNS)
    assert data.rows.annotations == {"louvain": list("BTTB")}


def test_result_file_is_data_too(coppice):
    coppice.run("hac", IRIS, "--scale", "columns", "-o", "result.h5")
    coppice.write("result.h5.gz", gzip.compress((coppice.folder / "result.h5").read_bytes()))
    expected = read(coppice, IRIS, "--scale", "columns")
    for name in ("result.h5", "result.h5.gz"):
        data = read(coppice, name)
        assert_array_equal(data.values, expected.values)
        assert (data.rows, data.columns) == (expected.rows, expected.columns)


def test_stored_matrix_file_is_read(coppice):
    data = read(coppice, ROOT / "tests/fixtures/v1/matrix.h5")
    assert data.values.tolist() == [[0, 0], [0, 1], [10, 10], [10, 11]]
    assert (data.rows.names, data.columns.names) == (list("abcd"), ["x", "y"])
    assert data.rows.annotations == {"kind": list("ppqq")}


@pytest.mark.parametrize(
    ("part", "values", "message"),
    [
        ("indices", [0, 3, 1, 0, 2], "entry 2 of its indices is 3, outside 0 to 2"),
        ("indices", [0, 2, -1, 0, 2], "entry 3 of its indices is -1"),
        ("indices", [0, 2, 1, 0], "5 values but 4 indices"),
        ("indices", [0.0, 2, 1, 0, 2], "not a vector of integers"),
        ("indptr", [0, 3, 2, 3, 5], "indptr does not rise"),
        ("indptr", [0, 2, 2, 3, 4], "indptr does not rise"),
        ("indptr", [0, 2, 2, 3, 2**62], "indptr does not rise"),
        ("indptr", [1, 2, 2, 3, 5], "indptr does not rise"),
        ("indptr", [0, 2, 2, 5], "its indptr has 4 entries"),
        ("data", [1, 2, np.inf, 4, 5], "row 3, column 2 is infinite"),
    ],
)
def test_unsound_sparse_matrix_is_refused(coppice, create, part, values, message):
    with create() as file:
        put_anndata(file, sparse.csr_matrix(VALUES))
        del file["X"][part]
        file["X"][part] = values
    assert message in coppice.refuse("info", "data.h5")


@pytest.mark.parametrize("shape", [(12_000, 12_000), (10**9, 10**8), (2**40, 2**20)])
def test_small_file_that_claims_a_huge_shape_is_refused(coppice, create, shape):
    with create() as file:
        file.create_dataset("x", shape, "f8", chunks=(10, 10))[0, 0] = 1
    assert f"claims {shape[0]} x {shape[1]} values" in coppice.refuse("info", "data.h5")


@pytest.mark.parametrize(("columns", "message"), [(10**7, "3 entries"), (2**62, "past the limit")])
def test_sparse_matrix_that_claims_a_huge_shape_is_refused(coppice, create, columns, message):
    with create() as file:
        put_anndata(file, sparse.csr_matrix(VALUES))
        file["X"].attrs["shape"] = (4, columns)
    assert message in coppice.refuse("info", "data.h5")


@pytest.mark.parametrize("way", ["link", "through", "storage", "virtual"])
def test_nothing_is_read_from_another_file(coppice, create, way):
    other = coppice.folder / "other.h5"
    with h5py.File(other, "w") as file:
        file["x"] = VALUES
    with create() as file:
        if way == "link":
            file["x"] = h5py.ExternalLink(other, "x")
        elif way == "through":
            file["g"], file["x"] = h5py.ExternalLink(other, "/"), h5py.SoftLink("/g/x")
        elif way == "storage":
            file.create_dataset("x", (4, 3), "u1", external=[(str(other), 0, 12)])
        else:
            layout = h5py.VirtualLayout((4, 3), "f8")
            layout[:] = h5py.VirtualSource(other, "x", (4, 3))
            file.create_virtual_dataset("x", layout)
    for flags in ([], ["--dataset", "x"]):
        assert "refers to another file" in coppice.refuse("info", "data.h5", *flags)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": np.ones((50, 50)), "compression": "lzf"}, 'filter "lzf" (number 32000)'),
        ({"data": np.ones((2, 2, 2))}, "has 3 dimensions"),
        ({"data": np.ones((2, 2), complex)}, "real numbers"),
        ({"data": np.ones((0, 2))}, "has no rows"),
        ({"shape": (5, 5), "dtype": "f8"}, "not written in full"),
    ],
)
def test_data_set_that_cannot_be_read_says_why(coppice, create, options, message):
    with create() as file:
        file.create_dataset("x", **options)
    plugins = {"HDF5_PLUGIN_PATH": str(coppice.folder)}
    assert message in coppice.refuse("info", "data.h5", "--dataset", "x", env=plugins)


def test_packed_values_get_a_warning(coppice, create):
    with create() as file:
        file["x"] = VALUES
        file["x"].attrs["scale_factor"] = 0.5
    assert "scale_factor is not applied" in read(coppice, "data.h5").warnings


def test_missing_integer_of_r_is_missing(coppice, create):
    with create() as file:
        file["x"] = np.array([[1, -(2**31)]], "i4")
        file["x"].attrs["rhdf5-NA.OK"] = 1
    assert_array_equal(read(coppice, "data.h5").values, [[1, np.nan]])


def test_cut_file_is_refused(coppice, create):
    with create() as file:
        file["x"] = np.ones((100, 100))
    coppice.write("cut.h5", (coppice.folder / "data.h5").read_bytes()[:40_000])
    assert "cut short" in coppice.refuse("info", "cut.h5")
