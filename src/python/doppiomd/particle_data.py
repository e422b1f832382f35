"""The particles of a System: the list of all, handles for one, and slices for many."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from doppiomd import _lent_arrays
from doppiomd._arguments import checked, refusal
from doppiomd._errors import ArgumentError
from doppiomd._objects import ScriptObject, SystemMember
from doppiomd._particles import calls, declared, vtk
from doppiomd._particles.handle import ParticleHandle, make_handle
from doppiomd._particles.reference import id_of
from doppiomd._particles.slice import ParticleSlice, Types, of_types
from doppiomd._types import AnyPath

__all__ = ["ParticleHandle", "ParticleList", "ParticleParameters", "ParticleSlice"]

_PRIVATE = [
    *("update", "remove", "ids", "size", "delete_bonds", "add_exclusions", "delete_exclusions"),
    *("get_declared", "set_declared"),
    *(reader.name for reader in calls.READERS.values()),
]
_PLAIN_KEYWORDS = calls.COLUMNS | {"id"}


def _comparable(wanted: object, name: str, is_real: bool) -> Any:
    """Refuses what no particle can have, since an empty selection would hide the mistake."""
    try:
        row = np.asarray(wanted)
    except ValueError:  # rows of several lengths
        row = np.asarray(None)
    is_finite = row.dtype.kind in "biuf" and np.isfinite(row).all()
    if not is_finite or not (is_real or (row == np.round(row.astype(float))).all()):
        raise refusal(name, "finite numbers" if is_real else "whole numbers", wanted)
    return row


def _are_equal(own: Any, wanted: Any) -> bool:
    """Also for rows of several lengths, as bonds and `vs_relative` have, which make no array."""
    if isinstance(own, list | tuple) and isinstance(wanted, list | tuple):
        return len(own) == len(wanted) and all(map(_are_equal, own, wanted))
    return np.array_equal(own, wanted)


def _matches(particles: ParticleSlice, name: str, wanted: object) -> Any:
    """For each of them, whether that property is `wanted`."""
    values = getattr(particles, name)
    if name == "exclusions":
        wanted = np.atleast_1d(_comparable(wanted, name, is_real=False))
        if wanted.ndim > 1:
            raise refusal(name, "a list of ids", wanted)
    if isinstance(values, list) or values.dtype.kind not in "biuf":
        return np.array([_are_equal(own, wanted) for own in values], dtype=bool)
    row = _comparable(wanted, name, is_real=values.dtype.kind == "f")
    # A list of types that is as long as the slice would be compared particle by particle.
    if row.shape not in ((), (1,), values.shape[1:]):
        raise ArgumentError(
            f"select() takes the {name} of one particle, not the shape {row.shape}; "
            "to choose among several, give it a function"
        )
    # Within a tolerance, id 100000 would match 100001.
    compare = np.isclose if values.dtype.kind == "f" else np.equal
    equal = compare(values, row)
    return equal.all(axis=tuple(range(1, equal.ndim)))


class ParticleParameters(SystemMember, table="ParticleParameters"):
    __slots__ = ()

    def __iter__(self) -> Iterator[str]:
        yield from self.defaults()

    def __len__(self) -> int:
        return len(self.defaults())


class ParticleList(ScriptObject, table="ParticleList", private=_PRIVATE):
    __slots__ = ()

    def add(self, properties: Mapping[str, Any] | None = None, /, **keywords: Any) -> Any:
        """Adds particles, with any writable properties as keywords or in a dict.

        With a `pos` of shape (3,) it adds one and returns its handle. With (N, 3) it adds N and
        returns their slice; each other property is then one value for all, or N values. Ids count
        up from the highest in use, unless `id` is given. `species` and `parameters` are dicts by
        name. If anything is wrong, none is added. `help(ParticleHandle)` lists the properties.
        """
        if properties is not None:
            if not isinstance(properties, Mapping):
                raise ArgumentError("add() takes properties as keywords, or in one dict")
            keywords = {**properties, **keywords}
        if not _PLAIN_KEYWORDS.issuperset(keywords):
            if keywords.keys() & declared.KINDS.keys():
                return self._add_with_declared(*declared.split_off(keywords))
            shape = np.shape(keywords.get("pos", ()))
            count = shape[0] if len(shape) == 2 else None
            keywords = calls.translated(keywords, count, None)
        ids = calls.add(self, (), keywords)
        return make_handle(self, ids) if type(ids) is int else ParticleSlice(self, ids)

    def _add_with_declared(self, keywords: dict[str, Any], values: dict[str, Any]) -> Any:
        shape = np.shape(keywords.get("pos", ()))[:-1]
        types = keywords.get("type")
        declared.check(self, values, 0 if types is None else types, shape)
        added = self.add(keywords)
        declared.write(self, added.id, values)
        return added

    def lease(self, *names: str) -> contextlib.AbstractContextManager[Any]:
        """Whole properties as DLPack arrays with a row for each particle, by ascending id.

            with system.part.lease("pos", "v") as (pos, v):

        They are NumPy arrays, unless the particles are on one GPU: then they are there too. What
        the block has changed is written at its end, unless it raises. Species and parameters are
        named "species.NAME" and "parameters.NAME".
        """
        return _lent_arrays.lease(self._system, names)

    def by_id(self, p_id: int) -> ParticleHandle:
        """The handle of a particle. Whether it exists is checked when the handle is used."""
        return make_handle(self, p_id if type(p_id) is int else id_of(p_id, "p_id"))

    def by_ids(self, ids: Iterable[int]) -> ParticleSlice:
        """The slice of these particles, in this order."""
        return ParticleSlice(self, self._by_ids(list(ids) if isinstance(ids, Iterator) else ids))

    def all(self) -> ParticleSlice:
        """The slice of all present particles, by ascending id."""
        return ParticleSlice(self, self._ids())

    @checked
    def select(
        self, condition: Callable[[ParticleHandle], object] | None = None, /, **properties: object
    ) -> ParticleSlice:
        """The slice of the particles that have all `properties`, and meet `condition`."""
        if condition is None and not properties:
            raise ArgumentError("select() needs a function or at least one property")
        chosen = self.all()
        for name, wanted in properties.items():
            if name not in calls.PROPERTIES:
                calls.reject_property(name, "property", sorted(calls.PROPERTIES))
            chosen = ParticleSlice(self, chosen.id[_matches(chosen, name, wanted)])
        if condition is None:
            return chosen
        ids = [particle.id for particle in chosen if condition(particle)]
        return ParticleSlice(self, np.array(ids, dtype=np.int64))

    def pairs(self) -> Iterator[tuple[ParticleHandle, ParticleHandle]]:
        """All pairs of particles, the lower id first."""
        return itertools.combinations(self, 2)

    @checked
    def writevtk(self, fname: AnyPath, types: Types = "all") -> None:
        """Writes folded positions and velocities as a legacy VTK file, of all or of some types."""
        vtk.write(fname, of_types(self, types))

    def __len__(self) -> int:
        return int(self._size())

    def __contains__(self, particle: ParticleHandle | int) -> bool:
        return particle in self.all()

    def __iter__(self) -> Iterator[ParticleHandle]:
        return iter(self.all())

    def __repr__(self) -> str:
        return f"ParticleList({len(self)} particles)"
