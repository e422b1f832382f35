"""One particle."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from doppiomd._objects import reject_attribute
from doppiomd._particles import calls
from doppiomd._tables import MethodTable
from doppiomd.utils import _lock


class ParticleHandle(calls.ParticleReference):
    """Refers to a particle by its id: a read sees the present state, and a write acts at once."""

    __slots__ = ()
    __module__ = "doppiomd.particle_data"

    @property
    def id(self) -> int:
        """The number that names the particle."""
        return self._id

    @property
    def bonds(self) -> tuple[tuple[Any, ...], ...]:
        """The bonds that this particle holds, each as `(bond, partner_id, ...)`."""
        return tuple(map(tuple, calls.READERS["bonds"].entry.call(self._list, (self._id,))))

    def update(self, new_properties: Mapping[str, Any]) -> None:
        """Sets several properties: all of them, or none if one is bad."""
        properties = dict(new_properties)
        calls.check_update(properties)
        if calls.has_topology(properties):
            properties = calls.with_topology_per_particle(properties, None)
        calls.update(self._list, (self._id,), properties)

    def to_dict(self) -> dict[str, Any]:
        """The id and all writable properties, as `part.add` takes them."""
        return {name: getattr(self, name) for name in ("id", *calls.WRITABLE)}

    def remove(self) -> None:
        """Deletes the particle, with all bonds and exclusions that name it."""
        calls.remove(self._list, (self._id,))

    def add_bond(self, bond: Sequence[Any]) -> None:
        """Stores `(bond, partner, ...)` on this particle. Partners are handles or ids."""
        kind, partners = calls.split_bond(bond)
        calls.add_bonds(self._list, (kind, [[self._id, *partners]]))

    def delete_bond(self, bond: Sequence[Any]) -> None:
        """Deletes the bond `(bond, partner, ...)` that this particle holds."""
        kind, partners = calls.split_bond(bond)
        calls.delete_bonds(self._list, (kind, [[self._id, *partners]]))

    def delete_all_bonds(self) -> None:
        """Deletes the bonds that this particle holds."""
        self.update({"bonds": ()})

    def add_exclusion(self, partner: "ParticleHandle | int") -> None:
        """Switches off the pair potentials between this particle and `partner`."""
        calls.add_exclusions(self._list, (self._id, calls.id_of(partner)))

    def delete_exclusion(self, partner: "ParticleHandle | int") -> None:
        """Undoes `add_exclusion`."""
        calls.delete_exclusions(self._list, (self._id, calls.id_of(partner)))

    def __getattr__(self, name: str) -> Any:
        reject_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in calls.COLUMNS and value is not None:  # the usual case needs no more checks
            calls.update(self._list, (self._id,), {name: value})
        elif name in calls.READERS or name == "id":
            self.update({name: value})
        else:
            reject_attribute(self, name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ParticleHandle):
            return NotImplemented
        return self._id == other._id and self._list == other._list

    def __hash__(self) -> int:
        return hash(self._id)

    def __copy__(self) -> "ParticleHandle":
        return self

    def __repr__(self) -> str:
        return f"ParticleHandle(id={self._id})"

    def __str__(self) -> str:
        return f"ParticleHandle({self.to_dict()})"


def _property(reader: MethodTable) -> property:
    call = reader.entry.call

    def read(self: ParticleHandle) -> Any:
        value = call(self._list, (self._id,))
        return _lock(value) if type(value) is np.ndarray else value

    return property(read, doc=reader.help)


for _name, _reader in calls.READERS.items():
    if _name not in vars(ParticleHandle):
        setattr(ParticleHandle, _name, _property(_reader))

# These go around __setattr__, which stands for the particle's properties.
_set_list = vars(calls.ParticleReference)["_list"].__set__
_set_id = vars(calls.ParticleReference)["_id"].__set__


def make_handle(particles: object, particle_id: int) -> ParticleHandle:
    handle = ParticleHandle()
    _set_list(handle, particles)
    _set_id(handle, particle_id)
    return handle
