"""A particle as an argument: a handle, or an id."""

import operator
from typing import Any

from doppiomd._arguments import refusal


class ParticleReference:
    """An id, and the particle list that it belongs to."""

    __slots__ = ("_id", "_list")
    _id: int
    _list: Any


def id_of(particle: Any, name: str = "particle") -> int:
    if isinstance(particle, ParticleReference):
        return particle._id
    try:
        return operator.index(particle)
    except TypeError:
        raise refusal(name, "a particle or its id", particle) from None
