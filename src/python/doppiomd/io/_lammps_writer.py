"""Writes the data files of LAMMPS, in the atom style `full`."""

import warnings
from pathlib import Path
from typing import IO, Any

import numpy as np

from doppiomd.io import _systems, _text
from doppiomd.system import System


def _section(file: IO[str], heading: str, *columns: Any) -> None:
    if len(columns[0]) > 0:
        file.write(f"\n{heading}\n\n")
        np.savetxt(file, np.column_stack(columns), "%.17g")


def _from_one(numbers: Any) -> int:
    """What must be added to them, since LAMMPS has no id or type 0."""
    return int(0 in numbers)


def _masses_by_type(types: Any, masses: Any) -> Any:
    by_type = np.ones(types.max(initial=0))
    by_type[types - 1] = masses
    if np.array_equal(by_type[types - 1], masses):
        return by_type
    message = "masses differ within a type, which a LAMMPS data file cannot say; it gets none"
    warnings.warn(message, RuntimeWarning, stacklevel=4)
    return by_type[:0]


def write(system: System, path: Path, append: bool) -> None:
    if append:
        raise ValueError("a LAMMPS data file has one frame, and cannot be appended to")
    particles = system.part.all()
    shift = _from_one(particles.id)
    ids = particles.id + shift
    types = particles.type + _from_one(particles.type)
    masses = _masses_by_type(types, particles.mass)
    terms = {
        kind: (np.unique(rows[:, 0], return_inverse=True)[1] + 1, rows[:, 1:] + shift)
        for kind, rows in _systems.terms_of(system).items()
    }
    with _text.writing(path, append=False) as file:
        file.write(f"LAMMPS data file from Doppio, at time {system.time!r}\n\n")
        file.write(f"{len(ids)} atoms\n{types.max(initial=1)} atom types\n")
        for kind, (numbers, _) in terms.items():
            file.write(f"{len(numbers)} {kind}s\n{numbers.max()} {kind} types\n")
        file.write("\n")
        for axis, edge in zip("xyz", system.box_l.tolist(), strict=True):
            file.write(f"0 {edge!r} {axis}lo {axis}hi\n")

        _section(file, "Masses", np.arange(len(masses)) + 1, masses)
        atoms = ids, particles.mol_id, types, particles.q, particles.pos_folded, particles.image_box
        _section(file, "Atoms # full", *atoms)
        _section(file, "Velocities", ids, particles.v)
        for kind, (numbers, members) in terms.items():
            _section(file, f"{kind.title()}s", np.arange(len(numbers)) + 1, numbers, members)
