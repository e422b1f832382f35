"""From a script's text to a SymPy expression. The text is only parsed, never evaluated."""

import ast
import math
import numbers
import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import sympy

from doppiomd import _bridge
from doppiomd._errors import ArgumentError
from doppiomd._expressions.functions import Absolute, Larger, Raised, Step

LONGEST_TEXT, MOST_TERMS, DEEPEST_NESTING = 4000, 400, 24
LARGEST_UNROLLED_EXPONENT = 64


class Function(NamedTuple):
    of_numbers: Callable[..., float]
    of_symbols: Callable[..., Any]
    arguments: int = 1


FUNCTIONS = {
    **{
        name: Function(getattr(math, name), getattr(sympy, name))
        for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "sqrt": Function(math.sqrt, lambda x: Raised(x, sympy.S.Half)),
    "abs": Function(abs, Absolute),
    "step": Function(lambda x: float(x > 0), Step),
    "max": Function(max, Larger, 2),
    "min": Function(min, lambda x, y: -Larger(-x, -y), 2),
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Property(NamedTuple):
    """Of one of the two particles of a pair."""

    number: int
    of_second: bool
    default: Any


class Parsed(NamedTuple):
    """Each part without a variable has become a symbol with a value. So SymPy does no arithmetic
    of unbounded cost, and other values give the same expression.
    """

    energy: Any
    variables: list[Any]
    values: dict[Any, float]
    properties: dict[Any, Property]


class _Parser:
    def __init__(self, text: str, variables: Sequence[str], known: Mapping[str, float]) -> None:
        self.text = text
        self.variables = {name: sympy.Symbol(f"v{k}") for k, name in enumerate(variables)}
        self.known = known
        self.used: set[str] = set()
        self.symbols: dict[str, Any] = {}
        self.values: dict[Any, float] = {}

    def refuse_at(self, column: int, width: int, problem: str) -> NoReturn:
        start = max(column - 40, 0)
        marks = " " * (column - start) + "^" * min(max(width, 1), 40)
        shown = self.text[start : column + 40]
        raise ValueError(f"energy, column {column + 1}: {problem}\n    {shown}\n    {marks}")

    def refuse(self, node: ast.expr, problem: str) -> NoReturn:
        # Python counts bytes.
        start, end = (
            len(self.text.encode()[:k].decode()) for k in (node.col_offset, node.end_col_offset)
        )
        self.refuse_at(start, end - start, problem)

    def tree(self) -> ast.expr:
        if "#" in self.text:  # Python would drop the rest
            self.refuse_at(self.text.index("#"), 1, "a formula has no comments")
        try:
            tree = ast.parse(self.text, mode="eval").body
        except SyntaxError as error:
            self.refuse_at((error.offset or len(self.text) + 1) - 1, 1, error.msg)
        except (RecursionError, MemoryError):
            self.refuse_at(0, 1, "the formula is nested too deeply")
        if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MOST_TERMS:
            self.refuse(tree, f"a formula has at most {MOST_TERMS} names, numbers and operations")
        return tree

    def symbolic(self, node: ast.expr, value: Any) -> Any:
        if not isinstance(value, float):
            return value
        fresh = sympy.Symbol(f"c{len(self.symbols)}")
        symbol = self.symbols.setdefault(ast.dump(node), fresh)
        self.values[symbol] = value
        return symbol

    def read(self, node: ast.expr, depth: int = 0) -> Any:
        """A float, or an expression in the variables."""
        if depth > DEEPEST_NESTING:
            self.refuse(node, f"a formula is nested at most {DEEPEST_NESTING} deep")
        match node:
            case ast.Constant(int() | float() as number) if not isinstance(number, bool):
                return self.number(node, float, number)
            case ast.Name(name):
                return self.named(node, name)
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](self.read(operand, depth + 1))
            case ast.BinOp(base, ast.Pow(), exponent):
                return self.power(node, base, exponent, depth + 1)
            case ast.BinOp(left, kind, right) if type(kind) in OPERATORS:
                parts = [(left, self.read(left, depth)), (right, self.read(right, depth + 1))]
                work = OPERATORS[type(kind)]
                return self.apply(node, Function(work, work), parts)
            case ast.BinOp(_, ast.BitXor(), _):
                self.refuse(node, "a power is written with **")
            case ast.Call(ast.Name(name), arguments, []):
                return self.call(node, name, arguments, depth + 1)
        return self.refuse(node, "a formula has only numbers, names, + - * / ** and functions")

    def number(self, node: ast.expr, function: Callable[..., float], *arguments: float) -> float:
        try:
            value = function(*arguments)
        except (ArithmeticError, ValueError):
            value = math.nan
        if not math.isfinite(value):
            self.refuse(node, "this is not a finite number")
        return value

    def apply(self, node: ast.expr, function: Function, parts: list[tuple[ast.expr, Any]]) -> Any:
        if all(isinstance(value, float) for _, value in parts):
            return self.number(node, function.of_numbers, *(value for _, value in parts))
        return function.of_symbols(*(self.symbolic(*part) for part in parts))

    def named(self, node: ast.expr, name: str) -> Any:
        self.used.add(name)
        known = {**self.known, **self.variables}
        if name not in known:
            self.refuse(
                node,
                f"'{name}' is neither a variable ({', '.join(self.variables)}) nor a parameter "
                f"that was given{_bridge.spelling_hint(name, list(known))}",
            )
        return known[name]

    def call(self, node: ast.expr, name: str, arguments: list[ast.expr], depth: int) -> Any:
        if (function := FUNCTIONS.get(name)) is None:
            self.refuse(node, f"'{name}' is none of the functions {', '.join(FUNCTIONS)}")
        if len(arguments) != function.arguments:
            self.refuse(node, f"{name}() takes {function.arguments} argument(s)")
        return self.apply(node, function, [(each, self.read(each, depth)) for each in arguments])

    def power(self, node: ast.expr, base: ast.expr, exponent: ast.expr, depth: int) -> Any:
        x, y = self.read(base, depth), self.read(exponent, depth)
        function = Function(math.pow, Raised)
        if not isinstance(y, float):
            function = Function(math.pow, lambda a, b: sympy.exp(b * sympy.log(a)))
        elif not isinstance(x, float) and (2 * y).is_integer():
            is_literal = not any(isinstance(part, ast.Name) for part in ast.walk(exponent))
            if is_literal and abs(y) <= LARGEST_UNROLLED_EXPONENT:
                y = sympy.Rational(y)
        return self.apply(node, function, [(base, x), (exponent, y)])


def parse(
    text: str,
    variables: Sequence[str],
    parameters: Mapping[str, Any],
    may_be_unused: Collection[str],
    defaults: Mapping[str, float],
) -> Parsed:
    """`defaults` are those of the properties that the formula may read, as NAME1 and NAME2."""
    properties = {
        f"{name}{side}": Property(number, side == 2, sympy.Symbol(f"d{number}"))
        for number, name in enumerate(defaults)
        for side in (1, 2)
    }
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"energy has {len(text)} characters; the limit is {LONGEST_TEXT}")
    for name, value in parameters.items():
        if name in variables or name in properties:
            raise ValueError(f"'{name}' is a variable, and cannot be a parameter")
        if not isinstance(value, numbers.Real):
            raise ArgumentError(f"{name} must be a number")
        if not math.isfinite(value):
            raise ValueError(f"{name} must be finite")
    known = {"pi": math.pi} | {name: float(value) for name, value in parameters.items()}
    parser = _Parser(" ".join(text.split()), [*variables, *properties], known)
    tree = parser.tree()
    energy = parser.symbolic(tree, parser.read(tree))
    for name in parameters.keys() - parser.used - set(may_be_unused):
        raise ValueError(f"the parameter '{name}' does not occur in the energy")
    symbols = parser.variables
    values = {properties[f"{name}1"].default: value for name, value in defaults.items()}
    return Parsed(
        energy,
        [symbols[name] for name in variables],
        parser.values | values,
        {symbols[name]: meaning for name, meaning in properties.items()},
    )
