"""The System: a box, its particles, and all that acts on them."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from doppiomd import _extras, _live_systems, _quaternions, _summaries
from doppiomd._arguments import checked
from doppiomd._errors import ArgumentError
from doppiomd._objects import ScriptObject, checkpoints
from doppiomd._particles import derived
from doppiomd._types import AnyPath, Floats
from doppiomd.accumulators import AutoUpdateAccumulators
from doppiomd.actors import Actors
from doppiomd.analyze import Analysis
from doppiomd.boundaries import Boundaries
from doppiomd.callbacks import Callbacks
from doppiomd.cell_system import CellSystem
from doppiomd.constraints import Constraints
from doppiomd.cuda_init import CudaInitHandle
from doppiomd.electrostatics import Container
from doppiomd.fluxes import Fluxes, Species
from doppiomd.galilei import ComFixed, GalileiTransform
from doppiomd.gpu import Context
from doppiomd.integrate import IntegratorHandle
from doppiomd.interactions import BondedInteractions, NonBondedInteractions
from doppiomd.lees_edwards import LeesEdwards
from doppiomd.offload import Offload
from doppiomd.particle_data import ParticleHandle, ParticleList, ParticleParameters
from doppiomd.thermostat import Thermostat
from doppiomd.virtual_sites import VirtualSitesOff, VirtualSitesRelative

__all__ = ["System", "load"]

# In the order in which they are made.
_MEMBERS = {
    "analysis": Analysis,
    "auto_update_accumulators": AutoUpdateAccumulators,
    "bonded_inter": BondedInteractions,
    "boundaries": Boundaries,
    "callbacks": Callbacks,
    "comfixed": ComFixed,
    "constraints": Constraints,
    "electrostatics": Container,
    "fluxes": Fluxes,
    "galilei": GalileiTransform,
    "integrator": IntegratorHandle,
    "lees_edwards": LeesEdwards,
    "non_bonded_inter": NonBondedInteractions,
    "offload": Offload,
    "part": ParticleList,
    "particle_parameters": ParticleParameters,
    "species": Species,
    "thermostat": Thermostat,
    "cell_system": CellSystem,
}


class System(ScriptObject, table="System"):
    __slots__ = (
        *_MEMBERS,
        "actors",
        "context",
        "cuda_init_handle",
        "extra",
        "_identity",
        "_virtual_sites",
    )
    _members = tuple(_MEMBERS)
    _repr_text = _summaries.system_line
    _repr_html_ = _summaries.system_table

    actors: Actors
    analysis: Analysis
    auto_update_accumulators: AutoUpdateAccumulators
    bonded_inter: BondedInteractions
    boundaries: Boundaries
    callbacks: Callbacks
    cell_system: CellSystem
    comfixed: ComFixed
    constraints: Constraints
    context: Context
    cuda_init_handle: CudaInitHandle
    electrostatics: Container
    extra: dict[str, Any]  # what came with it from a file, and goes with it into a checkpoint
    fluxes: Fluxes
    galilei: GalileiTransform
    integrator: IntegratorHandle
    lees_edwards: LeesEdwards
    non_bonded_inter: NonBondedInteractions
    offload: Offload
    part: ParticleList
    particle_parameters: ParticleParameters
    species: Species
    thermostat: Thermostat

    def __init__(self, *arguments: object, **keywords: object) -> None:
        self._construct(*arguments, **keywords)
        self._attach()
        _live_systems.enrol(self)

    def _attach(self) -> None:
        # This handle keeps alive what the context has borrowed.
        object.__setattr__(self, "context", self._context)
        object.__setattr__(self, "cuda_init_handle", CudaInitHandle(self.context))
        for name, member in _MEMBERS.items():
            object.__setattr__(self, name, member(self))
        object.__setattr__(self, "actors", Actors(self.electrostatics))
        object.__setattr__(self, "extra", {})

        # By this the writers and observables in a checkpoint find their System again.
        self._identity: int = secrets.randbits(63)
        rule = self._site_rule
        sites = [rule != "nothing", rule == "position_and_orientation", False]
        notes: Any = self._notes
        if notes:
            self._identity, sites = notes["identity"], notes["virtual_sites"]
            self.thermostat._suspended, self.thermostat._had_bonds = notes["suspended_thermostats"]
        self._virtual_sites = (VirtualSitesRelative if sites[0] else VirtualSitesOff)(*sites[1:])
        self._virtual_sites._serve(self)

    def _leave_notes(self) -> None:
        scheme = self.virtual_sites
        follows = isinstance(scheme, VirtualSitesRelative)
        self._notes = {
            "identity": self._identity,
            "virtual_sites": [follows, scheme.have_quaternion, bool(scheme.override_cutoff_check)],
            "suspended_thermostats": [self.thermostat._suspended, self.thermostat._had_bonds],
        }

    def _pickled_attributes(self) -> dict[str, Any]:
        return super()._pickled_attributes() | {"extra": self.extra}

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        super().__setstate__(state)
        _live_systems.enrol(self)

    @checked
    def save(self, path: AnyPath, extra: Mapping[str, Any] | None = None) -> None:
        """Writes a checkpoint, from which `doppiomd.load` goes on exactly.

        `extra`, by default `self.extra`, is kept with it: arrays, numbers, text, NumPy generators,
        script objects, and lists, tuples and dicts of these. The file is replaced in one step.
        """
        names = {key: value for key, value in self.extra.items() if key == "type_names"}
        encoded = _extras.encode(names | dict(self.extra if extra is None else extra), "extra")
        self._leave_notes()
        checkpoints.save(self, os.fspath(path), encoded)

    @property
    def virtual_sites(self) -> VirtualSitesOff:
        """How virtual sites follow their references."""
        return self._virtual_sites

    @virtual_sites.setter
    def virtual_sites(self, scheme: VirtualSitesOff) -> None:
        if not isinstance(scheme, VirtualSitesOff):
            raise ArgumentError("virtual_sites must be a VirtualSitesOff or a VirtualSitesRelative")
        self._virtual_sites = scheme
        scheme._serve(self)

    def distance_vec(
        self, p1: ParticleHandle | npt.ArrayLike, p2: ParticleHandle | npt.ArrayLike
    ) -> Floats:
        """The shortest vector from `p1` to an image of `p2`. Each is a particle or a position."""
        return np.asarray(self.part._distance_vec(self._place(p1), self._place(p2)))

    def _place(self, point: ParticleHandle | npt.ArrayLike) -> npt.ArrayLike:
        if isinstance(point, ParticleHandle):
            return np.asarray(point.pos_folded)
        if self.lees_edwards.protocol is None or np.shape(point) != (3,):
            return point
        # A particle's `pos` has taken up the offsets of its crossings already.
        vector = np.asarray(point, float)
        return np.asarray(np.where(self.periodicity, vector % self.box_l, vector))

    def distance(
        self, p1: ParticleHandle | npt.ArrayLike, p2: ParticleHandle | npt.ArrayLike
    ) -> float:
        """The length of `distance_vec`."""
        return float(np.linalg.norm(self.distance_vec(p1, p2)))

    def velocity_difference(self, p1: ParticleHandle, p2: ParticleHandle) -> Floats:
        """The velocity of `p2` relative to `p1`; under shear, of its nearest image."""
        if not (isinstance(p1, ParticleHandle) and isinstance(p2, ParticleHandle)):
            raise ArgumentError("p1 and p2 must be two particles")
        return np.asarray(self._velocity_difference(p1.pos_folded, p1.v, p2.pos_folded, p2.v))

    @checked
    def rotate_system(self, phi: float, theta: float, alpha: float) -> None:
        """Turns folded positions and orientations by `alpha` about the centre of mass.

        The axis has the azimuth `phi` and the polar angle `theta`. Velocities stay as they are.
        """
        particles = self.part.all()
        masses = particles.mass * ~particles.virtual
        if not masses.any():
            return
        folded = particles.pos_folded
        centre = np.average(folded, axis=0, weights=masses)
        axis = [np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)]
        quat = derived.turned(particles._read, axis, alpha)
        arms = _quaternions.to_lab(_quaternions.turn(axis, alpha), folded - centre)
        particles.update({"pos": centre + arms + particles.image_box * self.box_l, "quat": quat})

    def auto_exclusions(self, distance: int) -> None:
        """The same as `part.auto_exclusions`."""
        self.part.auto_exclusions(distance)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params().items() if name != "context"}


@checked
def load(path: AnyPath) -> System:
    """The System that `System.save` wrote, with what was kept beside it in its `extra`."""
    Path(path).stat()  # for FileNotFoundError, by which a script tells a first start
    loaded: tuple[System, Any] = checkpoints.load(os.fspath(path))
    system, extra = loaded
    decoded = _extras.decode(extra)
    if decoded is not None:  # a program in C may have given any value
        system.extra.update(decoded if isinstance(decoded, dict) else {"value": decoded})
    _live_systems.enrol(system)
    return system
