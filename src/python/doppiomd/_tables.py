"""The tables in which the object layer describes its classes."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from doppiomd._bridge import Method


class Field(NamedTuple):
    name: str
    help: str
    summary: str
    default: object  # inspect.Parameter.empty if there is none

    def docstring(self) -> str:
        return f"{self.name} : {self.summary}\n    {self.help}"


class MethodTable(NamedTuple):
    name: str
    help: str
    arguments: list[Field]
    entry: Method

    def docstring(self, own_help: str | None = None) -> str:
        text = inspect.cleandoc(own_help) if own_help else self.help
        if not self.arguments:
            return text
        fields = "\n".join(field.docstring() for field in self.arguments)
        return f"{text}\n\nParameters\n----------\n{fields}"

    def signature(self) -> inspect.Signature:
        parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)]
        keyword_only = seen_default = False
        for field in self.arguments:
            required = field.default is inspect.Parameter.empty
            # Python has no other way to show a required argument after an optional one.
            keyword_only |= required and seen_default
            seen_default |= not required
            kind = (
                inspect.Parameter.KEYWORD_ONLY
                if keyword_only
                else inspect.Parameter.POSITIONAL_OR_KEYWORD
            )
            parameters.append(inspect.Parameter(field.name, kind, default=field.default))
        return inspect.Signature(parameters)

    def signature_through(self, wrapper: Callable[..., Any]) -> inspect.Signature:
        """Of a function that passes its arguments on to this method, but for its own keywords."""
        own = inspect.signature(wrapper).parameters
        keywords = (each for each in own.values() if each.kind is inspect.Parameter.KEYWORD_ONLY)
        passed = list(self.signature().parameters.values())[0 if "self" in own else 1 :]
        return inspect.Signature([*passed, *keywords])

    def describe(self, wrapper: Callable[..., Any]) -> None:
        """Has `help` and completion show the arguments that such a method passes on."""
        wrapper.__doc__ = self.docstring(wrapper.__doc__)
        vars(wrapper)["__signature__"] = self.signature_through(wrapper)


def passes_all_on(method: object) -> bool:
    """Whether it is of the form `def method(self, *arguments, **keywords)`."""
    both = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    code = getattr(method, "__code__", None)
    return code is not None and code.co_flags & both == both and code.co_argcount == 1


class ParameterTable(NamedTuple):
    field: Field
    getter: MethodTable
    setter: MethodTable | None


class ClassTable(NamedTuple):
    name: str
    help: str
    attribute: str
    constructor: MethodTable
    parameters: list[ParameterTable]
    methods: list[MethodTable]

    def method(self, name: str) -> MethodTable:
        return next(method for method in self.methods if method.name == name)
