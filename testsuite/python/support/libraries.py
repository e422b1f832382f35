"""The array libraries in which a script may work."""

import numpy as np
import pytest

LIBRARIES = ["numpy", *(pytest.param(name, marks=pytest.mark.gpu) for name in ("cupy", "torch"))]


def opened(array):
    """A leased array in a library that can write it where it is."""
    if isinstance(array, np.ndarray):
        return array
    return pytest.importorskip("cupy").from_dlpack(array)


def on_host(array):
    return np.array(array.tolist())
