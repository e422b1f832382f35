"""Operators against NumPy and SciPy, on the host and on a GPU."""

import pickle

import numpy as np
import pytest
import scipy.sparse.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import doppiomd
from doppiomd import _dlpack
from doppiomd.sparse import Operator
from support.engines import Engine
from support.marks import without_gpu
from support.systems import liquid

SIZE = 300
ALGORITHMS = {
    "csr": ["default", "alg_default", "csr_alg1", "csr_alg2", "csr_alg3"],
    "coo": ["default", "alg_default", "coo_alg1", "coo_alg2", "coo_alg3", "coo_alg4"],
}


@pytest.fixture(scope="module", params=["host", pytest.param("gpu", marks=pytest.mark.gpu)])
def context(request):
    return doppiomd.gpu.Context() if request.param == "gpu" else None


on_gpu = pytest.mark.parametrize(
    "context", [pytest.param("gpu", marks=pytest.mark.gpu)], indirect=True
)


def dense_of(size, rows, columns, values):
    dense = np.zeros((size, size))
    np.add.at(dense, (np.array(rows, int), np.array(columns, int)), values)
    return dense


def random_operator(context):
    """Not symmetric, with empty rows and repeated entries; and the same as a dense matrix."""
    rng = np.random.default_rng(1)
    entries = (
        rng.integers(SIZE // 2, size=4000) * 2,
        rng.integers(SIZE, size=4000),
        rng.normal(size=4000),
    )
    return Operator(SIZE, *entries, context=context), dense_of(SIZE, *entries)


def operand(*shape):
    return np.random.default_rng(2).normal(size=(SIZE, *shape))


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert_allclose(found, expected, 0, 1e-12)


@pytest.mark.parametrize("index_bits", [32, 64])
@pytest.mark.parametrize(
    ("form", "algorithm"), [(form, name) for form, names in ALGORITHMS.items() for name in names]
)
def test_products(context, form, algorithm, index_bits):
    operator, dense = random_operator(context)
    operator = operator.asformat(form)
    operator.algorithm, operator.index_bits = algorithm, index_bits
    assert (operator.T.format, operator.T.algorithm) == (form, algorithm)
    assert operator.T.device == operator.device == (context and context.device)
    for shape in (), (1,), (5,), (0,), (2,), (3,), (40,), ():
        for x in operand(*shape), 2 * operand(*shape):
            assert_close(operator @ x, dense @ x)
    assert_close(operator.T @ operand(4), dense.T @ operand(4))


@pytest.mark.parametrize("form", ALGORITHMS)
@pytest.mark.parametrize("shape", [(), (7,)])
def test_the_default_repeats(context, form, shape):
    products = [random_operator(context)[0].asformat(form) @ operand(*shape) for _ in range(3)]
    assert_array_equal(products[1:], products[:-1])


def test_other_operands_on_the_host(context):
    operator, dense = random_operator(context)
    x = operand(6)
    for other in (
        x[:, ::2],
        np.asfortranarray(x),
        x.astype("f4"),
        x.astype(int),
        x + 2j * x,
        x.tolist(),
    ):
        assert_close(operator @ other, dense @ other)
    assert_close(operator @ _dlpack.Tensor(x.ctypes.data, x.shape, "float64", None, x), dense @ x)
    assert_close(x.T @ operator, x.T @ dense)
    x[:] = np.nan
    assert np.isnan(operator @ x).any()
    assert_close(operator @ operand(6), dense @ operand(6))


def test_scipy_takes_it_as_a_linear_operator(context):
    operator, dense = random_operator(context)
    linear = scipy.sparse.linalg.aslinearoperator(operator)
    assert_close(linear.H @ operand(3), dense.T @ operand(3))
    largest = scipy.sparse.linalg.svds(operator, 2, v0=operand(), return_singular_vectors=False)
    assert_allclose(np.sort(largest), np.linalg.svd(dense, compute_uv=False)[1::-1])


@st.composite
def entries(draw):
    size = draw(st.integers(0, 6))
    index = st.integers(0, max(size - 1, 0))
    # Whole numbers add up exactly, in any order.
    listed = draw(st.lists(st.tuples(index, index, st.integers(-9, 9)), max_size=5 * size))
    return size, *([entry[k] for entry in listed] for k in range(3))


@settings(max_examples=60)
@given(
    entries(),
    st.sampled_from(["csr", "coo"]),
    st.sampled_from([0, 1]),
    st.sampled_from([None, "lower", "upper"]),
)
def test_every_view_shows_the_same_matrix(context, entries, form, base, triangle):
    operator, dense, size = Operator(*entries, form, context), dense_of(*entries), entries[0]
    assert (operator.shape, operator.nnz) == (
        dense.shape,
        len(set(zip(*entries[1:3], strict=True))),
    )
    assert_array_equal(operator @ np.eye(size), dense)
    assert_array_equal(operator.T.to_scipy().toarray(), dense.T)
    assert operator.to_scipy().format == form

    rows, columns, values = operator.arrays(base, triangle)
    assert rows.dtype == columns.dtype == np.int32
    if form == "csr":
        assert rows[0] == base
        rows = np.repeat(np.arange(size), np.diff(rows)) + base
    assert (np.diff(rows * size + columns) > 0).all()
    part = {None: dense, "lower": np.tril(dense), "upper": np.triu(dense)}[triangle]
    assert_array_equal(dense_of(size, rows - base, columns - base, values), part)


@pytest.mark.parametrize("way", ["pickle", "save"])
def test_it_comes_back_on_the_host(context, way, tmp_path):
    operator = random_operator(context)[0].asformat("coo")
    operator.algorithm, operator.index_bits = "coo_alg4", 64
    for saved in operator, Operator(context=context):
        if way == "pickle":
            loaded = pickle.loads(pickle.dumps(saved))
        else:
            doppiomd.System([1, 1, 1]).save(tmp_path / "state.h5", extra={"A": saved})
            loaded = doppiomd.load(tmp_path / "state.h5").extra["A"]
        assert loaded.get_params() == saved.get_params() | {"device": None, "stream": None}
        for found, expected in zip(loaded.arrays(), saved.arrays(), strict=True):
            assert_array_equal(found, expected, strict=True)


def test_a_format_keeps_only_an_algorithm_that_fits():
    operator = Operator(2)
    operator.algorithm = "CSR_ALG2"
    assert operator.asformat("csr").algorithm == "csr_alg2"
    assert operator.asformat("coo").algorithm == "default"


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda a: setattr(a, "algorithm", "coo_alg2"), ValueError, "not fit the format 'csr'"),
        (lambda a: setattr(a, "algorithm", "fast"), ValueError, "must be one of 'default'"),
        (lambda a: setattr(a, "index_bits", 16), ValueError, "32 or 64"),
        (lambda a: a.asformat("csc"), ValueError, "must be one of 'csr', 'coo'"),
        (lambda a: a.arrays(base=2), ValueError, "base must be"),
        (lambda a: a.arrays(triangle="left"), ValueError, "must be one of 'lower', 'upper'"),
        (lambda a: a @ np.ones(3), ValueError, r"with 2 rows, not of shape \(3,\)"),
        (lambda a: a @ np.ones((2, 2, 2)), ValueError, "a vector or a matrix"),
        (lambda a: a @ 1.0, ValueError, "a vector or a matrix"),
        (lambda a: a @ ["a", "b"], TypeError, "x"),
        (lambda a: a @ _dlpack.Tensor(8, (2,), "float64", 0, None), ValueError, "is on the host"),
        (lambda a: a._multiply_on_device(8, 8), RuntimeError, "is on the host"),
        (lambda _: Operator(2, [2], [0], [1.0]), ValueError, "outside a matrix of size 2"),
        (lambda _: Operator(2, [0], [0], []), ValueError, "the same length"),
        (lambda _: Operator(2, [0], [0], [np.nan]), ValueError, "finite"),
    ],
)
def test_refusals(action, error, message):
    operator = Operator(2, [0], [1], [3.0])
    with pytest.raises(error, match=message):
        action(operator)
    assert (operator @ [1, 2]).tolist() == [6, 0]


@without_gpu
def test_asking_for_a_gpu_raises_without_one():
    with pytest.raises(doppiomd.gpu.GpuError, match="CUDA error: "):
        Operator(2, context=doppiomd.gpu.Context())


def test_a_closed_context_is_refused():
    (context := doppiomd.gpu.Context()).close()
    with pytest.raises(RuntimeError, match="closed"):
        Operator(2, context=context)


@on_gpu
@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_device_arrays_stay_on_the_device(context, library):
    arrays = pytest.importorskip(library)
    operator, dense = random_operator(context)
    x = operand(7)
    there = arrays.asarray(x, **{"device": "cuda"} if library == "torch" else {})
    for view in (
        lambda a: a,
        lambda a: a[:, 3],
        lambda a: a[:, 1:4],
        lambda a: a[:, ::2],
        lambda a: a[:, :1],
        lambda a: a.reshape(-1)[1 : SIZE + 1],
        lambda a: a.reshape(7, SIZE).T,
    ):
        product = operator @ view(there)
        assert product.__dlpack_device__() == (2, operator.device)
        assert_close(np.array(arrays.from_dlpack(product).tolist()), dense @ view(x))
    with pytest.raises(TypeError, match="float64, not float32"):
        operator @ arrays.asarray(there, dtype=arrays.float32)
    with pytest.raises(ValueError, match=f"with {SIZE} rows"):
        operator @ there[1:]


@on_gpu
def test_results_are_ordered_and_not_overwritten(context):
    torch = pytest.importorskip("torch")
    operator, dense = random_operator(context)
    x = torch.asarray(operand(), device="cuda")
    operator @ x  # the first product waits for its upload
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        products = [operator @ (operator @ (k * x)) for k in range(12)]
    for k, product in enumerate(products):
        found = torch.from_dlpack(product).cpu().numpy()
        assert_allclose(found, k * dense @ dense @ operand(), 0, 1e-10)


@pytest.mark.gpu
@pytest.mark.parametrize("mode", ["gpu-cuda", "gpu-library"])
def test_it_follows_its_context_until_that_closes(mode):
    cupy = pytest.importorskip("cupy")
    system = liquid((5, 5, 5)).build(Engine(mode, "fp64"))
    hessian, context = system.analysis.hessian(), system.context
    x = np.random.default_rng(1).normal(size=hessian.size)
    expected = hessian.to_scipy() @ x
    for change in (
        lambda: setattr(system, "acceleration", "none"),
        context.libraries["cusparse"].release,
        lambda: setattr(context, "compute_capability_target", (8, 0)),
    ):
        change()
        assert_allclose(hessian @ x, expected, 0, 1e-9)
        assert context.libraries["cusparse"].loaded

    product = hessian @ cupy.asarray(x)
    context.close()
    assert_allclose(cupy.from_dlpack(product).get(), expected, 0, 1e-9)
    for late in x, cupy.asarray(x):
        with pytest.raises(RuntimeError, match="closed"):
            hessian @ late
    assert_array_equal(hessian.to_scipy() @ x, expected)
