"""Writes a page for each public module, which autodoc fills from the tables and the docstrings."""

import inspect
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from sphinx.application import Sphinx

import doppiomd
from doppiomd._objects import ScriptObject
from doppiomd._tables import passes_all_on

CLASS = """\
.. autoclass:: {}
   :members:
   :undoc-members:
   :inherited-members: ScriptObject, Handle, BaseException, int, ndarray, tuple
"""
FUNCTION = ".. autofunction:: {}\n"
HEADING = "\nParameters\n----------\n"


def public_names(module: ModuleType) -> list[str]:
    own = (
        name
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    )
    return sorted(getattr(module, "__all__", own))


def public_modules(module: ModuleType) -> Iterator[ModuleType]:
    """A package comes after its modules."""
    for name in public_names(module):
        if isinstance(member := getattr(module, name), ModuleType):
            yield from public_modules(member)
    yield module


def write_pages(app: Sphinx) -> None:
    (folder := app.srcdir / "reference").mkdir(exist_ok=True)
    for file in folder.glob("*.rst"):
        file.unlink()
    listed: set[object] = set()  # what two modules export is on the page of the first
    for module in public_modules(doppiomd):
        members = {name: getattr(module, name) for name in public_names(module)}
        new = {
            name: each for name, each in members.items() if callable(each) and each not in listed
        }
        listed.update(new.values())
        if new:
            title = module.__name__.removeprefix("doppiomd.")
            parts = [f"{title}\n{'=' * len(title)}\n", f".. automodule:: {module.__name__}\n"]
            for name, member in new.items():
                parts.append((CLASS if inspect.isclass(member) else FUNCTION).format(name))
            (folder / f"{module.__name__}.rst").write_text("\n".join(parts))


def is_made_by_scripts(kind: type[ScriptObject]) -> bool:
    """Not a base, and not a part that a System makes for itself."""
    if not hasattr(kind, "_table"):
        return False
    first = [field.name for field in kind._table.constructor.arguments[:1]]
    return first not in (["system"], ["interactions"])


def is_script_class(subject: object) -> bool:
    return isinstance(subject, type) and issubclass(subject, ScriptObject)


def docstring_as_markup(
    _app: Sphinx, _what: str, _name: str, subject: Any, _options: object, lines: list[str]
) -> None:
    text = "\n".join(lines)
    # A class has the arguments of its table, whether or not it has a docstring of its own.
    if is_script_class(subject) and hasattr(subject, "_table"):
        text = text.partition(HEADING)[0]
        is_generated = "__signature__" in vars(subject.__init__) or passes_all_on(subject.__init__)
        if is_made_by_scripts(subject) and is_generated:
            text = subject._constructor().docstring(text)
    text = text.replace(HEADING, "\n")  # what follows is a definition list as it stands
    text = text.replace(", >= -2147483648 and <= 2147483647", "")
    text = re.sub(r"(?<=\w)_(?=[ .,])", r"\\_", text)  # or it would be a link
    lines[:] = [*text.splitlines(), ""]


def hide_constructor(
    _app: Sphinx, _what: str, _name: str, subject: Any, *_others: object
) -> tuple[str, None] | None:
    return ("", None) if is_script_class(subject) and not is_made_by_scripts(subject) else None


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("builder-inited", write_pages)
    app.connect("autodoc-process-docstring", docstring_as_markup)
    app.connect("autodoc-process-signature", hide_constructor)
    return {"parallel_read_safe": True}
