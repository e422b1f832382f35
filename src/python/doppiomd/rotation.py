"""Helpers for setting up rigid bodies."""

import numpy as np
import numpy.typing as npt

from doppiomd._types import Floats

__all__ = ["diagonalized_inertia_tensor", "inertia_tensor", "matrix_to_quat"]


def matrix_to_quat(m: npt.ArrayLike) -> Floats:
    """The quaternion of a matrix that takes vectors from the body's frame to the lab's."""
    matrix = np.asarray(m, float)
    is_square = matrix.shape == (3, 3) and np.isfinite(matrix).all()
    if not (
        is_square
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


def inertia_tensor(positions: npt.ArrayLike, masses: npt.ArrayLike) -> Floats:
    """Of point masses, about the origin."""
    points = np.asarray(positions, float)
    moments = (np.asarray(masses, float) * points.T) @ points
    return np.asarray(moments.trace() * np.eye(3) - moments)


def diagonalized_inertia_tensor(
    positions: npt.ArrayLike, masses: npt.ArrayLike
) -> tuple[Floats, Floats]:
    """The principal moments about the centre of mass, and their axes as right-handed rows."""
    points = np.asarray(positions, float)
    centre = np.average(points, axis=0, weights=np.asarray(masses, float))
    moments, columns = np.linalg.eigh(inertia_tensor(points - centre, masses))
    columns[:, 2] *= np.sign(np.linalg.det(columns))
    return moments, columns.T
