"""Networks from SymPy expressions, or unit by unit."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp

from ses_ray.core.network import IDENTITY, Network, Port, Unit, Weight
from ses_ray.operators import FUNCTIONS, OPERATORS, Operator, UnsupportedError, Z
from ses_ray.operators.arrays import to_float

ONE = sp.S.One


def _weight(number: sp.Expr) -> Weight:
    return to_float(number) if number.has(sp.Float) else number


class Builder:
    """Collects units. A Float in an expression becomes a trained weight, and equal parts share a unit."""

    def __init__(self, variables: Sequence[sp.Symbol], units: Sequence[Unit] = ()) -> None:
        self._inputs = len(variables)
        self.units = list(units)
        self._sources: dict[tuple[sp.Expr, ...], int] = {(v,): index for index, v in enumerate([ONE, *variables])}
        self._sources[()] = 0

    def add(self, operator: Operator, argument: Port, gate: Port | None = None) -> int:
        """A new unit; its source number."""
        self.units.append(Unit(operator, argument, gate))
        return self._inputs + len(self.units)

    def name(self, symbol: sp.Symbol, source: int) -> None:
        self._sources[(symbol,)] = source

    def network(self, outputs: Sequence[Port]) -> Network:
        return Network(self._inputs, tuple(self.units), tuple(outputs)).trimmed()

    def port(self, expression: sp.Expr) -> Port:
        terms: dict[int, sp.Expr] = {}
        for term in sp.Add.make_args(expression):
            factors = sp.Mul.make_args(term)
            number = sp.Mul(*(factor for factor in factors if factor.is_number))
            source = self.product(tuple(factor for factor in factors if not factor.is_number))
            terms[source] = terms.get(source, sp.S.Zero) + number
        return {source: _weight(number) for source, number in terms.items() if number is not sp.S.Zero}

    def source(self, expression: sp.Expr) -> int:
        """The source whose value is `expression`."""
        return self.product(sp.Mul.make_args(expression))

    def product(self, factors: tuple[sp.Expr, ...]) -> int:
        """The source whose value is the product of `factors`, which SymPy gets no chance to combine."""
        if factors not in self._sources:
            first, *rest = factors
            gate = None if not rest else self.port(rest[0]) if len(rest) == 1 else {self.product(tuple(rest)): ONE}
            self._sources[factors] = self.add(*self._call(first), gate)
        return self._sources[factors]

    def _call(self, factor: sp.Expr) -> tuple[Operator, Port]:
        if factor.is_Add or factor.is_Mul or factor.is_Symbol or factor.is_number:
            if factor.is_Symbol and (factor,) not in self._sources:
                raise UnsupportedError(f"{factor} is not a variable")
            return IDENTITY, self.port(factor)
        if factor.is_Pow:
            base, exponent = factor.args
            if exponent.is_number and not exponent.has(sp.Float):
                return Operator(Z**exponent), self.port(base)
            return OPERATORS["exp"], self.port(sp.expand_mul(exponent * sp.log(base), deep=False))
        if type(factor).__name__ not in FUNCTIONS:
            raise UnsupportedError(f"cannot evaluate {factor}")
        varying = 0 if isinstance(factor, sp.LambertW) else len(factor.args) - 1
        arguments = [Z if index == varying else argument for index, argument in enumerate(factor.args)]
        if not all(argument is Z or argument.is_number for argument in arguments):
            raise UnsupportedError(f"the order of {factor} must be a number")
        return Operator(factor.func(*arguments)), self.port(factor.args[varying])


def network_of(expressions: Sequence[sp.Expr], variables: Sequence[sp.Symbol]) -> Network:
    builder = Builder(variables)
    return builder.network([builder.port(sp.S(expression)) for expression in expressions])
