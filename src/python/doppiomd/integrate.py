"""Integration schemes, and the handle that runs them."""

from typing import Any

from doppiomd._objects import ScriptObject

__all__ = ["Integrator", "IntegratorHandle", "SteepestDescent", "VelocityVerlet"]


class Integrator(ScriptObject):
    """The base of the integration schemes."""

    __slots__ = ()


class VelocityVerlet(Integrator, table="VelocityVerlet"):
    __slots__ = ()


class SteepestDescent(Integrator, table="SteepestDescent"):
    __slots__ = ()


class IntegratorHandle(ScriptObject, table="IntegratorHandle"):
    __slots__ = ()

    integrator: Integrator

    def __init__(self, system: ScriptObject) -> None:
        self._construct(system, VelocityVerlet())

    def set_vv(self) -> None:
        """Integrate with velocity Verlet, which is the default."""
        self.integrator = VelocityVerlet()

    set_nvt = set_vv

    def set_steepest_descent(self, *arguments: float, **keywords: float) -> None:
        """Minimise the energy instead of integrating; the arguments are SteepestDescent's."""
        self.integrator = SteepestDescent(*arguments, **keywords)

    def get_state(self) -> dict[str, Any]:
        """All parameters, by name."""
        return self.get_params()
