"""Integration schemes, and the handle that runs them."""

from typing import Any

from doppiomd._objects import ScriptObject, SystemMember

__all__ = [
    "BrownianDynamics",
    "Integrator",
    "IntegratorHandle",
    "SteepestDescent",
    "SymplecticEuler",
    "VelocityVerlet",
    "VelocityVerletIsotropicNPT",
]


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
    __slots__ = ()

    integrator: Integrator

    def __init__(self, system: ScriptObject) -> None:
        self._construct(system)
        if self._state is None:
            self.set_vv()

    def set_vv(self) -> None:
        """Integrate with velocity Verlet, which is the default."""
        self.integrator = VelocityVerlet()

    set_nvt = set_vv

    def set_steepest_descent(self, *arguments: float, **keywords: float) -> None:
        """Minimise the energy instead of integrating; the arguments are SteepestDescent's."""
        self.integrator = SteepestDescent(*arguments, **keywords)

    def set_brownian_dynamics(self) -> None:
        """Integrate overdamped motion, which needs `thermostat.set_brownian`."""
        self.integrator = BrownianDynamics()

    def set_isotropic_npt(self, *arguments: object, **keywords: object) -> None:
        """Integrate at constant pressure; the arguments are VelocityVerletIsotropicNPT's."""
        self.integrator = VelocityVerletIsotropicNPT(*arguments, **keywords)

    def set_symplectic_euler(self) -> None:
        """Integrate with one kick and one drift per step."""
        self.integrator = SymplecticEuler()

    def get_state(self) -> dict[str, Any]:
        """All parameters, by name."""
        return self.get_params()
