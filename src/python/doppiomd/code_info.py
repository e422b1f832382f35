"""What this build of Doppio holds."""

from doppiomd._build import build

__all__ = ["all_features", "build_type", "features", "scafacos_methods"]

_ENABLED = "EXCLUSIONS EXTERNAL_FORCES LENNARD_JONES MASS WCA"
_OTHERS = """
    ADDITIONAL_CHECKS BMHTF_NACL BOND_CONSTRAINT BUCKINGHAM CALIPER COLLISION_DETECTION CUDA
    DIPOLAR_BARNES_HUT DIPOLAR_DIRECT_SUM DIPOLES DIPOLE_FIELD_TRACKING DP3M DPD EK_BOUNDARIES
    EK_DEBUG ELECTROKINETICS ELECTROSTATICS ENGINE FFTW GAUSSIAN GAY_BERNE GSL H5MD HAT HDF5
    HERTZIAN LB_BOUNDARIES LB_BOUNDARIES_GPU LB_ELECTROHYDRODYNAMICS LENNARD_JONES_GENERIC LJCOS
    LJCOS2 LJGEN_SOFTCORE MMM1D_GPU MMM1D_MACHINE_PREC MORSE NPT P3M PARTICLE_ANISOTROPY ROTATION
    ROTATIONAL_INERTIA SCAFACOS SCAFACOS_DIPOLES SMOOTH_STEP SOFT_SPHERE STOKESIAN_DYNAMICS
    TABULATED THERMOSTAT_PER_PARTICLE THOLE VALGRIND VIRTUAL_SITES
    VIRTUAL_SITES_INERTIALESS_TRACERS VIRTUAL_SITES_RELATIVE WALBERLA WALBERLA_FFT
"""


def features() -> list[str]:
    """The features that work in this build, by ESPResSo's names."""
    return sorted(_ENABLED.split() + (["CUDA"] if build.has_cuda else []))


def all_features() -> list[str]:
    """All names that a script may ask about."""
    return sorted(_ENABLED.split() + _OTHERS.split())


def build_type() -> str:
    """CMake's build type, such as "Release"."""
    return str(build.build_type)


def scafacos_methods() -> list[str]:
    """Empty: Doppio does not use ScaFaCoS."""
    return []
