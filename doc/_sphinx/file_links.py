"""Serves the files that the pages link to, so that those can stay plain Markdown."""

import os
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx


def show_script(app: Sphinx, page: str, source: list[str]) -> None:
    """A page ends with the script of its own name, if there is one."""
    script = Path(app.env.doc2path(page)).with_suffix(".py")
    if script.is_file():
        source[0] += f"\n## The script\n\n```{{literalinclude}} {script.name}\n"
        source[0] += ":language: python\n```\n"


def offer_outside_pages(app: Sphinx, tree: nodes.document) -> None:
    """Markdown outside the manual becomes a download, as MyST makes of any other file."""
    for link in list(tree.findall(addnodes.pending_xref)):
        file = app.srcdir / f"{link['reftarget']}.md"
        if link["reftarget"] not in app.env.found_docs and file.is_file():
            target = f"/{os.path.relpath(file, app.srcdir)}"
            link.replace_self(addnodes.download_reference("", "", *link.children, reftarget=target))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", show_script)
    app.connect("doctree-read", offer_outside_pages, priority=100)  # before files are collected
    return {"parallel_read_safe": True}
