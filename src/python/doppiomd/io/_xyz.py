"""XYZ files, plain and extended."""

import contextlib
import functools
import itertools
import mmap
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from doppiomd._errors import FileError
from doppiomd._types import Floats
from doppiomd.io import _systems, _text
from doppiomd.io._checks import HIGHEST_ID, HIGHEST_TYPE, Place, numbered
from doppiomd.io._text import Line, Table
from doppiomd.io.frame import Frame, Parsers
from doppiomd.system import System

_PAIR = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|\{([^{}]*)\}|\[([^=]*)\]|(\S+))""")
_PROPERTY = re.compile(r"([^:]+):([SRIL]):([1-9]\d{0,3})(?::|$)", re.IGNORECASE)
# The names of each property in files, and its width.
_PROPERTIES = {
    "species": (("species", "element"), 1),
    "type": (("type", "atom_types"), 1),
    "atomic number": (("z", "numbers"), 1),
    "pos": (("pos", "positions"), 3),
    "id": (("id",), 1),
    "mol_id": (("mol_id", "mol", "molecule"), 1),
    "mass": (("mass", "masses"), 1),
    "q": (("charge", "charges", "initial_charges", "q"), 1),
    "v": (("velo", "vel", "velocities", "velocity", "v"), 3),
    "momentum": (("momenta",), 3),
    "f": (("force", "forces"), 3),
}
_KNOWN = {alias: (name, width) for name, (all_, width) in _PROPERTIES.items() for alias in all_}


class _Comment:
    """The second line of a frame, where the extended format has its keys."""

    def __init__(self, path: Path, number: int, text: str) -> None:
        self.place = _text.at(path, number)
        self.values = {key.lower(): "".join(rest) for key, *rest in _PAIR.findall(text)}

    def words(self, key: str, counts: tuple[int, ...]) -> list[str]:
        words = re.findall(r"[^\s,\[\]]+", self.values[key])
        self.place.require(
            len(words) in counts, f"{key} needs {counts[0]} values, not {len(words)}"
        )
        return words

    def numbers(self, key: str, counts: tuple[int, ...]) -> Floats:
        words = self.words(key, counts)
        self.place.require(all(map(_text.is_number, words)), f"{key} must be numbers")
        return self.place.finite([np.array(words, float)], key).ravel()

    def settings(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if "lattice" in self.values:
            box = self.numbers("lattice", (9, 3))
            found["box_l"] = self.place.edges(box.reshape(3, 3) if len(box) == 9 else box)
        if "pbc" in self.values:
            flags = [word.lower() for word in self.words("pbc", (3,))]
            known = set(flags) <= {"t", "true", "1", "f", "false", "0"}
            self.place.require(known, "pbc must be T or F for each axis")
            found["periodicity"] = tuple(flag in ("t", "true", "1") for flag in flags)
        # A plain comment may say anything, so these count only if they are numbers.
        for key, kind in (("time", float), ("step", int)):
            word = self.values.get(key, "").rstrip(",")
            if _text.is_number(word) and np.isfinite(float(word)):
                found[key] = kind(float(word))
        return found

    def fields(self, width: int) -> list[tuple[str, type, int]]:
        if "properties" not in self.values:
            rest = [("rest", object, width - 4)] if width > 4 else []
            return [("species", object, 1), ("pos", float, 3), *rest]
        text = self.values["properties"]
        self.place.require(not _PROPERTY.sub("", text), "Properties must be name:type:width:...")
        fields: dict[str, tuple[str, type, int]] = {}
        for alias, kind, count in _PROPERTY.findall(text):
            name, wanted = _KNOWN.get(alias.lower(), (f"other {len(fields)}", int(count)))
            self.place.require(int(count) == wanted, f"{alias} must have {wanted} column(s)")
            self.place.require(name not in fields, f"Properties has {name} twice")
            is_text = name == "species" or (name == "type" and kind.upper() == "S")
            fields[name] = name, object if is_text or name not in _PROPERTIES else float, wanted
        self.place.require("pos" in fields, "Properties lacks pos")
        return list(fields.values())


def _types(place: Place, given: dict[str, Any]) -> dict[str, Any]:
    types, species = given.get("type"), given.get("species")
    if types is None and species is None:
        types = given.get("atomic number")
    if types is None or types.dtype == object:
        names = species if types is None else types
        return (
            {} if names is None else dict(zip(("type", "type_names"), numbered(names), strict=True))
        )
    types = place.whole(types, "the type", 0, HIGHEST_TYPE)
    if species is None:
        return {"type": types}
    return {"type": types, "type_names": dict(zip(types.tolist(), species, strict=True))}


def _may_have_two_labels(table: Table) -> bool:
    """Whether plain rows may be `id type x y z`, and not `name x y z` and something else."""
    if not table.rows or table.width < 5:
        return False
    first = table.rows[0].split()
    if not _text.is_number(first[4]):
        return False
    has_fractions = False
    for row in table.rows:
        words = row.split()
        if len(words) < 5 or not words[1].isdecimal():
            return False
        has_fractions = has_fractions or "." in words[2]
    return has_fractions or first[0].isdecimal()


def _parse(comment: _Comment, table: Table) -> Frame:
    place = table.place
    place.require(
        "properties" in comment.values or not _may_have_two_labels(table),
        "the position may begin in the second column or in the third; name the columns in the "
        "comment, as in Properties=id:I:1:type:I:1:pos:R:3",
    )
    fields = comment.fields(table.width if table.rows else 0)
    rows = table.parse(fields)
    given = {name: rows[name] if width > 1 else rows[name][:, 0] for name, _, width in fields}
    columns: Any = _types(place, given)
    columns["id"] = place.ids(given["id"]) if "id" in given else np.arange(len(table))
    for name in given.keys() & {"pos", "q", "v", "f"}:
        columns[name] = place.finite(given[name], name)
    if "origin" in comment.values:
        columns["pos"] = columns["pos"] - comment.numbers("origin", (3,))
    if "mol_id" in given:
        columns["mol_id"] = place.whole(given["mol_id"], "the molecule")
    if "mass" in given:
        columns["mass"] = place.positive(given["mass"], "the mass")
    if "momentum" in given and "v" not in given:
        momenta = place.finite(given["momentum"], "the momentum")
        if "mass" in columns:
            columns["v"] = momenta / columns["mass"][:, None]
        elif momenta.any():  # ASE leaves out the masses if they are those of the elements
            cause = comment.place.error("there are momenta but no masses, and so no velocities")
            warnings.warn(str(cause), RuntimeWarning, stacklevel=2)
    return Frame(**columns, **comment.settings())


def _is_row(line: Line) -> bool:
    words = line.text.split()
    return "=" not in line.text and len(words) >= 4 and all(map(_text.is_number, words[1:4]))


def _bad_first_row(path: Path, line: Line) -> FileError:
    wrong = [word for word in line.text.split()[1:4] if not _text.is_number(word)]
    cause = _text.not_a_number(wrong[0]) if wrong else "expected a name and three numbers"
    return _text.at(path, line.number).error(
        f"{cause} (if this line is the comment, the frame lacks a particle)"
    )


def _frames(path: Path, lines: Iterator[tuple[int, str]]) -> Parsers:
    has_begun = False
    for line in _text.content(lines):
        place = _text.at(path, line.number)
        if not _text.is_number(line.text):
            cause = "; the count before it may be too low" if has_begun else ""
            is_title = not has_begun and not _is_row(line)
            place.require(is_title, f"expected the number of particles{cause}")
            continue
        has_begun = True
        count = place.whole(np.array([float(line.text)]), "the count", 0, HIGHEST_ID).item()

        # The comment may be blank, and then what follows is either a row or the true comment.
        number, text = next(lines, (line.number, ""))
        first, doubtful = [], None
        if not text.strip() and count > 0:
            number, text = next(((k, raw) for k, raw in lines if raw.strip()), (number, ""))
            if _is_row(row := _text.cleaned(number, text)):
                first, text = [row], ""
            elif row.text and "=" not in row.text:
                doubtful = row
        table = Table(path)
        for row in itertools.islice(itertools.chain(first, _text.content(lines)), count):
            table.add(row)
        # One row short: the file has ended, or the last is the count of the next frame.
        if doubtful and len(table) - sum(map(_text.is_number, table.rows[-1:])) == count - 1:
            raise _bad_first_row(path, doubtful)
        place.require(len(table) == count, f"the file ends after {len(table)} of {count} particles")
        yield functools.partial(_parse, _Comment(path, number, text), table)
    if not has_begun:
        raise FileError(f"'{path}' has no line that gives the number of particles")


@contextlib.contextmanager
def scan(path: Path) -> Iterator[Parsers]:
    with _text.reading(path) as lines:
        yield _frames(path, lines)


def _declared(columns: Iterable[str]) -> str:
    return f"Properties=species:S:1:{':'.join(columns)}"


def _refuse_a_torn_frame(path: Path, own_mark: str) -> None:
    """A job that was killed may have left one, which would hide all frames after it.

    Only the last frame whose comment has `own_mark` is read, since a trajectory is long.
    """
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if (start := content.rfind(own_mark.encode())) < 0:
            return
        for _ in ("comment", "count"):
            start = content.rfind(b"\n", 0, max(start, 0))
        lines = content[start + 1 :].decode("utf-8-sig", errors="replace").splitlines()
    if not _text.is_number(_text.cleaned(1, lines[0]).text):
        return  # someone has edited it
    try:
        for parse in _frames(path, enumerate(lines, start=1)):
            parse()
    except FileError:
        raise FileError(
            f"cannot append to '{path}': its last frame is not whole, as after a kill; "
            "delete that frame, or write to another file"
        ) from None


def write(system: System, path: Path, append: bool) -> None:
    particles = system.part.all()
    types = particles.type.tolist()
    names = {k: re.sub(r"[\s#;,]", "_", _systems.type_name(system, k)) or "_" for k in set(types)}
    columns = {
        "pos:R:3": particles.pos,
        "id:I:1": particles.id,
        "velo:R:3": particles.v,
        "mass:R:1": particles.mass,
        "charge:R:1": particles.q,
        "mol:I:1": particles.mol_id,
    }
    # A compressed file that was cut off is refused when it is unpacked.
    if append and _text.may_end_early(path) and not _text.is_compressed(path):
        _refuse_a_torn_frame(path, f'" {_declared(columns)}')
    if any(name != str(number) for number, name in names.items()):
        columns["type:I:1"] = particles.type
    lattice = " ".join(map(repr, np.diag(system.box_l).ravel().tolist()))
    periodic = " ".join("FT"[int(flag)] for flag in system.periodicity)
    rows = np.column_stack(list(columns.values()))
    layout = "%s" + " %.17g" * rows.shape[1] + "\n"
    with _text.writing(path, append) as file:
        file.write(f'{len(types)}\nLattice="{lattice}" {_declared(columns)} ')
        file.write(f'pbc="{periodic}" Time={system.time!r} Step={system.step}\n')
        file.writelines(layout % (names[k], *row) for k, row in zip(types, rows, strict=True))
