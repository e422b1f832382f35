"""Between Frames and Systems."""

import numpy as np
import numpy.typing as npt

from doppiomd._errors import FileError
from doppiomd._types import Integers
from doppiomd.interactions import Placeholder
from doppiomd.io.frame import MEMBERS, Frame
from doppiomd.system import System


def _swap_holder(members: Integers) -> Integers:
    """From the order along the chain to that with the holder first, or back."""
    return members if members.shape[1] == 2 else members[:, [1, 0, *range(2, members.shape[1])]]


def _add_terms(system: System, frame: Frame) -> None:
    for kind in MEMBERS:
        if (rows := frame.terms.get(kind)) is None:
            continue
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        types, firsts = np.unique(rows[:, 0], return_index=True)
        for number, own in zip(types.tolist(), np.split(rows[:, 1:], firsts[1:]), strict=False):
            name = frame.term_names.get(kind, {}).get(number, str(number))
            placeholder = Placeholder(kind, name)
            if kind == "bond":
                system.bonded_inter[number] = placeholder
            else:
                system.bonded_inter.add(placeholder)
            system.part.add_bonds(placeholder, _swap_holder(own))


def to_system(frame: Frame, box_l: npt.ArrayLike | None, path: str) -> System:
    if box_l is None and frame.box_l is None:
        raise FileError(f"'{path}' has no box; give box_l")
    system = System(
        frame.box_l if box_l is None else box_l, frame.periodicity, time=frame.time or 0
    )
    try:
        if len(frame) > 0:
            system.part.add(frame.columns())
        _add_terms(system, frame)
    except (ValueError, RuntimeError) as error:
        raise FileError(f"'{path}': {error}") from None
    if frame.type_names:
        system.extra["type_names"] = frame.type_names
    return system


def terms_of(system: System) -> dict[str, Integers]:
    """As in a Frame. The type of a term is its id in `bonded_inter`."""
    rows = system.part._bond_rows()
    sizes = (rows[:, 1:] >= 0).sum(axis=1)
    whole = (system.part.exists(rows[:, 1:]) | (rows[:, 1:] < 0)).all(axis=1)
    terms = {}
    for kind in ("bond", "angle", "dihedral"):
        own = rows[whole & (sizes == MEMBERS[kind]), : MEMBERS[kind] + 1]
        if len(own) > 0:
            terms[kind] = np.column_stack([own[:, 0], _swap_holder(own[:, 1:])])
    return terms


def type_name(system: System, number: int) -> str:
    """The name that a file has given the type, else its number."""
    return str(system.extra.get("type_names", {}).get(number, number))
