# cython: auto_pickle=False
"""Arrays that pass to and from NumPy, CuPy and PyTorch without a copy."""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_IsValid, PyCapsule_New
from cpython.ref cimport Py_DECREF, Py_INCREF, PyObject
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free
from libcpp cimport bool as cpp_bool
from libcpp.memory cimport unique_ptr
from libcpp.vector cimport vector

from doppiomd._bridge cimport translate

import math
from collections import deque

import numpy

cdef extern from "Python.h":
    int Py_IsInitialized() nogil

cdef extern from "gpu/handover.hpp" namespace "doppio::gpu" nogil:
    cdef cppclass Parcel:
        uintptr_t address()
        void seal(uintptr_t) except +translate
        cpp_bool is_written() except +translate
        void wait() except +translate
        void hold_back(uintptr_t) except +translate

    unique_ptr[Parcel] make_parcel(int, size_t) except +translate
    void order_streams(int, uintptr_t, uintptr_t) except +translate

cdef enum:
    NO_ORDER = -1  # a consumer names this stream if it orders its work by itself
    LEGACY_STREAM = 1

cdef const char* PLAIN = "dltensor"
cdef const char* VERSIONED = "dltensor_versioned"

cdef dict codes_and_bits = {"float64": (2, 64), "int32": (0, 32), "int64": (0, 64)}
cdef dict kinds_by_code = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


cdef vector[int64_t] row_major_strides(const vector[int64_t]& shape):
    cdef vector[int64_t] strides = vector[int64_t](shape.size(), 1)
    cdef Py_ssize_t axis
    for axis in range(<Py_ssize_t>shape.size() - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return strides


# Export. A consumer may call a deleter on any thread, and after Python has ended.

cdef void release(void* managed, void* manager) noexcept nogil:
    free(managed)
    if Py_IsInitialized():
        with gil:
            Py_DECREF(<object>manager)


cdef void delete_plain(DLManagedTensor* managed) noexcept nogil:
    release(managed, managed.manager)


cdef void delete_versioned(DLManagedTensorVersioned* managed) noexcept nogil:
    release(managed, managed.manager)


cdef void delete_unless_consumed(object capsule) noexcept:
    """A consumer renames the capsule, and calls the deleter itself."""
    if PyCapsule_IsValid(capsule, PLAIN):
        delete_plain(<DLManagedTensor*>PyCapsule_GetPointer(capsule, PLAIN))
    elif PyCapsule_IsValid(capsule, VERSIONED):
        delete_versioned(<DLManagedTensorVersioned*>PyCapsule_GetPointer(capsule, VERSIONED))


cdef void* allocate(size_t size) except NULL:
    cdef void* memory = calloc(1, size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef class Tensor:
    """A row-major array at `address`, for the `from_dlpack` of another library.

    `device` is a GPU's id, or None for the host. Whatever is made from it keeps `owner` alive.
    A consumer's stream waits for the work that `stream` has at the time of the export.
    Consumers older than DLPack 1.0 cannot be told of `readonly`.
    """

    cdef readonly uintptr_t address
    cdef readonly tuple shape
    cdef readonly str dtype
    cdef readonly object device
    cdef object owner
    cdef uintptr_t stream
    cdef bint is_readonly
    cdef vector[int64_t] extents
    cdef vector[int64_t] strides

    def __init__(self, address, shape, str dtype, device, owner, stream=0, readonly=False):
        if dtype not in codes_and_bits:
            raise ValueError(f"dtype must be one of {', '.join(codes_and_bits)}, not {dtype!r}")
        self.extents = shape
        self.shape = tuple(self.extents)
        if min(self.shape, default=0) < 0:
            raise ValueError(f"the shape {self.shape} has a negative length")
        self.strides = row_major_strides(self.extents)
        self.address = address
        self.dtype = dtype
        self.device = device
        self.owner = owner
        self.stream = stream
        self.is_readonly = readonly

    def __repr__(self):
        place = "the host" if self.device is None else f"GPU {self.device}"
        return f"<DLPack tensor of {self.dtype} and shape {self.shape} on {place}>"

    def __dlpack_device__(self):
        return (<int>CPU, 0) if self.device is None else (<int>CUDA, self.device)

    def __dlpack__(self, *, stream=None, max_version=None, dl_device=None, copy=None):
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"{self!r} cannot be exported to another device")
        cdef bint versioned = max_version is not None and max_version[0] >= MAJOR_VERSION
        if copy:
            return self.copy_on_host().capsule(versioned, IS_COPIED)
        if self.device is not None and stream != NO_ORDER:
            self.hold_back(LEGACY_STREAM if stream is None else stream)
        return self.capsule(versioned, READ_ONLY if self.is_readonly else 0)

    @property
    def __array_interface__(self):
        """For `numpy.asarray`: what `from_dlpack` of NumPy 1.26 gives cannot be written."""
        if self.device is not None:
            raise AttributeError("__array_interface__")
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": numpy.dtype(self.dtype).str,
            "data": (self.address, self.is_readonly),
        }

    cdef hold_back(self, uintptr_t consumer):
        order_streams(self.device, self.stream, consumer)

    cdef Tensor copy_on_host(self):
        if self.device is not None:
            raise BufferError(f"{self!r} is not copied here; copy what from_dlpack returns")
        copied = numpy.array(self)
        return Tensor(copied.ctypes.data, self.shape, self.dtype, None, copied)

    cdef capsule(self, bint versioned, uint64_t flags):
        cdef DLTensor tensor
        tensor.data = <void*>self.address
        tensor.device.type, tensor.device.id = self.__dlpack_device__()
        tensor.ndim = self.extents.size()
        tensor.dtype.code, tensor.dtype.bits = codes_and_bits[self.dtype]
        tensor.dtype.lanes = 1
        tensor.shape = self.extents.data()
        tensor.strides = self.strides.data()
        tensor.byte_offset = 0

        cdef DLManagedTensor* plain
        if not versioned:
            plain = <DLManagedTensor*>allocate(sizeof(DLManagedTensor))
            plain[0] = DLManagedTensor(tensor, <PyObject*>self, delete_plain)
            Py_INCREF(self)
            return PyCapsule_New(plain, PLAIN, delete_unless_consumed)
        managed = <DLManagedTensorVersioned*>allocate(sizeof(DLManagedTensorVersioned))
        managed[0] = DLManagedTensorVersioned(
            MAJOR_VERSION, 0, <PyObject*>self, delete_versioned, flags, tensor
        )
        Py_INCREF(self)
        return PyCapsule_New(managed, VERSIONED, delete_unless_consumed)


def wait_for(int device, uintptr_t waiting, uintptr_t other):
    """What the stream `waiting` gets from now on comes after what `other` has got so far."""
    order_streams(device, other, waiting)


# Import

def device_of(array):
    """The id of the GPU that a DLPack array is on; None for the host."""
    kind, number = array.__dlpack_device__()
    if kind in (CPU, CUDA_HOST):
        return None
    if kind in (CUDA, CUDA_MANAGED):
        return int(number)
    raise ValueError(f"DLPack's device type {int(kind)} is neither the host nor a CUDA device")


cdef class Foreign:
    """Keeps the memory of another library's array, and says where that is.

    On a GPU, the array is ready for the work that `stream` gets from now on. `strides` count
    elements.
    """

    cdef readonly uintptr_t address
    cdef readonly tuple shape
    cdef readonly tuple strides
    cdef readonly str dtype
    cdef readonly object device
    cdef object capsule  # never marked as consumed, so it releases the array when it goes

    def __init__(self, array, uintptr_t stream=0):
        self.device = device_of(array)
        ordering = {} if self.device is None else {"stream": stream or <int>LEGACY_STREAM}
        try:
            self.capsule = array.__dlpack__(max_version=(<int>MAJOR_VERSION, 0), **ordering)
        except TypeError:
            self.capsule = array.__dlpack__(**ordering)

        cdef DLManagedTensorVersioned* managed
        if PyCapsule_IsValid(self.capsule, VERSIONED):
            managed = <DLManagedTensorVersioned*>PyCapsule_GetPointer(self.capsule, VERSIONED)
            if managed.major != MAJOR_VERSION:
                raise BufferError(f"version {managed.major} of DLPack is not known")
            self.describe(managed.tensor)
        else:
            self.describe((<DLManagedTensor*>PyCapsule_GetPointer(self.capsule, PLAIN)).tensor)

    cdef describe(self, const DLTensor& tensor):
        cdef int axis
        self.address = <uintptr_t>tensor.data + tensor.byte_offset
        self.shape = tuple([tensor.shape[axis] for axis in range(tensor.ndim)])
        if tensor.strides == NULL:
            self.strides = tuple(row_major_strides(self.shape))
        else:
            self.strides = tuple([tensor.strides[axis] for axis in range(tensor.ndim)])
        lanes = "" if tensor.dtype.lanes == 1 else f"x{tensor.dtype.lanes}"
        self.dtype = f"{kinds_by_code.get(tensor.dtype.code, 'unknown')}{tensor.dtype.bits}{lanes}"


# Results on a GPU

cdef enum:
    MOST_UNDER_WAY = 4  # enough to keep the device busy while the host prepares the next


cdef class Memory:
    cdef unique_ptr[Parcel] parcel
    cdef size_t size


@cython.no_gc_clear
cdef class Result(Tensor):
    """Its owner is a Memory, which goes back among the spare ones."""

    cdef object spare

    def __dealloc__(self):
        if self.spare is not None:
            self.spare.append(self.owner)

    cdef Parcel* parcel(self):
        return (<Memory>self.owner).parcel.get()

    cdef hold_back(self, uintptr_t consumer):
        self.parcel().hold_back(consumer)


@cython.no_gc_clear
cdef class Results:
    """Makes the float64 results of the work on one stream of one GPU.

    It recycles their memory, since freeing it would wait for the device. It also keeps each operand
    until the work is done, or the library of that might put something else there too early.
    """

    cdef readonly int device
    cdef readonly uintptr_t stream
    cdef object spare
    cdef object under_way

    def __init__(self, device, stream):
        self.device = device
        self.stream = stream
        self.spare = deque(maxlen=MOST_UNDER_WAY + 1)
        self.under_way = deque()

    def __dealloc__(self):
        self.retire(0)

    def compute(self, tuple shape, operand, enqueue):
        """`enqueue(address)` gives the stream the work that reads `operand` and writes there."""
        self.retire(MOST_UNDER_WAY - 1)
        cdef Memory memory = self.take(math.prod(shape) * sizeof(double))
        cdef Result result = Result(
            memory.parcel.get().address(), shape, "float64", self.device, memory
        )
        result.spare = self.spare
        enqueue(result.address)
        result.parcel().seal(self.stream)
        self.under_way.append((result, operand))
        return result

    cdef retire(self, Py_ssize_t most_left):
        cdef Result oldest
        cdef Parcel* parcel
        while self.under_way:
            oldest = self.under_way[0][0]
            parcel = oldest.parcel()
            if len(self.under_way) > most_left:
                with nogil:
                    parcel.wait()
            elif not parcel.is_written():
                return
            if self.under_way and self.under_way[0][0] is oldest:  # or another thread was first
                self.under_way.popleft()

    cdef Memory take(self, size_t size):
        cdef Memory memory
        for memory in tuple(self.spare):
            if memory.size == size:
                self.spare.remove(memory)
                return memory
        memory = Memory()
        memory.parcel = make_parcel(self.device, size)
        memory.size = size
        return memory
