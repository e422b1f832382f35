"""The solvers by which charges interact, and `system.electrostatics`."""

from typing import TYPE_CHECKING, Any, ClassVar

from doppiomd import _not_yet
from doppiomd._bridge import spelling_hint
from doppiomd._errors import ArgumentError
from doppiomd._messages import say
from doppiomd._objects import ScriptObject, SystemMember
from doppiomd._refusals import stand_ins

__all__ = ["DH", "ELC", "P3M", "P3MGPU", "Container", "ElectrostaticInteraction", "ReactionField"]
if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = stand_ins(__name__, __all__)


class ElectrostaticInteraction(ScriptObject):
    """The base of the solvers."""

    __slots__ = ()
    _name: ClassVar[str]
    _state: dict[str, Any]

    def name(self) -> str:
        """The name by which libraries for ESPResSo tell the solvers apart."""
        return f"Coulomb::{self._name}"

    def set_params(self, **parameters: object) -> None:
        """Sets `check_neutrality` and `charge_neutrality_tolerance`; the others are read-only."""
        known = list(self.get_params())
        for name in parameters.keys() - known:
            hint = spelling_hint(name, known)
            raise ArgumentError(f"set_params() has no argument '{name}'{hint}")
        before = self._state
        try:
            for name, value in parameters.items():
                setattr(self, name, value)
        except Exception:
            self._state = before
            raise


class DH(ElectrostaticInteraction, table="DH"):
    __slots__ = ()
    _name = "DebyeHueckel"


class ReactionField(ElectrostaticInteraction, table="ReactionField"):
    __slots__ = ()
    _name = "ReactionField"


class P3M(ElectrostaticInteraction, table="P3M"):
    __slots__ = ()
    _name = "CoulombP3M"


class P3MGPU(ElectrostaticInteraction, table="P3MGPU"):
    __slots__ = ()
    _name = "CoulombP3MGPU"


class ELC(ElectrostaticInteraction, table="ELC"):
    __slots__ = ()
    _name = "ElectrostaticLayerCorrection"
    actor: P3M | P3MGPU


class Container(SystemMember, table="Electrostatics"):
    __slots__ = ()
    _solver: ElectrostaticInteraction | None

    @property
    def solver(self) -> ElectrostaticInteraction | None:
        """The active one. Setting it checks the System and tunes, or leaves the earlier one."""
        return self._solver

    @solver.setter
    def solver(self, solver: ElectrostaticInteraction | None) -> None:
        mesh: Any = solver.actor if isinstance(solver, ELC) else solver
        reports = isinstance(mesh, P3M | P3MGPU) and mesh.verbose and not mesh.is_tuned
        self._solver = solver
        if reports and mesh.is_tuned:
            say(
                f"P3M tuned: mesh {mesh.mesh.tolist()}, cao {mesh.cao}, r_cut {mesh.r_cut:.4g}, "
                f"alpha {mesh.alpha:.4g}, estimated error {mesh.accuracy:.3g}"
            )

    @property
    def extension(self) -> None:
        """No solver has one."""

    @extension.setter
    def extension(self, extension: object) -> None:
        if extension is not None:
            _not_yet.check_name("Container.extension")

    def clear(self) -> None:
        """Switches the solver off."""
        self.solver = None
