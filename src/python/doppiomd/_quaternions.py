"""Quaternions as arrays whose last axis has four numbers, the scalar first."""

import numpy as np
import numpy.typing as npt

from doppiomd._types import Floats

IDENTITY = (1.0, 0.0, 0.0, 0.0)


def product(first: npt.ArrayLike, second: npt.ArrayLike) -> Floats:
    a, b = np.broadcast_arrays(np.asarray(first, float), np.asarray(second, float))
    scalar = a[..., :1] * b[..., :1] - (a[..., 1:] * b[..., 1:]).sum(axis=-1, keepdims=True)
    vector = a[..., :1] * b[..., 1:] + b[..., :1] * a[..., 1:] + np.cross(a[..., 1:], b[..., 1:])
    return np.concatenate([scalar, vector], axis=-1)


def conjugate(quat: npt.ArrayLike) -> Floats:
    return np.multiply(quat, [1.0, -1.0, -1.0, -1.0], dtype=float)


def normalised(vectors: npt.ArrayLike, name: str) -> Floats:
    rows = np.asarray(vectors, float)
    length = np.linalg.norm(rows, axis=-1, keepdims=True)
    if not (np.isfinite(length) & (length > 0)).all():
        raise ValueError(f"{name} must be finite and not zero")
    return np.asarray(rows / length)


def to_lab(quat: npt.ArrayLike, in_body: npt.ArrayLike) -> Floats:
    unit = normalised(quat, "quat")
    vector = np.asarray(in_body, float)
    twist = 2 * np.cross(unit[..., 1:], vector)
    return np.asarray(vector + unit[..., :1] * twist + np.cross(unit[..., 1:], twist))


def to_body(quat: npt.ArrayLike, in_lab: npt.ArrayLike) -> Floats:
    return to_lab(conjugate(quat), in_lab)


def turn(axis: npt.ArrayLike, angle: float) -> Floats:
    """Right-handed. An axis of zero turns nothing."""
    axes = np.asarray(axis, float)
    length = np.linalg.norm(axes, axis=-1, keepdims=True)
    half = np.where(length > 0, angle / 2, 0.0)
    return np.concatenate([np.cos(half), np.sin(half) * axes / np.where(length > 0, length, 1)], -1)


def from_director(director: npt.ArrayLike) -> Floats:
    """One that takes the z axis there."""
    x, y, z = np.moveaxis(normalised(director, "director"), -1, 0)
    across = np.hypot(x, y)
    a = np.arctan2(across, z) / 2
    b = np.where(across > 0, np.arctan2(y, x) / 2 - np.pi / 4, 0.0)
    rows = np.cos(a) * np.cos(b), -np.sin(a) * np.cos(b), -np.sin(a) * np.sin(b)
    return np.stack([*rows, np.cos(a) * np.sin(b)], axis=-1)
