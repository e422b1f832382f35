"""The condition at each face of the box: `system.boundaries`."""

from collections.abc import Iterator

from doppiomd._objects import ScriptObject, SystemMember

__all__ = ["Boundaries", "Boundary", "FreeSlip", "NoSlip", "Open", "Periodic", "Velocity"]

FACES = ("x-", "x+", "y-", "y+", "z-", "z+")


class Boundary(ScriptObject):
    """The base of the conditions. They are immutable, and any number of faces may share one."""

    __slots__ = ()


class Periodic(Boundary, table="Periodic"):
    __slots__ = ()


class Open(Boundary, table="Open"):
    __slots__ = ()


class FreeSlip(Boundary, table="FreeSlip"):
    __slots__ = ()


class NoSlip(Boundary, table="NoSlip"):
    __slots__ = ()


class Velocity(Boundary, table="Velocity"):
    __slots__ = ()


class Boundaries(SystemMember, table="Boundaries", private=["get", "set"]):
    """By face, "x-", "x+", "y-" and so on, or by axis for both of its faces."""

    __slots__ = ()

    def __getitem__(self, face: str) -> Boundary:
        boundary: Boundary | None = self._get(face)
        if boundary is not None:
            return boundary
        return Periodic() if self._system.periodicity["xyz".index(face[0])] else Open()

    def __setitem__(self, face: str, boundary: Boundary) -> None:
        self._set(face, boundary)

    def __iter__(self) -> Iterator[str]:
        return iter(FACES)

    def items(self) -> list[tuple[str, Boundary]]:
        """Each face with its condition."""
        return [(face, self[face]) for face in FACES]
