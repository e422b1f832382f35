"""Functions whose SymPy namesakes would rewrite themselves, or have derivatives that do not run.

SymPy calls `_imp_` for the value at numbers, which is needed if a variable cancels, as in r - r.
"""

import operator
from typing import Any

import sympy


class Step(sympy.Function):
    """1 for a positive argument, else 0. Its jump gives no force."""

    _imp_ = staticmethod(lambda x: 1 if x > 0 else 0)

    def fdiff(self, _argindex: int = 1) -> Any:
        return sympy.S.Zero


class Absolute(sympy.Function):
    _imp_ = staticmethod(abs)

    def fdiff(self, _argindex: int = 1) -> Any:
        return Step(self.args[0]) - Step(-self.args[0])


class Larger(sympy.Function):
    _imp_ = staticmethod(max)

    def fdiff(self, argindex: int = 1) -> Any:
        first_wins = Step(self.args[0] - self.args[1])
        return first_wins if argindex == 1 else 1 - first_wins


class Raised(sympy.Function):
    """To a constant power. SymPy's would turn (s/r)^12 into s^12/r^12, which overflows in float,
    and divide by the base in the derivative.
    """

    _imp_ = staticmethod(operator.pow)

    @classmethod
    def eval(cls, base: Any, exponent: Any) -> Any:
        return base**exponent if exponent in (0, 1) else None

    def fdiff(self, _argindex: int = 1) -> Any:
        base, exponent = self.args
        return exponent * Raised(base, exponent - 1)
