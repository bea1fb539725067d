"""Fractions and integer relations, accepted only when they explain far more digits than they have."""

from __future__ import annotations

import math
from collections.abc import Sequence

import sympy as sp
from flint import arb, fmpz_mat

_SPARE_BITS = 60


def _floor(value: arb) -> int:
    mantissa, exponent = map(int, value.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


def fraction(value: arb, tolerance: arb, height: int) -> sp.Rational | None:
    """The simplest `p/q` within a relative `tolerance`, if `p*q` is at most `height`."""
    if not value.is_finite():
        return None
    mantissa, exponent = map(int, value.mid().man_exp())
    if abs(mantissa.bit_length() + exponent) > height.bit_length() + 1:
        return None
    top, bottom = (abs(mantissa) << exponent, 1) if exponent >= 0 else (abs(mantissa), 1 << -exponent)
    slack = _floor(tolerance * top)
    p, q, p_before, q_before = 1, 0, 0, 1
    while bottom:
        digit, remainder = divmod(top, bottom)
        p, q, p_before, q_before = digit * p + p_before, digit * q + q_before, p, q
        if p * q > height:
            return None
        if remainder <= slack * q:  # the remainder is |top*q - bottom*p| of the first pair
            return sp.Rational(p if mantissa > 0 else -p, q)
        top, bottom = bottom, remainder
    return None


def decade(value: arb) -> int:
    """The power of ten to take out of a number that is far from 1, and else 0."""
    size = abs(float(value))
    power = math.log10(size) if size > 0 else 0
    return math.floor(power) if 3 < abs(power) < 100 else 0


def relation(values: Sequence[arb], bits: int, needs: int = 1) -> list[int] | None:
    """Small integers that sum `values` to 0 to `bits` of accuracy, not all 0 among the first `needs`."""
    if not all(value.is_finite() for value in values):
        return None
    count = len(values)
    used = min(bits - _SPARE_BITS, 56 * count)
    unit = arb((1, used)) / max(abs(value.mid()) for value in values)
    rows = [[int(i == j) for j in range(count)] + [_floor(value * unit)] for i, value in enumerate(values)]
    for *weights, _ in fmpz_mat(rows).lll().tolist():
        terms = [weight * value.mid() for weight, value in zip(weights, values, strict=True)]
        own = sum((abs(term) for term in terms[:needs]), arb(0))
        if abs(sum(terms, arb(0)).mid()) < own * arb((1, 16 - bits)):
            return [int(weight) for weight in weights]
    return None
