"""One particle."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from doppiomd import _quaternions as quaternions
from doppiomd import _summaries
from doppiomd._arguments import checked
from doppiomd._particles import calls, declared, derived, links
from doppiomd._particles.declared import DeclaredValues
from doppiomd._particles.reference import ParticleReference, id_of
from doppiomd._refusals import reject_attribute
from doppiomd._tables import MethodTable
from doppiomd._types import Floats
from doppiomd.propagation import Propagation
from doppiomd.utils import _lock


class ParticleHandle(ParticleReference):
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
        return tuple(map(tuple, self._read("bonds")))

    @property
    def propagation(self) -> Propagation:
        """Flags that choose the equations of motion."""
        return Propagation(self._read("propagation"))

    @property
    def species(self) -> DeclaredValues:
        """The concentrations of `system.species`, by name; zero for a type that lacks one."""
        return DeclaredValues(self._list, self._id, "species")

    @property
    def parameters(self) -> DeclaredValues:
        """The values of `system.particle_parameters`, by name."""
        return DeclaredValues(self._list, self._id, "parameters")

    def _read(self, column: str) -> Any:
        return calls.READERS[column].entry.call(self._list, (self._id,))

    def update(self, new_properties: Mapping[str, Any]) -> None:
        """Sets several properties: all of them, or none if one is bad."""
        properties, values = declared.split_off(new_properties)
        calls.check_update(properties)
        columns = calls.translated(properties, None, self._read)
        declared.update(self._list, self._id, values, columns)

    def to_dict(self) -> dict[str, Any]:
        """The id and all writable properties, as `part.add` takes them."""
        stored = {name: getattr(self, name) for name in calls.LISTED}
        return stored | declared.listed(self._list, self._id)

    def remove(self) -> None:
        """Deletes the particle, with all bonds and exclusions that name it."""
        calls.remove(self._list, (self._id,))

    def add_bond(self, bond: Sequence[Any]) -> None:
        """Stores `(bond, partner, ...)` on this particle. Partners are handles or ids."""
        kind, partners = links.split_bond(bond)
        calls.add_bonds(self._list, (kind, [[self._id, *partners]]))

    def delete_bond(self, bond: Sequence[Any]) -> None:
        """Deletes the bond `(bond, partner, ...)` that this particle holds."""
        kind, partners = links.split_bond(bond)
        calls.delete_bonds(self._list, (kind, [[self._id, *partners]]))

    def delete_all_bonds(self) -> None:
        """Deletes the bonds that this particle holds."""
        self.update({"bonds": ()})

    def add_exclusion(self, partner: "ParticleHandle | int") -> None:
        """Switches off the pair potentials between this particle and `partner`."""
        calls.add_exclusions(self._list, (self._id, id_of(partner, "partner")))

    def delete_exclusion(self, partner: "ParticleHandle | int") -> None:
        """Undoes `add_exclusion`."""
        calls.delete_exclusions(self._list, (self._id, id_of(partner, "partner")))

    @checked
    def rotate(self, axis: npt.ArrayLike, angle: float) -> None:
        """Turns it about an axis of the lab, less that axis's parts along locked body axes."""
        self.update({"quat": derived.turned(self._read, axis, angle)})

    def convert_vector_body_to_space(self, vec: npt.ArrayLike) -> Floats:
        """Applies `quat`."""
        return quaternions.to_lab(self.quat, derived.vectors(vec, "vec"))

    def convert_vector_space_to_body(self, vec: npt.ArrayLike) -> Floats:
        """Applies the inverse of `quat`."""
        return quaternions.to_body(self.quat, derived.vectors(vec, "vec"))

    def is_virtual(self) -> bool:
        """Whether it is a virtual site."""
        return bool(self.virtual)

    @checked
    def vs_auto_relate_to(
        self,
        rel_to: "ParticleHandle | int",
        override_cutoff_check: bool = False,
        couple_to_lb: bool = False,
        couple_to_langevin: bool = False,
    ) -> None:
        """Makes it a virtual site, tied to the particle `rel_to` at their present offset.

        With `couple_to_langevin` the thermostat acts on the site too. `couple_to_lb` is refused.
        The offset may have any length, so `override_cutoff_check` has no effect.
        """
        reference = make_handle(self._list, id_of(rel_to, "rel_to"))
        if reference == self:
            raise ValueError("a virtual site cannot relate to itself")
        offset = self._list._distance_vec(reference.pos_folded, self.pos_folded)
        distance = float(np.linalg.norm(offset))
        in_body = reference.convert_vector_space_to_body(offset) if distance > 0 else [0, 0, 1]
        flags = derived.SITE_FLAGS
        if couple_to_lb:
            flags |= Propagation.TRANS_LB_MOMENTUM_EXCHANGE
        if couple_to_langevin:
            flags |= Propagation.TRANS_LANGEVIN | Propagation.ROT_LANGEVIN
        relation = [reference.id, distance, quaternions.from_director(in_body)]
        self.update({"vs_relative": relation, "propagation": flags})

    def __getattr__(self, name: str) -> Any:
        reject_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in calls.COLUMNS and value is not None:  # the usual case needs no more checks
            calls.update(self._list, (self._id,), {name: value})
        elif name in calls.PROPERTIES:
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
        return _summaries.particle(self)

    def __str__(self) -> str:
        return f"ParticleHandle({self.to_dict()})"


def _property(reader: MethodTable) -> property:
    call = reader.entry.call

    def read(self: ParticleHandle) -> Any:
        value = call(self._list, (self._id,))
        return _lock(value) if type(value) is np.ndarray else value

    return property(read, doc=reader.help)


def _derived_property(view: derived.Derived) -> property:
    def read(self: ParticleHandle) -> Any:
        value = view.read(self._read)
        return _lock(value) if type(value) is np.ndarray else value

    return property(read, doc=view.help)


for _name in calls.PROPERTIES - vars(ParticleHandle).keys():
    _view = derived.PROPERTIES.get(_name)
    setattr(
        ParticleHandle,
        _name,
        _derived_property(_view) if _view else _property(calls.READERS[_name]),
    )

# These go around __setattr__, which stands for the particle's properties.
_set_list = vars(ParticleReference)["_list"].__set__
_set_id = vars(ParticleReference)["_id"].__set__


def make_handle(particles: object, particle_id: int) -> ParticleHandle:
    handle = ParticleHandle()
    _set_list(handle, particles)
    _set_id(handle, particle_id)
    return handle
