"""A particle as an argument: a handle, or an id."""

import operator
from typing import Any

from doppiomd._errors import ArgumentError


class ParticleReference:
    """An id, and the particle list that it belongs to."""

    __slots__ = ("_id", "_list")
    _id: int
    _list: Any


def id_of(particle: Any) -> int:
    if isinstance(particle, ParticleReference):
        return particle._id
    try:
        return operator.index(particle)
    except TypeError:
        raise ArgumentError(f"expected a particle or its id, not {particle!r}") from None
