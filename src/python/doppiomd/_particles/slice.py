"""Many particles at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from doppiomd._bridge import Handle
from doppiomd._objects import reject_attribute
from doppiomd._particles import calls
from doppiomd._particles.handle import ParticleHandle, make_handle
from doppiomd._tables import MethodTable


class ParticleSlice:
    """A fixed list of particles.

    Reading a property gives a fresh array with a row for each. Writing takes one value for all,
    or one each. An operation that fails for one particle is applied to none.
    """

    __slots__ = ("_ids", "_list")
    __module__ = "doppiomd.particle_data"
    _ids: npt.NDArray[np.int64]
    _list: Handle

    def __init__(self, particles: Handle, ids: npt.NDArray[np.int64]) -> None:
        object.__setattr__(self, "_list", particles)
        object.__setattr__(self, "_ids", ids)

    @property
    def id(self) -> npt.NDArray[np.int64]:
        """The ids, in the order of the rows."""
        return self._ids.copy()

    id_selection = id

    @property
    def bonds(self) -> list[tuple[tuple[Any, ...], ...]]:
        """For each particle the bonds that it holds, as `(bond, partner_id, ...)`."""
        lists = calls.READERS["bonds"].entry.call(self._list, (self._ids,))
        return [tuple(map(tuple, own)) for own in lists]

    def update(self, new_properties: Mapping[str, Any]) -> None:
        """Sets several properties: all of them, or none if one is bad."""
        properties = dict(new_properties)
        calls.check_update(properties)
        if len(self) == 0:
            raise AttributeError("an empty slice has no properties to set")
        properties = calls.with_topology_per_particle(properties, len(self))
        calls.update(self._list, (self._ids,), properties)

    def to_dict(self) -> dict[str, list[Any]]:
        """The ids and all writable properties, as `part.add` takes them."""
        columns = {name: getattr(self, name) for name in ("id", *calls.WRITABLE)}
        return {
            name: column.tolist() if isinstance(column, np.ndarray) else column
            for name, column in columns.items()
        }

    def remove(self) -> None:
        """Deletes the particles, with all bonds and exclusions that name them."""
        calls.remove(self._list, (self._ids,))

    def _rows(self, partners: list[int]) -> npt.NDArray[np.int64]:
        return np.column_stack([self._ids, *(np.full(len(self), other) for other in partners)])

    def add_bond(self, bond: Sequence[Any]) -> None:
        """Stores `(bond, partner, ...)` on each particle."""
        kind, partners = calls.split_bond(bond)
        calls.add_bonds(self._list, (kind, self._rows(partners)))

    def delete_bond(self, bond: Sequence[Any]) -> None:
        """Deletes the bond `(bond, partner, ...)` from each particle."""
        kind, partners = calls.split_bond(bond)
        calls.delete_bonds(self._list, (kind, self._rows(partners)))

    def delete_all_bonds(self) -> None:
        """Deletes the bonds that these particles hold."""
        calls.update(self._list, (self._ids,), {"bonds": [()] * len(self)})

    def add_exclusion(self, partner: ParticleHandle | int) -> None:
        """Switches off the pair potentials between each particle and `partner`."""
        calls.add_exclusions(self._list, (self._ids, calls.id_of(partner)))

    def delete_exclusion(self, partner: ParticleHandle | int) -> None:
        """Undoes `add_exclusion`."""
        calls.delete_exclusions(self._list, (self._ids, calls.id_of(partner)))

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[ParticleHandle]:
        return (make_handle(self._list, particle_id) for particle_id in self._ids.tolist())

    def __getattr__(self, name: str) -> Any:
        reject_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name not in calls.READERS and name != "id":
            reject_attribute(self, name)
        self.update({name: value})

    def __repr__(self) -> str:
        return f"ParticleSlice(id={self._ids})"


def _property(reader: MethodTable) -> property:
    return property(lambda self: reader.entry.call(self._list, (self._ids,)), doc=reader.help)


for _name, _reader in calls.READERS.items():
    if _name not in vars(ParticleSlice):
        setattr(ParticleSlice, _name, _property(_reader))
