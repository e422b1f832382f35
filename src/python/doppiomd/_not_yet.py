"""The parts of ESPResSo that Doppio lacks. They can be imported and named, and raise when used.

Scripts name such classes before they ask `has_features`, as in the body of a skipped test.
"""

import functools
import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

# For each subject, its modules, and its members of other modules and of classes.
_SUBJECTS = {
    "lattice-Boltzmann fluids": """
        lb lbboundaries swimmer_helpers io.vtk System.lb System.lbboundaries Thermostat.set_lb
        Thermostat.lb observables.LBVelocityProfile observables.LBFluidPressureTensor
        observables.CylindricalLBVelocityProfile
        observables.CylindricalLBVelocityProfileAtParticlePositions
        observables.CylindricalLBFluxDensityProfileAtParticlePositions
        virtual_sites.VirtualSitesInertialessTracers
        Propagation.TRANS_LB_MOMENTUM_EXCHANGE Propagation.TRANS_LB_TRACER
    """,
    "electrokinetics": "electrokinetics ekboundaries System.ekcontainer System.ekboundaries",
    "magnetic dipoles": """
        magnetostatics System.magnetostatics constraints.HomogeneousMagneticField
        observables.MagneticDipoleMoment observables.ParticleDipoleFields
        ParticleHandle.dip ParticleHandle.dipm ParticleHandle.dip_fld
        ParticleSlice.dip ParticleSlice.dipm ParticleSlice.dip_fld
    """,
    "induced charges (ICC)": "electrostatic_extensions Container.extension",
    "MMM1D": "electrostatics.MMM1D electrostatics.MMM1DGPU",
    "ScaFaCoS": "electrostatics.Scafacos",
    "Stokesian dynamics": """
        integrate.StokesianDynamics IntegratorHandle.set_stokesian_dynamics
        Thermostat.set_stokesian Thermostat.stokesian
        Propagation.TRANS_STOKESIAN Propagation.ROT_STOKESIAN
    """,
    "elastic objects (OIF and IBM)": """
        object_in_fluid interactions.OifGlobalForces interactions.OifLocalForces
        interactions.IBM_Triel interactions.IBM_Tribend interactions.IBM_VolCons
    """,
    "Drude oscillators": """
        drude_helpers interactions.TholeInteraction NonBondedInteractionHandle.thole
    """,
    "collision detection": "collision_detection System.collision_detection",
    "bond breakage": "bond_breakage System.bond_breakage",
    "sites at a centre of mass": "ParticleHandle.vs_com_relate_to",
    "live visualizers": "visualization visualization_opengl zn",
    "the plugin for ASE": "plugins plugins.ase",
    "the profiler": "profiler",
}
SUBJECT_OF = {name: subject for subject, names in _SUBJECTS.items() for name in names.split()}
MODULES = frozenset([*(name for name in SUBJECT_OF if "." not in name), "io.vtk", "plugins.ase"])


class NotYetError(NotImplementedError):
    """Doppio does not have this part of ESPResSo yet."""


class _AttributeNotYetError(NotYetError, AttributeError):
    """With it `hasattr` is false."""


class _ValueNotYetError(NotYetError, ValueError):
    """For a value that would ask for such a part."""


def _refuse(name: str, subject: str, kind: type[NotYetError]) -> NoReturn:
    raise kind(f"Doppio does not have {subject} yet, so {name} cannot be used")


def check_name(name: str) -> None:
    """Raises for a `Class.member` that Doppio lacks."""
    if name in SUBJECT_OF:
        _refuse(name, SUBJECT_OF[name], _AttributeNotYetError)


def check_value(name: str) -> None:
    """Raises for an `Enum.MEMBER` that can be named, and that Doppio cannot act on."""
    if name in SUBJECT_OF:
        _refuse(name, SUBJECT_OF[name], _ValueNotYetError)


def check_member(owner: type, name: str) -> None:
    """Raises if that is one which ESPResSo has on such an object."""
    for base in owner.__mro__:
        check_name(f"{base.__name__}.{name}")


class _Absent(type):
    """Of the stand-ins for classes and functions. They can be subclassed, and nothing else."""

    _subject: str

    def __call__(cls, *_: object, **__: object) -> NoReturn:
        _refuse(cls.__name__, cls._subject, NotYetError)

    def __getattr__(cls, name: str) -> NoReturn:
        _refuse(f"{cls.__name__}.{name}", cls._subject, _AttributeNotYetError)


@functools.cache
def _stand_in(module: str, name: str, subject: str) -> type:
    doc = f"Doppio does not have {subject} yet."
    return _Absent(name, (), {"__module__": module, "__doc__": doc, "_subject": subject})


def find(module: str, name: str) -> Any:
    """For the `__getattr__` of a module: a stand-in, or None if ESPResSo has no such name there."""
    own_name = module.partition(".")[2]
    path = f"{own_name}.{name}".lstrip(".")
    if path in MODULES:
        return importlib.import_module(f"{module}.{name}")
    if own_name in MODULES and not name.startswith("_"):
        return _stand_in(module, name, SUBJECT_OF[own_name])
    return _stand_in(module, name, SUBJECT_OF[path]) if path in SUBJECT_OF else None


class _Importer:
    """Makes the absent modules. It is asked last, so a real one takes its place."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, own_name = name.partition(".")
        if package != "doppiomd" or own_name not in MODULES:
            return None
        return ModuleSpec(name, self, is_package=own_name == "plugins")  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        """Python's usual one will do."""

    def exec_module(self, module: ModuleType) -> None:
        def look_up(name: str) -> Any:
            if (found := find(module.__name__, name)) is None:
                raise AttributeError(f"module '{module.__name__}' has no attribute '{name}'")
            return found

        subject = SUBJECT_OF[module.__name__.partition(".")[2]]
        vars(module).update(__getattr__=look_up, __doc__=f"Doppio does not have {subject} yet.")


sys.meta_path.append(_Importer())
