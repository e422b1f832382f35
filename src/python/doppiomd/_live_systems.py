"""Finds the System of an object that a script makes without naming one."""

import threading
import weakref
from collections.abc import Iterator
from typing import TYPE_CHECKING

from doppiomd._arguments import require
from doppiomd._bridge import python_classes
from doppiomd._objects import ScriptObject

if TYPE_CHECKING:
    from doppiomd.system import System


class _MadeByThread(threading.local):
    def __init__(self) -> None:
        self.systems: list[weakref.ref[System]] = []


_made = _MadeByThread()


def rejoin(loaded: object, system: "System") -> None:
    """Tells the script objects in lists, tuples and dicts of a System from the same file."""
    waiting, seen = [loaded], set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, ScriptObject):
            value._rejoin(system)
        elif isinstance(value, list | tuple | dict) and id(value) not in seen:
            seen.add(id(value))
            waiting.extend([*value, *value.values()] if isinstance(value, dict) else value)


def enrol(system: "System") -> None:
    """Also binds what has been restored in its `extra`, which a later copy would otherwise get."""
    # A shallow copy shares `extra` with a System whose objects these remain.
    if system.extra and not any(other.extra is system.extra for other in _newest_first()):
        rejoin(system.extra, system)
    _made.systems = [
        *(other for other in _made.systems if other() is not None),
        weakref.ref(system),
    ]


def forget(system: "System") -> None:
    _made.systems = [other for other in _made.systems if other() is not system]


def _newest_first() -> Iterator["System"]:
    return (system for other in reversed(_made.systems) if (system := other()) is not None)


def newest() -> "System | None":
    """Among the live ones that this thread has made."""
    return next(_newest_first(), None)


def checked_or_none(system: "System | None") -> "System | None":
    if system is not None:
        require(system, "system", python_classes["System"])
    return system


def given_or_newest(system: "System | None") -> "System":
    if (found := checked_or_none(system) or newest()) is None:
        raise RuntimeError("there is no System; make one first, or pass it as system=")
    return found


def with_identity(identity: int | None) -> "System":
    """The newest that is, or was restored from, a certain System; else just the newest."""
    return given_or_newest(
        next((one for one in _newest_first() if one._identity == identity), None)
    )
