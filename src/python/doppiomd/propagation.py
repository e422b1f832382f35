"""The flags that choose each particle's equations of motion."""

from enum import IntFlag

__all__ = ["Propagation"]


class Propagation(IntFlag):
    """For `p.propagation`. Those of lattice-Boltzmann and Stokesian dynamics are refused."""

    NONE = 0
    SYSTEM_DEFAULT = 1
    TRANS_NEWTON = 2
    TRANS_LANGEVIN = 4
    TRANS_LANGEVIN_NPT = 8
    TRANS_VS_RELATIVE = 16
    TRANS_LB_MOMENTUM_EXCHANGE = 32
    TRANS_LB_TRACER = 64
    TRANS_BROWNIAN = 128
    TRANS_STOKESIAN = 256
    ROT_EULER = 1024
    ROT_LANGEVIN = 2048
    ROT_VS_RELATIVE = 4096
    ROT_BROWNIAN = 8192
    ROT_STOKESIAN = 16384
