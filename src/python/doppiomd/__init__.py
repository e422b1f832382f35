"""Doppio: molecular dynamics for soft matter, on one core, under MPI and on a GPU.

Under an MPI launcher the script runs on rank 0 alone. On the other ranks this import does not
return: they serve rank 0 until the script ends.
"""

from typing import TYPE_CHECKING

from doppiomd import (
    acceleration,
    accumulators,
    actors,
    analyze,
    boundaries,
    callbacks,
    cell_system,
    checkpointing,
    cluster_analysis,
    code_features,
    code_info,
    constraints,
    cuda_init,
    electrostatics,
    fluxes,
    galilei,
    gpu,
    highlander,
    integrate,
    interactions,
    io,
    lees_edwards,
    math,
    observables,
    offload,
    pair_criteria,
    particle_data,
    plotting,
    polymer,
    propagation,
    reaction_methods,
    replicas,
    rotation,
    shapes,
    sparse,
    system,
    thermostat,
    utils,
    version,
    virtual_sites,
)
from doppiomd._build import build as _build_info
from doppiomd._errors import ArgumentError, FileError, SimulationError
from doppiomd._espressomd import install_espressomd_alias
from doppiomd._refusals import stand_ins as _stand_ins
from doppiomd.code_features import FeaturesError, assert_features, has_features, missing_features
from doppiomd.code_info import all_features, features
from doppiomd.cuda_init import gpu_available
from doppiomd.system import System, load

__all__ = [
    "ArgumentError",
    "FeaturesError",
    "FileError",
    "SimulationError",
    "System",
    "acceleration",
    "accumulators",
    "actors",
    "all_features",
    "analyze",
    "assert_features",
    "boundaries",
    "callbacks",
    "cell_system",
    "checkpointing",
    "cluster_analysis",
    "code_features",
    "code_info",
    "constraints",
    "cuda_init",
    "electrostatics",
    "features",
    "fluxes",
    "galilei",
    "gpu",
    "gpu_available",
    "has_features",
    "highlander",
    "install_espressomd_alias",
    "integrate",
    "interactions",
    "io",
    "lees_edwards",
    "load",
    "math",
    "missing_features",
    "observables",
    "offload",
    "pair_criteria",
    "particle_data",
    "plotting",
    "polymer",
    "propagation",
    "reaction_methods",
    "replicas",
    "rotation",
    "shapes",
    "sparse",
    "system",
    "thermostat",
    "utils",
    "version",
    "virtual_sites",
]
if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = _stand_ins(__name__, __all__)

__version__: str = _build_info.version
