"""The properties that are other views of the engine's columns.

Everything here serves one particle or many: `read(name)` gives a column as the engine does.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from doppiomd import _not_yet
from doppiomd import _quaternions as quaternions
from doppiomd._bridge import spelling_hint
from doppiomd._errors import ArgumentError
from doppiomd._types import Floats
from doppiomd.propagation import Propagation

Read = Callable[[str], Any]
Columns = dict[str, Any]

SITE_FLAGS = Propagation.TRANS_VS_RELATIVE | Propagation.ROT_VS_RELATIVE
_NO_REFERENCE, _STAYS = -1, -2
_SWIM_MODES = ("N/A", "pusher", "puller")
_SWIMMING = {
    "f_swim": 0.0,
    "v_swim": 0.0,
    "is_engine_force_on_fluid": False,
    "mode": "N/A",
    "dipole_length": 0.0,
}
_SWIM_COLUMNS = ["swim_mode" if key == "mode" else key for key in _SWIMMING]
_SITE_COLUMNS = ["vs_reference", "vs_distance", "vs_direction"]
_INITIAL = {"quat": quaternions.IDENTITY, "propagation": 1, "vs_reference": _NO_REFERENCE}


class Derived(NamedTuple):
    help: str
    read: Callable[[Read], Any]
    write: Callable[[Any, Read], Columns]


def vectors(value: Any, name: str) -> Floats:
    try:
        rows = np.asarray(value, float)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim not in (1, 2) or rows.shape[-1] != 3:
        raise ArgumentError(f"{name} must be 3 numbers")
    if not np.isfinite(rows).all():
        raise ValueError(f"{name} must be finite")
    return rows


def _per_particle(read: Read, names: list[str], combine: Callable[..., Any]) -> Any:
    columns = [read(name) for name in names]
    if np.ndim(columns[0]) == 0:
        return combine(*columns)
    rows = (column.tolist() if column.ndim == 1 else column for column in columns)
    return [combine(*row) for row in zip(*rows, strict=True)]


def _as_columns(names: list[str], rows: list[list[Any]]) -> Columns:
    return {name: [row[k] for row in rows] for k, name in enumerate(names)}


def _swimming_dict(*values: Any) -> dict[str, Any]:
    swimming = dict(zip(_SWIMMING, values, strict=True))
    return swimming | {"mode": _SWIM_MODES[swimming["mode"]]}


def _swimming_row(given: Any) -> list[Any]:
    if not isinstance(given, Mapping):
        raise ArgumentError(f"swimming must be a dict, not {given!r}")
    for key in given.keys() - _SWIMMING.keys():
        raise ArgumentError(f"swimming has no key '{key}'{spelling_hint(str(key), _SWIMMING)}")
    swimming = {**_SWIMMING, **given}
    if swimming["f_swim"] and swimming["v_swim"]:
        raise ArgumentError("swimming takes f_swim or v_swim, not both")
    if swimming["mode"] not in _SWIM_MODES:
        raise ValueError(f"the mode of swimming must be one of {_SWIM_MODES}")
    return list((swimming | {"mode": _SWIM_MODES.index(swimming["mode"])}).values())


def _write_swimming(value: Any, _: Read) -> Columns:
    if isinstance(value, list | tuple | np.ndarray):
        return _as_columns(_SWIM_COLUMNS, [_swimming_row(own) for own in value])
    return dict(zip(_SWIM_COLUMNS, _swimming_row(value), strict=True))


def _is_relation(value: Any) -> bool:
    match value:
        case [int() | np.integer() as reference, float() | int() | np.number(), direction]:
            return bool(reference >= _NO_REFERENCE) and np.shape(direction) == (4,)
    return False


def _write_relation(value: Any, _: Read) -> Columns:
    if _is_relation(value):
        columns = dict(zip(_SITE_COLUMNS, value, strict=True))
    elif isinstance(value, list | tuple) and all(map(_is_relation, value)):
        columns = _as_columns(_SITE_COLUMNS, list(value))
    else:
        raise ValueError("vs_relative must be [id, distance, quaternion]")
    return columns | {"vs_quat": quaternions.IDENTITY}


def _read_virtual(read: Read) -> Any:
    return read("propagation") & int(Propagation.TRANS_VS_RELATIVE) != 0


def _write_virtual(value: Any, read: Read) -> Columns:
    wanted = np.asarray(value)
    if wanted.dtype.kind not in "biu" or not np.isin(wanted, (0, 1)).all():
        raise ArgumentError("virtual must be True or False")
    changed = np.where(wanted, int(SITE_FLAGS), int(Propagation.SYSTEM_DEFAULT))
    reference = np.maximum(read("vs_reference"), _NO_REFERENCE)
    return {
        "propagation": np.where(wanted == _read_virtual(read), read("propagation"), changed),
        "vs_reference": np.where((wanted == 1) & (reference < 0), _STAYS, reference),
    }


# In the order in which they are applied.
PROPERTIES = {
    "director": Derived(
        "The body's z axis in the lab. Writing it sets quat.",
        lambda read: quaternions.to_lab(read("quat"), [0.0, 0.0, 1.0]),
        lambda value, _: {"quat": quaternions.from_director(vectors(value, "director"))},
    ),
    "omega_lab": Derived(
        "Angular velocity in the frame of the lab.",
        lambda read: quaternions.to_lab(read("quat"), read("omega_body")),
        lambda value, read: {
            "omega_body": quaternions.to_body(read("quat"), vectors(value, "omega_lab"))
        },
    ),
    "swimming": Derived(
        f"Self-propulsion: a dict of {', '.join(_SWIMMING)}. Writing resets omitted keys.",
        lambda read: _per_particle(read, _SWIM_COLUMNS, _swimming_dict),
        _write_swimming,
    ),
    "vs_relative": Derived(
        "Of a virtual site: [id, distance, quaternion]. Writing resets vs_quat.",
        lambda read: _per_particle(
            read, _SITE_COLUMNS, lambda other, *rest: [max(other, _NO_REFERENCE), *rest]
        ),
        _write_relation,
    ),
    "virtual": Derived("Whether it is a virtual site.", _read_virtual, _write_virtual),
}
# The columns that scripts know only as parts of the above.
PARTS = frozenset(_SWIM_COLUMNS + _SITE_COLUMNS)
FRICTIONS = ("gamma", "gamma_rot")
NEED_TRANSLATION = frozenset([*PROPERTIES, *FRICTIONS, "propagation"])


def _per_axis(friction: Any, count: int | None) -> Any:
    """Three numbers for three particles are one for each, as they are for any other count."""
    shape = np.shape(np.asarray(friction, dtype=object))
    if shape in ((), (count,)):
        return np.stack([friction] * 3, axis=-1)
    return friction


def _check_flags(given: Any) -> None:
    """The engine refuses these too, but cannot say that they belong to what Doppio lacks."""
    flags = np.asarray(given)
    if flags.dtype.kind in "iu" and (flags >= 0).all():
        for flag in Propagation(int(np.bitwise_or.reduce(flags, axis=None))):
            _not_yet.check_value(f"Propagation.{flag.name}")


def as_columns(properties: Mapping[str, Any], count: int | None, read: Read | None) -> Columns:
    """Translates what a script gives. A column that it also names itself takes precedence.

    A count of None is a single particle, and without `read` the particles are new.
    """
    if "quat" in properties and "director" in properties:
        if read is None:
            raise ValueError("quat and director both set the orientation; give only one")
        earlier = next(name for name in properties if name in ("quat", "director"))
        properties = {name: value for name, value in properties.items() if name != earlier}
    if "propagation" in properties:
        _check_flags(properties["propagation"])
    given = {name: value for name, value in properties.items() if name not in PROPERTIES}
    given |= {name: _per_axis(given[name], count) for name in FRICTIONS if name in given}
    implied: Columns = {}

    def present(name: str) -> Any:
        if name in given or name in implied:
            return np.asarray((implied | given)[name])
        return read(name) if read else _INITIAL[name]

    for name, derived in PROPERTIES.items():
        if name in properties:
            implied |= derived.write(properties[name], present)
    return implied | given


def turned(read: Read, axis: Any, angle: float) -> Floats:
    """The orientation after a turn about an axis of the lab, as far as the body's axes allow."""
    quat = read("quat")
    in_body = quaternions.to_body(quat, vectors(axis, "axis")) * read("rotation")
    return quaternions.product(quat, quaternions.turn(in_body, angle))
