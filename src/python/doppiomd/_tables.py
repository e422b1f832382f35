"""The tables in which the object layer describes its classes."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, NamedTuple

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

    def docstring(self) -> str:
        if not self.arguments:
            return self.help
        fields = "\n".join(field.docstring() for field in self.arguments)
        return f"{self.help}\n\nParameters\n----------\n{fields}"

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
