"""The object layer by name, through the bridge of Python and through the C interface."""

import ctypes
from pathlib import Path

import numpy as np

from doppiomd import _bridge

# The module that defines them has made a Python class of each table.
from doppiomd.io.writer import h5md  # noqa: F401

TABLES = {name: _bridge.class_table(name) for name in _bridge.python_classes}
AN_OBJECT = "an object"  # stands for one in a result


class RefusedError(Exception):
    """A call has failed in one of the documented ways, and not for lack of memory."""


class Bridge:
    class Handle(_bridge.Handle):
        pass

    def create(self, kind, /, **arguments):
        made = self.Handle()
        made.table = TABLES[kind]
        self._run(made.table.constructor.entry.construct, made, (), arguments)
        return made

    def call(self, target, method, /, **arguments):
        return self._run(target.table.method(method).entry.call, target, (), arguments)

    def get(self, target, name):
        return self._run(self._parameter(target, name).getter.entry.call, target)

    def set(self, target, name, value):
        self._run(self._parameter(target, name).setter.entry.call, target, (value,))

    @staticmethod
    def _parameter(target, name):
        return next(each for each in target.table.parameters if each.field.name == name)

    def _run(self, function, *arguments):
        try:
            return self._plain(function(*arguments))
        except (ValueError, IndexError, RuntimeError) as error:
            raise RefusedError(error) from None

    def _plain(self, result):
        if isinstance(result, dict):
            result = list(result.items())
        if isinstance(result, list | tuple):
            return [self._plain(member) for member in result]
        return AN_OBJECT if isinstance(result, _bridge.Handle) else result


class Value(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("dimensions", ctypes.c_int32),
        ("shape", ctypes.c_int64 * 4),
        ("integer", ctypes.c_int64),
        ("real", ctypes.c_double),
        ("data", ctypes.c_void_p),
        ("handle", ctypes.c_void_p),
    )


class Argument(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("value", Value))


NONE, BOOLEAN, INTEGER, REAL, TEXT, OBJECT, LIST = range(7)
DTYPES = {BOOLEAN: np.bool_, INTEGER: np.int64, REAL: np.float64}
# DOPPIO_INVALID_TYPE to DOPPIO_NO_DEVICE, and DOPPIO_EXCEPTION.
REFUSALS = {3, 4, 5, 6, 10}


class CInterface:
    class Handle(ctypes.c_void_p):
        def __del__(self):
            self.library.doppio_destroy(self)

    def __init__(self):
        maps = Path("/proc/self/maps").read_text().split()
        self.library = ctypes.CDLL(next(word for word in maps if "/libdoppio.so" in word))
        self.library.doppio_last_error.restype = ctypes.c_char_p
        self._check(self.library.doppio_initialize(ctypes.byref(ctypes.c_int())))

    def create(self, kind, /, **arguments):
        made = self.Handle()
        made.library, made.table = self.library, TABLES[kind]
        kept = []
        given = self._arguments(arguments, kept)
        self._check(self.library.doppio_create(kind.encode(), *given, ctypes.byref(made)))
        return made

    def call(self, target, method, /, **arguments):
        kept = []
        given = self._arguments(arguments, kept)
        return self._result(self.library.doppio_call, target, method.encode(), *given)

    def get(self, target, name):
        return self._result(self.library.doppio_get, target, name.encode())

    def set(self, target, name, value):
        kept = []
        self._check(self.library.doppio_set(target, name.encode(), self._value(value, kept)))

    def _check(self, status):
        if status != 0:
            message = self.library.doppio_last_error().decode()
            raise RefusedError(message) if status in REFUSALS else RuntimeError(status, message)

    def _arguments(self, arguments, kept):
        named = [(name.encode(), self._value(value, kept)) for name, value in arguments.items()]
        return len(named), (Argument * len(named))(*named)

    def _value(self, value, kept):
        """`kept` holds the memory that the result points to."""
        if value is None:
            return Value(NONE)
        if isinstance(value, self.Handle):
            return Value(OBJECT, handle=value.value)
        if isinstance(value, int):
            return Value(BOOLEAN if isinstance(value, bool) else INTEGER, integer=value)
        if isinstance(value, float):
            return Value(REAL, real=value)
        if isinstance(value, np.ndarray):
            kind = next(kind for kind, dtype in DTYPES.items() if value.dtype == dtype)
            return Value(kind, value.ndim, value.shape, data=value.ctypes.data)
        if isinstance(value, str):
            kind, memory = TEXT, ctypes.create_string_buffer(value.encode())
        else:
            kind, memory = LIST, (Value * len(value))(*(self._value(v, kept) for v in value))
        kept.append(memory)
        return Value(kind, shape=(len(value),), data=ctypes.addressof(memory))

    def _result(self, function, *arguments):
        result = Value()
        self._check(function(*arguments, ctypes.byref(result)))
        plain = self._plain(result)
        self._check(self.library.doppio_release(ctypes.byref(result)))
        return plain

    def _plain(self, value):
        if value.dimensions > 0:
            array = np.empty(value.shape[: value.dimensions], DTYPES[value.type])
            ctypes.memmove(array.ctypes.data, value.data, array.nbytes)
            return array
        if value.type == LIST:
            members = ctypes.cast(value.data, ctypes.POINTER(Value))
            return [self._plain(members[k]) for k in range(value.shape[0])]
        if value.type == TEXT:
            return ctypes.string_at(value.data).decode()
        return {NONE: None, REAL: value.real, OBJECT: AN_OBJECT}.get(value.type, value.integer)
