"""Facts about the compiled library."""

from doppiomd._objects import ScriptObject


class Build(ScriptObject, table="Build"):
    __slots__ = ()


build = Build()
