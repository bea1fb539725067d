"""Rarer names: inverse functions, radicals of higher degree and Lambert's W."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import sympy as sp
from flint import arb

from ses_ray.verify.constants.namer import Namer, first_name, sign, weighted
from ses_ray.verify.constants.numbers import relation
from ses_ray.verify.constants.template import ball

_INVERSES = {
    sp.exp: sp.log,
    sp.log: sp.exp,
    sp.sinh: sp.asinh,
    sp.asinh: sp.sinh,
    sp.tanh: sp.atanh,
    sp.atanh: sp.tanh,
    sp.acosh: sp.cosh,
    sp.asin: sp.sin,
    sp.acos: sp.cos,
    sp.atan: sp.tan,
    sp.LambertW: lambda z: z * sp.exp(z),
}
_PERIODIC = {sp.sin: sp.asin, sp.cos: sp.acos, sp.tan: sp.atan}


def invert(namer: Namer, function: type[sp.Expr], image: sp.Expr, value: arb) -> sp.Expr | None:
    """The argument at which `function` is `image`, on the branch where the argument is `value`."""
    if function in _INVERSES:
        return _INVERSES[function](image)
    if function is sp.cosh or function is sp.Abs:
        return sign(value) * (sp.acosh(image) if function is sp.cosh else image)
    if function in _PERIODIC and image.is_number:
        angle = _PERIODIC[function](image)
        for side in (1, -1):
            turns = ((value - side * ball(angle)) / arb.pi()).mid()
            if turns.is_finite():
                guess = side * angle + round(float(turns)) * sp.pi
                if namer.agree(ball(guess), value, namer.bits // 2):
                    return guess
    return None


def rare(namer: Namer, value: arb) -> sp.Expr | None:
    for unit in _units(namer):
        scaled = value * namer.value(unit)
        for name in _guesses(namer, scaled):
            if name is not None and namer.agree(ball(name), scaled, 32):
                return name / unit
    return None


def _units(namer: Namer) -> list[sp.Expr]:
    """1, and the factors that stand beside an unknown constant: in `exp(x/7)` it is `x/7` that has a name."""
    units = [sp.S.One]
    for each in namer.problem.relations:
        symbols = {probe.symbol for probe in each.probes if not probe.unknown.args}
        products = (
            product.as_independent(*symbols) for product in each.residual.atoms(sp.Mul) if product.has(*symbols)
        )
        units += sorted((abs(unit) for unit, rest in products if rest in symbols and unit.is_number), key=str)
    return list(dict.fromkeys(units))[:3]


def _guesses(namer: Namer, value: arb) -> Iterator[sp.Expr | None]:
    plain = (namer.simple, partial(namer.root, field=[sp.S.One]))
    yield namer.compound(value)
    for scale in (1, 2, sp.S.Half):
        for function in (sp.tan, sp.exp, sp.cos, sp.sin, sp.log):
            scaled = value * ball(sp.S(scale))
            image = getattr(scaled, function.__name__)()
            if image.is_finite() and abs(image.mid()) < 1e30 and (name := first_name(image, *plain)) is not None:
                argument = invert(namer, function, name, scaled)
                yield None if argument is None else argument / scale
    logs = [sp.S.One, *map(sp.log, namer.primes)]
    levels = [namer.value(log) for log in logs]
    if weights := relation([value * level for level in levels] + levels, namer.bits, len(logs)):
        yield -weighted(weights[len(logs) :], logs) / weighted(weights[: len(logs)], logs)
    positive = [number for number in sorted(namer.rationals, key=_height) if number > 0][:6]
    for base in dict.fromkeys(a / b for a in positive for b in (sp.S.One, *positive) if a > b):
        if (power := first_name(ball(base) ** value, *plain)) is not None:
            yield sp.log(power) / sp.log(base)
    yield from _radicals(namer, value)
    shifts = sorted({side * number for number in namer.rationals for side in (1, -1)} | {0, 1, -1}, key=_height)
    for shift in shifts[:15]:
        yield from _transcendental(namer, value, sp.S(shift))


def _height(number: sp.Rational) -> tuple[int, int]:
    number = sp.S(number)
    return abs(number.p) + number.q, number.p


def _transcendental(namer: Namer, value: arb, shift: sp.Rational) -> Iterator[sp.Expr]:
    """Roots of `(x - shift) * exp(rate*x) = constant`, and of `x*log(x) = constant`."""
    offset = value - ball(shift)
    bases = namer.bases()
    logs = [abs(namer.value(base)).log() for base in bases]
    for units in ([sp.S.One], [sp.log(prime) for prime in namer.primes[:3]]):
        weights = relation([abs(offset).log(), *(value * namer.value(unit) for unit in units), *logs], namer.bits)
        if weights:
            rate = weighted(weights[1 : 1 + len(units)], units) / weights[0]
            level = sign(offset) * namer.powers(bases, [sp.Rational(-w, weights[0]) for w in weights[1 + len(units) :]])
            if rate == 0:
                yield shift + level
            else:
                yield from (shift + w / rate for w in _lambert(rate * level * sp.exp(-rate * shift)))
    if shift == 0 and value > 0 and (level := namer.combination(value * value.log())) is not None:
        yield from map(sp.exp, _lambert(level))


def _lambert(argument: sp.Expr) -> Iterator[sp.Expr]:
    yield sp.LambertW(argument)
    yield sp.LambertW(argument, -1)


def _radicals(namer: Namer, value: arb) -> Iterator[sp.Expr]:
    """Cubics, and polynomials that are linear or quadratic in one power once their mean root is taken off."""
    for degree in (3, 4, 5, 6, 8):
        if weights := relation([value**n for n in range(degree, -1, -1)], namer.bits):
            break
    else:
        return
    mean = sp.Rational(-weights[1], degree * weights[0])
    centred = sp.Poly(weights, sp.Dummy(), domain=sp.QQ).shift(mean).monic().all_coeffs()
    offset = value - ball(mean)
    if not any(centred[1:-1]):
        yield mean + sign(offset) * abs(centred[-1]) ** sp.Rational(1, degree)
    elif degree == 3:
        yield from (mean + root for root in _cubic(*centred[2:]))
    elif degree % 2 == 0 and (power := namer.root(abs(offset) ** (degree // 2), [sp.S.One])) is not None:
        yield mean + sign(offset) * power ** sp.Rational(2, degree)


def _cubic(p: sp.Rational, q: sp.Rational) -> Iterator[sp.Expr]:
    """The real roots of `z**3 + p*z + q`, in real functions."""
    gap = q**2 / 4 + p**3 / 27
    if gap > 0:
        cubes = (-q / 2 + sp.sqrt(gap), -q / 2 - sp.sqrt(gap))
        yield sp.Add(*(sign(ball(cube)) * (sign(ball(cube)) * cube) ** sp.Rational(1, 3) for cube in cubes))
        return
    angle = sp.acos(3 * q / (2 * p) * sp.sqrt(-3 / p)) / 3
    for turn in (0, 1, -1):
        yield 2 * sp.sqrt(-p / 3) * sp.cos(angle + 2 * sp.pi * turn / 3)
