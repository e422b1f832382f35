"""Which parts of the step run on the GPU: `system.offload`."""

from typing import TYPE_CHECKING

from doppiomd._arguments import require
from doppiomd._objects import ScriptObject
from doppiomd._refusals import reject_attribute, reject_write
from doppiomd._reprs import as_call
from doppiomd.interactions import BondedInteraction

if TYPE_CHECKING:
    from doppiomd.system import System

__all__ = [
    "AnglesPlacement",
    "BondsPlacement",
    "DihedralsPlacement",
    "ElectrostaticsPlacement",
    "EnginePlacement",
    "Offload",
]


class EnginePlacement(ScriptObject, table="EnginePlacement"):
    __slots__ = ()


class _BondedPlacement(ScriptObject):
    __slots__ = ()

    def refresh(self, *bonds: BondedInteraction | int) -> None:
        """Uploads the terms and their potentials again, if on the device. No edit needs this."""
        for bond in bonds:  # the host ignores them, so a mistake would show only on a GPU
            require(bond, "each of the bonds", BondedInteraction, int)
        self._refresh(list(bonds))


class BondsPlacement(_BondedPlacement, table="BondsPlacement", private=["refresh"]):
    __slots__ = ()


class AnglesPlacement(_BondedPlacement, table="AnglesPlacement", private=["refresh"]):
    __slots__ = ()


class DihedralsPlacement(_BondedPlacement, table="DihedralsPlacement", private=["refresh"]):
    __slots__ = ()


class ElectrostaticsPlacement(ScriptObject, table="ElectrostaticsPlacement"):
    __slots__ = ()


_PARTS = {
    "engine": EnginePlacement,
    "bonds": BondsPlacement,
    "angles": AnglesPlacement,
    "dihedrals": DihedralsPlacement,
    "electrostatics": ElectrostaticsPlacement,
}


class Offload:
    """The parts of the step. Each moves to and from the GPU by itself, between any two runs."""

    __slots__ = tuple(_PARTS)

    engine: EnginePlacement
    bonds: BondsPlacement
    angles: AnglesPlacement
    dihedrals: DihedralsPlacement
    electrostatics: ElectrostaticsPlacement

    def __init__(self, system: "System") -> None:
        for name, part in _PARTS.items():
            object.__setattr__(self, name, part(system))

    def __repr__(self) -> str:
        return as_call(self, {name: getattr(self, name) for name in self.__slots__})

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _PARTS:
            reject_attribute(self, name)
        reject_write(name)
