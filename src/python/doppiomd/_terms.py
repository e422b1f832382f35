"""The terms of the energy and the pressure, under the keys that scripts know."""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

Key = str | tuple[str | int, ...]
_PAIR_TERMS = ("non_bonded", "non_bonded_intra", "non_bonded_inter")
# Each pair of types up to the highest has three keys, so a plain dict would grow with its square.
_MOST_TYPES_IN_A_DICT = 16


def _pair_keys(type_count: int) -> Iterator[Key]:
    for first in range(type_count):
        for second in range(first, type_count):
            for term in _PAIR_TERMS:
                yield term, first, second


@functools.cache
def _listed_pair_keys(type_count: int) -> tuple[Key, ...]:
    return tuple(_pair_keys(type_count))


class _SparseTerms(Mapping[Key, Any]):
    """Has a key for every pair of types, but stores only the terms that were computed."""

    def __init__(self, terms: dict[Key, Any], type_count: int, zero: Callable[[], Any]) -> None:
        self._terms = terms
        self._type_count = type_count
        self._zero = zero

    def _is_pair_key(self, key: object) -> bool:
        match key:
            case (str(term), int() | np.integer() as first, int() | np.integer() as second):
                return term in _PAIR_TERMS and bool(0 <= first <= second < self._type_count)
        return False

    def _other_keys(self) -> list[Key]:
        return [key for key in self._terms if not self._is_pair_key(key)]

    def __getitem__(self, key: Key) -> Any:
        if key not in self._terms and self._is_pair_key(key):
            return self._zero()
        return self._terms[key]

    def __iter__(self) -> Iterator[Key]:
        return itertools.chain(self._other_keys(), _pair_keys(self._type_count))

    def __len__(self) -> int:
        pair_count = self._type_count * (self._type_count + 1) // 2
        return len(self._other_keys()) + len(_PAIR_TERMS) * pair_count

    def __repr__(self) -> str:
        return f"{self._terms!r} and zero for the other pairs of {self._type_count} types"


def by_key(measured: list[Any], zero: Callable[[], Any]) -> Mapping[Key, Any]:
    """From what the engine gives, which leaves out the pairs of types that add nothing."""
    type_count, keys, values = measured
    values = values.tolist() if values.ndim == 1 else values
    keys = [key if isinstance(key, str) else tuple(key) for key in keys]
    terms = dict(zip(keys, values, strict=True))
    if type_count > _MOST_TYPES_IN_A_DICT:
        return _SparseTerms(terms, type_count, zero)
    for key in _listed_pair_keys(type_count):
        if key not in terms:
            terms[key] = zero()
    return terms
