"""Integration schemes, and the handle that runs them."""

from typing import TYPE_CHECKING, Any

from doppiomd import _progress
from doppiomd._objects import ScriptObject, SystemMember
from doppiomd._refusals import stand_ins

__all__ = [
    "BrownianDynamics",
    "Integrator",
    "IntegratorHandle",
    "SteepestDescent",
    "SymplecticEuler",
    "VelocityVerlet",
    "VelocityVerletIsotropicNPT",
]
if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = stand_ins(__name__, __all__)

_LONG_RUN = 100  # for fewer steps, even the question whether to show them would cost too much


class Integrator(ScriptObject):
    """The base of the integration schemes."""

    __slots__ = ()


class VelocityVerlet(Integrator, table="VelocityVerlet"):
    __slots__ = ()


class SteepestDescent(Integrator, table="SteepestDescent"):
    __slots__ = ()


class BrownianDynamics(Integrator, table="BrownianDynamics"):
    __slots__ = ()


class SymplecticEuler(Integrator, table="SymplecticEuler"):
    __slots__ = ()


class VelocityVerletIsotropicNPT(Integrator, table="VelocityVerletIsotropicNPT"):
    __slots__ = ()


class IntegratorHandle(SystemMember, table="IntegratorHandle"):
    __slots__ = ("_pace",)

    integrator: Integrator

    def __init__(self, system: ScriptObject) -> None:
        self._construct(system)
        self._pace = _progress.Pace()
        if self._state is None:
            self.set_vv()

    def run(self, /, *arguments: Any, progress: bool | None = None, **keywords: Any) -> Any:
        """Takes steps. Steepest descent returns how many it took before it converged.

        A long run shows its progress on a terminal and in a notebook. With `progress` True it does
        so anywhere and at once, and with False never.
        """
        steps = arguments[0] if arguments else keywords.get("steps", 1)
        is_short = type(steps) is int and steps < _LONG_RUN and "until_step" not in keywords
        if (is_short and progress is None) or not _progress.is_wanted(progress):
            return _run(self, arguments, keywords)
        return _progress.run(self, arguments, keywords, at_once=bool(progress))

    def set_vv(self) -> None:
        """Integrate with velocity Verlet, which is the default."""
        self.integrator = VelocityVerlet()

    set_nvt = set_vv

    def set_steepest_descent(self, *arguments: float, **keywords: float) -> None:
        """Minimise the energy instead of integrating."""
        self.integrator = SteepestDescent(*arguments, **keywords)

    def set_brownian_dynamics(self) -> None:
        """Integrate overdamped motion, which needs `thermostat.set_brownian`."""
        self.integrator = BrownianDynamics()

    def set_isotropic_npt(self, *arguments: object, **keywords: object) -> None:
        """Integrate at constant pressure, which needs `thermostat.set_npt`."""
        self.integrator = VelocityVerletIsotropicNPT(*arguments, **keywords)

    def set_symplectic_euler(self) -> None:
        """Integrate with one kick and one drift per step."""
        self.integrator = SymplecticEuler()

    def get_state(self) -> dict[str, Any]:
        """All parameters, by name."""
        return self.get_params()


SteepestDescent._table.constructor.describe(IntegratorHandle.set_steepest_descent)
VelocityVerletIsotropicNPT._table.constructor.describe(IntegratorHandle.set_isotropic_npt)

# Scripts call run(1) in long loops, so this is looked up once.
_run = IntegratorHandle._table.method("run").entry.call
