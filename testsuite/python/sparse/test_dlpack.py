"""Arrays that pass to and from other libraries."""

import weakref

import numpy as np
import pytest

from doppiomd._dlpack import Foreign, Tensor


def tensor_of(array, **options):
    return Tensor(array.ctypes.data, array.shape, array.dtype.name, None, array, **options)


class BeforeVersion1:
    """Passes a tensor on as a library does that knows no versions."""

    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, stream=None):
        return self.tensor.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.tensor.__dlpack_device__()


@pytest.mark.parametrize("dtype", ["float64", "int32", "int64"])
@pytest.mark.parametrize("shape", [(), (0, 3), (5,), (2, 3, 4)])
@pytest.mark.parametrize("passed_on", [lambda tensor: tensor, BeforeVersion1])
def test_numpy_sees_the_same_memory(dtype, shape, passed_on):
    array = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
    seen = np.from_dlpack(passed_on(tensor_of(array)))
    np.testing.assert_array_equal(seen, array, strict=True)
    assert seen.size == 0 or np.shares_memory(seen, array)


@pytest.mark.parametrize(
    "export",
    [
        np.from_dlpack,
        np.asarray,
        Foreign,
        lambda tensor: np.from_dlpack(BeforeVersion1(tensor)),
        lambda tensor: tensor.__dlpack__(),
        lambda tensor: tensor.__dlpack__(max_version=(1, 0)),
    ],
)
def test_the_owner_lives_as_long_as_an_export(export):
    array = np.zeros(3)
    owner, exported = weakref.ref(array), export(tensor_of(array))
    del array
    assert owner() is not None
    del exported
    assert owner() is None


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.3.0", reason="needs DLPack 1.0")
def test_writing_and_copying():
    array = np.zeros(3)
    np.from_dlpack(tensor_of(array))[0] = 1
    np.asarray(tensor_of(array))[1] = 2
    np.from_dlpack(tensor_of(array), copy=True)[2] = 3
    assert array.tolist() == [1, 2, 0]
    assert not np.from_dlpack(tensor_of(array, readonly=True)).flags.writeable
    assert not np.asarray(tensor_of(array, readonly=True)).flags.writeable


@pytest.mark.parametrize("passed_on", [lambda array: array, BeforeVersion1])
def test_a_foreign_array_is_described(passed_on):
    array = np.zeros((6, 8), np.float32)[1::2, 2:].T
    seen = Foreign(passed_on(array))
    assert (seen.address, seen.shape, seen.strides) == (array.ctypes.data, (6, 3), (1, 16))
    assert (seen.dtype, seen.device) == ("float32", None)


def test_refusals():
    with pytest.raises(ValueError, match="dtype must be one of"):
        tensor_of(np.zeros(3, np.float32))
    with pytest.raises(ValueError, match="negative length"):
        Tensor(0, (-1,), "int32", None, None)
    with pytest.raises(BufferError, match="another device"):
        tensor_of(np.zeros(3)).__dlpack__(dl_device=(2, 0))


@pytest.mark.gpu
@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_a_consumer_waits_for_the_stream(library):
    torch, consumer = pytest.importorskip("torch"), pytest.importorskip(library)
    values, stream = torch.zeros((2, 3), dtype=torch.float64, device="cuda"), torch.cuda.Stream()
    tensor = Tensor(values.data_ptr(), (2, 3), "float64", 0, values, stream.cuda_stream)
    assert consumer.from_dlpack(tensor).sum().item() == 0  # and the kernel is compiled by now
    with torch.cuda.stream(stream):
        torch.cuda._sleep(10**8)
        values += 1
    assert consumer.from_dlpack(tensor).sum().item() == 6
