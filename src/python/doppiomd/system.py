"""The System: a box, its particles, and all that acts on them."""

from typing import Any

import numpy as np
import numpy.typing as npt

from doppiomd._objects import ScriptObject
from doppiomd.analyze import Analysis
from doppiomd.cell_system import CellSystem
from doppiomd.cuda_init import CudaInitHandle
from doppiomd.gpu import Context
from doppiomd.integrate import IntegratorHandle
from doppiomd.interactions import BondedInteractions, NonBondedInteractions
from doppiomd.offload import Offload
from doppiomd.particle_data import ParticleHandle, ParticleList
from doppiomd.thermostat import Thermostat

__all__ = ["System"]

_MEMBERS = {
    "analysis": Analysis,
    "bonded_inter": BondedInteractions,
    "cell_system": CellSystem,
    "integrator": IntegratorHandle,
    "non_bonded_inter": NonBondedInteractions,
    "offload": Offload,
    "part": ParticleList,
    "thermostat": Thermostat,
}


def _position(point: ParticleHandle | npt.ArrayLike) -> npt.ArrayLike:
    return point.pos_folded if isinstance(point, ParticleHandle) else point


class System(ScriptObject, table="System"):
    __slots__ = (*_MEMBERS, "context", "cuda_init_handle")

    analysis: Analysis
    bonded_inter: BondedInteractions
    cell_system: CellSystem
    context: Context
    cuda_init_handle: CudaInitHandle
    integrator: IntegratorHandle
    non_bonded_inter: NonBondedInteractions
    offload: Offload
    part: ParticleList
    thermostat: Thermostat

    def __init__(self, *arguments: object, **keywords: object) -> None:
        self._construct(*arguments, **keywords)
        # The very object that was given, which keeps alive what it has borrowed.
        object.__setattr__(self, "context", keywords.get("context") or self._context)
        object.__setattr__(self, "cuda_init_handle", CudaInitHandle(self.context))
        for name, member in _MEMBERS.items():
            object.__setattr__(self, name, member(self))

    def distance_vec(
        self, p1: ParticleHandle | npt.ArrayLike, p2: ParticleHandle | npt.ArrayLike
    ) -> npt.NDArray[np.float64]:
        """The shortest vector from `p1` to an image of `p2`. Each is a particle or a position."""
        return np.asarray(self._distance_vec(_position(p1), _position(p2)))

    def distance(
        self, p1: ParticleHandle | npt.ArrayLike, p2: ParticleHandle | npt.ArrayLike
    ) -> float:
        """The length of `distance_vec`."""
        return float(np.linalg.norm(self.distance_vec(p1, p2)))

    def velocity_difference(
        self, p1: ParticleHandle, p2: ParticleHandle
    ) -> npt.NDArray[np.float64]:
        """The velocity of `p2` relative to `p1`."""
        return np.asarray(p2.v - p1.v)

    def auto_exclusions(self, distance: int) -> None:
        """The same as `part.auto_exclusions`."""
        self.part.auto_exclusions(distance)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params().items() if name != "context"}
