"""Sphinx's settings. `maintainer/manual` builds the manual with them."""

import sys
from pathlib import Path

import doppiomd

sys.path.append(str(Path(__file__).parent / "_sphinx"))

project = "Doppio"
version = release = doppiomd.__version__
extensions = ["myst_parser", "file_links", "reference_pages"]

myst_heading_anchors = 3  # as a code host makes them
smartquotes = False  # or --replicas would get a dash
highlight_language = "text"

default_role = "literal"  # what backticks mean in a docstring
add_module_names = False
python_maximum_signature_line_length = 100
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"Doppio {release}"
html_static_path = ["_sphinx/manual.css"]
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False
