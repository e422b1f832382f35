"""Monte Carlo: reactions, constant pH, and Widom's insertion."""

import math
import warnings
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from doppiomd._arguments import any_floats, checked
from doppiomd._bound import BoundObject
from doppiomd._errors import ArgumentError
from doppiomd._tables import MethodTable
from doppiomd.system import System

__all__ = [
    "ConstantpHEnsemble",
    "ReactionAlgorithm",
    "ReactionEnsemble",
    "SingleReaction",
    "WidomInsertion",
]


class MissingChargeError(KeyError, RuntimeError):
    """ESPResSo raises either, depending on its check of neutrality."""

    __str__ = RuntimeError.__str__


class SingleReaction(NamedTuple):
    """One direction of a reaction."""

    gamma: float
    reactant_types: list[int]
    reactant_coefficients: list[int]
    product_types: list[int]
    product_coefficients: list[int]

    @property
    def nu_bar(self) -> int:
        """The change in the number of particles."""
        return sum(self.product_coefficients) - sum(self.reactant_coefficients)


def _rows(by_type: object, name: str) -> list[list[object]]:
    if not isinstance(by_type, Mapping):
        raise ArgumentError(f"{name} must be a dict from type to number")
    return [list(item) for item in by_type.items()]


class ReactionAlgorithm(BoundObject):
    """The base of the methods. Each has its own random numbers, and works on `system`, by default
    the newest.
    """

    __slots__ = ()

    def __init__(self, *arguments: object, system: System | None = None, **keywords: Any) -> None:
        if not hasattr(type(self), "_table"):
            raise RuntimeError(f"Base class '{type(self).__name__}' cannot be instantiated")
        if "exclusion_radius" in keywords:
            raise KeyError("exclusion_radius is now exclusion_range, or exclusion_radius_per_type")
        names = [field.name for field in self._constructor().arguments]
        if len(arguments) > len(names) or keywords.keys() & names[: len(arguments)]:
            raise ArgumentError(f"{type(self).__name__} takes once each: {', '.join(names)}")
        keywords |= zip(names, arguments, strict=False)
        if (name := "exclusion_radius_per_type") in keywords:
            keywords[name] = _rows(keywords[name], name)
        self._construct(**keywords)
        self._bind(system)

    @classmethod
    def _constructor(cls) -> MethodTable:
        table = cls._table.constructor
        places = {"kT": 0, "exclusion_range": 1, "seed": 2, "constant_pH": 4}  # ESPResSo's order
        fields = sorted(table.arguments, key=lambda field: places.get(field.name, 3))
        return table._replace(arguments=fields)

    @checked
    def add_reaction(
        self,
        gamma: float | None = None,
        reactant_types: Sequence[int] | None = None,
        reactant_coefficients: Sequence[int] | None = None,
        product_types: Sequence[int] | None = None,
        product_coefficients: Sequence[int] | None = None,
        default_charges: Mapping[int, float] | None = None,
        check_for_electroneutrality: bool = True,
    ) -> None:
        """Adds a reaction, whose constant `gamma` is in number densities, and its reverse.

        `reactant_types` and `product_types` are paired by position: a reactant turns into its
        product in place, and any surplus is deleted or created. Either side may be empty.
        `reactant_coefficients` and `product_coefficients` say how many of each take part.
        `default_charges` is a dict from type to charge. With `check_for_electroneutrality` a
        change of the net charge is refused.
        """
        charges = _rows(default_charges, "default_charges")
        known = {*(default_charges or ()), *self.default_charges}
        for side in (reactant_types, product_types):
            for kind in side if isinstance(side, Collection) else ():
                if isinstance(kind, Integral) and kind not in known:  # the engine refuses others
                    raise MissingChargeError(f"default_charges lacks the type {kind}")
        sides = reactant_types, reactant_coefficients, product_types, product_coefficients
        self._add_reaction(gamma, *sides, charges, check_for_electroneutrality)

    @property
    def reactions(self) -> list[SingleReaction]:
        """Each forward, and then in reverse."""
        return [
            SingleReaction(
                *(np.asarray(reaction[name]).tolist() for name in SingleReaction._fields)
            )
            for reaction in self._state["reactions"]
        ]

    @property
    def default_charges(self) -> dict[int, float]:
        """Of all reactions, by type."""
        return dict(self._state["default_charges"])

    def get_status(self) -> dict[str, Any]:
        """The settings, and a dict for each direction of a reaction."""
        if not (reactions := self.reactions):
            raise RuntimeError("there is no reaction; call add_reaction()")
        return {
            "kT": self.kT,
            "exclusion_range": getattr(self, "exclusion_range", 0.0),
            "exclusion_radius_per_type": getattr(self, "exclusion_radius_per_type", {}),
            "reactions": [reaction._asdict() for reaction in reactions],
        }

    def get_volume(self) -> float:
        """That of `set_volume`, else that of the box now."""
        return float(self._get_volume(self._system))

    @checked
    def set_wall_constraints_in_z_direction(self, slab_start_z: float, slab_end_z: float) -> None:
        """Puts particles only into this slab. The volume stays as it is."""
        self._set_wall_constraints_in_z_direction(self._system, slab_start_z, slab_end_z)

    @checked
    def set_cylindrical_constraint_in_z_direction(
        self, center_x: float, center_y: float, radius: float
    ) -> None:
        """Puts particles only into this cylinder. The volume stays as it is."""
        self._set_cylindrical_constraint_in_z_direction(self._system, center_x, center_y, radius)

    def displacement_mc_move_for_particles_of_type(
        self, type_mc: int, particle_number_to_be_changed: int = 1
    ) -> bool:
        """One trial that gives particles new positions and velocities; whether it was accepted.

        It takes `particle_number_to_be_changed` of those that have the type `type_mc`.
        """
        move = self._displacement_mc_move_for_particles_of_type
        return bool(move(self._system, type_mc, particle_number_to_be_changed))

    def delete_particle(self, p_id: int) -> None:
        """Removes it from the System."""
        self._system.part.by_id(p_id).remove()


class _Ensemble(ReactionAlgorithm):
    __slots__ = ()

    @property
    def exclusion_radius_per_type(self) -> dict[int, float]:
        """Two listed types keep the sum of their radii, in place of `exclusion_range`."""
        return dict(self._exclusion_radius_per_type)

    @exclusion_radius_per_type.setter
    def exclusion_radius_per_type(self, radii: Mapping[int, float]) -> None:
        self._exclusion_radius_per_type: Any = _rows(radii, "exclusion_radius_per_type")

    def calculate_acceptance_probability(self, reaction_id: int, E_pot_diff: float) -> float:
        """During a trial that changes the energy by `E_pot_diff`. A subclass may have its own.

        `reaction_id` counts directions: 2k is reaction k forward, and 2k + 1 in reverse.
        """
        if isinstance(E_pot_diff, float) and math.isnan(E_pot_diff):
            raise ValueError("E_pot_diff must be a number or infinite, not NaN")
        return float(self._probability(self._system, reaction_id, E_pot_diff))

    @checked
    def reaction(self, steps: int | None = None, *, reaction_steps: int = 1) -> None:
        """Makes `steps` trials, each of a random direction. `reaction_steps` is its older name."""
        steps = reaction_steps if steps is None else steps
        rule = self.calculate_acceptance_probability
        if getattr(rule, "__func__", None) is _Ensemble.calculate_acceptance_probability:
            self._reaction(self._system, steps)
            return
        if steps < 0:
            raise ValueError(f"steps must be >= 0, not {steps}")
        for _ in range(steps):
            if proposal := self._propose(self._system):
                self._conclude(self._system, min(rule(*proposal), 1.0))


# The engine's take the System first.
_PRIVATE = [*vars(ReactionAlgorithm), *vars(_Ensemble)]


class ReactionEnsemble(_Ensemble, table="ReactionEnsemble", private=_PRIVATE):
    __slots__ = ()


class ConstantpHEnsemble(_Ensemble, table="ConstantpHEnsemble", private=_PRIVATE):
    __slots__ = ()

    @checked
    def add_reaction(
        self,
        gamma: float | None = None,
        reactant_types: Sequence[int] | None = None,
        reactant_coefficients: Sequence[int] | None = None,
        product_types: Sequence[int] | None = None,
        product_coefficients: Sequence[int] | None = None,
        default_charges: Mapping[int, float] | None = None,
        check_for_electroneutrality: bool = True,
    ) -> None:
        """Adds the reaction [HA] -> [A, B], whose `gamma` is K_a on the scale of the pH.

        `reactant_types` is [HA], and `product_types` [A, B]. `reactant_coefficients` and
        `product_coefficients` are all 1, and best left out. `default_charges` is a dict from type
        to charge. With `check_for_electroneutrality` a change of the net charge is refused.
        """
        super().add_reaction(
            gamma,
            reactant_types,
            [1] if reactant_coefficients is None else reactant_coefficients,
            product_types,
            [1, 1] if product_coefficients is None else product_coefficients,
            default_charges,
            check_for_electroneutrality,
        )
        if reactant_coefficients is not None or product_coefficients is not None:
            warnings.warn("constant pH needs no coefficients", FutureWarning, stacklevel=3)


class WidomInsertion(ReactionAlgorithm, table="WidomInsertion", private=_PRIVATE):
    __slots__ = ()

    @checked
    def add_reaction(  # type: ignore[override]
        self,
        reactant_types: Sequence[int] | None = None,
        reactant_coefficients: Sequence[int] | None = None,
        product_types: Sequence[int] | None = None,
        product_coefficients: Sequence[int] | None = None,
        default_charges: Mapping[int, float] | None = None,
        check_for_electroneutrality: bool = True,
    ) -> None:
        """Adds a trial that turns `reactant_types`, often none, into `product_types`.

        `reactant_coefficients` and `product_coefficients` say how many of each take part.
        `default_charges` is a dict from type to charge. With `check_for_electroneutrality` a
        change of the net charge is refused.
        """
        sides = reactant_types, reactant_coefficients, product_types, product_coefficients
        super().add_reaction(1.0, *sides, default_charges, check_for_electroneutrality)

    def calculate_particle_insertion_potential_energy(self, reaction_id: int) -> float:
        """The change of the energy in one forward trial, which leaves no trace."""
        return float(self._calculate_particle_insertion_potential_energy(self._system, reaction_id))

    @checked
    def calculate_excess_chemical_potential(
        self, particle_insertion_potential_energy_samples: npt.ArrayLike, N_blocks: int = 16
    ) -> tuple[float, float]:
        """From such changes, with an error from the means of `N_blocks` equal blocks."""
        name = "particle_insertion_potential_energy_samples"
        energies = any_floats(particle_insertion_potential_energy_samples, name, [1, 2]).ravel()
        if len(energies) == 0 or not (energies > -np.inf).all():  # +inf is an overlap
            raise ValueError(f"{name} must have samples, and none may be NaN or -inf")
        if not 2 <= N_blocks <= len(energies):
            raise ValueError("N_blocks must be at least 2, and at most the number of samples")
        energies = energies[: len(energies) // N_blocks * N_blocks]
        if (lowest := energies.min()) == np.inf:
            return np.inf, np.inf
        means = np.exp((lowest - energies) / self.kT).reshape(N_blocks, -1).mean(axis=1)
        mean, error = means.mean(), means.std(ddof=1) / np.sqrt(N_blocks)
        spread = np.log((mean + error) / (mean - error)) if error < mean else np.inf
        return float(lowest - self.kT * np.log(mean)), float(self.kT / 2 * spread)
