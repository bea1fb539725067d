"""SymPy's operations, within the limits, keeping the probes and guards of what is built."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

import sympy as sp

from ses_ray.operators import FUNCTIONS
from ses_ray.problem import limits
from ses_ray.problem.errors import NotationError
from ses_ray.problem.model import Probe, Relation, Unknown

_WITH_POLES = ("tan", "cot", "sec", "csc", "coth", "csch", "gamma", "Ei")
_DIGITS = "the number of digits in a number"


@lru_cache(maxsize=4096)
def size(expression: sp.Expr) -> int:
    return 1 + sum(map(size, expression.args))


@lru_cache(maxsize=4096)
def _depth(expression: sp.Expr) -> int:
    return 1 + max(map(_depth, expression.args), default=0)


def _digits(number: sp.Rational) -> float:
    return math.log10(max(abs(number.p), number.q))


def _real(value: sp.Expr, what: str) -> sp.Expr:
    """`value`, unless it is plainly not real and finite, or is a constant too large to work with."""
    if value.has(sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo):
        raise NotationError(f"{what} is not a finite real number")
    if value.is_number and not value.is_Rational:
        limits.check(size(value), limits.NODES // 20, "the size of a constant")
        limits.check(_depth(value), limits.NESTING // 2, "the nesting of a constant")
        estimate = value.evalf(5)
        if not (estimate.is_Number and estimate.is_finite):
            raise NotationError(f"{what} is not a finite real number")
        if estimate.is_Float:
            limits.check(estimate._mpf_[2] * 3 // 10, limits.DIGITS, _DIGITS)
    return value


def _check_growth(base: sp.Expr, exponent: sp.Expr) -> None:
    """SymPy raises the numbers in a product at once, so their size must be known before."""
    if exponent.is_number and not exponent.is_Rational:
        limits.check(abs(exponent.evalf(5)), limits.EXPONENT, "an exponent")
    for factor in sp.Mul.make_args(base):
        inner, power = factor.as_base_exp()
        scale = abs((power * exponent).as_coeff_Add()[0])
        if inner.is_Rational:
            limits.check(scale * _digits(inner), limits.DIGITS, _DIGITS)
            if not (power * exponent).is_Integer:
                limits.check(_digits(inner), limits.DIGITS // 10, f"{_DIGITS} under a root")
        limits.check(scale, limits.EXPONENT, "an exponent")


class Algebra:
    """Builds the expressions of one formula. With `floats`, a decimal stays a Float."""

    def __init__(self, floats: bool = False) -> None:
        self.floats = floats
        self.probes: dict[sp.Symbol, Probe] = {}
        self.guards: list[sp.Expr] = []

    def number(self, text: str) -> sp.Expr:
        mantissa, _, exponent = text.lower().partition("e")
        limits.check(len(mantissa) + abs(float(exponent or 0)), limits.DIGITS, _DIGITS)
        if self.floats and not text.isdigit():
            return sp.Float(Decimal(text), max(17, len(Decimal(text).as_tuple().digits)))
        return sp.Rational(*Decimal(text).as_integer_ratio())

    def add(self, terms: Sequence[sp.Expr]) -> sp.Expr:
        coefficients = {term.as_coeff_Mul(rational=True)[0].q for term in terms}
        limits.check(math.log10(math.lcm(*coefficients)), 4 * limits.DIGITS, _DIGITS)
        limits.check(sum(map(size, terms)), limits.NODES, "the size of an expression")
        return sp.Add(*terms)

    def multiply(self, factors: Sequence[sp.Expr]) -> sp.Expr:
        if len(factors) == 1:
            return factors[0]
        limits.check(sum(_digits(f.as_coeff_Mul(rational=True)[0]) for f in factors), 2 * limits.DIGITS, _DIGITS)
        return sp.Mul(*factors)

    def power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        if base is sp.E:
            return self.call("exp", [exponent])
        _check_growth(base, exponent)
        value = sp.Pow(base, exponent)
        if not (exponent.is_Integer and exponent.p >= 0):
            self.guards.append(_real(value, "a division by 0" if base == 0 else "a root of a negative number"))
        return value

    def call(self, name: str, args: Sequence[sp.Expr]) -> sp.Expr:
        match name, args:
            case "sqrt", [z]:
                return self.power(z, sp.S.Half)
            case "cbrt", [z]:
                return self.call("root", [z, sp.Integer(3)])
            case "root", [z, n]:
                return self.power(z, self.power(n, sp.S.NegativeOne))
            case "pow", [z, n]:
                return self.power(z, n)
            case "Rational" | "frac", [p, q]:
                return self.multiply([p, self.power(q, sp.S.NegativeOne)])
            case "factorial", [z]:
                return self.call("gamma", [z + 1])
            case "log10" | "log2", [z]:
                return self.call("log", [z, sp.Integer(int(name[3:]))])
            case "LambertW", [z, branch] if branch in (0, -1):
                self.guards.append(value := _real(sp.LambertW(z, branch), "this value of LambertW"))
                return value
            case "log", [z, base]:
                return self.call("frac", [self.call("log", [z]), self.call("log", [base])])
        function = FUNCTIONS.get(name)
        if function is None or len(args) != function.arity:
            raise NotationError(f"{name} does not take {len(args)} argument{'s' * (len(args) != 1)}")
        self._check_arguments(name, args)
        value = _real(function.sympy(*args), f"this value of {name}")
        if function.domain is not sp.S.Reals or name in _WITH_POLES:
            self.guards.append(value)
        return value

    @staticmethod
    def _check_arguments(name: str, args: Sequence[sp.Expr]) -> None:
        if name == "exp":  # exp(n*log(2)) becomes 2**n
            for term in sp.Add.make_args(args[0]):
                for logarithm in term.atoms(sp.log):
                    _check_growth(logarithm.args[0], term.as_coeff_Mul()[0])
        if args[0].is_number and (name == "gamma" or len(args) == 2):
            limits.check(abs(args[0].evalf(5)), limits.DIGITS // 4, f"the first argument of {name}")
        elif len(args) == 2:
            raise NotationError(f"the order of {name} comes first, and must be a number")
        if args[-1].is_number and name not in ("log", "Abs", "sign", "atan"):
            limits.check(abs(args[-1].evalf(5)), 10**15, f"a constant argument of {name}")

    def probe(self, unknown: Unknown, orders: Sequence[int] = (), at: Sequence[sp.Expr] = ()) -> sp.Symbol:
        orders, at = tuple(orders) or (0,) * len(unknown.args), tuple(at) or unknown.args
        limits.check(sum(orders), limits.ORDER, "the order of a derivative")
        if any(self.probes_in(place) for place in at):
            raise NotationError(f"the place where {unknown.name} is taken cannot depend on an unknown")
        letters = "".join(variable.name * order for variable, order in zip(unknown.args, orders, strict=True))
        name = unknown.name + ("'" * orders[0] if len(orders) == 1 else f"_{letters}" if letters else "")
        symbol = sp.Symbol(name if at == unknown.args else f"{name}({', '.join(map(str, at))})", real=True)
        self.probes[symbol] = Probe(symbol, unknown, orders, at)
        return symbol

    def probes_in(self, expression: sp.Expr) -> list[Probe]:
        symbols = expression.free_symbols
        return [probe for symbol, probe in self.probes.items() if symbol in symbols]

    def differentiate(self, expression: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        """The total derivative. That of `u(0, t)` by x is `u_x(0, t)`: nobody writes it to mean 0."""
        probes, only = self.probes_in(expression), self.probes.get(expression)
        fixed = not any(place.has(variable) for probe in probes for place in probe.at)
        if only and variable in only.unknown.args and (fixed or only.at == only.unknown.args):
            return self._raised(only, only.unknown.args.index(variable))
        if probes and fixed:
            raise NotationError(f"{expression} does not depend on {variable}")
        limits.check(size(expression), limits.NODES // 40, "the size of an expression to differentiate")
        terms = [expression.diff(variable)]
        for probe in probes:
            rates = [(axis, place.diff(variable)) for axis, place in enumerate(probe.at) if place.has(variable)]
            terms += [expression.diff(probe.symbol) * self._raised(probe, axis) * rate for axis, rate in rates]
        result = sp.Add(*terms)
        if result.has(sp.Derivative, sp.DiracDelta, sp.polygamma, sp.re, sp.im):
            raise NotationError("this derivative has no form in the known functions")
        return result

    def _raised(self, probe: Probe, axis: int) -> sp.Symbol:
        return self.probe(probe.unknown, [n + (i == axis) for i, n in enumerate(probe.orders)], probe.at)

    def substitute(self, expression: sp.Expr, variable: sp.Symbol, value: sp.Expr) -> sp.Expr:
        """Rebuilds it part by part, so that the limits and guards apply to the result too."""
        if probe := self.probes.get(expression):
            return self.probe(probe.unknown, probe.orders, [self.substitute(z, variable, value) for z in probe.at])
        if not expression.args:
            return value if expression == variable else expression
        result = self.rebuild(expression, [self.substitute(part, variable, value) for part in expression.args])
        limits.check(size(result), limits.NODES, "the size of an expression")
        return result

    def rebuild(self, expression: sp.Expr, args: Sequence[sp.Expr]) -> sp.Expr:
        """The outermost operation of `expression`, on other arguments."""
        if expression.is_Add or expression.is_Mul:
            return self.add(args) if expression.is_Add else self.multiply(args)
        name = type(expression).__name__
        if name not in (*FUNCTIONS, "Pow", "factorial"):
            raise NotationError(f"{name} is not supported")
        return self.call("pow" if expression.is_Pow else name, args)

    def relation(self, text: str, left: sp.Expr, right: sp.Expr) -> Relation:
        guards = tuple(g for g in dict.fromkeys(self.guards) if not g.is_number)
        if guards:
            kept = set(sp.preorder_traversal(left - right))
            guards = tuple(guard for guard in guards if guard not in kept)
        probes = self.probes_in(sp.Tuple(left, right, *guards))
        return Relation(text, left, right, tuple(probes), guards)
