"""Files: trajectories, and the data of other programs."""

import collections
import errno
import fcntl
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy.typing as npt

from doppiomd._arguments import checked
from doppiomd._errors import FileError
from doppiomd._refusals import stand_ins
from doppiomd._types import AnyPath
from doppiomd.io import _gsd, _h5md, _lammps, _lammps_writer, _text, _xyz, mpiio, writer
from doppiomd.io._systems import to_system
from doppiomd.io.frame import Frame, Parsers
from doppiomd.system import System

__all__ = ["Frame", "frames", "mpiio", "read", "write", "writer"]
if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = stand_ins(__name__, __all__)


class _Format(NamedTuple):
    scan: Callable[[Path], AbstractContextManager[Parsers]]  # gives a function for each frame
    write: Callable[[System, Path, bool], None]
    is_text: bool = False


_FORMATS = {
    "lammps-data": _Format(_lammps.scan, _lammps_writer.write, is_text=True),
    "xyz": _Format(_xyz.scan, _xyz.write, is_text=True),
    "h5md": _Format(_h5md.scan, _h5md.write),
    "gsd": _Format(_gsd.scan, _gsd.write),
}
_SUFFIXES = {
    **dict.fromkeys([".data", ".lmp", ".lammps"], "lammps-data"),
    **dict.fromkeys([".xyz", ".extxyz"], "xyz"),
    **dict.fromkeys([".h5md", ".h5", ".hdf5"], "h5md"),
    ".gsd": "gsd",
}


def _format_of(path: Path, name: str | None) -> _Format:
    if name is None:
        plain = Path(path.name.lower().removesuffix(".gz"))
        name = _SUFFIXES.get(plain.suffix, "lammps-data" if plain.stem == "data" else None)
    if (found := _FORMATS.get(str(name).lower())) is None:
        cause = "its suffix tells no format" if name is None else f"there is no format {name!r}"
        raise FileError(f"'{path}': {cause}; give format= as one of {', '.join(_FORMATS)}")
    return found


@checked
def frames(path: AnyPath, format: str | None = None) -> Iterator[Frame]:
    """The frames of a trajectory, one at a time. The format follows the suffix by default."""
    Path(path).stat()
    with _format_of(Path(path), format).scan(Path(path)) as parsers:
        for parse in parsers:
            yield parse()


def _frame_at(path: Path, format: str | None, index: int) -> Frame:
    if abs(index) >= sys.maxsize:
        raise FileError(f"'{path}' has no frame {index}")
    with _format_of(path, format).scan(path) as parsers:
        wanted = itertools.islice(parsers, None if index < 0 else index + 1)
        kept = collections.deque(enumerate(wanted, start=1), maxlen=max(-index, 1))
        count = kept[-1][0] if kept else 0
        if not -count <= index < count:
            raise FileError(f"'{path}' has {count} frame(s), and so no frame {index}")
        return kept[0][1]()


@checked
def read(
    path: AnyPath, format: str | None = None, box_l: npt.ArrayLike | None = None, frame: int = -1
) -> System:
    """A new System with the particles of a file, by default of its last frame.

    `format` is 'lammps-data', 'xyz', 'h5md' or 'gsd'. `box_l` replaces the box of the file, and is
    needed if that has none. Each type of bond, angle and dihedral becomes a `Placeholder` in
    `bonded_inter`, and the names of particle types are in `extra["type_names"]`.
    """
    Path(path).stat()
    return to_system(_frame_at(Path(path), format, int(frame)), box_l, os.fspath(path))


def _is_claimed(path: Path) -> bool:
    """Whether an H5md of any process, this one too, holds its lock on the file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:  # any other is from a file system without locks
            return error.errno in (errno.EAGAIN, errno.EACCES)
    return False


@checked
def write(system: System, path: AnyPath, format: str | None = None, append: bool = False) -> None:
    """Writes the present frame in one of the formats of `read`, or adds it to a trajectory."""
    path = Path(path)
    chosen = _format_of(path, format)
    if _text.is_compressed(path) and not chosen.is_text:
        raise FileError(f"cannot write '{path}': only text formats can end in .gz")
    if _is_claimed(path):
        raise FileError(f"cannot write '{path}': an H5md writer has it open; close that first")
    chosen.write(system, path, append)
