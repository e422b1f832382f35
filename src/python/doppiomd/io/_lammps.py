"""Reads the data files of LAMMPS."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doppiomd._errors import FileError
from doppiomd._types import Floats, Integers
from doppiomd.io import _lammps_styles, _text
from doppiomd.io._checks import HIGHEST_ID, HIGHEST_TYPE, ROUNDING_TILT, TRICLINIC, Place, numbered
from doppiomd.io._text import Line, Table
from doppiomd.io.frame import MEMBERS, Frame, Parsers

_BOUNDS = ("xlo xhi", "ylo yhi", "zlo zhi")
_VECTORS = ("avec", "bvec", "cvec")
_ORIGIN, _TILTS = "abc origin", "xy xz yz"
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


def _is_known(name: str) -> bool:
    return name in _COUNTED_BY or name.endswith((" coeffs", " type labels"))


def _is_heading(line: Line, labels: set[str]) -> bool:
    """A row begins with a number, or in some sections with the label of a type."""
    if not line.text[0].isalpha():
        return False
    return line.text.split()[0] not in labels or _is_known(_words(line))


class _Header:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.counts: dict[str, int] = {}
        self.geometry: dict[str, Floats] = {}
        self.lines: dict[str, int] = {}

    def take(self, line: Line) -> bool:
        """Whether the line belongs to the header."""
        if not (match := _HEADER_LINE.fullmatch(_words(line))):
            return False
        key, table = match["key"], Table(self.path)
        table.add(line._replace(text=match["numbers"]))
        place = table.place
        # To LAMMPS the first line is the title, whatever it looks like.
        place.require(self.lines.get(key, 1) == 1, f"the header has '{key}' twice")
        if key in _BOUNDS:
            self.geometry[key] = bounds = place.finite(table.numbers(2), "a bound")[0]
            place.require(bounds[0] < bounds[1], "the upper bound must be above the lower one")
        elif key in (*_VECTORS, _ORIGIN, _TILTS):
            self.geometry[key] = place.finite(table.numbers(3), key)[0]
        else:
            self.counts[key] = place.whole(table.numbers(1), f"the number of {key}").item()
        self.lines[key] = line.number
        return True

    def box(self) -> tuple[Floats, Floats | None]:
        """The lower corner and the edges."""
        given = self.geometry
        if not given:
            return np.zeros(3), None
        end = _text.at(self.path, max(self.lines.values()))
        has_vectors = not given.keys().isdisjoint([*_VECTORS, _ORIGIN])
        for key in _VECTORS if has_vectors else _BOUNDS:
            end.require(key in given, f"the header lacks '{key}'")
        if has_vectors:
            is_single = given.keys().isdisjoint([*_BOUNDS, _TILTS])
            end.require(is_single, "the header gives the box both by bounds and by vectors")
            vectors = np.array([given[key] for key in _VECTORS])
            place = _text.at(self.path, self.lines[_VECTORS[0]])
            return given.get(_ORIGIN, np.zeros(3)), place.edges(vectors)
        lower, upper = np.transpose([given[key] for key in _BOUNDS])
        edges = Place(self.path).edges(upper - lower)
        if _TILTS in given:
            is_upright = np.abs(given[_TILTS]).max() <= ROUNDING_TILT * edges.max()
            _text.at(self.path, self.lines[_TILTS]).require(is_upright, TRICLINIC)
        return lower, edges


def _labels(sections: dict[str, Section], kind: str) -> dict[int, str]:
    """The names of the types of atoms, or of a kind of term."""
    section = sections.get(f"{kind} type labels")
    if section is None:
        return {}
    place = section.table.place
    rows = section.table.parse([("type", float, 1), ("label", object, 1)])
    types, labels = place.whole(rows["type"][:, 0], "the type", 1), rows["label"][:, 0].tolist()
    place.distinct(types, "type")
    place.distinct(numbered(labels)[0], "label")
    place.require([not _text.is_number(label) for label in labels], "a label cannot be a number")
    return dict(zip(types.tolist(), labels, strict=True))


def _replace_labels(section: Section | None, labels: dict[int, str]) -> None:
    if section is not None and labels:
        numbers = {label: str(number) for number, label in labels.items()}
        rows = section.table.rows
        rows[:] = [" ".join(numbers.get(word, word) for word in row.split()) for row in rows]


def _split(path: Path, lines: Iterator[Line]) -> tuple[_Header, dict[str, Section]]:
    header = _Header(path)
    sections: dict[str, Section] = {}
    table, name = None, ""
    labels: set[str] = set()
    for line in lines:
        if table is not None and not _is_heading(line, labels):
            table.add(line)
            if name.endswith(" type labels"):
                labels.add(line.text.split()[-1])
        elif table is None and header.take(line):
            continue
        elif header.lines:  # what comes before the header is its title
            name, place = _words(line), _text.at(path, line.number)
            place.require(
                _is_known(name),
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
    columns: dict[str, Any] = {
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
    names = {kind: labels for kind in ("atom", *MEMBERS) if (labels := _labels(sections, kind))}
    for kind, labels in names.items():
        _replace_labels(sections.get(f"{kind}s"), labels)
    type_names = names.pop("atom", {})
    _replace_labels(sections.get("masses"), type_names)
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
    return Frame(**columns, box_l=edges, terms=terms, type_names=type_names, term_names=names)


@contextlib.contextmanager
def scan(path: Path) -> Iterator[Parsers]:
    with _text.reading(path) as lines:
        yield iter([lambda: _parse(path, _text.content(lines))])
