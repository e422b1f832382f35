"""Helpers for setting up rigid bodies."""

import numpy as np
import numpy.typing as npt

from doppiomd._arguments import finite_floats
from doppiomd._errors import ArgumentError
from doppiomd._types import Floats

__all__ = ["diagonalized_inertia_tensor", "inertia_tensor", "matrix_to_quat"]


def matrix_to_quat(m: npt.ArrayLike) -> Floats:
    """The quaternion of a matrix that takes vectors from the body's frame to the lab's."""
    matrix = finite_floats(m, "m", [2])
    if not (
        matrix.shape == (3, 3)
        and np.allclose(matrix @ matrix.T, np.eye(3), atol=1e-6)
        and np.linalg.det(matrix) > 0
    ):
        raise ValueError("m must be a rotation: 3 x 3, orthogonal, and with determinant 1")
    # Four times the outer product of the quaternion with itself. Its largest row is the most exact.
    outer = np.empty((4, 4))
    outer[0, 0] = 1 + matrix.trace()
    outer[0, 1:] = outer[1:, 0] = (matrix - matrix.T)[[2, 0, 1], [1, 2, 0]]
    outer[1:, 1:] = matrix + matrix.T + (1 - matrix.trace()) * np.eye(3)
    row = outer[outer.diagonal().argmax()]
    return np.asarray(row / np.linalg.norm(row))


def _body(positions: npt.ArrayLike, masses: npt.ArrayLike) -> tuple[Floats, Floats]:
    points = finite_floats(positions, "positions", [2])
    weights = finite_floats(masses, "masses", [0, 1])
    if points.shape[1] != 3 or weights.shape not in ((), points.shape[:1]):
        raise ArgumentError("positions must have the shape (N, 3), and masses must be N numbers")
    if (weights < 0).any():
        raise ValueError("masses must be >= 0")
    return points, np.broadcast_to(weights, len(points))


def inertia_tensor(positions: npt.ArrayLike, masses: npt.ArrayLike) -> Floats:
    """Of point masses, about the origin."""
    points, weights = _body(positions, masses)
    moments = (weights * points.T) @ points
    return np.asarray(moments.trace() * np.eye(3) - moments)


def diagonalized_inertia_tensor(
    positions: npt.ArrayLike, masses: npt.ArrayLike
) -> tuple[Floats, Floats]:
    """The principal moments about the centre of mass, and their axes as right-handed rows."""
    points, weights = _body(positions, masses)
    if not weights.any():
        raise ValueError("masses are all zero, so there is no centre of mass")
    centre = np.average(points, axis=0, weights=weights)
    moments, columns = np.linalg.eigh(inertia_tensor(points - centre, masses))
    columns[:, 2] *= np.sign(np.linalg.det(columns))
    return moments, columns.T
