"""Pair potentials and bonds. There is a class for each that the engine has."""

import weakref
from collections.abc import Callable, Collection, Iterator, MutableMapping
from typing import Any, TypeGuard

import numpy as np

from doppiomd import _summaries
from doppiomd._arguments import checked
from doppiomd._expressions import ENGINE_NAMES, FixedFormula, Formula
from doppiomd._objects import ScriptObject, SystemMember, make_family
from doppiomd._refusals import reject_attribute, reject_write, stand_ins


class NonBondedInteraction(ScriptObject):
    """The base of the pair potentials. An instance is one potential on one pair of types."""

    __slots__ = ()


class BondedInteraction(ScriptObject):
    """The base of the bonds. A bond is immutable, and equal only to itself."""

    __slots__ = ()

    @property
    def params(self) -> dict[str, Any]:
        """All parameters, by name."""
        return self.get_params()


class Placeholder(BondedInteraction, table="Placeholder"):
    __slots__ = ()

    @property
    def bond_id(self) -> int:
        """The place in `bonded_inter` to which its potential is to be assigned."""
        return int(self._bond_id)


class ExpressionInteraction(
    Formula, NonBondedInteraction, table="ExpressionInteraction", private=ENGINE_NAMES
):
    """A pair potential that is a formula in r, in q1 and q2, and in the declared parameters."""

    __slots__ = ()
    _variables = ("r",)

    def _properties(self) -> dict[str, float]:
        return {"q": 0.0, **self._system.particle_parameters.defaults()}

    def set_params(self, energy: str | None = None, **parameters: float) -> None:
        """Takes the formula, `cutoff`, and a number for each name in it.

        Without a formula it changes only the numbers that it is given.
        """
        if energy is None:
            parameters = self.get_params() | parameters
        given: object = parameters.pop("energy", energy)
        self._set_params(**self._translated(given, parameters))


_FIXED = ("__init__", *ENGINE_NAMES)


class ExpressionBond(FixedFormula, BondedInteraction, table="ExpressionBond", private=_FIXED):
    """A bond whose `energy` is a formula in r. It breaks beyond `cutoff`, if that is given."""

    __slots__ = ()
    _variables = ("r",)


class ExpressionAngle(FixedFormula, BondedInteraction, table="ExpressionAngle", private=_FIXED):
    """An angle whose `energy` is a formula in theta, which is pi for a straight chain."""

    __slots__ = ()
    _variables = ("theta",)


class ExpressionDihedral(
    FixedFormula, BondedInteraction, table="ExpressionDihedral", private=_FIXED
):
    """A dihedral whose `energy` is a formula in phi, which runs from 0 for cis to 2 pi."""

    __slots__ = ()
    _variables = ("phi",)


def _with_two_entries(
    arguments: tuple[object, ...], keywords: dict[str, object]
) -> tuple[list[object], dict[str, object]]:
    """The engines interpolate between two entries, so a table of one gets that one twice."""

    def is_single(value: object) -> TypeGuard[Collection[object]]:
        is_list = isinstance(value, list | tuple) and len(value) == 1
        return is_list or (isinstance(value, np.ndarray) and value.shape == (1,))

    if sum(map(is_single, (*arguments, *keywords.values()))) != 2:  # energy and force
        return list(arguments), keywords

    def doubled(value: object) -> object:
        return [*value, *value] if is_single(value) else value

    return list(map(doubled, arguments)), {name: doubled(one) for name, one in keywords.items()}


class TabulatedNonBonded(NonBondedInteraction, table="TabulatedNonBonded"):
    __slots__ = ()

    def set_params(self, *arguments: object, **keywords: object) -> None:
        positional, named = _with_two_entries(arguments, keywords)
        self._set_params(*positional, **named)


class _TakesTable:
    __slots__ = ()
    _construct: Callable[..., None]

    def __init__(self, *arguments: object, **keywords: object) -> None:
        positional, named = _with_two_entries(arguments, keywords)
        self._construct(*positional, **named)


class TabulatedDistance(
    _TakesTable, BondedInteraction, table="TabulatedDistance", private=["__init__"]
):
    __slots__ = ()


class TabulatedAngle(_TakesTable, BondedInteraction, table="TabulatedAngle", private=["__init__"]):
    __slots__ = ()


class TabulatedDihedral(
    _TakesTable, BondedInteraction, table="TabulatedDihedral", private=["__init__"]
):
    __slots__ = ()


_PAIR_CLASSES = make_family("pair", NonBondedInteraction)
_BOND_CLASSES = make_family("bond", BondedInteraction)
_PAIR_ATTRIBUTES = {potential._table.attribute: potential for potential in _PAIR_CLASSES.values()}
globals().update(_PAIR_CLASSES | _BOND_CLASSES)

__all__ = [
    "BondedInteraction",
    "BondedInteractions",
    "NonBondedInteraction",
    "NonBondedInteractionHandle",
    "NonBondedInteractions",
    "Placeholder",
]
__all__.extend(_PAIR_CLASSES | _BOND_CLASSES)

__getattr__ = stand_ins(__name__, __all__)


# Those that a script holds, so that it gets an equal one when it asks again.
_potentials: MutableMapping[object, NonBondedInteraction] = weakref.WeakValueDictionary()


class NonBondedInteractionHandle:
    """All potentials between two types, each as an attribute. Those that are set add up."""

    __slots__ = ("_key",)
    _key: tuple["NonBondedInteractions", int, int]

    def __init__(self, interactions: "NonBondedInteractions", type_a: int, type_b: int) -> None:
        object.__setattr__(self, "_key", (interactions, type_a, type_b))

    def reset(self) -> None:
        """Unsets all potentials between these types."""
        for name in _PAIR_ATTRIBUTES:
            getattr(self, name).deactivate()

    def __getattr__(self, name: str) -> NonBondedInteraction:
        if name not in _PAIR_ATTRIBUTES:
            reject_attribute(self, name)
        key = name, self._key
        return _potentials.get(key) or _potentials.setdefault(
            key, _PAIR_ATTRIBUTES[name](*self._key)
        )

    def __setattr__(self, name: str, value: object) -> None:
        if name not in _PAIR_ATTRIBUTES:
            reject_attribute(self, name)
        reject_write(name)

    def __repr__(self) -> str:
        return _summaries.type_pair(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._key

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_PAIR_ATTRIBUTES]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NonBondedInteractionHandle) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


class NonBondedInteractions(SystemMember, table="NonBondedInteractions", private=["ordered"]):
    __slots__ = ()
    _repr_text = _summaries.type_pairs

    def __getitem__(self, types: tuple[int, int]) -> NonBondedInteractionHandle:
        return NonBondedInteractionHandle(self, *self._ordered(types).tolist())


class BondedInteractions(SystemMember, table="BondedInteractions", private=["get", "set", "ids"]):
    __slots__ = ()

    def __getitem__(self, bond_id: int) -> BondedInteraction:
        bond: BondedInteraction = self._get(bond_id)
        return bond

    def __setitem__(self, bond_id: int, bond: BondedInteraction) -> None:
        self._set(bond_id, bond)

    def __delitem__(self, bond_id: int) -> None:
        self.remove(bond_id)

    @checked
    def __contains__(self, bond: BondedInteraction | int) -> bool:
        return bond in (list(self) if isinstance(bond, BondedInteraction) else self._ids().tolist())

    def __len__(self) -> int:
        return len(self._ids())

    def __iter__(self) -> Iterator[BondedInteraction]:
        return map(self._get, self._ids().tolist())
