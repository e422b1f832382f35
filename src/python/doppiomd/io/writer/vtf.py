"""The structure and the coordinates for VMD, in its format VTF."""

from typing import IO

import numpy as np

from doppiomd._arguments import checked, refusal
from doppiomd._particles.slice import Types, of_types
from doppiomd.system import System

__all__ = ["vtf_pid_map", "writevcf", "writevsf"]


def _require_open(fp: object) -> None:
    if not hasattr(fp, "write"):
        raise refusal("fp", "an open file", fp)


@checked
def vtf_pid_map(system: System, types: Types = "all") -> dict[int, int]:
    """From the id of each particle of these types to its index in the file."""
    return {particle: k for k, particle in enumerate(of_types(system.part, types).id.tolist())}


@checked
def writevsf(system: System, fp: IO[str], types: Types = "all") -> None:
    """Writes the box, the particles of these types, and the bonds among them."""
    _require_open(fp)
    particles = of_types(system.part, types)
    fp.write("unitcell {!r} {!r} {!r}\n".format(*system.box_l.tolist()))
    for index, number in enumerate(particles.type.tolist()):
        fp.write(f"atom {index} radius 1 name {number} type {number}\n")
    pairs = system.part._bond_rows()[:, 1:3]
    pairs = pairs[np.isin(pairs, particles.id).all(axis=1)]
    for holder, partner in np.searchsorted(particles.id, pairs).tolist():
        fp.write(f"bond {holder}:{partner}\n")


@checked
def writevcf(system: System, fp: IO[str], types: Types = "all") -> None:
    """Writes the unfolded positions of the particles of these types."""
    _require_open(fp)
    positions = of_types(system.part, types).pos
    fp.write("\ntimestep indexed\n")
    for index, (x, y, z) in enumerate(positions.tolist()):
        fp.write(f"{index} {x!r} {y!r} {z!r}\n")
