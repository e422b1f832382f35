"""Potentials that a script gives as a formula."""

import json
from typing import Any, ClassVar

from doppiomd._errors import ArgumentError
from doppiomd._refusals import reject_attribute

# The parameters in which the engine has a formula.
ENGINE_NAMES = ("program", "constants", "source")


class Formula:
    """For a script object that has those. `energy` and its parameters read like any other."""

    __slots__ = ()
    _variables: ClassVar[tuple[str, ...]]
    _dimensions: ClassVar[int] = 1  # the force is along so many of the variables

    def _properties(self) -> dict[str, float]:
        """What it may read of two particles, with the defaults, in the engine's order."""
        return {}

    def _translated(self, energy: object, parameters: dict[str, Any]) -> dict[str, Any]:
        """The engine's arguments."""
        # SymPy takes longer to import than all of Doppio.
        from doppiomd._expressions import parsing, programs

        if not isinstance(energy, str):
            raise ArgumentError(f"energy must be a text, such as 'k * {self._variables[0]}**2'")
        has_cutoff = any(each.field.name == "cutoff" for each in self._table.parameters)
        settings = {"cutoff": parameters["cutoff"]} if has_cutoff and "cutoff" in parameters else {}
        parsed = parsing.parse(energy, self._variables, parameters, settings, self._properties())
        steps, constants = programs.translate(parsed, self._dimensions)
        own = {name: float(value) for name, value in parameters.items() if name not in settings}
        source = json.dumps({"energy": energy} | own)
        return dict(zip(ENGINE_NAMES, (steps, constants, source), strict=True)) | settings

    def _given(self) -> dict[str, Any]:
        """Empty for a program that did not come from a script."""
        return dict(json.loads(self._source)) if self._source.startswith('{"energy"') else {}

    def get_params(self) -> dict[str, Any]:
        """The formula and its parameters, by name."""
        names = (parameter.field.name for parameter in self._table.parameters)
        return self._given() | {n: getattr(self, n) for n in names if n == "cutoff"}

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._given()]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in (given := self._given()):
            reject_attribute(self, name)
        return given[name]


class FixedFormula(Formula):
    """One that is given when the object is made."""

    __slots__ = ()

    def __init__(self, energy: str | None = None, **parameters: float) -> None:
        self._construct(**self._translated(energy, parameters))
