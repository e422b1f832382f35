"""Small helpers that scripts expect."""

from typing import Any, Self

import numpy as np
import numpy.typing as npt

from doppiomd._arguments import checked

__all__ = ["array_locked", "handle_errors"]


class array_locked(np.ndarray[Any, np.dtype[Any]]):
    """An array that cannot be written to.

    Vector properties return copies. Were those writeable, `p.pos[0] = 1` would pass and do
    nothing. The results of arithmetic, and `numpy.copy`, are plain arrays.
    """

    def __new__(cls, values: npt.ArrayLike) -> Self:
        array = np.array(values).view(cls)
        array.setflags(write=False)
        return array

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def _lock(array: npt.NDArray[Any]) -> array_locked:
    """Locks an array that nothing else refers to, without copying it."""
    locked = array.view(array_locked)
    locked.setflags(write=False)
    return locked


@checked
def handle_errors(message: str) -> None:
    """Raises pending errors. There are never any: each is raised by the call that causes it."""
