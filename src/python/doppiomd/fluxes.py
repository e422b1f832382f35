"""Concentrations on particles, and their exchange: `system.species` and `system.fluxes`."""

from collections.abc import Iterator
from typing import Any

from doppiomd._arguments import require
from doppiomd._objects import MemberList, ScriptObject, SystemMember

__all__ = ["Fick", "Flux", "Fluxes", "Secretion", "Species", "Uptake"]


class Flux(ScriptObject):
    """The base of the kinds of flux. They are immutable."""

    __slots__ = ()


class Fick(Flux, table="Fick"):
    __slots__ = ()


class Secretion(Flux, table="Secretion"):
    __slots__ = ()


class Uptake(Flux, table="Uptake"):
    __slots__ = ()


class Fluxes(MemberList[Flux], table="Fluxes", private=["members"]):
    __slots__ = ()


class Species(SystemMember, table="Species", private=["members"]):
    """The concentrations that particles carry. It reads like a dict of their settings, by name."""

    __slots__ = ()

    def __iter__(self) -> Iterator[str]:
        return (member["name"] for member in self._members())

    def __len__(self) -> int:
        return len(self._members())

    def __getitem__(self, name: str) -> dict[str, Any]:
        require(name, "name", str)
        return dict({member["name"]: member for member in self._members()}[name])
