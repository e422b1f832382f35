"""The errors for names that are misspelt, missing, read-only, or not in Doppio yet."""

from collections.abc import Callable, Collection
from typing import Any, NoReturn

from doppiomd import _bridge, _not_yet
from doppiomd._errors import ReadOnlyError


def reject_attribute(owner: object, name: str) -> NoReturn:
    """Raises AttributeError, and suggests the nearest attribute that `owner` has."""
    _not_yet.check_member(type(owner), name)
    hint = ""
    if not name.startswith("_"):  # such as __dict__, which dir() itself asks for
        hint = _bridge.spelling_hint(name, [n for n in dir(owner) if not n.startswith("_")])
    # With no object named, Python adds no suggestion of its own.
    raise AttributeError(f"{type(owner).__name__} has no attribute '{name}'{hint}", name=name)


def stand_ins(module: str, known: Collection[str]) -> Callable[[str], Any]:
    """The `__getattr__` of a module: it finds what Doppio lacks, and suggests a known name."""

    def look_up(name: str) -> Any:
        if found := _not_yet.find(module, name):
            return found
        hint = _bridge.spelling_hint(name, known)
        raise AttributeError(f"module '{module}' has no attribute '{name}'{hint}", name=name)

    return look_up


def reject_write(name: str) -> NoReturn:
    raise ReadOnlyError(f"{name} is read-only")
