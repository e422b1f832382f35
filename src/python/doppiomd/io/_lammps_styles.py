"""What the columns in the section Atoms of a LAMMPS data file mean."""

import re
from typing import Any

import numpy as np

from doppiomd.io import _text

# The columns before the position.
_STYLES = {
    "atomic": ("id", "type"),
    "charge": ("id", "type", "q"),
    "molecular": ("id", "mol_id", "type"),
    "bond": ("id", "mol_id", "type"),
    "angle": ("id", "mol_id", "type"),
    "full": ("id", "mol_id", "type", "q"),
}
_OTHER_STYLES = re.compile(
    r"amoeba|body|bpm/sphere|dielectric|dipole|[emt]?dpd|electron|ellipsoid|hybrid|line|oxdna|peri"
    r"|rheo|smd|sph|sphere|spin|template|tri|wavepacket"
)


def _guess(table: _text.Table, rows: Any, highest_type: int, has_terms: bool) -> str:
    """From the width, and for six columns from which of two can be the type."""
    before = table.width - (6 if table.width >= 8 else 3)
    table.place.require(2 <= before <= 4, f"no known atom style has {table.width} columns")

    def can_be_type(column: int) -> bool:
        values = rows[:, column]
        is_integer = table.rows[0].split()[column].isdecimal()
        return is_integer and bool(np.all((values >= 1) & (values <= highest_type)))

    def require_unlike(style: str, fits: Any, readable: str) -> None:
        table.place.require(
            has_terms or not can_be_type(1) or not fits,
            f"these columns fit the atom style {style}, which Doppio does not read; "
            f"if they are not that, end the heading with {readable}",
        )

    if before == 2:
        return "atomic"
    if before == 4:
        diameters, densities = rows[:, 2], rows[:, 3]
        require_unlike("sphere", (diameters >= 0).all() and (densities > 0).all(), "'# full'")
        return "full"
    if table.width == 9:
        # Image counts are written as integers, and do not all have one length but zero.
        lengths = np.abs(rows[:, 6:]).sum(axis=1)
        has_reals = any("." in "".join(row.split()[6:]) for row in table.rows)
        is_uniform = lengths[0] > 0 and (lengths == lengths[0]).all()
        require_unlike("dipole", has_reals or is_uniform, "'# charge' or '# molecular'")
    if has_terms or not can_be_type(1):
        return "molecular"
    table.place.require(
        not can_be_type(2),
        "these columns fit two atom styles; end the heading with '# charge' or '# molecular'",
    )
    return "charge"


def columns(
    table: _text.Table, heading: _text.Line, highest_type: int, has_terms: bool
) -> dict[str, Any]:
    """By name, and not yet checked."""
    style = next(iter(heading.comment.lower().split()), "")
    _text.at(table.place.path, heading.number).require(
        not _OTHER_STYLES.fullmatch(style),
        f"Doppio reads the atom styles {', '.join(_STYLES)}, and not {style}",
    )
    rows = table.numbers(table.width)
    if style not in _STYLES:
        style = _guess(table, rows, highest_type, has_terms)
    names = _STYLES[style]
    table.place.require(
        table.width - len(names) in (3, 6),
        f"the atom style {style} has {len(names) + 3} or {len(names) + 6} columns, "
        f"not {table.width}",
    )
    found = dict(zip(names, rows.T, strict=False)) | {"pos": rows[:, len(names) : len(names) + 3]}
    return found | ({"image": rows[:, -3:]} if table.width == len(names) + 6 else {})
