"""Frames and orientations."""

from doppiomd import _quaternions
from doppiomd._arguments import checked
from doppiomd._objects import ScriptObject

__all__ = ["CylindricalTransformationParameters", "calc_quaternions_from_angles"]


class CylindricalTransformationParameters(
    ScriptObject, table="CylindricalTransformationParameters"
):
    __slots__ = ()


@checked
def calc_quaternions_from_angles(polar_angle: float, azimuthal_angle: float) -> list[float]:
    """A turn about y by the first angle, and then about z by the second."""
    tilt = _quaternions.turn([0, 1, 0], polar_angle)
    return list(
        map(float, _quaternions.product(_quaternions.turn([0, 0, 1], azimuthal_angle), tilt))
    )
