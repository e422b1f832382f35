"""Which of the copies that `doppio --replicas N` starts this one is."""

import os

__all__ = ["count", "index"]

_INDEX_VARIABLE = "DOPPIO_REPLICA"
_COUNT_VARIABLE = "DOPPIO_REPLICAS"


def _whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal():
        raise ValueError(f"{variable} must be a whole number, not {text!r}")
    return int(text)


def _index_and_count() -> tuple[int, int]:
    own, total = _whole_number(_INDEX_VARIABLE, 0), _whole_number(_COUNT_VARIABLE, 1)
    if own >= total:
        raise ValueError(f"{_INDEX_VARIABLE} is {own}, so {_COUNT_VARIABLE} must be above that")
    return own, total


def index() -> int:
    """From 0 to `count() - 1`. It is 0 for a script that runs alone."""
    return _index_and_count()[0]


def count() -> int:
    """The number of copies. It is 1 for a script that runs alone."""
    return _index_and_count()[1]
