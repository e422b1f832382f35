"""The forms in which scripts give bonds and exclusions."""

from collections.abc import Iterable, Sized
from typing import Any

from doppiomd._errors import ArgumentError
from doppiomd._particles.reference import id_of


def split_bond(bond: Any) -> tuple[object, list[int]]:
    """The bond object or its id, and the ids of the partners."""
    try:
        kind, *partners = bond
    except (TypeError, ValueError):
        raise ArgumentError(f"a bond is given as (bond, partner, ...), not {bond!r}") from None
    return kind, [id_of(partner, "the partner of a bond") for partner in partners]


def _depth(nested: Any) -> int:
    if isinstance(nested, str) or not isinstance(nested, Sized) or getattr(nested, "ndim", 1) == 0:
        return 0
    assert isinstance(nested, Iterable)
    return 1 + max(map(_depth, nested), default=0)


def _bond_list(bonds: Any) -> list[list[object]]:
    if _depth(bonds) == 0 or (_depth(bonds) == 1 and len(bonds) > 0):
        bonds = [bonds]
    return [[kind, partners] for kind, partners in map(split_bond, bonds)]


def _id_list(particles: Any) -> list[int]:
    return [id_of(particle) for particle in (particles if _depth(particles) else [particles])]


def _one_list_each(bonds: Any) -> bool:
    depth = _depth(bonds)
    # An empty list is no bond, so [[], []] is two particles without bonds.
    return depth > 2 or (depth == 2 and any(_depth(item) and not len(item) for item in bonds))


def per_particle(properties: dict[str, Any], count: int | None, are_new: bool) -> dict[str, Any]:
    """Spells out `bonds` and `exclusions` as one list for each of `count` particles.

    Scripts give one item or a list for all, or a list each. A count of None is a single handle.
    For new particles a list as long as they are many has an item for each, like any other property.
    """

    def is_column(items: Any, depth: int) -> bool:
        return are_new and _depth(items) == depth and len(items) == count

    properties = dict(properties)
    repeats = 1 if count is None else count
    if (bonds := properties.get("bonds")) is not None:
        if count is not None and (_one_list_each(bonds) or is_column(bonds, depth=2)):
            properties["bonds"] = [_bond_list(own) for own in bonds]
        else:
            properties["bonds"] = [_bond_list(bonds)] * repeats
    if (exclusions := properties.get("exclusions")) is not None:
        if count is not None and (_depth(exclusions) > 1 or is_column(exclusions, depth=1)):
            properties["exclusions"] = [_id_list(own) for own in exclusions]
        else:
            properties["exclusions"] = [_id_list(exclusions)] * repeats
    return properties
