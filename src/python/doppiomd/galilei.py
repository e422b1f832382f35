"""The motion of a System as a whole: `system.galilei` and `system.comfixed`."""

from doppiomd._objects import ScriptObject

__all__ = ["ComFixed", "GalileiTransform"]


class GalileiTransform(ScriptObject, table="GalileiTransform"):
    __slots__ = ()


class ComFixed(ScriptObject, table="ComFixed"):
    __slots__ = ()
