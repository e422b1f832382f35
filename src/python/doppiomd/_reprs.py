"""Values as text of a bounded length, and the `repr` of objects that is made of it."""

import itertools
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

_MOST_ITEMS = 6


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxdict = _MOST_ITEMS
        self.maxstring = 120
        self.maxother = 1000

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, np.ndarray) and x.ndim == 1 and x.dtype.kind == "i":
            x = x[: _MOST_ITEMS + 1]  # the first ids say more than their number
        elif isinstance(x, np.ndarray) and x.size > _MOST_ITEMS:
            return f"<array of shape {x.shape}>"
        if isinstance(x, np.ndarray | np.generic):
            x = x.tolist()
        return super().repr1(x, level)


brief = _Brief().repr


def as_call(owner: object, named: Mapping[str, object], *remarks: str) -> str:
    """`Class(remark, name=value, ...)`, without the values that are None."""
    parts = (f"{name}={brief(value)}" for name, value in named.items() if value is not None)
    return f"{type(owner).__name__}({', '.join([*remarks, *parts])})"


def as_list(owner: object, members: Iterable[object]) -> str:
    return f"{type(owner).__name__}({brief(list(itertools.islice(members, _MOST_ITEMS + 1)))})"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
