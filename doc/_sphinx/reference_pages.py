"""Writes a page for each public module, which autodoc fills from the tables and the docstrings."""

import functools
import inspect
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

import doppiomd
from doppiomd import _bridge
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
        if attribute := subject._table.attribute:
            text += f"\n\nScripts reach it as `system.non_bonded_inter[a, b].{attribute}`."
    text = re.sub(r"(?m)^(\w+) : ", r"**\1** : ", text.replace(HEADING, "\n"))  # a definition list
    text = text.replace(", >= -2147483648 and <= 2147483647", "")
    text = re.sub(r"(?<=\w)_(?=[ .,])", r"\\_", text)  # or it would be a link
    lines[:] = [*text.splitlines(), ""]


def hide_constructor(
    _app: Sphinx, _what: str, _name: str, subject: Any, *_others: object
) -> tuple[str, None] | None:
    return ("", None) if is_script_class(subject) and not is_made_by_scripts(subject) else None


@functools.cache
def arguments_read_back() -> set[int]:
    """The ids of the read-only attributes that their constructor has described already."""
    kinds: list[Any] = list(_bridge.python_classes.values())
    return {
        id(vars(kind).get(field.name))
        for kind in filter(is_made_by_scripts, kinds)
        for field, _, setter in kind._table.parameters
        if setter is None and field.name in inspect.signature(kind).parameters
        if f"({field.summary}, read-only)" in (vars(kind).get(field.name).__doc__ or "")
    }


def skip_repeats(_app: Sphinx, _what: str, _name: str, member: object, *_: object) -> bool | None:
    return id(member) in arguments_read_back() or None


def drop_empty_types(_app: Sphinx, tree: nodes.document) -> None:
    """To Python, whatever comes from a table is an `Any`. Its description has the real type."""
    for kind in addnodes.desc_annotation, addnodes.desc_returns:
        for node in list(tree.findall(kind)):
            if node.astext().strip(":-> ") == "Any":
                node.parent.remove(node)


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("builder-inited", write_pages)
    app.connect("autodoc-process-docstring", docstring_as_markup)
    app.connect("autodoc-process-signature", hide_constructor)
    app.connect("autodoc-skip-member", skip_repeats)
    app.connect("doctree-read", drop_empty_types)
    return {"parallel_read_safe": True}
