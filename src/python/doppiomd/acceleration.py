"""The modes of `system.acceleration`. Each function takes a Mode, a name or a code."""

from enum import IntEnum

from doppiomd._objects import ScriptObject

__all__ = ["Mode", "fallback", "is_available", "is_gpu", "name", "parse"]


class Mode(IntEnum):
    """What runs where."""

    NONE = 0
    CPU_SIMD = 1
    GPU_DEFAULT = 3
    GPU_LIBRARY = 4
    GPU_CUDA = 5


class _Modes(ScriptObject, table="AccelerationModes"):
    __slots__ = ()


_modes = _Modes()


def parse(mode: str | int) -> Mode:
    """Letter case does not matter. An unknown mode raises ValueError."""
    return Mode(_modes.parse(mode))


def name(mode: str | int) -> str:
    """The name that `system.acceleration` reads as, such as "gpu-cuda"."""
    return str(_modes.name(mode))


def is_gpu(mode: str | int) -> bool:
    """Whether it asks for a GPU."""
    return bool(_modes.is_gpu(mode))


def is_available(mode: str | int) -> bool:
    """Whether every rank has what it asks for."""
    return bool(_modes.is_available(mode))


def fallback(mode: str | int) -> Mode:
    """The nearest mode that runs on this machine, which may be the mode itself."""
    return Mode(_modes.fallback(mode))
