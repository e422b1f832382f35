"""From a SymPy expression to the engine's program: see src/core/physics/expression_steps.hpp."""

import enum
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import sympy

from doppiomd._expressions.functions import Absolute, Larger, Raised, Step
from doppiomd._expressions.parsing import Parsed

ENERGY, FORCE, FIRST_SPARE, REGISTERS = 4, 5, 8, 32
MOST_STEPS = 4096


class Operation(enum.IntEnum):
    CONSTANT = 0
    ADD_CONSTANT = 1
    MULTIPLY_CONSTANT = 2
    POWER = 3
    ADD = 4
    MULTIPLY = 5
    LARGER = 6
    RECIPROCAL = 7
    ROOT = 8
    EXPONENTIAL = 9
    LOGARITHM = 10
    SINE = 11
    COSINE = 12
    STEP = 13
    OF_FIRST = 14
    OF_SECOND = 15


DIRECT = {
    sympy.exp: Operation.EXPONENTIAL,
    sympy.log: Operation.LOGARITHM,
    sympy.sin: Operation.SINE,
    sympy.cos: Operation.COSINE,
    Step: Operation.STEP,
    Larger: Operation.LARGER,
}
REWRITTEN: dict[Any, Callable[..., Any]] = {
    sympy.tan: lambda x: sympy.sin(x) * Raised(sympy.cos(x), -1),
    sympy.sinh: lambda x: (sympy.exp(x) - sympy.exp(-x)) / 2,
    sympy.cosh: lambda x: (sympy.exp(x) + sympy.exp(-x)) / 2,
    sympy.tanh: lambda x: 1 - 2 / (sympy.exp(2 * x) + 1),
    Absolute: lambda x: Larger(x, -x),
}


class Value(NamedTuple):
    """A step without registers. Its operands are the numbers of earlier values."""

    operation: Operation
    operands: tuple[int, ...]
    constant: int = 0
    property: int = 0


class _Values:
    """Each is worked out once. The first are the variables."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.numbers: dict[Value, int] = {}
        self.constants: dict[Any, int] = {}
        self.of_expression = {variable: k for k, variable in enumerate(parsed.variables)}

    def step(
        self, operation: Operation, *operands: int, constant: Any = None, property: int = 0
    ) -> int:
        place = 0 if constant is None else self.constants.setdefault(constant, len(self.constants))
        if len(self.numbers) >= MOST_STEPS - 4:
            raise ValueError(f"the energy and its force need more than {MOST_STEPS} operations")
        fresh = len(self.parsed.variables) + len(self.numbers)
        return self.numbers.setdefault(Value(operation, operands, place, property), fresh)

    def of(self, expression: Any) -> int:
        if expression not in self.of_expression:
            self.of_expression[expression] = self._work_out(expression)
        return self.of_expression[expression]

    def _varies(self, expression: Any) -> bool:
        return bool(expression.has(*self.parsed.variables, *self.parsed.properties))

    def _work_out(self, expression: Any) -> int:
        kind, parts = expression.func, expression.args
        if not self._varies(expression):
            return self.step(Operation.CONSTANT, 0, constant=expression)
        if expression in self.parsed.properties:
            number, of_second, default = self.parsed.properties[expression]
            operation = Operation.OF_SECOND if of_second else Operation.OF_FIRST
            return self.step(operation, constant=default, property=number)
        if kind is sympy.Add:
            return self._chain(expression, Operation.ADD, Operation.ADD_CONSTANT)
        if kind is sympy.Mul:
            return self._chain(expression, Operation.MULTIPLY, Operation.MULTIPLY_CONSTANT)
        if kind in (sympy.Pow, Raised):
            return self._power(*parts)
        if kind in REWRITTEN:
            return self.of(REWRITTEN[kind](*parts))
        return self.step(DIRECT[kind], *map(self.of, parts))

    def _chain(self, expression: Any, operation: Operation, with_constant: Operation) -> int:
        varying = (self.of(part) for part in expression.args if self._varies(part))
        value = functools.reduce(functools.partial(self.step, operation), varying)
        fixed = [part for part in expression.args if not self._varies(part)]
        return self.step(with_constant, value, constant=expression.func(*fixed)) if fixed else value

    def _power(self, base: Any, exponent: Any) -> int:
        if self._varies(exponent):
            product = self.step(Operation.MULTIPLY, self.of(exponent), self.of(sympy.log(base)))
            return self.step(Operation.EXPONENTIAL, product)
        value = self.of(base)
        if not (2 * exponent).is_Integer:
            return self.step(Operation.POWER, value, constant=exponent)
        if not exponent.is_Integer:
            value, exponent = self.step(Operation.ROOT, value), 2 * exponent
        if exponent < 0:
            value = self.step(Operation.RECIPROCAL, value)
        return self._whole_power(value, abs(int(exponent)))

    def _whole_power(self, value: int, exponent: int) -> int:
        if exponent == 1:
            return value
        if exponent % 2 == 1:
            return self.step(Operation.MULTIPLY, self._whole_power(value, exponent - 1), value)
        half = self._whole_power(value, exponent // 2)
        return self.step(Operation.MULTIPLY, half, half)

    def result(self, expression: Any, taken: dict[int, int]) -> int:
        """A value that is neither a variable nor another result."""
        value = self.of(expression)
        while value in taken or value < len(self.parsed.variables):
            value = self.step(Operation.ADD_CONSTANT, value, constant=sympy.S.Zero)
        return value


def _with_registers(values: dict[Value, int], fixed: dict[int, int]) -> list[int]:
    last_reader = {operand: k for value, k in values.items() for operand in value.operands}
    register = dict(fixed)
    spare = list(range(REGISTERS - 1, FIRST_SPARE - 1, -1))
    steps: list[int] = []
    for (operation, operands, constant, number), k in values.items():
        a, b, *_ = (*([register[operand] for operand in operands] or [number]), constant)
        spare += [register[j] for j in sorted({*operands} - fixed.keys()) if last_reader[j] == k]
        if k not in fixed:
            if not spare:
                limit = REGISTERS - FIRST_SPARE
                raise ValueError(f"the energy needs more than {limit} values at a time")
            register[k] = spare.pop()
        steps += [operation, register[k], a, b]
    return steps


def _number(constant: Any, parsed: Parsed) -> float:
    try:
        return float(constant.xreplace({s: sympy.Float(v) for s, v in parsed.values.items()}))
    except (TypeError, ArithmeticError):
        raise ValueError("with these parameters the energy or its force is not a number") from None


def translate(parsed: Parsed, dimensions: int) -> tuple[list[int], list[float]]:
    """The steps and their constants. The force comes first, so that a loop may stop there."""
    values = _Values(parsed)
    fixed = {k: k for k in range(len(parsed.variables))}
    for axis, variable in enumerate(parsed.variables[:dimensions]):
        fixed[values.result(-parsed.energy.diff(variable), fixed)] = FORCE + axis
    fixed[values.result(parsed.energy, fixed)] = ENERGY
    return _with_registers(values.numbers, fixed), [_number(c, parsed) for c in values.constants]
