"""What this build of Doppio holds."""

from doppiomd._build import build

__all__ = ["all_features", "build_type", "features", "scafacos_methods"]

_ENABLED = """
    BMHTF_NACL BOND_CONSTRAINT BUCKINGHAM DPD ENGINE EXCLUSIONS EXTERNAL_FORCES GAUSSIAN GAY_BERNE
    HAT HERTZIAN LENNARD_JONES LENNARD_JONES_GENERIC LJCOS LJCOS2 LJGEN_SOFTCORE MASS MORSE NPT
    PARTICLE_ANISOTROPY ROTATION ROTATIONAL_INERTIA SMOOTH_STEP SOFT_SPHERE TABULATED
    THERMOSTAT_PER_PARTICLE VIRTUAL_SITES VIRTUAL_SITES_RELATIVE WCA ELECTROSTATICS FFTW P3M
    GSL H5MD HDF5
"""
_OTHERS = """
    ADDITIONAL_CHECKS CALIPER COLLISION_DETECTION CUDA DIPOLAR_BARNES_HUT DIPOLAR_DIRECT_SUM DIPOLES
    DIPOLE_FIELD_TRACKING DP3M EK_BOUNDARIES EK_DEBUG ELECTROKINETICS
    LB_BOUNDARIES LB_BOUNDARIES_GPU LB_ELECTROHYDRODYNAMICS MMM1D_GPU MMM1D_MACHINE_PREC
    SCAFACOS SCAFACOS_DIPOLES STOKESIAN_DYNAMICS THOLE VALGRIND VIRTUAL_SITES_INERTIALESS_TRACERS
    WALBERLA WALBERLA_FFT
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
