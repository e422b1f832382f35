"""Shapes, for constraints. There is a class for each that the engine has."""

from collections.abc import Iterator
from typing import Any

from doppiomd._objects import ScriptObject, make_family, reject_module_attribute


class Shape(ScriptObject):
    """The base of the shapes. A change to a parameter moves the constraints that use the shape."""

    __slots__ = ()


class Union(Shape, table="Union", private=["members"]):
    __slots__ = ()

    def __len__(self) -> int:
        return int(self.size())

    def __iter__(self) -> Iterator[Shape]:
        yield from self._members()


_CLASSES = make_family("shape", Shape)
globals().update(_CLASSES)

__all__ = ["Shape", "Union"]
__all__.extend(_CLASSES)


def __getattr__(name: str) -> Any:
    reject_module_attribute(__name__, name, __all__)
