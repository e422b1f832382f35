"""Checks for the arguments of functions that are written in Python, as the tables have them."""

import functools
import inspect
import math
import numbers
import os
import reprlib
import types
import typing
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

import numpy as np

from doppiomd._errors import ArgumentError
from doppiomd._types import Floats

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")

_LARGEST = 1e100  # so that squares and their sums stay finite
_WORDS: dict[object, str] = {
    bool: "True or False",
    int: "an integer",
    float: "a number",
    str: "a string",
    os.PathLike: "a path",
    Mapping: "a dict",
    Callable: "callable",
    type(None): "None",
}
_SCALARS: dict[type, Any] = {
    bool: numbers.Integral | np.bool_,
    int: numbers.Integral,
    float: numbers.Real,
}


def refusal(name: str, expected: str, value: object) -> ArgumentError:
    return ArgumentError(f"{name} must be {expected}, not {reprlib.repr(value)}")


def require(value: Any, name: str, *kinds: type) -> None:
    """Refuses what is of none of these kinds, a number that is not finite, and an empty path."""
    if type(value) in (int, bool) and type(value) in kinds:  # as in a loop over `reaction(1)`
        return
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not any(isinstance(value, _SCALARS.get(kind, kind)) for kind in kinds):
        words = (_WORDS.get(kind, f"a {kind.__name__}") for kind in kinds)
        raise refusal(name, " or ".join(words), value)
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    if os.PathLike in kinds and value == "":
        raise ValueError(f"{name} is empty")


def item_at(items: Sequence[_Result], index: int) -> _Result:
    """As a list has it, slices included, but with a refusal that names the index."""
    if not isinstance(index, slice):
        require(index, "index", int)
        if not -len(items) <= index < len(items):
            raise IndexError(f"index {index} is out of range for a length of {len(items)}")
    return items[index]


def _kinds(annotation: object) -> list[type]:
    """Empty for an annotation that admits arrays or lists, which the function has to look into."""
    is_union = typing.get_origin(annotation) in (types.UnionType, typing.Union)
    members = typing.get_args(annotation) if is_union else [annotation]
    kinds: list[Any] = [typing.get_origin(member) or member for member in members]
    is_known = (
        kind in _WORDS or (isinstance(kind, type) and kind.__module__.startswith("doppiomd"))
        for kind in kinds
    )
    return kinds if all(is_known) else []


def checked(function: Callable[_Given, _Result]) -> Callable[_Given, _Result]:
    """Has an argument that is missing, unknown or against its annotation raise ArgumentError.

    This takes a microsecond or more, so `run` and the calls that add or edit a particle go without.
    """
    parameters = inspect.signature(function).parameters
    names = list(parameters)
    expected = {
        name: kinds
        for name, parameter in parameters.items()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        and (kinds := _kinds(parameter.annotation))
    }

    @functools.wraps(function)
    def call(*arguments: _Given.args, **keywords: _Given.kwargs) -> _Result:
        for name, value in [*zip(names, arguments, strict=False), *keywords.items()]:
            if name in expected:
                require(value, name, *expected[name])
        try:
            return function(*arguments, **keywords)
        except TypeError as error:
            has_begun = error.__traceback__ and error.__traceback__.tb_next
            if has_begun:
                raise
            raise ArgumentError(str(error)) from None

    return call


def any_floats(value: object, name: str, dimensions: Collection[int]) -> Floats:
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError):
        raise refusal(name, "an array of numbers", value) from None
    if array.ndim not in dimensions:
        counts = " or ".join(map(str, dimensions))
        raise ArgumentError(f"{name} must have {counts} dimensions, not the shape {array.shape}")
    return array


def finite_floats(value: object, name: str, dimensions: Collection[int]) -> Floats:
    array = any_floats(value, name, dimensions)
    if not (np.abs(array) <= _LARGEST).all():
        raise ValueError(f"{name} must be finite, and at most {_LARGEST:g} in size")
    return array
