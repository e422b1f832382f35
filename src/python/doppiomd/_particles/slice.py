"""Many particles at once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from doppiomd import _summaries
from doppiomd._arguments import refusal
from doppiomd._bridge import Handle
from doppiomd._particles import calls, declared, derived, links
from doppiomd._particles.declared import DeclaredValues
from doppiomd._particles.handle import ParticleHandle, make_handle
from doppiomd._particles.reference import id_of
from doppiomd._refusals import reject_attribute
from doppiomd._types import Integers

Types = str | int | Iterable[int]


class ParticleSlice:
    """A fixed list of particles.

    Reading a property gives a fresh array with a row for each. Writing takes one value for all,
    or one each. An operation that fails for one particle is applied to none.
    """

    __slots__ = ("_ids", "_list")
    __module__ = "doppiomd.particle_data"
    _ids: Integers
    _list: Handle

    def __init__(self, particles: Handle, ids: Integers) -> None:
        object.__setattr__(self, "_list", particles)
        object.__setattr__(self, "_ids", ids)

    @property
    def id(self) -> Integers:
        """The ids, in the order of the rows."""
        return self._ids.copy()

    id_selection = id

    @property
    def bonds(self) -> list[tuple[tuple[Any, ...], ...]]:
        """For each particle the bonds that it holds, as `(bond, partner_id, ...)`."""
        return [tuple(map(tuple, own)) for own in self._read("bonds")]

    @property
    def species(self) -> DeclaredValues:
        """The concentrations of `system.species`, by name; zero for a type that lacks one."""
        return DeclaredValues(self._list, self._ids, "species")

    @property
    def parameters(self) -> DeclaredValues:
        """The values of `system.particle_parameters`, by name."""
        return DeclaredValues(self._list, self._ids, "parameters")

    def _read(self, column: str) -> Any:
        return calls.READERS[column].entry.call(self._list, (self._ids,))

    def update(self, new_properties: Mapping[str, Any]) -> None:
        """Sets several properties: all of them, or none if one is bad."""
        properties, values = declared.split_off(new_properties)
        calls.check_update(properties)
        if len(self) == 0:
            raise AttributeError("an empty slice has no properties to set")
        columns = calls.translated(properties, len(self), self._read)
        declared.update(self._list, self._ids, values, columns)

    def to_dict(self) -> dict[str, Any]:
        """The ids and all writable properties, as `part.add` takes them."""
        columns = {name: getattr(self, name) for name in calls.LISTED}
        return {
            name: column.tolist() if isinstance(column, np.ndarray) else column
            for name, column in columns.items()
        } | declared.listed(self._list, self._ids)

    def remove(self) -> None:
        """Deletes the particles, with all bonds and exclusions that name them."""
        calls.remove(self._list, (self._ids,))

    def _rows(self, partners: list[int]) -> Integers:
        return np.column_stack([self._ids, *(np.full(len(self), other) for other in partners)])

    def add_bond(self, bond: Sequence[Any]) -> None:
        """Stores `(bond, partner, ...)` on each particle."""
        kind, partners = links.split_bond(bond)
        calls.add_bonds(self._list, (kind, self._rows(partners)))

    def delete_bond(self, bond: Sequence[Any]) -> None:
        """Deletes the bond `(bond, partner, ...)` from each particle."""
        kind, partners = links.split_bond(bond)
        calls.delete_bonds(self._list, (kind, self._rows(partners)))

    def delete_all_bonds(self) -> None:
        """Deletes the bonds that these particles hold."""
        calls.update(self._list, (self._ids,), {"bonds": [()] * len(self)})

    def add_exclusion(self, partner: ParticleHandle | int) -> None:
        """Switches off the pair potentials between each particle and `partner`."""
        calls.add_exclusions(self._list, (self._ids, id_of(partner, "partner")))

    def delete_exclusion(self, partner: ParticleHandle | int) -> None:
        """Undoes `add_exclusion`."""
        calls.delete_exclusions(self._list, (self._ids, id_of(partner, "partner")))

    def __len__(self) -> int:
        return len(self._ids)

    def __contains__(self, particle: ParticleHandle | int) -> bool:
        if isinstance(particle, ParticleHandle) and particle._list != self._list:
            return False
        return id_of(particle) in self._ids

    def __iter__(self) -> Iterator[ParticleHandle]:
        return (make_handle(self._list, particle_id) for particle_id in self._ids.tolist())

    def __getattr__(self, name: str) -> Any:
        reject_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name not in calls.PROPERTIES:
            reject_attribute(self, name)
        self.update({name: value})

    def __copy__(self) -> "ParticleSlice":
        return self

    def __repr__(self) -> str:
        return _summaries.particles(self)


def of_types(particles: Any, types: Types) -> ParticleSlice:
    """Those in a ParticleList that have one of these types, by ascending id."""
    everyone: ParticleSlice = particles.all()
    if isinstance(types, str):
        if types != "all":
            raise ValueError(f"types must be 'all', a type or a list, not '{types}'")
        return everyone
    wanted = np.asarray(list(types) if np.iterable(types) else [types])
    is_numbers = wanted.ndim == 1 and wanted.dtype.kind in "biuf" and np.isfinite(wanted).all()
    if not is_numbers or (wanted % 1).any():
        raise refusal("types", "'all', a type or a list of types", types)
    return ParticleSlice(particles, everyone.id[np.isin(everyone.type, wanted)])


def _property(name: str) -> property:
    if view := derived.PROPERTIES.get(name):
        return property(lambda self: view.read(self._read), doc=view.help)
    return property(lambda self: self._read(name), doc=calls.READERS[name].help)


for _name in calls.PROPERTIES - vars(ParticleSlice).keys():
    setattr(ParticleSlice, _name, _property(_name))
