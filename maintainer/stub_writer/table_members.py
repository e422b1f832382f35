"""The members that classes get from the tables at run time, as the text of a stub."""

import inspect
import re
from collections.abc import Iterable, Iterator
from inspect import Parameter
from typing import Any

import numpy as np

import doppiomd
from doppiomd import constraints, interactions
from doppiomd._objects import ScriptObject, WritableObject
from doppiomd._particles import calls
from doppiomd._tables import passes_all_on
from doppiomd.particle_data import ParticleHandle, ParticleList, ParticleSlice

IMPORTS = """
from typing import Any, SupportsFloat, SupportsIndex, TypeVar, overload
from collections.abc import Callable, Mapping, Sequence
import numpy as np
import numpy.typing as npt
import doppiomd
"""
_SCALARS = {
    "float": "SupportsFloat",
    "int": "SupportsIndex",
    "bool": "int | np.bool_",
    "str": "str",
}
_DTYPES = {"floats": "np.float64", "ints": "np.int64", "bools": "np.bool_"}
_ARGUMENT = re.compile(r"^(\w+) : (.*)$", re.MULTILINE)
_SUPPLIED = {("Correlator", "time_step")}  # the table needs them, and the class fills them in


def _given_type(summary: str) -> str:
    """What a script may give, for a summary such as "3 floats, > 0"."""
    kind = summary.partition(",")[0].split()[-1]
    return "npt.ArrayLike" if kind in _DTYPES else _SCALARS.get(kind, "Any")


def _read_type(summary: str) -> str:
    words = summary.partition(",")[0].split()
    if words[0].isdigit():  # those of any length may also be lists
        return f"npt.NDArray[{_DTYPES[words[-1]]}]"
    return words[0] if words[0] in _SCALARS else "Any"


def _function(name: str, parameters: Iterable[Parameter], result: str, doc: str | None) -> str:
    """The annotations are text already."""
    words = ["self"]
    for each in parameters:
        if each.kind is Parameter.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        words.append(
            f"{each.name}: {each.annotation}{'' if each.default is each.empty else ' = ...'}"
        )
    return f"def {name}({', '.join(words)}) -> {result}: {repr(doc) if doc else '...'}"


def _typed(signature: inspect.Signature, doc: str | None) -> list[Parameter]:
    """With the types of the table, which `doc` lists, or else its own annotations."""
    summaries = dict(_ARGUMENT.findall(doc or ""))

    def annotation(each: Parameter) -> str:
        if each.name in summaries:
            return _given_type(summaries[each.name]) + " | None" * (each.default is None)
        if isinstance(each.annotation, str):
            return each.annotation
        return inspect.formatannotation(each.annotation).replace("collections.abc.", "")

    others = (each for each in signature.parameters.values() if each.name != "self")
    return [each.replace(annotation=annotation(each)) for each in others]


def _as_keywords(parameters: Iterable[Parameter]) -> list[Parameter]:
    return [each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters]


def _property(name: str, read: str, given: str | None, doc: str | None) -> str:
    text = f"@property\n{_function(name, [], read, doc)}"
    if given:
        text += f"\n@{name}.setter\ndef {name}(self, value: {given}) -> None: ..."
    return text


def _constructor(kind: type[ScriptObject]) -> list[Parameter]:
    table = kind._constructor()
    parameters = {each.name: each for each in _typed(table.signature(), table.docstring())}
    for wrapper in (vars(base).get("__init__") for base in kind.__mro__):
        if wrapper and passes_all_on(wrapper):
            for each in _typed(table.signature_through(wrapper), table.docstring()):
                parameters.setdefault(each.name, each)
    return [
        each.replace(default=None) if (kind.__name__, name) in _SUPPLIED else each
        for name, each in parameters.items()
    ]


def _script_members(kind: type[ScriptObject], written: set[str]) -> Iterator[str]:
    table = kind._table
    if passes_all_on(kind.__init__):
        yield _function("__init__", _constructor(kind), "None", table.constructor.docstring())
    if issubclass(kind, WritableObject):
        optional = [each.replace(default=None) for each in _as_keywords(_constructor(kind))]
        yield _function("set_params", optional, "None", WritableObject.set_params.__doc__)
    for field, _, setter in table.parameters:
        if field.name in vars(kind).keys() - written and not field.name.startswith("_"):
            given = _given_type(field.summary) if setter else None
            yield _property(field.name, _read_type(field.summary), given, field.help)
    for name, member in vars(kind).items():
        is_described = inspect.isfunction(member) and "__signature__" in vars(member)
        if is_described and not name.startswith("_"):
            parameters = _typed(inspect.signature(member), member.__doc__)
            yield _function(name, parameters, "Any", member.__doc__)


def _particle_properties(kind: type, written: set[str]) -> Iterator[str]:
    """Their table has no types, so these are read off a particle."""
    particles = doppiomd.System(box_l=[1, 1, 1]).part
    handle = particles.add(pos=[0, 0, 0])
    for name in sorted(calls.PROPERTIES):
        value = getattr(handle if kind is ParticleHandle else particles.all(), name)
        read = type(value).__name__ if type(value) in (bool, int, float) else "Any"
        if isinstance(value, np.ndarray):
            read = f"npt.NDArray[np.{value.dtype.name.replace('bool', 'bool_')}]"
        given = "Any" if name in calls.WRITABLE else None
        if given or name not in written:
            yield _property(name, read, given, getattr(kind, name).__doc__)


def _keywords(names: Iterable[str]) -> str:
    return ", ".join(f"{name}: Any = ..." for name in names)


def _particle_list() -> Iterator[str]:
    others = _keywords(n for n in ("id", *calls.WRITABLE, "species", "parameters") if n != "pos")
    yield f"""
@overload
def add(self, *, pos: Sequence[float], {others}) -> ParticleHandle: ...
@overload
def add(self, *, pos: Sequence[Sequence[float]], {others}) -> ParticleSlice: ...
@overload
def add(self, properties: Mapping[str, Any] = ..., /, *, pos: Any = ..., {others}) -> Any: ...
"""
    condition = "condition: Callable[[ParticleHandle], object] | None = ..."
    properties = _keywords(sorted(calls.PROPERTIES))
    yield f"def select(self, {condition}, /, *, {properties}) -> ParticleSlice: ..."


def _constraints() -> Iterator[str]:
    wall = _as_keywords(_constructor(constraints.ShapeBasedConstraint))
    yield f"""
_Added = TypeVar("_Added", bound=Constraint)
@overload
def add(self, constraint: _Added, /) -> _Added: ...
@overload
{_function("add", wall, "ShapeBasedConstraint", None)}
"""


def members_of(kind: type[Any], written: set[str]) -> str:
    """`written` are the names in the source of the class. Those that come again replace them."""
    members: list[str] = []
    if "_table" in vars(kind):
        members += _script_members(kind, written)
    if kind in (ParticleHandle, ParticleSlice):
        members += _particle_properties(kind, written)
    elif kind is ParticleList:
        members += _particle_list()
    elif kind is constraints.Constraints:
        members += _constraints()
    elif kind is interactions.NonBondedInteractionHandle:
        for name, potential in interactions._PAIR_ATTRIBUTES.items():
            members.append(_property(name, potential.__name__, None, potential._table.help))
    return "\n".join(members)
