"""Names for a number, built from the problem's own numbers and from the names already found."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import sympy as sp
from flint import arb, ctx, fmpz

from ses_ray.problem.model import Problem
from ses_ray.verify.constants.numbers import decade, fraction, relation
from ses_ray.verify.constants.template import ball

_POOL = 8
_PRIMES = (2, 3, 5, 7)
_ONE, _PI = sp.S.One, sp.pi
_USUAL = (_ONE, _PI, _PI**2, 1 / _PI, _PI**-2)


class Namer:
    """For values that are right to `bits`. A name may have at most `height` as numerator times denominator."""

    def __init__(self, problem: Problem, bits: int, height: int) -> None:
        self.problem, self.bits, self._height = problem, bits, height
        self._tolerance = arb((1, -bits))
        self._learnt: dict[sp.Expr, None] = {}
        self._nameless: list[arb] = []
        self._balls: dict[sp.Expr, arb] = {}

    @classmethod
    def for_refined(cls, problem: Problem) -> Namer:
        """For values of the working precision, of which conditioning may have spoilt a third."""
        bits = ctx.prec * 2 // 3
        return cls(problem, bits, 1 << min(bits - 60, 400))

    def value(self, constant: sp.Expr) -> arb:
        if constant not in self._balls:
            self._balls[constant] = ball(constant)
        return self._balls[constant]

    def agree(self, first: arb, second: arb, slack: int = 16) -> bool:
        return abs((first - second).mid()) <= abs(second) * arb((1, slack - self.bits)) and first.is_finite()

    def learn(self, name: sp.Expr) -> None:
        if not name.is_Rational and (core := name.as_content_primitive()[1].as_coeff_Mul()[1]) not in self._learnt:
            self._learnt[core] = None
            self._nameless.clear()

    def rational(self, value: arb) -> sp.Rational | None:
        found = fraction(value, self._tolerance, self._height)
        if found is None and (power := decade(value)):
            found = fraction(value / arb(10) ** power, self._tolerance, self._height)
            return found and found * sp.Integer(10) ** power
        return found

    def simple(self, value: arb) -> sp.Expr | None:
        """A rational multiple of a known constant, or of a square root."""
        if value.is_zero():
            return sp.S.Zero
        for scale in self._scales():
            if (factor := self.rational(value / self.value(scale))) is not None:
                return factor * scale
        for scale in (_ONE, _PI**2, _PI, 1 / _PI):
            if (square := self.rational(value * value / self.value(scale))) is not None:
                return sign(value) * square_root(square) * sp.sqrt(scale)
        return None

    def compound(self, value: arb) -> sp.Expr | None:
        """Sums, products and ratios of known constants, and roots of quadratics."""
        if (name := self.simple(value)) is not None or any(self.agree(value, other) for other in self._nameless):
            return name
        unit = sp.Integer(10) ** decade(value)
        namers = (self.combination, self._quadratic, self.product, self._ratio, self._pi_quadratic)
        if (name := first_name(value / self.value(unit), *namers)) is None:
            self._nameless.append(value)
            return None
        return name * unit

    def combination(self, value: arb, extra: Sequence[sp.Expr] = ()) -> sp.Expr | None:
        terms = [term.as_coeff_Mul()[1] for known in (*extra, *self.known) for term in sp.Add.make_args(known)]
        basis = list(dict.fromkeys([_ONE, _PI, *terms, _PI**2]))[: _POOL + 2]
        logs = [_ONE, _PI, *map(sp.log, self.primes), *(term for term in terms[:2] if term not in (_ONE, _PI))]
        for known in (basis, logs):
            if weights := relation([value, *map(self.value, known)], self.bits):
                return weighted(weights[1:], known) / -weights[0]
        return None

    def product(self, value: arb) -> sp.Expr | None:
        """Rational powers of primes, pi, e and the known constants."""
        bases = self.bases()
        if weights := relation([abs(value).log(), *(abs(self.value(base)).log() for base in bases)], self.bits):
            return sign(value) * self.powers(bases, [sp.Rational(-weight, weights[0]) for weight in weights[1:]])
        return None

    def bases(self) -> list[sp.Expr]:
        factors = [factor.as_base_exp() for known in self.known for factor in sp.Mul.make_args(known)]
        bases = [sp.exp(power.as_coeff_Mul()[1]) if base is sp.E else base for base, power in factors]
        others = [base for base in dict.fromkeys([_PI, sp.E, *bases]) if not base.is_Rational]
        return [*map(sp.Integer, self.primes), *others[:6]]

    def powers(self, bases: Sequence[sp.Expr], exponents: Sequence[sp.Expr]) -> sp.Expr:
        pairs = zip(bases, exponents, strict=True)
        return sp.Mul(*((sign(self.value(base)) * base) ** exponent for base, exponent in pairs if exponent))

    @property
    def known(self) -> list[sp.Expr]:
        return list(dict.fromkeys([*reversed(self._learnt), *self._given[0]]))[:_POOL]

    @property
    def rationals(self) -> list[sp.Rational]:
        return self._given[1]

    @cached_property
    def primes(self) -> list[int]:
        whole = {part for number in self.rationals for part in (abs(number.p), number.q) if 1 < part < 10**12}
        found = sorted({int(prime) for part in whole for prime, _ in fmpz(part).factor()} - set(_PRIMES))
        return [*_PRIMES, *found[:4]]

    @cached_property
    def anchors(self) -> dict[sp.Symbol, list[sp.Expr]]:
        """For each variable, the values at which conditions hold."""
        anchors: dict[sp.Symbol, dict[sp.Expr, None]] = {variable: {} for variable in self.problem.variables}
        for probe in (probe for each in self.problem.relations for probe in each.probes):
            for variable, place in zip(probe.unknown.args, probe.at, strict=True):
                if place.is_number:
                    anchors[variable][place] = None
        return {variable: list(places) for variable, places in anchors.items()}

    def at_anchors(self, part: sp.Expr) -> list[sp.Expr]:
        """Its values where conditions hold."""
        variables = [variable for variable in self.anchors if variable in part.free_symbols]
        points = itertools.product(*([*self.anchors[variable], sp.S.Zero] for variable in variables))
        values = (part.xreplace(dict(zip(variables, point, strict=True))) for point in itertools.islice(points, 9))
        return [value for value in dict.fromkeys(values) if self.value(value).is_finite()]

    @cached_property
    def _given(self) -> tuple[list[sp.Expr], list[sp.Rational]]:
        """The irrational and the rational constants that the problem states."""
        waiting = [edge for box in self.problem.domain.values() for edge in box]
        for each in reversed(self.problem.relations):
            waiting += [*(place for probe in each.probes for place in probe.at), each.left, each.right]
        irrational: dict[sp.Expr, None] = {}
        rational: dict[sp.Expr, None] = {}
        seen = set()
        while waiting:
            if (part := waiting.pop()) in seen:
                continue
            seen.add(part)
            if part.is_Rational:
                rational[part] = None
            elif part.is_Mul or part.is_number:
                constant = sp.Mul(*(f for f in sp.Mul.make_args(part) if not f.is_Rational and f.is_number))
                if constant is not _ONE and self.value(constant).is_finite() and 0 not in self.value(constant):
                    irrational[constant] = None
            waiting += part.args
        return list(irrational), list(rational)

    def _scales(self) -> Iterator[sp.Expr]:
        yield from _USUAL
        yield from (known for known in self.known if known not in _USUAL)

    def _quadratic(self, value: arb) -> sp.Expr | None:
        for scale in (_ONE, _PI, _PI**2):
            if (root := self.root(value / self.value(scale), [_ONE])) is not None:
                return root * scale
        square = self.root(value * value, [_ONE])
        return None if square is None else sign(value) * _denested(square)

    def _pi_quadratic(self, value: arb) -> sp.Expr | None:
        return first_name(value, lambda v: self.root(v, [_ONE, _PI**2]), lambda v: self.root(v, [_ONE, _PI]))

    def root(self, value: arb, field: list[sp.Expr]) -> sp.Expr | None:
        """A root of a quadratic whose coefficients are combinations of `field`."""
        size = len(field)
        weights = relation([value**n * self.value(unit) for n in (2, 1, 0) for unit in field], self.bits, size)
        if not weights:
            return None
        a, b, c = (weighted(weights[start : start + size], field) for start in range(0, 3 * size, size))
        content, rest = sp.expand(b * b - 4 * a * c).as_content_primitive()
        side = sign(2 * ball(a) * value + ball(b))
        return (side * square_root(content) * sp.sqrt(rest) - b) / (2 * a)

    def _ratio(self, value: arb) -> sp.Expr | None:
        """A ratio of polynomials in one known constant."""
        for unit, degree in [
            (_PI, 2),
            (_PI, 4),
            (sp.E, 2),
            *((known, 2) for known in self.known[:4] if known not in _USUAL),
        ]:
            if unit.is_algebraic:
                continue
            powers = [unit**n for n in range(degree + 1)]
            levels = [self.value(unit) ** n for n in range(degree + 1)]
            if weights := relation([value * level for level in levels] + levels, self.bits, degree + 1):
                return -weighted(weights[degree + 1 :], powers) / weighted(weights[: degree + 1], powers)
        return None


def square_root(number: sp.Rational) -> sp.Expr:
    """As `sqrt`, which would spend seconds on the factors of a long number."""
    whole = abs(number.p) * number.q
    if (root := math.isqrt(whole)) ** 2 != whole:
        parts = fmpz(whole).factor_smooth(14)
        root = math.prod(int(prime) ** (power // 2) for prime, power in parts)
    return sp.Rational(root, number.q) * sp.sqrt(whole // root**2) if whole else sp.S.Zero


def _denested(square: sp.Expr) -> sp.Expr:
    """The root of `a + b*sqrt(n)`, as a sum of two plain roots where it is one."""
    whole, surd = sp.expand_mul(square).as_coeff_Add()
    gap = whole**2 - surd**2
    if whole > 0 and gap.is_Rational and gap > 0 and (root := square_root(gap)).is_Rational:
        return square_root((whole + root) / 2) + sign(ball(surd)) * square_root((whole - root) / 2)
    return sp.sqrt(square)


def first_name(value: arb, *namers: Callable[[arb], sp.Expr | None]) -> sp.Expr | None:
    return next((name for namer in namers if (name := namer(value)) is not None), None)


def sign(value: arb) -> int:
    return -1 if value.mid() < 0 else 1


def weighted(weights: Sequence[int], terms: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Add(*(weight * term for weight, term in zip(weights, terms, strict=True) if weight))
