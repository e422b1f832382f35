"""What a file says of a system at one time."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from doppiomd._reprs import as_call, counted
from doppiomd._types import Floats, Integers

__all__ = ["Frame"]


# The particles in a term of each kind.
MEMBERS = {"bond": 2, "angle": 3, "dihedral": 4, "improper": 4}


@dataclasses.dataclass(eq=False, repr=False)
class Frame:
    """The arrays have a row for each particle, by ascending id. What the file lacks is None."""

    id: Integers
    pos: Floats  # unfolded, in a box that starts at the origin
    type: Integers | None = None
    mol_id: Integers | None = None
    mass: Floats | None = None
    q: Floats | None = None
    v: Floats | None = None
    f: Floats | None = None
    quat: Floats | None = None
    box_l: Floats | None = None
    periodicity: tuple[bool, ...] = (True, True, True)
    time: float | None = None
    step: int | None = None
    type_names: dict[int, str] = dataclasses.field(default_factory=dict)
    # By kind, a row for each term: its type, and then the ids of its particles along the chain.
    terms: dict[str, Integers] = dataclasses.field(default_factory=dict)
    term_names: dict[str, dict[int, str]] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        if (np.diff(self.id) < 0).any():
            order = np.argsort(self.id)
            for name, column in self.columns().items():
                setattr(self, name, column[order])

    def __len__(self) -> int:
        return len(self.id)

    def __repr__(self) -> str:
        shown = {"box_l": self.box_l, "time": self.time, "step": self.step}
        contents = f"{counted(len(self), 'particle')} with {' '.join(self.columns())}"
        return as_call(self, shown, contents)

    def columns(self) -> dict[str, Any]:
        """The properties of the particles that it has, as `part.add` takes them."""
        names = "id", "pos", "type", "mol_id", "mass", "q", "v", "f", "quat"
        return {name: column for name in names if (column := getattr(self, name)) is not None}


Parsers = Iterator[Callable[[], Frame]]
