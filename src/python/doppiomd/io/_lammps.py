"""Reads the data files of LAMMPS."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doppiomd._errors import FileError
from doppiomd.io import _lammps_styles, _text
from doppiomd.io._checks import HIGHEST_ID, HIGHEST_TYPE, TRICLINIC, Place
from doppiomd.io._text import Line, Table
from doppiomd.io.frame import MEMBERS, Floats, Frame, Integers, Parsers

_BOUNDS = ("xlo xhi", "ylo yhi", "zlo zhi")
_HEADER_LINE = re.compile(
    r"(?P<numbers>(?:(?:[-+.\d]\S*|nan|inf) )+)(?P<key>xlo xhi|ylo yhi|zlo zhi|xy xz yz|[abc]vec"
    r"|abc origin|(?:atom|bond|angle|dihedral|improper)(?:s| types)|extra \w+ per atom"
    r"|ellipsoids|lines|triangles|bodies)"
)
_COUNTED_BY = {"atoms": "atoms", "velocities": "atoms", "masses": "atom types"} | {
    f"{kind}s": f"{kind}s" for kind in MEMBERS
}


class Section(NamedTuple):
    heading: Line
    table: Table


def _words(line: Line) -> str:
    return " ".join(line.text.lower().split())


def _is_skipped(name: str) -> bool:
    return name.endswith((" coeffs", " type labels"))


class _Header:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.counts: dict[str, int] = {}
        self.bounds: dict[str, Floats] = {}
        self.lines: dict[str, int] = {}

    def take(self, line: Line) -> bool:
        """Whether the line belongs to the header."""
        if not (match := _HEADER_LINE.fullmatch(_words(line))):
            return False
        key, table = match["key"], Table(self.path)
        table.add(line._replace(text=match["numbers"]))
        place = table.place
        if key in _BOUNDS:
            self.bounds[key] = bounds = place.finite(table.numbers(2), "a bound")[0]
            place.require(bounds[0] < bounds[1], "the upper bound must be above the lower one")
        elif key == "xy xz yz":
            place.require(table.numbers(3) == 0, TRICLINIC)
        elif key.endswith(("vec", "origin")):
            raise place.error(TRICLINIC)
        else:
            self.counts[key] = place.whole(table.numbers(1), f"the number of {key}").item()
        self.lines[key] = line.number
        return True

    def box(self) -> tuple[Floats, Floats | None]:
        """The lower corner and the edges."""
        if not self.bounds:
            return np.zeros(3), None
        for key in set(_BOUNDS) - self.bounds.keys():
            raise _text.at(self.path, max(self.lines.values())).error(f"the header lacks '{key}'")
        lower, upper = np.transpose([self.bounds[key] for key in _BOUNDS])
        return lower, Place(self.path).edges(upper - lower)


def _split(path: Path, lines: Iterator[Line]) -> tuple[_Header, dict[str, Section]]:
    header = _Header(path)
    sections: dict[str, Section] = {}
    table = None
    for line in lines:
        if table is not None and not line.text[0].isalpha():
            table.add(line)
        elif table is None and header.take(line):
            continue
        elif header.lines:  # what comes before the header is its title
            name, place = _words(line), _text.at(path, line.number)
            place.require(
                name in _COUNTED_BY or _is_skipped(name),
                f"{line.text[:40]!r} is no line of the header, row or section that Doppio knows",
            )
            place.require(name not in sections, f"the section {line.text} is there twice")
            table = Table(path)
            sections[name] = Section(line, table)
    if "atoms" not in header.counts:
        raise FileError(f"'{path}' has no line that gives the number of atoms")
    return header, sections


def _check_counts(header: _Header, sections: dict[str, Section]) -> None:
    for name, key in _COUNTED_BY.items():
        count = header.counts.get(key, 0)
        if section := sections.get(name):
            _text.at(header.path, section.heading.number).require(
                len(section.table) == count,
                f"this section has {len(section.table)} rows, but the header has {count} {key}",
            )
        elif name == key and count > 0:
            raise _text.at(header.path, header.lines[key]).error(
                f"there is no section for these {count} {key}; the file may be truncated"
            )


def _by_key(table: Table, width: int, keys: Integers, name: str) -> Floats:
    """For each of `keys` the rest of the row that begins with it."""
    rows, place = table.numbers(width), table.place
    own = place.whole(rows[:, 0], f"the {name}")
    place.distinct(own, name)
    order = np.argsort(own)
    found = order[np.searchsorted(own, keys, sorter=order) % len(own)]
    if (lacking := keys[own[found] != keys]).size > 0:
        raise place.error(f"this section has no row for the {name} {lacking[0]}")
    return place.finite(rows[:, 1:], "a value")[found]


def _particles(header: _Header, sections: dict[str, Section], lower: Floats, edges: Any) -> Any:
    heading, table = sections["atoms"]
    place = table.place
    highest_type = min(header.counts.get("atom types", HIGHEST_TYPE), HIGHEST_TYPE)
    has_terms = any(header.counts.get(f"{kind}s") for kind in MEMBERS)
    given = _lammps_styles.columns(table, heading, highest_type, has_terms)
    columns = {
        "id": place.ids(given["id"]),
        "type": place.whole(given["type"], "the type", 1, highest_type),
        "pos": place.finite(given["pos"], "the position") - lower,
    }
    if "image" in given:
        images = place.images(given["image"])
        place.require(edges is not None or images == 0, "image counts need a box in the header")
        columns["pos"] += images * (0 if edges is None else edges)
    if "mol_id" in given:
        columns["mol_id"] = place.whole(given["mol_id"], "the molecule")
    if "q" in given:
        columns["q"] = place.finite(given["q"], "the charge")
    if masses := sections.get("masses"):
        masses.table.place.positive(masses.table.numbers(2)[:, 1], "the mass")
        columns["mass"] = _by_key(masses.table, 2, columns["type"], "type")[:, 0]
    if velocities := sections.get("velocities"):
        columns["v"] = _by_key(velocities.table, 4, columns["id"], "id")
    return columns


def _parse(path: Path, lines: Iterator[Line]) -> Frame:
    header, sections = _split(path, lines)
    _check_counts(header, sections)
    sections = {name: section for name, section in sections.items() if len(section.table) > 0}
    lower, edges = header.box()
    columns: Any = {"id": np.empty(0, np.int64), "pos": np.empty((0, 3))}
    if "atoms" in sections:
        columns = _particles(header, sections, lower, edges)
    terms = {}
    for kind, members in MEMBERS.items():
        if section := sections.get(f"{kind}s"):
            place = section.table.place
            rows = place.whole(section.table.numbers(members + 2)[:, 1:], "a type or an id")
            highest = header.counts.get(f"{kind} types", HIGHEST_ID)
            place.whole(rows[:, 0], f"the type of the {kind}", 1, highest)
            terms[kind] = place.terms(rows, columns["id"], kind)
    return Frame(**columns, box_l=edges, terms=terms)


@contextlib.contextmanager
def scan(path: Path) -> Iterator[Parsers]:
    with _text.reading(path) as lines:
        yield iter([lambda: _parse(path, _text.content(lines))])
