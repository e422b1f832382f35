"""Shear through sliding periodic images: `system.lees_edwards`, and its protocols."""

from doppiomd._objects import SystemMember, WritableObject

__all__ = ["LeesEdwards", "LinearShear", "Off", "OscillatoryShear"]


class LeesEdwards(SystemMember, table="LeesEdwards"):
    __slots__ = ()


class Off(WritableObject, table="Off"):
    __slots__ = ()


class LinearShear(WritableObject, table="LinearShear"):
    __slots__ = ()


class OscillatoryShear(WritableObject, table="OscillatoryShear"):
    __slots__ = ()
