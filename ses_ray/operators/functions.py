"""The one table of the functions that a problem or a solution may use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp


@dataclass(frozen=True, eq=False)
class Function:
    """A function of one argument, after an order where it has one. Its derivative rule is SymPy's."""

    sympy: type[sp.Function]
    array: str = ""
    """Its name in NumPy or `scipy.special`."""
    tensor: str = ""
    """Its name in torch. Without one, values come from SciPy."""
    definition: Callable[..., sp.Expr] | None = None
    """The same in other functions, for one that needs no numerical code of its own."""
    domain: sp.Set = sp.S.Reals
    """Where it is real and finite, the poles of `tan` and `gamma` aside."""
    cost: int = 1
    """How reluctant a search is to use it."""
    arity: int = 1

    @property
    def name(self) -> str:
        return str(self.sympy.__name__)


_POSITIVE = sp.Interval.open(0, sp.oo)
_TABLE = (
    Function(sp.exp, "exp", "exp"),
    Function(sp.log, "log", "log", domain=_POSITIVE),
    Function(sp.sin, "sin", "sin"),
    Function(sp.cos, "cos", "cos"),
    Function(sp.tan, "tan", "tan", cost=2),
    Function(sp.sinh, "sinh", "sinh", cost=2),
    Function(sp.cosh, "cosh", "cosh", cost=2),
    Function(sp.tanh, "tanh", "tanh"),
    Function(sp.asin, "arcsin", "asin", domain=sp.Interval(-1, 1), cost=3),
    Function(sp.acos, "arccos", "acos", domain=sp.Interval(-1, 1), cost=3),
    Function(sp.atan, "arctan", "atan", cost=2),
    Function(sp.asinh, "arcsinh", "asinh", cost=3),
    Function(sp.acosh, "arccosh", "acosh", domain=sp.Interval(1, sp.oo), cost=3),
    Function(sp.atanh, "arctanh", "atanh", domain=sp.Interval.open(-1, 1), cost=3),
    Function(sp.sec, definition=lambda z: 1 / sp.cos(z), cost=3),
    Function(sp.csc, definition=lambda z: 1 / sp.sin(z), cost=3),
    Function(sp.cot, definition=lambda z: sp.cos(z) / sp.sin(z), cost=3),
    Function(sp.sech, definition=lambda z: 1 / sp.cosh(z), cost=2),
    Function(sp.csch, definition=lambda z: 1 / sp.sinh(z), cost=3),
    Function(sp.coth, definition=lambda z: 1 / sp.tanh(z), cost=3),
    Function(sp.acot, definition=lambda z: sp.atan(1 / z), cost=4),
    Function(sp.Abs, "abs", "abs", cost=4),
    Function(sp.sign, "sign", "sign", cost=5),
    Function(sp.erf, "erf", "erf", cost=3),
    Function(sp.erfc, "erfc", "erfc", cost=4),
    Function(sp.erfi, "erfi", cost=4),
    Function(sp.gamma, "gamma", cost=5),
    Function(sp.Ei, "expi", cost=5),
    Function(sp.Si, "sici[0]", cost=5),
    Function(sp.Ci, "sici[1]", domain=_POSITIVE, cost=5),
    Function(sp.LambertW, "lambertw", domain=sp.Interval(-1 / sp.E, sp.oo, False, True), cost=4),
    Function(sp.airyai, "airy[0]", cost=4),
    Function(sp.airyaiprime, "airy[1]", cost=5),
    Function(sp.airybi, "airy[2]", cost=4),
    Function(sp.airybiprime, "airy[3]", cost=5),
    Function(sp.besselj, "jv", cost=4, arity=2),
    Function(sp.bessely, "yv", domain=_POSITIVE, cost=4, arity=2),
    Function(sp.besseli, "iv", cost=4, arity=2),
    Function(sp.besselk, "kv", domain=_POSITIVE, cost=4, arity=2),
)
FUNCTIONS: dict[str, Function] = {function.name: function for function in _TABLE}
