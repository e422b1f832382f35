"""Starting configurations of chains and networks."""

from typing import Any

import numpy as np

from doppiomd import _live_systems
from doppiomd._arguments import checked, refusal
from doppiomd._objects import ScriptObject
from doppiomd._types import Floats
from doppiomd.interactions import BondedInteraction
from doppiomd.system import System

__all__ = ["linear_polymer_positions", "setup_diamond_polymer"]

# In quarters of the edge.
_NODES = np.array(
    [[0, 0, 0], [1, 1, 1], [2, 2, 0], [0, 2, 2], [2, 0, 2], [3, 3, 1], [1, 3, 3], [3, 1, 3]]
)
# The nodes at the starts of the chains, and those at their ends.
_STRANDS = np.column_stack(
    [
        [0, 1, 1, 1, 2, 3, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7],
        [1, 2, 3, 4, 5, 6, 7, 0, 3, 4, 0, 2, 4, 0, 2, 3],
    ]
)
_LONGEST_STRAND = 1_000_000


class PolymerBuilder(ScriptObject, table="PolymerBuilder"):
    __slots__ = ()


def linear_polymer_positions(
    *arguments: Any, system: System | None = None, **keywords: Any
) -> Floats:
    builder = PolymerBuilder(_live_systems.given_or_newest(system))
    return np.asarray(builder.linear_polymer_positions(*arguments, **keywords))


PolymerBuilder._table.method("linear_polymer_positions").describe(linear_polymer_positions)


@checked
def setup_diamond_polymer(
    system: System,
    bond: BondedInteraction | None = None,
    MPC: int = 0,
    dist_cM: int = 1,
    val_cM: float = 0.0,
    val_nodes: float = 0.0,
    start_id: int | str = "auto",
    no_bonds: bool = False,
    type_nodes: int = 0,
    type_nM: int = 1,
    type_cM: int = 2,
) -> None:
    """Adds one periodic cell of a diamond network: 8 nodes, then 16 chains of `MPC` monomers.

    The nodes have `type_nodes` and the charge `val_nodes`. Every monomer whose number `dist_cM`
    divides has `type_cM` and the charge `val_cM`; the others have `type_nM` and none. `bond` joins
    them, unless `no_bonds` is set. Ids count from `start_id`, by default after the highest.
    """
    if not no_bonds and bond is None:
        raise TypeError("bond must be a bond, unless no_bonds is set")
    if np.ptp(system.box_l) > 0:
        raise RuntimeError(f"a diamond network needs a cubic box, not {system.box_l}")
    if not 0 <= MPC <= _LONGEST_STRAND or dist_cM < 1:
        raise ValueError(f"MPC must be from 0 to {_LONGEST_STRAND}, and dist_cM >= 1")
    if isinstance(start_id, str) and start_id != "auto":
        raise refusal("start_id", "an id or 'auto'", start_id)
    first: Any = system.part.highest_particle_id + 1 if start_id == "auto" else start_id

    numbers = np.arange(1, MPC + 1)
    starts, ends = _NODES[_STRANDS.T]
    spans = (ends - starts + 2) % 4 - 2
    monomers = starts[:, None] + spans[:, None] * numbers[:, None] / (MPC + 1)
    is_charged = np.tile(numbers % dist_cM == 0, len(_STRANDS))
    added = system.part.add(
        id=first + np.arange(len(_NODES) + len(is_charged)),
        pos=np.vstack([_NODES, *monomers]) * system.box_l / 4,
        type=np.append([type_nodes] * len(_NODES), np.where(is_charged, type_cM, type_nM)),
        q=np.append([val_nodes] * len(_NODES), is_charged * val_cM),
    )
    if no_bonds or MPC == 0:
        return
    chains = added.id[len(_NODES) :].reshape(-1, MPC)
    inner = np.column_stack([chains[:, 1:].ravel(), chains[:, :-1].ravel()])
    outer = np.column_stack([first + _STRANDS.ravel(), chains[:, [0, -1]].ravel()])
    try:
        system.part.add_bonds(bond, np.vstack([inner, outer]))
    except Exception:
        added.remove()
        raise
