# cython: auto_pickle=False
"""The one bridge between Python and the object layer: values, calls and tables."""

from cpython.buffer cimport (
    PyBUF_STRIDES, PyBuffer_FillInfo, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_GetBuffer
)
from cpython.exc cimport PyErr_CheckSignals, PyErr_SetObject
from cpython.object cimport PyObject_TypeCheck, PyTypeObject
from cpython.pylifecycle cimport Py_AtExit
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.signal cimport SIGINT
from libc.stdint cimport int64_t, uintptr_t
from libcpp cimport bool as cpp_bool
from libcpp.memory cimport shared_ptr
from libcpp.string cimport string
from libcpp.utility cimport move
from libcpp.vector cimport vector

from doppiomd cimport _script_interface as cpp
from doppiomd._script_interface cimport Dtype, ErrorKind, Value, ValueKind

import os
import warnings
import threading
import weakref
from collections.abc import Collection, Mapping
from inspect import Parameter
from numbers import Integral, Real

cdef object ndarray  # saves looking it up for each argument
from numpy import asarray, bool_, dtype, float64, int64, ndarray

from doppiomd._errors import ArgumentError, FileError, GpuError, GpuMemoryError, SimulationError
from doppiomd._tables import ClassTable, Field, MethodTable, ParameterTable

cdef extern from "pythread.h":
    unsigned long PyThread_get_thread_ident()

cdef unsigned long main_thread = threading.main_thread().ident


# Errors

cdef dict exception_types = {
    <int>ErrorKind.invalid_value: ValueError,
    <int>ErrorKind.invalid_argument: ArgumentError,
    <int>ErrorKind.wrong_class: ArgumentError,
    <int>ErrorKind.invalid_index: IndexError,
    <int>ErrorKind.simulation: SimulationError,
    <int>ErrorKind.no_device: GpuError,
    <int>ErrorKind.unsupported_architecture: GpuError,
    <int>ErrorKind.gpu: GpuError,
    <int>ErrorKind.out_of_memory: MemoryError,
    <int>ErrorKind.file: FileError,
}


cdef object of_callbacks = threading.local()  # the exception that has ended this thread's call


cdef exception_for(cpp.Error error):
    exception = vars(of_callbacks).pop("exception", None)
    if exception is not None:
        return exception
    message = error.what().decode(errors="replace")
    cdef cpp.FailedCall failed = error.failed_call()
    if failed.library.empty():
        return exception_types.get(<int>error.kind(), RuntimeError)(message)
    kind = GpuMemoryError if error.kind() == ErrorKind.out_of_memory else GpuError
    exception = kind(message)
    exception.library = failed.library.decode()
    exception.call = failed.call.decode()
    exception.status = failed.status
    return exception


cdef void translate() noexcept:
    """What the handler of a pending signal raises goes first, since it may be why the call failed.

    Left pending, the handler would run while Cython writes the traceback, which drops exceptions.
    """
    exception = exception_for(cpp.current_error())
    try:
        if PyThread_get_thread_ident() == main_thread:
            cpp.resume_signal()
        PyErr_CheckSignals()
    except BaseException as of_handler:
        of_handler.__context__ = exception
        exception = of_handler
    PyErr_SetObject(type(exception), exception)


cdef extern from * namespace "doppio::script" nogil:
    """
    namespace doppio::script {
    // Cython cannot hold a reference that a throwing function returns.
    static Process const* join() { return &join_job(script_classes()); }
    static Class const* find_class(std::string const& name) { return &script_classes().find(name); }
    // Cython would pass the result through temporaries.
    static void call_into(Value& result, Dispatcher* dispatcher, Method const* method, Object* self,
                          List& positional, Keywords& named, auto const& poll) {
      result = dispatcher->call(*method, self, std::move(positional), std::move(named), poll);
    }
    }
    """
    const cpp.Process* join() except +translate
    const cpp.Class* find_class(string) except +translate

    cdef cppclass Dispatcher

    void call_into(
        Value&, Dispatcher*, const cpp.Method*, cpp.Object*, vector[Value]&, cpp.Keywords&,
        const cpp.Poll&
    ) except +translate


# From Python

cdef enum:
    MAX_DIMENSIONS = 4
    MAX_NESTING = 64

cdef tuple numpy_types = (dtype(bool_), dtype(int64), dtype(float64))  # in the order of Dtype
cdef dict dtypes_by_kind = {
    "b": <int>Dtype.boolean,
    "i": <int>Dtype.integer,
    "u": <int>Dtype.integer,
    "f": <int>Dtype.real,
}


# These write in place: a temporary Value costs Cython more than the conversion does.
cdef extern from *:
    """
    template <class T> static void fill(doppio::script::Value& none, T content) {
      std::construct_at(&none, std::move(content));
    }
    """
    void fill[T](Value&, T)


cdef bint is_plain_buffer(const Py_buffer* view) noexcept:
    return PyBuffer_IsContiguous(<Py_buffer*>view, b"C") and <size_t>view.buf % view.itemsize == 0


cdef int from_array(Value& value, array, list borrowed, int depth) except -1:
    element = array.dtype
    kind = dtypes_by_kind.get(element.kind)
    if kind is None:
        return to_value(value, array.tolist(), borrowed, depth + 1)
    if element is not numpy_types[kind]:
        array = asarray(array, numpy_types[kind])

    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
    cdef bint fits = view.ndim <= MAX_DIMENSIONS
    cdef bint can_borrow = fits and is_plain_buffer(&view)
    cdef cpp.Shape shape
    cdef int axis
    if can_borrow:
        for axis in range(view.ndim):
            shape.push_back(view.shape[axis])
        fill(value, cpp.Array.borrow(<Dtype><int>kind, shape, view.buf))
    PyBuffer_Release(&view)
    if not can_borrow:
        return to_value(value, array.copy() if fits else array.tolist(), borrowed, depth + 1)
    borrowed.append(array)
    return 0


cdef int to_values(vector[Value]& values, items, list borrowed, int depth) except -1:
    values.reserve(len(items))
    for item in items:
        values.emplace_back()
        to_value(values.back(), item, borrowed, depth)
    return 0


cdef int to_record(cpp.Keywords& record, dict items, list borrowed, int depth) except -1:
    cdef Py_ssize_t size
    cdef const char* text
    record.reserve(len(items))
    for key, item in items.items():
        name = str(key)
        text = PyUnicode_AsUTF8AndSize(name, &size)
        record.emplace_back()
        record.back().first.assign(text, size)
        to_value(record.back().second, item, borrowed, depth)
    return 0


cdef int to_value(Value& value, item, list borrowed, int depth) except -1:
    """Fills a `value` that is None. Arrays are not copied; `borrowed` keeps them alive."""
    cdef vector[Value] members
    cdef cpp.Keywords record
    if item is None:
        pass
    elif item is True or item is False:
        fill(value, <cpp_bool>(item is True))
    elif isinstance(item, int):
        try:
            fill(value, <int64_t>item)
        except OverflowError:
            raise ArgumentError("an integer must fit into 64 bits") from None
    elif isinstance(item, float):
        fill(value, <double>item)
    elif isinstance(item, str):
        fill(value, <string>item.encode(errors="surrogateescape"))
    elif depth > MAX_NESTING:
        raise ArgumentError("an argument is nested too deeply")
    elif isinstance(item, (list, tuple)):
        to_values(members, item, borrowed, depth + 1)
        fill[vector[Value]](value, move(members))
    elif PyObject_TypeCheck(item, <PyTypeObject*>ndarray):
        from_array(value, item, borrowed, depth)
    elif isinstance(item, Handle) and (<Handle>item).target.get() != NULL:
        fill(value, (<Handle>item).target)
    elif type(item) is dict:
        to_record(record, item, borrowed, depth + 1)
        fill[cpp.Keywords](value, move(record))
    else:
        to_value(value, plain(item), borrowed, depth + 1)
    return 0


cdef plain(item):
    """The built-in value or the array that `item` stands for."""
    if isinstance(item, bool_):
        return bool(item)
    if isinstance(item, Integral):
        return int(item)
    if isinstance(item, Real):
        return float(item)
    if hasattr(type(item), "__array__"):
        return asarray(item)
    if isinstance(item, Collection) and not isinstance(item, (Mapping, bytes)):
        return list(item)
    raise ArgumentError(f"a value of the type {type(item).__name__} cannot be used here")


# To Python

cdef class Buffer:
    """Lends the memory of a returned array to NumPy."""

    cdef Value array

    def __getbuffer__(self, Py_buffer* view, int flags):
        cdef const cpp.Array* array = &self.array.get[cpp.Array]()
        PyBuffer_FillInfo(view, self, <void*>array.data(), array.size_bytes(), False, flags)


cdef to_ndarray(const Value& value):
    cdef Buffer buffer = Buffer.__new__(Buffer)
    buffer.array = value
    cdef const cpp.Array* array = &buffer.array.get[cpp.Array]()
    cdef size_t axis
    shape = [array.shape()[axis] for axis in range(array.shape().size())]
    return ndarray(shape, numpy_types[<int>array.dtype()], buffer)


python_classes = {}
# By address. An object has one handle at a time, so that `is` holds and pickle sees it once.
cdef object live_handles = weakref.WeakValueDictionary()


cdef to_handle(shared_ptr[cpp.Object] target):
    cdef Handle handle = live_handles.get(<size_t>target.get())
    if handle is not None:
        return handle
    python_class = python_classes[target.get().class_info().name.decode()]
    handle = python_class.__new__(python_class)
    handle.target = target
    live_handles[<size_t>target.get()] = handle
    handle._attach()
    return handle


cdef from_value(const Value& value):
    cdef ValueKind kind = value.kind()
    cdef const vector[Value]* members
    cdef const cpp.Keywords* record
    cdef size_t index
    if kind == ValueKind.none:
        return None
    if kind == ValueKind.boolean:
        return value.get[cpp_bool]()
    if kind == ValueKind.integer:
        return value.get[int64_t]()
    if kind == ValueKind.real:
        return value.get[double]()
    if kind == ValueKind.text:
        return value.get[string]().decode(errors="surrogateescape")
    if kind == ValueKind.array:
        return to_ndarray(value)
    if kind == ValueKind.object:
        return to_handle(value.get[shared_ptr[cpp.Object]]())
    if kind == ValueKind.record:
        record = &value.get[cpp.Keywords]()
        return {
            record[0][index].first.decode(): from_value(record[0][index].second)
            for index in range(record.size())
        }
    members = &value.get[vector[Value]]()
    return [from_value(members[0][index]) for index in range(members.size())]


# Calls

cdef Dispatcher* dispatcher = NULL


cdef class Handle:
    """A reference to an object of the object layer."""

    cdef shared_ptr[cpp.Object] target

    def __eq__(self, other):
        if not isinstance(other, Handle):
            return NotImplemented
        return self.target.get() == (<Handle>other).target.get()

    def __hash__(self):
        return <size_t>self.target.get() >> 4


cdef class Method:
    cdef const cpp.Method* method

    def call(self, Handle handle not None, tuple arguments=(), dict keywords=None, /):
        cdef Value result
        self.dispatch(result, handle.target.get(), arguments, keywords)
        return from_value(result)

    def construct(self, Handle handle not None, tuple arguments, dict keywords, /):
        if handle.target.get() != NULL:
            raise RuntimeError("this object is already initialised")
        cdef Value result
        self.dispatch(result, NULL, arguments, keywords)
        handle.target = result.get[shared_ptr[cpp.Object]]()
        live_handles[<size_t>handle.target.get()] = handle

    cdef str last_begun(self, vector[Value]& positional, cpp.Keywords& named):
        """The name of the argument whose conversion has failed."""
        if not named.empty():
            return named.back().first.decode()
        if 0 < positional.size() <= self.method.arguments.size():
            return self.method.arguments[positional.size() - 1].name.decode()
        return "an argument"

    cdef int dispatch(
        self, Value& result, cpp.Object* target, tuple arguments, dict keywords
    ) except -1:
        cdef list borrowed = []
        cdef vector[Value] positional
        cdef cpp.Keywords named
        # With room for the defaults, which the dispatcher fills in.
        positional.reserve(self.method.arguments.size())
        try:
            to_values(positional, arguments, borrowed, 0)
            if keywords:
                to_record(named, keywords, borrowed, 0)
        except ArgumentError as error:
            raise ArgumentError(f"{self.last_begun(positional, named)}: {error}") from None
        cdef cpp.Poll interrupted
        cdef bint sees_signals = PyThread_get_thread_ident() == main_thread
        cdef int ending_signal = 0
        cdef string warning
        if sees_signals:
            interrupted = cpp.watch_signals()
        else:
            interrupted = cpp.watch_ending_signal(&ending_signal)
        try:
            # Every call may have to wait for a lock, whose holder may be waiting for the GIL.
            with nogil:
                call_into(result, dispatcher, self.method, target, positional, named, interrupted)
        finally:
            warning = cpp.take_warning()
            if ending_signal:
                raise SystemExit(ending_signal)
            if not warning.empty():
                warnings.warn(warning.decode(), RuntimeWarning, stacklevel=2)
        if sees_signals:
            cpp.resume_signal()
        return 0


# Callbacks

callbacks = weakref.WeakValueDictionary()  # by key


cdef class Memory:
    cdef shared_ptr[void] held


cdef dict described(const cpp.SharedRows& rows):
    cdef Memory owner = Memory.__new__(Memory)
    owner.held = rows.memory
    return {
        "address": <uintptr_t>rows.memory.get(),
        "shape": (rows.count, 3),
        "dtype": "float64",
        "device": None if rows.device < 0 else rows.device,
        "stream": rows.stream,
        "owner": owner,
    }


cdef double evaluate(int64_t key, const cpp.CallbackFrame& frame, bint again) except? -1:
    callback = callbacks.get(key)
    if callback is None:
        raise SimulationError("a callback has gone with its System, which the script has dropped")
    moment = (frame.edges.x, frame.edges.y, frame.edges.z), frame.time, frame.step
    return callback(
        described(frame.positions), described(frame.forces), *moment, frame.wants_energy, again
    )


cdef cpp_bool call_back(int64_t key, cpp.CallbackFrame& frame) noexcept with gil:
    if hasattr(of_callbacks, "exception"):
        return False
    try:
        try:
            frame.energy = evaluate(key, frame, False)
        except KeyboardInterrupt:
            if PyThread_get_thread_ident() != main_thread:
                raise
            # The step needs its force, so only a second Ctrl-C gives it up.
            frame.energy = evaluate(key, frame, True)
            cpp.defer_signal(SIGINT)
    except BaseException as exception:
        of_callbacks.exception = exception
        return False
    return True


cpp.set_callback_hook(call_back)


def defer_signal(int number):
    """For a handler that needs a System. If this is true, it will be called again when it can."""
    if cpp.is_in_callback():
        cpp.defer_signal(number)
    return cpp.is_in_callback()


# Tables

cdef field_table(const cpp.Field& field):
    default = from_value(field.fallback.value()) if field.fallback.has_value() else Parameter.empty
    return Field(field.name.decode(), field.help.decode(), field.summary().decode(), default)


cdef method_table(const cpp.Method* method):
    if method == NULL:
        return None
    cdef Method entry = Method.__new__(Method)
    entry.method = method
    cdef size_t index
    fields = [field_table(method.arguments[index]) for index in range(method.arguments.size())]
    return MethodTable(method.name.decode(), method.help.decode(), fields, entry)


cdef parameter_table(const cpp.Parameter& entry):
    return ParameterTable(
        field_table(entry.field), method_table(entry.get), method_table(entry.set)
    )


def class_table(str name):
    cdef const cpp.Class* table = find_class(name.encode())
    cdef size_t index
    return ClassTable(
        name,
        table.help.decode(),
        table.attribute.decode(),
        method_table(table.constructor),
        [parameter_table(table.parameters[index]) for index in range(table.parameters.size())],
        [method_table(table.methods[index]) for index in range(table.methods.size())],
    )


def class_names(str family):
    return [name.decode() for name in cpp.script_classes().names(family.encode())]


def watch_signal(int number):
    cpp.watch_signal(number)


def forget_signal():
    cpp.forget_signal()


def spelling_hint(str given, known):
    return cpp.spelling_hint(given.encode(), [name.encode() for name in known]).decode()


# The job. Importing this module joins it, and on ranks other than 0 the import never returns.

cdef void leave_job() noexcept:
    cpp.leave_job()


cdef const cpp.Process* process
with nogil:
    process = join()
if process.dispatcher == NULL:
    if not process.started_mpi:
        raise SystemExit(0)  # whoever started MPI finalises it on the way out
    leave_job()
    os._exit(0)  # unlike SystemExit, this cannot be caught, and works from any thread
dispatcher = <Dispatcher*>process.dispatcher
if not process.claim.empty():
    os.environ[cpp.claim_variable.decode()] = process.claim.decode()
# This runs after Python's own exit handlers and finalisers, which may still use a System.
Py_AtExit(leave_job)
