"""A power or the logarithm of the target as a short sum of power products, or as a ratio of two such sums.

There are too many products to list, so each round chooses among the neighbours of the last round's terms.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.operators.arrays import evaluate
from ses_ray.search.regression.lattice import ball, distinct, power_law, power_product, power_products
from ses_ray.search.regression.rows import Rows
from ses_ray.search.sparse import SparseFit, harms, least_squares, sparse_fit
from ses_ray.search.state import Search

_POOL = 6000
_PARENTS = 10
_MOST_TERMS = 26
_MOST_PAIRS = 28
_TOLERANCE = 2e-14


class Form(NamedTuple):
    power: int
    """Of the target; 0 is its logarithm."""
    calls: bool = False
    """Whether functions of the inputs are bases too."""
    ratio: bool = False


def _calls(search: Search, rows: Rows, symbols: list[sp.Symbol]) -> list[sp.Expr]:
    pairs = search.rng.permutation(list(itertools.combinations(range(len(symbols)), 2)))[:_MOST_PAIRS]
    varied = [x for x, column in zip(symbols, rows.points.T, strict=True) if len(np.unique(column)) > 4]
    angles = [x * rate for x in varied for rate in (1, 2, sp.S.Half)]
    angles += [z for i, j in pairs for z in (symbols[i] - symbols[j], symbols[i] + symbols[j], symbols[i] * symbols[j])]
    calls = {"sin": angles, "cos": angles, "exp": varied, "log": varied, "sqrt": varied}
    allowed = search.vocabulary.functions
    return [getattr(sp, name)(z) for name, zs in calls.items() if allowed is None or name in allowed for z in zs]


class _Sums:
    """A term is a vector of exponents of the bases: the inputs, any calls, and last the linked target."""

    def __init__(self, search: Search, rows: Rows, symbols: list[sp.Symbol], form: Form) -> None:
        self._rng, self._form, self._inputs = search.rng, form, len(symbols)
        self._sign = 1.0 if form.power % 2 else float(np.sign(np.median(rows.values)))
        rows = rows if form.power > 0 else rows[rows.values != 0]
        typical = np.median(np.abs(rows.values)) or rows.scale
        self._unit, y = self._sign * typical, rows.values / typical
        linked = y**form.power if form.power else np.log(np.abs(y))
        # A miss of the linked target counts as the miss of the target that it stands for, large values damped.
        self._weights = np.abs(y) ** (1 - form.power) if form.power < 2 else 1 / (np.abs(y) + 0.3)
        self._weights /= (1 + np.abs(y)) ** 0.5
        self._target = linked * self._weights
        calls = _calls(search, rows, symbols) if form.calls else []
        values = evaluate([*symbols, *calls], symbols, rows.points)
        usable = np.flatnonzero((np.abs(values) < 1e100).all(1) | (np.arange(len(values)) < self._inputs))
        self._bases = [[*symbols, *calls][base] for base in usable]
        self._values = np.vstack([values[usable], linked])
        self._steps = self._all_steps()
        self.parents = np.zeros((2, len(self._values)), np.int8)
        self.parents[1, : self._inputs] = np.clip(np.round(power_law(rows) * form.power), -12, 12)

    def _all_steps(self) -> np.ndarray:
        count, inputs = len(self._values), self._inputs

        def widened(exponents: np.ndarray) -> np.ndarray:
            return np.pad(exponents, ((0, 0), (0, count - inputs)))

        near, single = widened(ball(inputs, 1000, 1)), np.eye(count, dtype=np.int8)
        calls = single[inputs:-1]
        steps = [widened(ball(inputs, 60 if self._form.calls else 1200, 6)), calls, -calls, 2 * calls]
        steps.append((calls[:, None] + near[1:25]).reshape(-1, count))
        if self._form.ratio:
            steps += [single[-1] + widened(ball(inputs, 300, 4)), -single[-1:]]
        joined = np.concatenate(steps)
        return joined[(joined[:, ~self._values.all(1)] >= 0).all(1)]

    def _pool(self) -> np.ndarray:
        """The parents' neighbours: all of the nearest, and of the others as many as there is room for."""
        parents, steps = self.parents, self._steps
        reach = np.abs(steps[:, :-1]).sum(1) + 1.5 * self._rng.random((len(parents), len(steps)))
        parent, step = np.divmod(np.argsort(reach, axis=None)[:_POOL], len(steps))
        terms = np.concatenate([parents, parents[parent] + steps[step]])
        below, calls = terms[:, -1], terms[:, self._inputs : -1]
        # With two calls in a denominator, an identity such as sin^2 + cos^2 = 1 would pass for a fit.
        sound = (below == 0) | (below == 1) & terms[:, :-1].any(1) & (np.abs(calls).sum(1) <= 1)
        terms = terms[sound & (np.abs(terms) < 30).all(1)]
        return terms[distinct(terms)]

    def round(self) -> list[tuple[np.ndarray, SparseFit]]:
        """The fits worth training, longest first: the one that the rows support best, and shorter ones."""
        terms, rows = self._pool(), len(self._target)
        columns = power_products(terms, self._values) * self._weights
        costs = np.abs(terms).sum(1) + 2.0 * np.abs(terms[:, self._inputs :]).sum(1)
        most = min(_MOST_TERMS // (1 + self._form.ratio), max(2, rows // 4))
        path = [sparse_fit(columns, self._target, _TOLERANCE, most, costs)]
        if not path[0].chosen:
            return []
        while len(path[-1].chosen) > 1:
            kept = np.delete(path[-1].chosen, harms(columns, self._target, path[-1]).argmin())
            path.append(least_squares(columns, self._target, kept.tolist()))
        price = np.log(len(terms)) / rows
        path = path[np.argmin([np.log(max(fit.error, _TOLERANCE)) + price * len(fit.chosen) for fit in path]) :]
        parents = np.concatenate([self.parents[:2], terms[path[-min(_PARENTS, len(path))].chosen]])
        self.parents = parents[distinct(parents)]
        cliffs = [np.log(shorter.error / (fit.error + 1e-300)) for fit, shorter in itertools.pairwise(path)]
        picks = {0, max(0, len(path) - 4), *np.argsort(cliffs)[-1:].tolist()}
        return [(terms[path[pick].chosen], path[pick]) for pick in sorted(picks)]

    def expression(self, terms: np.ndarray, fit: SparseFit) -> sp.Expr:
        above, below = [], [sp.S.One]
        for term, coefficient in zip(terms, fit.coefficients.tolist(), strict=True):
            product = coefficient * power_product(term[:-1], self._bases)
            below.append(-product) if term[-1] else above.append(product)
        linked = sp.Add(*above) / sp.Add(*below)
        return self._unit * (linked ** sp.Rational(1, self._form.power) if self._form.power else sp.exp(linked))


def sums(search: Search, rows: Rows, symbols: list[sp.Symbol], form: Form, rounds: int) -> Iterator[sp.Expr]:
    one_signed = abs(np.sign(rows.values).mean()) > 0.7
    if np.count_nonzero(rows.values) < 2 or not (one_signed or form.power % 2):
        return
    state, idle = _Sums(search, rows, symbols, form), 0
    best: list[tuple[np.ndarray, SparseFit]] = []
    for _ in range(rounds):
        if search.deadline.passed or not (found := state.round()):
            break
        idle = idle + 1 if best and found[0][1].error > 0.7 * best[0][1].error else 0
        best = found if not best or found[0][1].error < best[0][1].error else best
        if idle > 1 or best[0][1].error < _TOLERANCE:
            break
    yield from (state.expression(terms, fit) for terms, fit in best)
