"""A formula for a constant, from its values at scattered values of the parameters."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import cache

import numpy as np
import sympy as sp

from ses_ray.operators.arrays import evaluate
from ses_ray.search.sparse import least_squares, sparse_fit

_TOLERANCE = 3e-11
_MOST_MONOMIALS = 700


def _simple(number: float) -> sp.Expr:
    near = sp.Rational(number).limit_denominator(12)
    return near if abs(near - number) < 1e-8 else sp.Float(number)


def _power_law(values: np.ndarray, factors: Sequence[sp.Expr], table: np.ndarray) -> sp.Expr | None:
    usable = [row for row, known in enumerate(table) if (known > 0).all() or (known < 0).all()]
    if not ((values > 0).all() or (values < 0).all()):
        return None
    logs = np.vstack([np.ones(len(values)), np.log(np.abs(table[usable]))])
    target = np.log(np.abs(values / np.abs(values).min())) + 1
    fit = sparse_fit(logs, target, _TOLERANCE, len(values) // 3, forced=[0])
    if fit.error > _TOLERANCE:
        return None
    powers = [(usable[c - 1], _simple(p)) for c, p in zip(fit.chosen, fit.coefficients, strict=True) if c]
    size = values[0] / math.prod(abs(table[row, 0]) ** float(power) for row, power in powers)
    return sp.Mul(sp.Float(size), *((int(np.sign(table[row, 0])) * factors[row]) ** power for row, power in powers))


@cache
def _exponents(count: int) -> np.ndarray:
    """Rows of powers, by total degree."""
    steps = [sign * row for sign in (1, -1) for row in np.eye(count, dtype=int)]
    found = {(0,) * count: None}
    for total in range(1, 6):
        if math.comb(len(steps) + total - 1, total) > 8 * _MOST_MONOMIALS:
            break
        found.update(
            (tuple(np.sum(choice, 0)), None) for choice in itertools.combinations_with_replacement(steps, total)
        )
    return np.array(list(found)[:_MOST_MONOMIALS]).reshape(-1, count)


def _sums(
    target: np.ndarray, multipliers: Sequence[np.ndarray | float], factors: Sequence[sp.Expr], table: np.ndarray
) -> list[sp.Expr] | None:
    """Sparse sums of monomials, one for each multiplier, whose products with them add up to `target`."""
    exponents = _exponents(len(factors))
    monomials = np.prod(table ** exponents[:, :, None], axis=1)
    columns = np.vstack([monomials * multiplier for multiplier in multipliers]) / np.abs(target)
    columns[np.isclose(columns, np.sign(target), rtol=1e-13, atol=0).all(1) & (len(multipliers) > 1)] = 0
    costs = np.tile(np.abs(exponents).sum(1), len(multipliers)).astype(float)
    fit = sparse_fit(columns, np.sign(target), _TOLERANCE, 5, costs)
    shorter = least_squares(columns, np.sign(target), fit.chosen[:-1] or [0])
    if fit.error > _TOLERANCE or shorter.error <= 1e3 * _TOLERANCE:
        return None
    sums = [sp.S.Zero] * len(multipliers)
    for column, weight in zip(fit.chosen, fit.coefficients.tolist(), strict=True):
        owner, row = divmod(column, len(exponents))
        powers = (factor ** int(power) for factor, power in zip(factors, exponents[row], strict=True))
        sums[owner] += sp.Mul(_simple(weight) if abs(weight) > 1e-4 else weight, *powers)
    return sums


def _rational_law(values: np.ndarray, factors: Sequence[sp.Expr], table: np.ndarray) -> sp.Expr | None:
    """`v = P + v*Q` for sparse sums P and Q of monomials, with v a power of the values."""
    for power, ratio in ((1, False), (2, False), (-1, False), (-2, False), (1, True), (2, True), (3, True)):
        target = values**power
        if (sums := _sums(target, [1.0, target][: 1 + ratio], factors, table)) and sums[0] != 0:
            sign = int(np.sign(values[0])) if power % 2 == 0 else 1
            return sign * (sums[0] / (1 - sum(sums[1:]))) ** sp.Rational(1, power)
    return None


def _quadratic_law(values: np.ndarray, parameters: Sequence[sp.Symbol], table: np.ndarray) -> sp.Expr | None:
    """A root of `v**2 = P + v*Q`, as the rates of a second-order equation are."""
    if not (sums := _sums(values**2, [1.0, values], parameters, table)):
        return None
    middle = sums[1] / 2
    side = np.sign(values[0] - evaluate([middle], parameters, table.T[:1])[0, 0])
    return middle + int(side) * sp.sqrt(sp.expand(middle**2 + sums[0]))


def law(
    values: np.ndarray, parameters: Sequence[sp.Symbol], points: np.ndarray, extras: Sequence[sp.Expr]
) -> sp.Expr | None:
    """`extras` are expressions in the parameters that the formula may be built from as well."""
    if np.ptp(values) <= _TOLERANCE * np.abs(values).max():
        return sp.Float(values.mean())
    factors = [*parameters, *extras]
    table = evaluate(factors, parameters, points)
    varying = [row for row, known in enumerate(table) if np.isfinite(known).all() and np.ptp(known) > 0]
    plain = [row for row in varying if row < len(parameters)]
    found = _power_law(values, [factors[row] for row in varying], table[varying])
    if found is None:
        sums = [a + sign * b for a, b in itertools.combinations([1, *parameters], 2) for sign in (1, -1)]
        wider = [*(factors[row] for row in varying), *sums]
        found = _power_law(values, wider, evaluate(wider, parameters, points))
    for rows in (plain, *([*plain, row] for row in varying if row not in plain), varying[:8]):
        if found is not None:
            break
        found = _rational_law(values, [factors[row] for row in rows], table[rows])
    return _quadratic_law(values, parameters, points.T) if found is None else found
