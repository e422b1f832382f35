"""A folder of the core includes only the folders beneath it, and nothing above the core."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"
CORE = SOURCE / "core"

# From the bottom up. Folders that share a layer do not include each other.
LAYERS = [
    {"base"},
    {"physics"},
    {"parallel"},
    {"gpu"},
    {"sparse"},
    {"state"},
    {"decomposition"},
    {"neighbors"},
    {"engine"},
    {"mesh"},
    {"electrostatics"},
    {"host", "cuda", "analysis"},
    {"reactions", "io"},
    {"simulation"},
]
HEIGHT = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}
ABOVE_THE_CORE = {"script_interface", "python"}

# Highway includes a file once per target through the macro HWY_TARGET_INCLUDE.
INCLUDE = re.compile(
    r'^\s*#\s*(?:include|define\s+HWY_TARGET_INCLUDE)\s*["<](.+?)[">]', re.MULTILINE
)


def forbidden_includes(folder, text):
    def is_forbidden(include):
        top, slash, _ = include.partition("/")
        if not slash or top == folder:
            return False
        if top in HEIGHT:
            return HEIGHT[top] >= HEIGHT[folder]
        # A path through ".." or "core" would get around the order.
        return top in ABOVE_THE_CORE | {"..", "core"}

    return [include for include in INCLUDE.findall(text) if is_forbidden(include)]


def test_every_folder_has_a_layer():
    assert {path.name for path in CORE.iterdir() if path.is_dir()} == HEIGHT.keys()


def test_the_architecture_page_has_the_same_layers():
    page = (SOURCE.parent / "doc" / "architecture.md").read_text()
    table = page.partition("## The folders of the core")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \|", table, re.MULTILINE)
    assert {folder: int(layer) - 1 for layer, folder in rows} == HEIGHT


def test_includes_point_downwards():
    sources = [path for path in CORE.glob("*/**/*") if path.is_file()]
    assert sources
    violations = [
        f"{path.relative_to(SOURCE)} includes {include}"
        for path in sources
        for include in forbidden_includes(path.relative_to(CORE).parts[0], path.read_text())
    ]
    assert violations == []


@pytest.mark.parametrize(
    ("folder", "include", "allowed"),
    [
        ("state", '"base/box.hpp"', True),
        ("state", '"state/particles.hpp"', True),
        ("cuda", "<cub/cub.cuh>", True),
        ("base", '"state/particles.hpp"', False),
        ("host", '"cuda/engine.hpp"', False),
        ("cuda", '"host/engine.hpp"', False),
        ("analysis", '"host/engine.hpp"', False),
        ("state", '"../host/engine.hpp"', False),
        ("simulation", '"script_interface/object.hpp"', False),
    ],
)
def test_the_rule_itself(folder, include, allowed):
    assert (forbidden_includes(folder, f"#include {include}\n") == []) == allowed
