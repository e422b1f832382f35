"""Finds the System of an object that a script makes without naming one."""

import threading
import weakref
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from doppiomd.system import System


class _MadeByThread(threading.local):
    def __init__(self) -> None:
        self.systems: list[weakref.ref[System]] = []


_made = _MadeByThread()


def enrol(system: "System") -> None:
    _made.systems = [
        *(other for other in _made.systems if other() is not None),
        weakref.ref(system),
    ]


def forget(system: "System") -> None:
    _made.systems = [other for other in _made.systems if other() is not system]


def with_identity(identity: int) -> "System":
    """The newest that is, or was restored from, a certain System; else just the newest."""
    live = (other() for other in reversed(_made.systems))
    same = (system for system in live if system is not None and system._identity == identity)
    return given_or_newest(next(same, None))


def given_or_newest(system: "System | None") -> "System":
    """The newest is among the live ones that this thread has made."""
    for candidate in (system, *(other() for other in reversed(_made.systems))):
        if candidate is not None:
            return candidate
    raise RuntimeError("there is no System; make one first, or pass it as system=")
