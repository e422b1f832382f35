"""The motion of a System as a whole: `system.galilei` and `system.comfixed`."""

from doppiomd._objects import SystemMember

__all__ = ["ComFixed", "GalileiTransform"]


class GalileiTransform(SystemMember, table="GalileiTransform"):
    __slots__ = ()


class ComFixed(SystemMember, table="ComFixed"):
    __slots__ = ()
