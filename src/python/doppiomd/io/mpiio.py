"""Bare binary files of the particles, one for each property. doc/file-formats.md has the layout."""

import os
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from doppiomd import _live_systems
from doppiomd._arguments import checked
from doppiomd._errors import FileError
from doppiomd._types import AnyPath
from doppiomd.io._checks import HIGHEST_TYPE, Place
from doppiomd.system import System

__all__ = ["Mpiio"]

_BITS = {"positions": 1, "velocities": 2, "types": 4, "bonds": 8}
_ELEMENTS = {"head": "u4", "pref": "u8", "pos": "f8", "vel": "f8"}  # all others have int32


class _Files:
    def __init__(self, prefix: AnyPath | None, **fields: bool) -> None:
        if prefix is None:
            raise ValueError("Need to supply the 'prefix' of the files")
        self.prefix = os.fspath(prefix)
        self.fields = [name for name, wanted in fields.items() if wanted]
        if not self.fields:
            raise ValueError("No field is chosen: give positions, velocities, types or bonds")

    def path(self, suffix: str) -> Path:
        return Path(f"{self.prefix}.{suffix}")

    def place(self, suffix: str) -> Place:
        return Place(self.path(suffix))

    def read(self, suffix: str, count: int | None = None) -> Any:
        try:
            content = self.path(suffix).read_bytes()
        except OSError as error:
            raise self.place(suffix).error(str(error.strerror)) from None
        element = np.dtype(_ELEMENTS.get(suffix, "i4"))
        if count is None:
            count = len(content) // element.itemsize
        self.place(suffix).require(
            len(content) == count * element.itemsize,
            f"expected {count * element.itemsize} bytes, found {len(content)}",
        )
        return np.frombuffer(content, element)

    def write(self, arrays: dict[str, Any]) -> None:
        made: list[Path] = []
        try:
            for suffix, array in arrays.items():
                with self.path(suffix).open("xb") as file:
                    made.append(self.path(suffix))
                    file.write(np.asarray(array, _ELEMENTS.get(suffix, "i4")).tobytes())
        except OSError as error:
            for path in made:
                path.unlink()
            raise self.place(suffix).error(str(error.strerror)) from None


class Mpiio:
    """Writes and reads the particles of `system`, by default the newest."""

    @checked
    def __init__(self, system: System | None = None) -> None:
        self._system = system

    def __repr__(self) -> str:
        return f"Mpiio(system={self._system!r})"

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Mpiio cannot be pickled")

    @checked
    def write(
        self,
        prefix: AnyPath | None = None,
        positions: bool = False,
        velocities: bool = False,
        types: bool = False,
        bonds: bool = False,
    ) -> None:
        """Writes `<prefix>.head` and a file for each field. It overwrites none.

        The fields are chosen by `positions`, `velocities`, `types` and `bonds`.
        """
        files = _Files(prefix, positions=positions, velocities=velocities, types=types, bonds=bonds)
        system = _live_systems.given_or_newest(self._system)
        everyone = system.part.all()
        order = np.argsort(nodes := everyone.node, kind="stable")
        particles = system.part.by_ids(everyone.id[order])
        arrays = {
            "head": [sum(_BITS[name] for name in files.fields)],
            "pref": np.searchsorted(nodes[order], np.arange(system.cell_system.n_nodes)),
            "id": particles.id,
        }
        for wanted, suffix, name in (
            (positions, "pos", "pos"),
            (velocities, "vel", "v"),
            (types, "type", "type"),
        ):
            if wanted:
                arrays[suffix] = getattr(particles, name)
        if bonds:
            rows = system.part._bond_rows()
            holders = np.argsort(order)[np.searchsorted(everyone.id, rows[:, 1])]
            arrays["boff"] = np.append(0, np.cumsum(np.bincount(holders, minlength=len(order))))
            arrays["bond"] = np.delete(rows, 1, axis=1)[np.argsort(holders, kind="stable")]
        files.write(arrays)

    @checked
    def read(
        self,
        prefix: AnyPath | None = None,
        positions: bool = False,
        velocities: bool = False,
        types: bool = False,
        bonds: bool = False,
    ) -> None:
        """Replaces all particles with those of the files, if these are in order.

        It takes the arguments of `write`. What is not read has its default.
        """
        files = _Files(prefix, positions=positions, velocities=velocities, types=types, bonds=bonds)
        system = _live_systems.given_or_newest(self._system)
        stored = files.read("head", 1)[0]
        for name in files.fields:
            files.place("head").require(bool(stored & _BITS[name]), f"the files have no {name}")
        if (ranks := len(files.read("pref"))) != system.cell_system.n_nodes:
            raise FileError(
                f"'{files.path('pref')}' was written by {ranks} rank(s), and needs as many"
            )

        ids = files.place("id").ids(files.read("id"))
        columns: dict[str, Any] = {"id": ids, "pos": np.zeros((len(ids), 3))}
        for wanted, suffix, name in ((positions, "pos", "pos"), (velocities, "vel", "v")):
            if wanted:
                columns[name] = files.read(suffix, 3 * len(ids)).reshape(-1, 3)
        if types:
            given = files.read("type", len(ids))
            columns["type"] = files.place("type").whole(given, "a type", 0, HIGHEST_TYPE)
        rows = _read_bonds(files, ids) if bonds else np.empty((0, 5), np.int64)

        # A scratch System finds whatever the true one would refuse, while that is still whole.
        scratch = System(system.box_l, system.periodicity)
        for bond_id in system.bonded_inter._ids().tolist():
            scratch.bonded_inter[bond_id] = system.bonded_inter[bond_id]
        try:
            _fill(scratch, columns, rows)
        except (ValueError, RuntimeError) as error:
            raise FileError(f"'{files.prefix}': {error}") from None
        finally:
            _live_systems.forget(scratch)
        system.part.clear()
        _fill(system, columns, rows)


def _read_bonds(files: _Files, ids: Any) -> Any:
    """The id of the bond, the holder and three partners."""
    starts = files.read("boff", len(ids) + 1).astype(np.int64)
    files.place("boff").require(
        starts[0] == 0 and min(np.diff(starts), default=0) >= 0, "it must ascend from 0"
    )
    rows = files.read("bond", 4 * int(starts[-1])).reshape(-1, 4)
    return np.insert(rows, 1, np.repeat(ids, np.diff(starts)), axis=1)


def _fill(system: System, columns: dict[str, Any], rows: Any) -> None:
    if len(columns["id"]) > 0:
        system.part.add(columns)
    # Each particle's first bonds, then its second, and so on, which keeps their order.
    firsts = np.flatnonzero(np.diff(rows[:, 1], prepend=-1))
    turns = np.arange(len(rows)) - np.repeat(firsts, np.diff(firsts, append=len(rows)))
    keys = np.column_stack([turns, rows[:, 0], (rows[:, 1:] >= 0).sum(axis=1)])
    order = np.lexsort(keys.T[::-1])
    for own in np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1):
        if own.size > 0:
            _, bond_id, members = keys[own[0]].tolist()
            system.part.add_bonds(bond_id, rows[own, 1 : 1 + members])
