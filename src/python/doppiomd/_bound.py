"""Objects that a script makes without naming the System that they work on."""

from typing import TYPE_CHECKING

from doppiomd import _live_systems
from doppiomd._objects import ScriptObject

if TYPE_CHECKING:
    from doppiomd.system import System


class BoundObject(ScriptObject):
    """It works on the System that it was given, by default the newest.

    It is saved without that, and finds the restored System by its identity when it is next used.
    """

    __slots__ = ("_bound",)
    _bound: "System | None"

    def _bind(self, system: "System | None") -> None:
        """Once the engine's object exists."""
        self._bound = _live_systems.checked_or_none(system) or _live_systems.newest()
        self._notes: int | None = self._bound._identity if self._bound else None

    def _attach(self) -> None:
        self._bound = None

    def _rejoin(self, system: "System") -> None:
        if self._notes == system._identity:
            self._bound = system

    @property
    def _system(self) -> "System":
        if self._bound is None:
            self._bound = _live_systems.with_identity(self._notes)
        return self._bound
