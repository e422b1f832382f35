"""Text files as lines, and lines as tables of numbers."""

import contextlib
import functools
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

import numpy as np

from doppiomd import _files
from doppiomd._errors import FileError
from doppiomd.io._checks import Place

LONGEST_LINE = 2**20
_BLOCK = 4096  # rows that are parsed at once, and searched one by one for a mistake
_DECIMAL_COMMA = re.compile(r"(?<![\d.])\d+,\d+(?![\d.])")
# The size and time of each file as this process has left it, and so with a whole last line.
_written: dict[Path, tuple[int, int]] = {}


class Line(NamedTuple):
    number: int
    text: str  # without the comment, and with blanks between the fields
    comment: str


def _open(path: Path, name: Path, mode: Literal["rt", "wt", "at"]) -> IO[str]:
    """Whether it is compressed follows from `name`."""
    opener: Any = gzip.open if is_compressed(name) else open
    encoding = "utf-8-sig" if mode == "rt" else "utf-8"
    file: IO[str] = opener(path, mode, encoding=encoding, errors="replace")
    return file


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def may_end_early(path: Path) -> bool:
    """Whether the file has something in it, and is not as this process has left it."""
    return path.is_file() and path.stat().st_size > 0 and _written.get(path) != _stamp(path)


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _ends_within_a_line(path: Path) -> bool:
    if not may_end_early(path):
        return False  # else each frame would unpack all those before it
    if not is_compressed(path):
        with path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            return file.read() not in b"\r\n"
    with reading(path) as lines:
        return any(not text.endswith("\n") for _, text in lines)


@contextlib.contextmanager
def writing(path: Path, append: bool) -> Iterator[IO[str]]:
    needs_newline = append and _ends_within_a_line(path)
    with (
        (_files.extending if append else _files.replacing)(path) as place,
        _open(place, path, "at" if append else "wt") as file,
    ):
        if needs_newline:
            file.write("\n")
        yield file
    if append:
        _written[path] = _stamp(path)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[Iterator[tuple[int, str]]]:
    """Gives the lines as they are, each with its number."""

    def numbered(file: IO[str]) -> Iterator[tuple[int, str]]:
        number = 0
        try:
            for number, text in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), start=1):
                if "\0" in text:
                    raise at(path, number).error("this is not UTF-8 text")
                if len(text) == LONGEST_LINE:
                    raise at(path, number).error(f"a line may have {LONGEST_LINE} characters")
                yield number, text
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise at(path, number + 1).error(str(error)) from None

    with _open(path, path, "rt") as file:
        yield numbered(file)


def at(path: Path, number: int) -> Place:
    return Place(path, lines=[number])


def _may_have_decimal_comma(text: str) -> bool:
    """Whether a comma stands between digits although something else parts the numbers."""
    if re.search(r",\s", text):
        return bool(_DECIMAL_COMMA.search(text))
    return bool(re.search(r"\d,\d", text) and re.search(r"[\d.]\s+[-+.\d]", text))


def cleaned(number: int, raw: str) -> Line:
    text, _, comment = raw.partition("#")
    text = text.strip()
    # A comma that may be a decimal one stays, to be refused.
    if ";" in text:
        text = text.replace(";", " ").strip()
    elif "," in text and not _may_have_decimal_comma(text):
        text = text.replace(",", " ").strip()
    return Line(number, text, comment)


def content(lines: Iterator[tuple[int, str]]) -> Iterator[Line]:
    """Leaves out blank lines and comments, and reads no further than it is asked to."""
    return (line for number, raw in lines if (line := cleaned(number, raw)).text)


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return word.isascii() and "_" not in word


def not_a_number(word: str) -> str:
    hint = "; write a decimal point for the comma" if _DECIMAL_COMMA.search(word) else ""
    return f"{word[:40]!r} is not a number{hint}"


class Table:
    """Rows of text, and the lines on which they stand."""

    def __init__(self, path: Path) -> None:
        self.rows: list[str] = []
        self.place = Place(path, lines=[])

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, line: Line) -> None:
        self.rows.append(line.text)
        self.place.lines.append(line.number)

    @property
    def width(self) -> int:
        return len(self.rows[0].split())

    def parse(self, fields: list[tuple[str, type, int]]) -> Any:
        """An array of records. A field has a name, the type float or object, and a width."""
        layout = np.dtype([(name, kind, (width,)) for name, kind, width in fields])
        parse = functools.partial(np.loadtxt, dtype=layout, comments=None, ndmin=1)
        parsed = np.empty(len(self), layout)
        for first in range(0, len(self), _BLOCK):
            try:
                parsed[first : first + _BLOCK] = parse(self.rows[first : first + _BLOCK])
            except ValueError as error:
                kinds = [kind for _, kind, width in fields for _ in range(width)]
                raise self._mistake(first, kinds) or self.place.error(str(error), first) from None
        return parsed

    def numbers(self, width: int) -> Any:
        return self.parse([("all", float, width)])["all"]

    def _mistake(self, first: int, kinds: list[type]) -> FileError | None:
        for row, text in enumerate(self.rows[first : first + _BLOCK], start=first):
            words = text.split()
            if len(words) != len(kinds):
                return self.place.error(f"expected {len(kinds)} columns, found {len(words)}", row)
            for word, kind in zip(words, kinds, strict=True):
                if kind is float and not is_number(word):
                    return self.place.error(not_a_number(word), row)
        return None
