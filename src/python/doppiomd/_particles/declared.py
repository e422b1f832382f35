"""What a script has declared for the particles: `p.species` and `p.parameters`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from doppiomd._errors import ArgumentError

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
        return any(name == known for known in self)

    def get(self, name: str, default: Any = None, /) -> Any:
        if name not in self:  # reading it would be a ValueError, which names the nearest
            return default
        return self[name]

    def __getitem__(self, name: str) -> Any:
        return self._list._get_declared(f"{self._kind}.{name}", self._ids)

    def __setitem__(self, name: str, values: object) -> None:
        self._list._set_declared(f"{self._kind}.{name}", self._ids, values)

    def __repr__(self) -> str:
        return repr(dict(self))


def split_off(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The other keywords, and the declared values by the names that the engine knows."""
    others = dict(keywords)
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


def update(particles: Any, ids: Any, declared: dict[str, Any], rest: Callable[[], object]) -> None:
    """Sets these and then the rest, and takes them back if anything fails."""
    before = {name: particles._get_declared(name, ids) for name in declared}
    try:
        for name, values in declared.items():
            particles._set_declared(name, ids, values)
        rest()
    except BaseException:
        for name, values in before.items():
            particles._set_declared(name, ids, values)
        raise
