"""Single frames of H5MD files, whoever has written them."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from doppiomd import _files
from doppiomd._errors import FileError
from doppiomd._objects import ScriptObject
from doppiomd._types import Integers
from doppiomd.io._checks import HIGHEST_ID, HIGHEST_TYPE, Place
from doppiomd.io.frame import Frame, Parsers
from doppiomd.io.writer.h5md import H5md
from doppiomd.system import System

_VECTORS = {"position": "pos", "velocity": "v", "force": "f", "image": "image"}
_SCALARS = {"id": "id", "species": "type", "mass": "mass", "charge": "q"}


class Hdf5Reader(ScriptObject, table="Hdf5Reader"):
    __slots__ = ()


class _Trajectory:
    """An element of the file is a dataset, or a group of `value`, `step` and `time`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = Hdf5Reader()
        self._steps: dict[str, Any] = {}

    def ask(self, method: str, *arguments: object) -> Any:
        try:
            return getattr(self.file, method)(*arguments)
        except FileError as error:
            raise FileError(f"'{self.path}': {error}") from None

    def find_group(self) -> str:
        names = self.ask("members", "particles") or []
        groups = [
            name for name in names if "position" in (self.ask("members", f"particles/{name}") or [])
        ]
        if len(groups) > 1:
            groups = [name for name in groups if name in ("all", "atoms")] or groups
        Place(self.path, "particles").require(
            len(groups) == 1, f"expected one group with positions, found {groups or 'none'}"
        )
        return f"particles/{groups[0]}"

    def length(self, element: str) -> int | None:
        """Its frames, of which a kill may have left the last without its step. None if fixed."""
        shapes = [self.ask("shape", f"{element}/{part}") for part in ("value", "step")]
        return min(shape[0] for shape in shapes if shape) if shapes[0] else None

    def series(self, element: str, part: str) -> Any:
        """The steps or times of its frames; None if it has none."""
        path = f"{element}/{part}"
        if path not in self._steps:
            values = self.ask("read", path)
            if values is not None and values.ndim != 1:
                values = None
            self._steps[path] = values
        return self._steps[path]

    def row_of(self, element: str, leader: str, frame: int) -> int | None:
        """Its row at a frame of `leader`, which may be sampled more or less often."""
        steps, leading = self.series(element, "step"), self.series(leader, "step")
        length = self.length(element) or 0
        if (
            steps is None
            or leading is None
            or np.array_equal(steps[frame:][:1], leading[frame:][:1])
        ):
            return frame if frame < length else None
        rows = np.flatnonzero(steps[:length] == leading[frame])
        return int(rows[0]) if rows.size > 0 else None

    def at(self, element: str, leader: str, frame: int) -> tuple[Place, Any]:
        """The values are None if there are none for that frame."""
        if self.length(element) is None:
            return Place(self.path, element), self.ask("read", element)
        row = self.row_of(element, leader, frame)
        place = Place(self.path, f"{element}/value[{row}]")
        return place, None if row is None else self.ask("read", f"{element}/value", row)


def _particles(file: _Trajectory, group: str, frame: int) -> dict[str, Any]:
    leader = f"{group}/position"
    found = {
        name: file.at(f"{group}/{key}", leader, frame)
        for key, name in (_VECTORS | _SCALARS).items()
    }
    found = {name: entry for name, entry in found.items() if entry[1] is not None}
    count = len(np.atleast_1d(found["pos"][1]))
    # A dataset is as wide as the widest frame that it has seen, and unused rows have negative ids.
    ids = found["id"][1] if "id" in found else np.arange(count)
    used = np.flatnonzero(~(np.atleast_1d(ids) < 0))
    columns: dict[str, Any] = {"id": used}
    for name, (place, values) in found.items():
        shape = (3,) if name in _VECTORS.values() else ()
        fits = values.ndim > 0 and values.shape[1:] == shape and used.max(initial=-1) < len(values)
        if values.size == 0 and name not in ("pos", "id"):
            continue
        place.require(fits, f"expected the shape {(count, *shape)}, found {values.shape}")
        if name not in ("pos", "id") and used.size > 0 and (values[used] == H5md.UNUSED).all():
            continue  # the writer of this frame did not have the field
        checks: dict[str, Callable[[Any], Any]] = {
            "id": place.ids,
            "type": functools.partial(place.whole, name="a species", highest=HIGHEST_TYPE),
            "mass": functools.partial(place.positive, name="a mass"),
            "image": place.images,
        }
        check = checks.get(name, functools.partial(place.finite, name="a value"))
        columns[name] = check(values[used])
    return columns


def _bonds(file: _Trajectory, group: str, frame: int, ids: Integers) -> dict[str, Integers]:
    """H5MD has no types of bonds, so all get the type 0."""
    for name in (group.rpartition("/")[2], "bonds"):
        place, pairs = file.at(f"connectivity/{name}", f"{group}/position", frame)
        if pairs is None or pairs.ndim != 2 or pairs.shape[1] != 2:
            continue
        pairs = place.whole(pairs[~(pairs < 0).any(axis=1)], "an id", 0, HIGHEST_ID)
        if len(pairs) > 0:
            rows = np.insert(np.unique(pairs, axis=0), 0, 0, axis=1)
            return {"bond": place.terms(rows, ids, "bond")}
    return {}


def _parse(file: _Trajectory, group: str, frame: int) -> Frame:
    leader = f"{group}/position"
    place, box = file.at(f"{group}/box/edges", leader, frame)
    edges = None if box is None or (box == H5md.UNUSED).all() else place.edges(box)
    columns = _particles(file, group, frame)
    if (images := columns.pop("image", None)) is not None and edges is not None:
        columns["pos"] = columns["pos"] + images * edges
    boundary = file.ask("texts", f"{group}/box", "boundary") or ["periodic"]
    for part, kind in (("time", float), ("step", int)):
        values = file.series(leader, part)
        if values is not None and frame < len(values):
            columns[part] = kind(Place(file.path, f"{leader}/{part}").finite(values[frame], part))
    return Frame(
        **columns,
        box_l=edges,
        periodicity=tuple(word.lower() != "none" for word in np.resize(boundary, 3).tolist()),
        terms=_bonds(file, group, frame, columns["id"]),
    )


@contextlib.contextmanager
def scan(path: Path) -> Iterator[Parsers]:
    file = _Trajectory(path)
    file.ask("open", str(path))
    try:
        group = file.find_group()
        length = file.length(f"{group}/position")
        frames = range(1 if length is None else length)
        Place(path, f"{group}/position").require(
            (length or 0) <= path.stat().st_size, "it claims more frames than the file can have"
        )
        yield (functools.partial(_parse, file, group, frame) for frame in frames)
    finally:
        file.file.close()


def write(system: System, path: Path, append: bool) -> None:
    with _files.destination(path, append) as place, H5md(place, system=system) as writer:
        writer.write()
