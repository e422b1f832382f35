"""How the box is split among ranks, and how neighbours are found."""

from typing import Any

from doppiomd._objects import ScriptObject

__all__ = ["CellSystem"]


class CellSystem(ScriptObject, table="CellSystem"):
    __slots__ = ()

    def get_state(self) -> dict[str, Any]:
        """All parameters, by name."""
        return self.get_params()
