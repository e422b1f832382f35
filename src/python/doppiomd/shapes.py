"""Shapes, for constraints. There is a class for each that the engine has."""

from collections.abc import Iterator

from doppiomd._objects import ScriptObject, make_family
from doppiomd._refusals import stand_ins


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

__getattr__ = stand_ins(__name__, __all__)
