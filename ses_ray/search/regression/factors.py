"""The target as a product of powers of the inputs and of a few other factors: a sparse fit of its logarithm."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.core.builder import network_of
from ses_ray.operators import Z
from ses_ray.operators.arrays import evaluate
from ses_ray.search.regression.lattice import ball, log_size, log_weights, power_product, power_products
from ses_ray.search.regression.rows import Rows
from ses_ray.search.sparse import least_squares, row_norms
from ses_ray.search.state import Search

_SHAPES = (
    *(1 + Z, 1 - Z, sp.exp(Z), sp.exp(Z) - 1, sp.exp(Z) + 1, sp.cosh(Z), sp.tanh(Z)),
    *(sp.sin(Z), sp.cos(Z), sp.log(Z), sp.log(1 + Z), sp.atan(Z), sp.asin(Z), sp.exp(sp.exp(-Z))),
)
_ENTRIES = 3_000_000
_BEAM = 10


class _Factor(NamedTuple):
    shape: sp.Expr
    argument: int
    rate: float


def _rates(shape: sp.Expr, arguments: np.ndarray, rng: np.random.Generator, count: int) -> np.ndarray:
    """`[argument, rate]`: from where the shape starts to bend to where it has long since."""
    sizes = np.abs(arguments)
    ladder = (np.arange(count) + rng.random()) / count
    if shape == sp.exp(Z):
        return 1 / sizes.max(1, keepdims=True)
    if shape.has(sp.sin, sp.cos):  # a wave is only seen at nearly its own rate
        usual = np.tile([0.5, 1, 2, np.pi, 2 * np.pi], (len(sizes), 1))
        return np.hstack([usual, 4 * count * ladder / sizes.max(1, keepdims=True)])
    if shape in (1 - Z, sp.asin(Z)):
        return np.hstack([np.ones((len(sizes), 1)), (1 - ladder**2) / sizes.max(1, keepdims=True)])
    return 0.2 * 40**ladder / np.median(sizes, axis=1, keepdims=True)


class _Factors:
    def __init__(self, search: Search, rows: Rows, symbols: list[sp.Symbol]) -> None:
        self._rows, self._symbols, self._rng = rows, symbols, search.rng
        self._weights = log_weights(rows.values)
        self._target = log_size(rows.values) * self._weights
        self._nonzero = np.flatnonzero(rows.points.all(0))
        self._fixed = np.vstack([np.ones(len(rows)), log_size(rows.points.T[self._nonzero])]) * self._weights
        self._free = search.vocabulary.allows(network_of([sp.exp(Z) + sp.log(Z)], [Z]))
        self._shapes = [shape for shape in _SHAPES if search.vocabulary.allows(network_of([shape], [Z]))]
        self._factors: list[_Factor] = []
        self._columns = np.zeros((0, len(rows)))

    def _outside(self, columns: np.ndarray, chosen: list[int]) -> np.ndarray:
        basis = np.linalg.qr(np.vstack([self._fixed, self._columns[chosen]]).T)[0]
        return columns - columns @ basis @ basis.T

    def _choose_arguments(self, count: int) -> np.ndarray:
        """Of all products and differences, those on which the power law's misses depend most."""
        inputs, points = len(self._symbols), self._rows.points.T
        pairs = list(itertools.combinations(range(min(inputs, 10)), 2))
        self._bases = [*self._symbols, *(self._symbols[i] - self._symbols[j] for i, j in pairs)]
        bases = np.vstack([points, *(points[i] - points[j] for i, j in pairs)])
        plain = np.pad(ball(inputs, 700, 5, 1)[1:2500], ((0, 0), (0, len(pairs))))
        near = np.pad(ball(inputs, 100, 1)[:21], ((0, 0), (0, len(pairs))))
        gaps = (np.eye(len(bases), dtype=np.int8)[inputs:, None] + near).reshape(-1, len(bases))
        exponents = np.concatenate([plain, gaps])
        values = power_products(exponents, bases)
        finite = np.isfinite(values).all(1)
        exponents, values = exponents[finite], values[finite]
        left = self._outside(self._target, [])
        degree = min(7, max(2, len(left) // 8))
        ranks = 2 * values.argsort(1).argsort(1) / len(left) - 1
        curves = np.polynomial.legendre.legvander(ranks, degree)[..., 1:].swapaxes(1, 2) * self._weights
        curves = self._outside(curves.reshape(-1, len(left)), []).reshape(curves.shape)
        along = curves @ left
        gains = along * np.linalg.solve(curves @ curves.mT + 1e-6 * np.eye(degree), along[..., None])[..., 0]
        merit = gains.sum(1) * self._rng.uniform(0.9, 1, len(gains))
        chosen = np.union1d(np.argsort(-merit)[:count], np.flatnonzero(np.abs(exponents).sum(1) == 1)[:count])
        self._exponents = np.concatenate([exponents[chosen], 2 * exponents[chosen]])
        return np.concatenate([values[chosen], values[chosen] ** 2])

    def fill(self) -> None:
        rows = len(self._target)
        arguments = self._choose_arguments(30)
        count = int(np.clip(_ENTRIES // (len(arguments) * len(self._shapes) * rows + 1), 3, 24))
        columns = []
        for shape in self._shapes:
            rates = _rates(shape, arguments, self._rng, count)
            inner = (rates[..., None] * arguments[:, None]).reshape(-1, 1)
            logs = log_size(evaluate([shape], [Z], inner).reshape(-1, rows))
            usable = np.flatnonzero((np.abs(logs) < 600).all(1))
            self._factors += [_Factor(shape, k // rates.shape[1], float(rates.flat[k])) for k in usable.tolist()]
            columns.append(logs[usable] * self._weights)
        self._columns = np.concatenate(columns)

    def extensions(self, chosen: list[int], count: int) -> list[tuple[float, list[int]]]:
        """The best further factors, at most one for a shape and an argument, and the error that each leaves."""
        basis = np.linalg.qr(np.vstack([self._fixed, self._columns[chosen]]).T)[0]
        left, whole = self._outside(self._target, chosen), row_norms(self._columns) ** 2
        lengths = whole - row_norms(self._columns @ basis) ** 2
        gains = np.where(lengths > 1e-11 * whole, (self._columns @ left) ** 2 / lengths, 0)
        best: dict[tuple, int] = {}
        for column in np.argsort(-gains)[: 20 * count].tolist():
            best.setdefault(self._factors[column][:2], column)
        return [(left @ left - gains[column], sorted([*chosen, column])) for column in list(best.values())[:count]]

    def expressions(self, chosen: list[int]) -> Iterator[sp.Expr]:
        """With round exponents, and with free ones."""
        fit = least_squares(np.vstack([self._fixed, self._columns[chosen]]), self._target)
        factors = [self._symbols[axis] for axis in self._nonzero]
        for shape, argument, rate in (self._factors[column] for column in chosen):
            factors.append(shape.xreplace({Z: rate * power_product(self._exponents[argument], self._bases)}))
        values, exponents = evaluate(factors, self._symbols, self._rows.points), fit.coefficients[1:]
        positive, rates = (values > 0).all(1), np.array([isinstance(factor, sp.exp) for factor in factors], bool)
        rounded = np.where(rates, exponents, np.where(positive, np.round(2 * exponents) / 2, np.round(exponents)))
        for free in {False, self._free}:
            powers = np.where(positive & free, exponents, rounded)
            product = np.prod(values ** powers[:, None], 0)
            size = float(product @ self._rows.values / (product @ product))
            if np.isfinite(size) and np.abs(powers[~rates]).max(initial=0) < 20:
                parts = zip(factors, powers.tolist(), rates | positive & free, strict=True)
                yield size * sp.Mul(*(_power(f, p) if trained else f ** sp.Rational(p) for f, p, trained in parts))


def _power(factor: sp.Expr, exponent: float) -> sp.Expr:
    return sp.exp(exponent * factor.args[0]) if isinstance(factor, sp.exp) else sp.Pow(factor, exponent, evaluate=False)


def products(search: Search, rows: Rows, symbols: list[sp.Symbol], most: int) -> Iterator[list[sp.Expr]]:
    """Those with no other factor, with one, and so on up to `most`."""
    state, beam = _Factors(search, rows, symbols), [(0.0, list[int]())]
    yield list(state.expressions([]))
    if most and len(rows) > 2 * len(symbols) + 4:
        state.fill()
        for _ in range(most):
            found = sorted(option for _, chosen in beam[:5] for option in state.extensions(chosen, _BEAM))
            beam = list({tuple(chosen): (error, chosen) for error, chosen in found}.values())[:_BEAM]
            yield [expression for _, chosen in beam for expression in state.expressions(chosen)]
