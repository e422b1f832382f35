"""Walls and external fields: `system.constraints`, and what it holds."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import numpy.typing as npt

from doppiomd._arguments import checked, finite_floats
from doppiomd._errors import ArgumentError
from doppiomd._expressions import ENGINE_NAMES, FixedFormula
from doppiomd._objects import MemberList, ScriptObject, WritableObject
from doppiomd._particles.reference import id_of
from doppiomd._refusals import reject_write, stand_ins
from doppiomd._types import Floats, Integers

__all__ = [
    "Constraint",
    "Constraints",
    "ElectricPlaneWave",
    "ElectricPotential",
    "ExpressionField",
    "FlowField",
    "ForceField",
    "Gravity",
    "HomogeneousFlowField",
    "LinearElectricPotential",
    "PotentialField",
    "ShapeBasedConstraint",
]
if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = stand_ins(__name__, __all__)

_MOST_GRID_POINTS = 1_000_000_000


class Constraint(ScriptObject):
    """The base of walls and fields."""

    __slots__ = ()


class Constraints(
    MemberList[Constraint],
    table="Constraints",
    private=["members", "total_force", "total_normal_force", "min_dist"],
):
    __slots__ = ()

    def add(self, constraint: Constraint | None = None, /, **keywords: object) -> Constraint:
        """Adds a constraint, or a ShapeBasedConstraint made of the keywords, and returns it.

        The keywords are `shape`, `particle_type`, `penetrable`, `only_positive` and
        `particle_velocity`.
        """
        if constraint is None:
            constraint = ShapeBasedConstraint(**keywords)
        elif keywords:
            raise ArgumentError("add() takes a constraint or keywords, not both")
        self._add(constraint)
        return constraint


class ShapeBasedConstraint(Constraint, WritableObject, table="ShapeBasedConstraint"):
    __slots__ = ()

    def _container(self) -> Constraints:
        if (system := self._system) is None:
            raise RuntimeError("add the constraint to a System first")
        return Constraints(system)

    def total_force(self) -> Floats:
        """On the constraint, in the last force evaluation."""
        return np.asarray(self._container()._total_force(self))

    def total_normal_force(self) -> float:
        """On the particles of the positive side, along the normal; positive if it repels."""
        return float(self._container()._total_normal_force(self))

    def min_dist(self) -> float:
        """The smallest signed distance of a particle that interacts with it; inf without one."""
        return float(self._container()._min_dist(self))


class Gravity(Constraint, table="Gravity"):
    __slots__ = ()


class LinearElectricPotential(Constraint, table="LinearElectricPotential"):
    __slots__ = ()


class ElectricPlaneWave(Constraint, table="ElectricPlaneWave"):
    __slots__ = ()


class HomogeneousFlowField(Constraint, table="HomogeneousFlowField"):
    __slots__ = ()


class ExpressionField(
    FixedFormula, Constraint, table="ExpressionField", private=["__init__", *ENGINE_NAMES]
):
    """Each particle has the `energy` of a formula in its folded x, y, z and the time t."""

    __slots__ = ()
    _variables = "x", "y", "z", "t"
    _dimensions = 3


class _GridField(Constraint):
    __slots__ = ()
    _codim: ClassVar[int]

    @classmethod
    def required_dims(
        cls, box_size: npt.ArrayLike, grid_spacing: npt.ArrayLike
    ) -> tuple[Integers, Floats]:
        """The shape and the origin of a grid that covers the box."""
        edges = finite_floats(box_size, "box_size", [0, 1])
        spacing = finite_floats(grid_spacing, "grid_spacing", [0, 1])
        if not all(row.size in (1, 3) and (row > 0).all() for row in (edges, spacing)):
            raise ValueError("box_size and grid_spacing must each be 3 positive numbers")
        if np.prod(np.broadcast_to(edges / spacing + 2, 3)) > _MOST_GRID_POINTS:
            raise ValueError(f"box_size and grid_spacing give more than {_MOST_GRID_POINTS} points")
        return np.ceil(edges / spacing).astype(np.int64) + 2, -spacing / 2

    @classmethod
    def field_coordinates(cls, box_size: npt.ArrayLike, grid_spacing: npt.ArrayLike) -> Floats:
        """The positions of that grid's points, of shape (Nx, Ny, Nz, 3)."""
        shape, origin = cls.required_dims(box_size, grid_spacing)
        return np.asarray(
            origin + np.moveaxis(np.indices(shape.tolist()), 0, -1) * np.asarray(grid_spacing)
        )

    @classmethod
    @checked
    def field_from_fn(
        cls,
        box_size: npt.ArrayLike,
        grid_spacing: npt.ArrayLike,
        f: Callable[[Floats], npt.ArrayLike],
        codim: int | None = None,
    ) -> Floats:
        """`f(position)` at each of those points, which has `codim` numbers."""
        if codim not in (None, 1, 2, 3):
            raise ValueError(f"codim must be 1, 2 or 3, not {codim}")
        points = cls.field_coordinates(box_size, grid_spacing)
        field = np.empty((*points.shape[:3], codim or cls._codim))
        for index in np.ndindex(*points.shape[:3]):
            field[index] = f(points[index])
        return field


class _ScaledField(_GridField):
    __slots__ = ()

    @checked
    def __init__(
        self,
        field: object = None,
        grid_spacing: object = None,
        default_scale: object = None,
        particle_scales: Mapping[int, float] | None = None,
    ) -> None:
        scales = {} if particle_scales is None else particle_scales
        rows = sorted([id_of(particle), scale] for particle, scale in scales.items())
        self._construct(field, grid_spacing, default_scale, rows)

    @property
    def particle_scales(self) -> dict[int, float]:
        """The factors of some particles, by id."""
        rows: Any = self._particle_scales
        return {int(particle): scale for particle, scale in rows.tolist()}

    @particle_scales.setter
    def particle_scales(self, _scales: object) -> None:
        reject_write("particle_scales")


class FlowField(_GridField, table="FlowField"):
    __slots__ = ()
    _codim = 3


class ElectricPotential(_GridField, table="ElectricPotential"):
    __slots__ = ()
    _codim = 1


class ForceField(_ScaledField, table="ForceField", private=["__init__", "particle_scales"]):
    __slots__ = ()
    _codim = 3


class PotentialField(_ScaledField, table="PotentialField", private=["__init__", "particle_scales"]):
    __slots__ = ()
    _codim = 1
