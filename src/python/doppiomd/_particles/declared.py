"""What a script has declared for the particles: `p.species` and `p.parameters`."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from doppiomd._arguments import refusal, require
from doppiomd._errors import ArgumentError
from doppiomd._particles import calls

# From the attribute of a particle to that of the System which declares them.
KINDS = {"species": "species", "parameters": "particle_parameters"}


class DeclaredValues(Mapping[str, Any]):
    """By name, a number for one particle or a fresh array for a slice. Assign to change them."""

    __slots__ = ("_ids", "_kind", "_list")

    def __init__(self, particles: Any, ids: Any, kind: str) -> None:
        self._list, self._ids, self._kind = particles, ids, kind

    def __iter__(self) -> Iterator[str]:
        yield from getattr(self._list._system, KINDS[self._kind])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        require(name, "name", str)
        return any(name == known for known in self)

    def get(self, name: str, default: Any = None, /) -> Any:
        if name not in self:  # reading it would be a ValueError, which names the nearest
            return default
        return self[name]

    def _engine_name(self, name: str) -> str:
        if type(name) is not str:  # `require` would slow a loop over particles
            require(name, "name", str)
        return f"{self._kind}.{name}"

    def __getitem__(self, name: str) -> Any:
        return self._list._get_declared(self._engine_name(name), self._ids)

    def __setitem__(self, name: str, values: object) -> None:
        self._list._set_declared(self._engine_name(name), self._ids, values)

    def __repr__(self) -> str:
        return repr(dict(self))


def split_off(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The other keywords, and the declared values by the names that the engine knows."""
    try:
        others = dict(keywords)
    except (TypeError, ValueError):
        raise refusal("new_properties", "a dict", keywords) from None
    declared: dict[str, Any] = {}
    for kind in KINDS:
        given = others.pop(kind, {})
        if not isinstance(given, Mapping):
            raise ArgumentError(f"{kind} must be a dict from name to value")
        declared |= {f"{kind}.{name}": values for name, values in given.items()}
    return others, declared


def listed(particles: Any, ids: Any) -> dict[str, dict[str, Any]]:
    """As `part.add` takes them, without a kind of which none has been declared."""
    found = {kind: dict(DeclaredValues(particles, ids, kind)) for kind in KINDS}
    return {kind: values for kind, values in found.items() if values}


def check(particles: Any, declared: dict[str, Any], types: Any, shape: tuple[int, ...]) -> None:
    """Raises unless `write` will succeed for particles of these types; `shape` is that of the ids.

    To write first and take it back would leave the forces stale, and so change the next run.
    """
    for name, given in declared.items():
        particles._get_declared(name, [])  # refuses an unknown name
        values = np.asarray(given)
        if values.dtype.kind not in "iuf" or values.shape not in ((), shape):
            each = f" or have the shape {shape}" if shape else ""
            raise ArgumentError(f"{name} must be a number{each}")
        if not np.isfinite(values).all():
            raise ValueError(f"'{name}' must be finite")
        kind, _, own_name = name.partition(".")
        if kind != "species":
            continue
        if (values < 0).any():
            raise ValueError(f"'{name}' must be >= 0, not {values.min()}")
        if np.shape(types) not in ((), shape):  # which the engine refuses
            continue
        species = particles._system.species[own_name]
        carries = np.isin(types, [*species["types"], *species["constant_types"]])
        if (lacks := np.broadcast_to((values != 0) & ~carries, shape)).any():
            lacking = np.broadcast_to(types, shape)[lacks][0]
            raise ValueError(f"the type {lacking} does not carry '{name}'")


def write(particles: Any, ids: Any, declared: dict[str, Any]) -> None:
    for name, values in declared.items():
        particles._set_declared(name, ids, values)


def update(particles: Any, ids: Any, declared: dict[str, Any], columns: dict[str, Any]) -> None:
    """Sets these and the engine's `columns`, or nothing."""
    if declared:
        types = columns["type"] if "type" in columns else particles._read_type(ids)
        check(particles, declared, types, np.shape(ids))
    calls.update(particles, (ids,), columns)
    write(particles, ids, declared)
