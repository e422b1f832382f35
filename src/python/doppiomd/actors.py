"""`system.actors`: the older spelling of `system.electrostatics.solver`."""

from collections.abc import Iterator

from doppiomd._arguments import checked, item_at
from doppiomd._reprs import as_list
from doppiomd.electrostatics import Container, ElectrostaticInteraction
from doppiomd.highlander import ThereCanOnlyBeOne

__all__ = ["Actors"]


class Actors:
    """A list of the active solvers, of which there is at most one."""

    __slots__ = ("_electrostatics",)

    def __init__(self, electrostatics: Container) -> None:
        self._electrostatics = electrostatics

    @property
    def active_actors(self) -> list[ElectrostaticInteraction]:
        """The active solver in a list, which is empty without one."""
        solver = self._electrostatics.solver
        return [] if solver is None else [solver]

    @checked
    def add(self, actor: ElectrostaticInteraction) -> None:
        """Activates a solver, if there is none."""
        if actor in self.active_actors:
            raise ThereCanOnlyBeOne(f"this {type(actor).__name__} is active already")
        if self.active_actors:
            raise RuntimeError("an electrostatics solver is already active")
        self._electrostatics.solver = actor

    @checked
    def remove(self, actor: ElectrostaticInteraction) -> None:
        """Switches the active solver off."""
        if actor not in self.active_actors:
            raise RuntimeError("this actor is not active")
        self.clear()

    def clear(self) -> None:
        """Switches off whichever solver is active."""
        self._electrostatics.clear()

    def __repr__(self) -> str:
        return as_list(self, self)

    def __len__(self) -> int:
        return len(self.active_actors)

    def __iter__(self) -> Iterator[ElectrostaticInteraction]:
        return iter(self.active_actors)

    def __getitem__(self, index: int) -> ElectrostaticInteraction:
        return item_at(self.active_actors, index)

    @checked
    def __delitem__(self, index: int) -> None:
        self.remove(self[index])
