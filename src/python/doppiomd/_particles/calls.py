"""The engine's calls on particles, and the properties that they take."""

from typing import Any, NoReturn

from doppiomd import _bridge, _not_yet
from doppiomd._errors import ArgumentError, UnknownPropertyError
from doppiomd._particles import derived, links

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


def reject_property(name: str, kind: str, known: list[str]) -> NoReturn:
    _not_yet.check_name(f"ParticleHandle.{name}")
    hint = _bridge.spelling_hint(str(name), known)
    raise UnknownPropertyError(f"particles have no {kind} '{name}'{hint}")


def translated(
    properties: dict[str, Any], count: int | None, read: derived.Read | None
) -> dict[str, Any]:
    """In the forms that the engine takes. The arguments are those of `derived.as_columns`."""
    for name in properties.keys() - WRITABLE - {"id"}:
        reject_property(name, "writable property", ["id", *WRITABLE])
    return links.per_particle(
        derived.as_columns(properties, count, read), count, are_new=read is None
    )


def check_update(properties: dict[str, Any]) -> None:
    for name, value in properties.items():
        if name not in WRITABLE and name in PROPERTIES:
            raise RuntimeError(f"{name} is read-only")
        if value is None:  # which the engine would take for "not given"
            raise ArgumentError(f"{name} cannot be None")
