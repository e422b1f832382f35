"""The engine's calls on particles, and the forms in which they take ids, bonds and exclusions."""

import operator
from collections.abc import Iterable, Sized
from typing import Any

from doppiomd import _bridge, _not_yet
from doppiomd._errors import ArgumentError
from doppiomd._particles import derived

_TABLE = _bridge.class_table("ParticleList")

# Scripts call these in long loops, so they are looked up once.
add = _TABLE.method("add").entry.call
update = _TABLE.method("update").entry.call
remove = _TABLE.method("remove").entry.call
add_bonds = _TABLE.method("add_bonds").entry.call
delete_bonds = _TABLE.method("delete_bonds").entry.call
add_exclusions = _TABLE.method("add_exclusions").entry.call
delete_exclusions = _TABLE.method("delete_exclusions").entry.call

READERS = {
    method.name.removeprefix("read_"): method
    for method in _TABLE.methods
    if method.name.startswith("read_")
}
_STORED = tuple(field.name for field in _TABLE.method("update").arguments[1:])
PROPERTIES = frozenset([*READERS, *derived.PROPERTIES, "id"]) - derived.PARTS
WRITABLE = tuple(name for name in (*derived.PROPERTIES, *_STORED) if name in PROPERTIES)
# What `to_dict` lists: one of quat and director is all that `add` takes.
LISTED = ("id", *(name for name in WRITABLE if name != "director"))
# Those that go to the engine as a script gives them.
COLUMNS = frozenset(WRITABLE) - derived.NEED_TRANSLATION - {"bonds", "exclusions"}


class ParticleReference:
    """An id, and the particle list that it belongs to."""

    __slots__ = ("_id", "_list")
    _id: int
    _list: Any


def id_of(particle: Any) -> int:
    if isinstance(particle, ParticleReference):
        return particle._id
    try:
        return operator.index(particle)
    except TypeError:
        raise ArgumentError(f"expected a particle or its id, not {particle!r}") from None


def split_bond(bond: Any) -> tuple[object, list[int]]:
    """The bond object or its id, and the ids of the partners."""
    try:
        kind, *partners = bond
    except (TypeError, ValueError):
        raise ArgumentError(f"a bond is given as (bond, partner, ...), not {bond!r}") from None
    return kind, list(map(id_of, partners))


def _depth(nested: Any) -> int:
    if isinstance(nested, str) or not isinstance(nested, Sized) or getattr(nested, "ndim", 1) == 0:
        return 0
    assert isinstance(nested, Iterable)
    return 1 + max(map(_depth, nested), default=0)


def _bond_list(bonds: Any) -> list[list[object]]:
    if _depth(bonds) == 0 or (_depth(bonds) == 1 and len(bonds) > 0):
        bonds = [bonds]
    return [[kind, partners] for kind, partners in map(split_bond, bonds)]


def _id_list(particles: Any) -> list[int]:
    return [id_of(particle) for particle in (particles if _depth(particles) else [particles])]


def _one_list_each(bonds: Any) -> bool:
    depth = _depth(bonds)
    # An empty list is no bond, so [[], []] is two particles without bonds.
    return depth > 2 or (depth == 2 and any(_depth(item) and not len(item) for item in bonds))


def _with_topology_per_particle(properties: dict[str, Any], count: int | None) -> dict[str, Any]:
    """Spells out `bonds` and `exclusions` as one list for each of `count` particles.

    Scripts give one item or a list for all, or a list each. A count of None is a single handle.
    """
    properties = dict(properties)
    repeats = 1 if count is None else count
    if (bonds := properties.get("bonds")) is not None:
        if count is not None and _one_list_each(bonds):
            properties["bonds"] = [_bond_list(own) for own in bonds]
        else:
            properties["bonds"] = [_bond_list(bonds)] * repeats
    if (exclusions := properties.get("exclusions")) is not None:
        if count is not None and _depth(exclusions) > 1:
            properties["exclusions"] = [_id_list(own) for own in exclusions]
        else:
            properties["exclusions"] = [_id_list(exclusions)] * repeats
    return properties


def translated(
    properties: dict[str, Any], count: int | None, read: derived.Read | None
) -> dict[str, Any]:
    """In the forms that the engine takes. The arguments are those of `derived.as_columns`."""
    for name in properties.keys() - WRITABLE - {"id"}:
        _not_yet.check_name(f"ParticleHandle.{name}")
        hint = _bridge.spelling_hint(str(name), ["id", *WRITABLE])
        raise ArgumentError(f"particles have no writable property '{name}'{hint}")
    return _with_topology_per_particle(derived.as_columns(properties, count, read), count)


def check_update(properties: dict[str, Any]) -> None:
    for name, value in properties.items():
        if name not in WRITABLE and name in PROPERTIES:
            raise RuntimeError(f"{name} is read-only")
        if value is None:  # which the engine would take for "not given"
            raise ArgumentError(f"{name} cannot be None")
