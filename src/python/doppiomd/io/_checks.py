"""The checks that all readers make, and where in a file they point."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doppiomd._errors import FileError
from doppiomd._types import Floats, Integers

HIGHEST_ID = 2**31 - 2
HIGHEST_TYPE = 999_999
TRICLINIC = "the box is triclinic, and Doppio's boxes are rectangular"
ROUNDING_TILT = 1e-14  # of an edge; programs that go through angles leave cos(90°) = 6e-17


class Place(NamedTuple):
    """Rows in a file: those of a dataset, or some lines."""

    path: Path
    dataset: str = ""
    lines: Any = None

    def error(self, message: str, row: int = 0) -> FileError:
        where = self.dataset if self.lines is None else f"line {self.lines[row]}"
        return FileError(f"'{self.path}'{', ' if where else ''}{where}: {message}")

    def require(self, holds: Any, message: str) -> None:
        """`holds` has a row, or one truth, for each row."""
        if not np.all(holds):
            failing = np.argwhere(~np.atleast_1d(holds))[0][0]
            has_rows = self.lines is None and np.ndim(holds) > 0
            raise self.error(f"{message} (in row {failing})" if has_rows else message, failing)

    def finite(self, values: Any, name: str) -> Floats:
        self.require(np.isfinite(values), f"{name} must be finite")
        return np.asarray(values, np.float64)

    def positive(self, values: Any, name: str) -> Floats:
        self.require(self.finite(values, name) > 0, f"{name} must be positive")
        return np.asarray(values, np.float64)

    def whole(self, values: Any, name: str, lowest: int = 0, highest: int = HIGHEST_ID) -> Integers:
        holds = (values >= lowest) & (values <= highest) & (values == np.floor(values))
        self.require(holds, f"{name} must be a whole number from {lowest} to {highest}")
        return np.asarray(values, np.int64)

    def images(self, values: Any) -> Integers:
        return self.whole(values, "an image count", -(10**9), 10**9)

    def distinct(self, rows: Any, name: str) -> None:
        keys = np.reshape(rows, (len(rows), -1)) if len(rows) > 0 else np.empty((0, 1))
        order = np.lexsort(keys.T)
        is_first = np.ones(len(rows), bool)
        is_first[order[1:]] = (keys[order[1:]] != keys[order[:-1]]).any(axis=1)
        self.require(is_first, f"this {name} is there twice")

    def ids(self, values: Any) -> Integers:
        ids = self.whole(values, "an id")
        self.distinct(ids, "id")
        return ids

    def terms(self, rows: Integers, ids: Integers, kind: str) -> Integers:
        """`rows` are as in a Frame."""
        members = rows[:, 1:]
        self.require(np.isin(members, ids), f"this {kind} names a particle that does not exist")
        self.require(np.diff(np.sort(members)) != 0, f"this {kind} names a particle twice")
        self.distinct(rows, kind)
        return rows

    def edges(self, box: Any) -> Floats:
        """From three edges, or from a matrix of three vectors."""
        self.require(bool(np.isfinite(box).all()), "the box must be finite")
        if box.shape == (3, 3):
            tilts = np.abs(box - np.diag(np.diag(box)))
            self.require(bool(tilts.max() <= ROUNDING_TILT * np.abs(box).max()), TRICLINIC)
            box = np.diag(box)
        self.require(box.shape == (3,), "the box must have three dimensions")
        self.require(bool((box > 0).all()), "the edges of the box must be positive")
        return np.array(box, np.float64)


def numbered(names: Any) -> tuple[Integers, dict[int, str]]:
    """Types for names, and the names by type. Numbers stay; else they count by first appearance."""
    distinct = list(dict.fromkeys(names))
    if all(name.isascii() and name.isdecimal() and len(name) <= 6 for name in distinct):
        numbers, by_type = {name: int(name) for name in distinct}, {}
    else:
        by_type = dict(enumerate(distinct))
        numbers = {name: number for number, name in by_type.items()}
    return np.fromiter(map(numbers.__getitem__, names), np.int64, len(names)), by_type
