"""A script's own values, in the few forms that a checkpoint has.

Whatever has no such form is a dict whose entry `$type` says what it stands for.
"""

import io
from collections.abc import Callable
from typing import Any

import numpy as np

from doppiomd._errors import ArgumentError
from doppiomd._objects import ScriptObject
from doppiomd.particle_data import ParticleHandle, ParticleSlice

_TAG = "$type"
_BIT_GENERATORS = {
    name: getattr(np.random, name) for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
}


def _encode_array(array: Any, name: str) -> Any:
    if array.dtype.hasobject or isinstance(array, np.ma.MaskedArray):
        raise ArgumentError(f"{name} is masked or holds Python objects, and so cannot be saved")
    if array.dtype in (np.bool_, np.int64, np.float64) and 1 <= array.ndim <= 4:
        return array
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    buffer.write(bytes(-buffer.tell() % 8))
    kind = "npy scalar" if isinstance(array, np.generic) else "npy"
    return {_TAG: kind, "value": np.frombuffer(buffer.getbuffer(), "<i8")}


def _decode_array(words: Any) -> Any:
    return np.load(io.BytesIO(words.astype("<i8").tobytes()), allow_pickle=False)


def _decode_generator(value: dict[str, Any]) -> np.random.Generator:
    seeds = value["seeds"] and np.random.SeedSequence(**value["seeds"])
    bits = _BIT_GENERATORS[value["state"]["bit_generator"]](seeds)
    bits.state = value["state"]
    return np.random.Generator(bits)


def _decode_random_state(state: dict[str, Any]) -> np.random.RandomState:
    made = np.random.RandomState(_BIT_GENERATORS[state["bit_generator"]]())
    made.set_state(state)
    return made


def _substitute(value: Any, name: str) -> tuple[str, Any]:
    """The tag of a value, and simpler values from which it can be made again."""
    match value:
        case int():
            return "int", hex(value)
        case complex():
            return "complex", [value.real, value.imag]
        case tuple():
            return "tuple", list(value)
        case dict():
            return "dict", [list(item) for item in value.items()]
        case np.random.Generator() if type(value.bit_generator) in _BIT_GENERATORS.values():
            seeds = getattr(value.bit_generator.seed_seq, "state", None)
            return "Generator", {"state": value.bit_generator.state, "seeds": seeds}
        case np.random.RandomState():
            return "RandomState", value.get_state(legacy=False)
        case ParticleHandle() | ParticleSlice():
            raise ArgumentError(
                f"{name} is a {type(value).__name__}, which cannot be saved; keep its id instead"
            )
    raise ArgumentError(
        f"{name} is a {type(value).__name__}, which save() cannot keep; checkpointing.Checkpoint "
        "keeps whatever can be pickled"
    )


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "int": lambda digits: int(digits, 16),
    "complex": lambda parts: complex(*parts),
    "tuple": tuple,
    "dict": dict,
    "Generator": _decode_generator,
    "RandomState": _decode_random_state,
    "npy": _decode_array,
    "npy scalar": lambda words: _decode_array(words)[()],
}


def _is_name(key: object) -> bool:
    return isinstance(key, str) and key.isprintable() and key != _TAG


def encode(value: Any, name: str) -> Any:
    """Errors speak of the value as `name`."""
    match value:
        case np.ndarray() | np.generic():
            return _encode_array(value, name)
        case None | float() | str():
            return value
        case int() if -(2**63) <= value < 2**63:
            return value
        case ScriptObject():
            value._leave_notes()
            return value
        case list():
            return [encode(item, f"{name}[{k}]") for k, item in enumerate(value)]
        case dict() if all(map(_is_name, value)):
            return {key: encode(item, f"{name}[{key!r}]") for key, item in value.items()}
    tag, simpler = _substitute(value, name)
    return {_TAG: tag, "value": encode(simpler, name)}


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if _TAG in value:
        return _DECODERS[value[_TAG]](decode(value["value"]))
    return {key: decode(item) for key, item in value.items()}
