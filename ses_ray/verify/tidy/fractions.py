"""An expression as a ratio of polynomials in its kernels, for FLINT to cancel and factor."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import reduce

import sympy as sp
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

_MAX_DEGREE = 24
_MAX_TERMS = 400
Power = tuple[sp.Expr, sp.Rational]


class _TooLongError(ArithmeticError):
    pass


def _powers(part: sp.Expr) -> list[Power]:
    """A kernel as a product of rational powers: `exp(2*x + 1)` is `exp(x)**2 * E**1`."""
    if isinstance(part, sp.exp):
        terms = (term.as_coeff_Mul(rational=True) for term in sp.Add.make_args(part.exp))
        return [(sp.exp(rest), coefficient) for coefficient, rest in terms]
    return [(part.base, part.exp)] if part.is_Pow and part.exp.is_Rational else [(part, sp.S.One)]


def _is_arithmetic(part: sp.Expr) -> bool:
    return bool(part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer and abs(part.exp) <= _MAX_DEGREE))


def _leaves(part: sp.Expr) -> Iterator[sp.Expr]:
    if _is_arithmetic(part):
        for arg in part.args:
            yield from _leaves(arg)
    elif not part.is_Rational:
        yield part


@dataclass(frozen=True)
class Fraction:
    top: fmpq_mpoly
    bottom: fmpq_mpoly
    kernels: list[sp.Expr]

    @classmethod
    def of(cls, expression: sp.Expr) -> Fraction | None:
        """In lowest terms; None if that would be long."""
        leaves = {leaf: _powers(leaf) for leaf in _leaves(expression)}
        exponents = defaultdict(list)
        for base, exponent in (power for powers in leaves.values() for power in powers):
            exponents[base].append(exponent)
        units: dict[Power, Power] = {}
        for base, used in exponents.items():
            unit = sp.Rational(math.gcd(*(e.p for e in used)), math.lcm(*(e.q for e in used)))
            shared = max(map(abs, used)) <= _MAX_DEGREE * unit
            units |= {(base, exponent): (base, unit if shared else abs(exponent)) for exponent in used}
        generators = list(dict.fromkeys(units.values()))
        context = fmpq_mpoly_ctx.get(("k", max(len(generators), 1)), "lex")
        variables, one = dict(zip(generators, context.gens(), strict=False)), context.constant(1)

        def power(pair: tuple, exponent: int) -> tuple:
            if max(map(len, pair)) ** min(abs(exponent), 3) > 20 * _MAX_TERMS:
                raise _TooLongError
            return (
                (pair[0] ** exponent, pair[1] ** exponent)
                if exponent > 0
                else (pair[1] ** -exponent, pair[0] ** -exponent)
            )

        def lowest(top: fmpq_mpoly, bottom: fmpq_mpoly) -> tuple:
            if max(len(top), len(bottom)) > _MAX_TERMS or bottom.is_zero():
                raise _TooLongError
            common = top.gcd(bottom)
            return top / common, bottom / common

        def convert(part: sp.Expr) -> tuple:
            if part.is_Rational:
                return context.constant(fmpq(part.p, part.q)), one
            if part in leaves:
                pairs = [power((variables[units[each]], one), int(each[1] / units[each][1])) for each in leaves[part]]
            elif part.is_Pow:
                return power(convert(part.base), int(part.exp))
            else:
                pairs = list(map(convert, part.args))
            if part.is_Add:
                return reduce(lambda a, b: lowest(a[0] * b[1] + b[0] * a[1], a[1] * b[1]), pairs)
            return reduce(lambda a, b: lowest(a[0] * b[0], a[1] * b[1]), pairs)

        try:
            top, bottom = lowest(*convert(expression))
        except _TooLongError:
            return None
        return cls(top, bottom, [base**unit for base, unit in generators])

    def _term(self, degrees: Collection[int], coefficient: fmpq) -> sp.Expr:
        powers = (kernel ** int(degree) for kernel, degree in zip(self.kernels, degrees, strict=False) if degree)
        return sp.Mul(sp.Rational(int(coefficient.p), int(coefficient.q)), *powers)

    def expression(self, polynomial: fmpq_mpoly) -> sp.Expr:
        return sp.Add(*(self._term(*term) for term in polynomial.terms()))

    def factored(self) -> sp.Expr:
        (upper, above), (lower, below) = self.top.factor(), self.bottom.factor()
        factors = [*above, *((factor, -power) for factor, power in below)]
        return sp.Mul(
            self._term((), upper / lower), *(self.expression(factor) ** int(power) for factor, power in factors)
        )

    def expanded(self) -> sp.Expr:
        """A plain sum where the denominator is one term, and else a polynomial plus a proper fraction."""
        bottom = self.expression(self.bottom)
        if len(self.bottom) == 1:
            return sp.Add(*(self._term(*term) / bottom for term in self.top.terms()))
        whole, rest = divmod(self.top, self.bottom)
        return self.expression(whole) + Fraction(rest, self.bottom, self.kernels).factored()

    def _collect(self, polynomial: fmpq_mpoly, chosen: list[bool]) -> dict[tuple[int, ...], sp.Expr]:
        groups = defaultdict(list)
        for degrees, coefficient in polynomial.terms():
            key = tuple(int(degree) for degree, wanted in zip(degrees, chosen, strict=False) if wanted)
            groups[key].append(self._term([d * (not w) for d, w in zip(degrees, chosen, strict=False)], coefficient))
        return {key: sp.Add(*terms) for key, terms in groups.items()}

    def coefficients(self, variables: Collection[sp.Symbol]) -> list[sp.Expr]:
        """Of the numerator, as a polynomial in the kernels that hold `variables`."""
        return list(self._collect(self.top, [kernel.has(*variables) for kernel in self.kernels]).values())

    def factors_in(self, symbol: sp.Symbol) -> Iterator[tuple[sp.Expr, list[sp.Expr]]]:
        """Each factor of the numerator that holds `symbol` in one kernel: it, and the coefficients of its powers."""
        for factor, _ in self.top.factor()[1]:
            chosen = [
                degree > 0 and kernel.has(symbol)
                for kernel, degree in zip(self.kernels, factor.degrees(), strict=False)
            ]
            if sum(chosen) == 1:
                groups = self._collect(factor, chosen)
                yield self.kernels[chosen.index(True)], [groups.get((n,), sp.S.Zero) for n in range(max(groups)[0] + 1)]


def factored(expression: sp.Expr) -> sp.Expr:
    fraction = Fraction.of(expression)
    return expression if fraction is None else fraction.factored()
