"""Writes a file so that it is either whole, or as it was."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from doppiomd._types import AnyPath


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def replacing(target: AnyPath) -> Iterator[Path]:
    """Gives a path to write to, whose file then takes the place of `target`."""
    final = Path(target).resolve()
    # The name is always the same, so that killed jobs do not fill the disk with such files.
    partial = final.with_name(f"{final.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        _sync(partial)
        partial.replace(final)
        _sync(final.parent)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def extending(path: Path) -> Iterator[Path]:
    """For a file that changes only at its end. A failure cuts off what was added."""
    length = path.stat().st_size if path.is_file() else 0
    try:
        yield path
    except BaseException:
        if path.is_file() and path.stat().st_size > length:
            os.truncate(path, length)
        raise


def destination(path: Path, append: bool) -> contextlib.AbstractContextManager[Path]:
    """Gives the path to write to: the file itself to append, else one that will replace it."""
    return contextlib.nullcontext(path) if append else replacing(path)
