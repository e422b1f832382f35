"""Which of ESPResSo's optional features Doppio has."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from doppiomd._arguments import require
from doppiomd._bridge import spelling_hint
from doppiomd.code_info import all_features, features

__all__ = ["FeaturesError", "assert_features", "has_features", "missing_features"]


class FeaturesError(Exception):
    """A script needs features that are not there."""

    def __init__(self, missing: Iterable[str]) -> None:
        self._missing = list(missing)
        super().__init__(f"Missing features {', '.join(self._missing)}")

    def __reduce__(self) -> tuple[object, ...]:
        """A worker of multiprocessing sends it back by pickle."""
        return type(self), (self._missing,)


def _flatten(arguments: Iterable[str | Iterable[str]]) -> set[str]:
    names: list[Any] = []
    for item in arguments:
        names.extend([item] if isinstance(item, str) or not np.iterable(item) else item)
    for name in names:
        require(name, "each of the names", str)
    return set(names)


def missing_features(*names: str | Iterable[str]) -> list[str]:
    """Those of the names, given one by one or as a list, that are not enabled."""
    return sorted(_flatten(names).difference(features()))


def has_features(*names: str | Iterable[str]) -> bool:
    """Whether all are enabled. A name that is not a feature raises RuntimeError."""
    missing = missing_features(*names)
    for name in missing:
        if name not in all_features():
            raise RuntimeError(f"unknown feature '{name}'{spelling_hint(name, all_features())}")
    return not missing


def assert_features(*names: str | Iterable[str]) -> None:
    """Raises FeaturesError unless all are enabled."""
    missing = missing_features(*names)
    if not has_features(missing):
        raise FeaturesError(missing)
