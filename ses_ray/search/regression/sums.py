"""A power or the logarithm of the target as a short sum of power products, or as a ratio of two such sums.

There are too many products to list, so each round chooses among the neighbours of the last round's terms.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.core.builder import Builder
from ses_ray.core.network import Network, Port
from ses_ray.operators import OPERATORS, Operator, Z
from ses_ray.operators.arrays import evaluate
from ses_ray.search.regression.lattice import ball, distinct, power_law, power_products
from ses_ray.search.regression.rows import Rows
from ses_ray.search.relevance import most_relevant
from ses_ray.search.rewrites.editing import ONE, combined
from ses_ray.search.sparse import SparseFit, harms, least_squares, thinned
from ses_ray.search.state import Search

_ROUNDS = 7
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
    angles += [z for i, j in pairs for z in (symbols[i] - symbols[j], symbols[i] + symbols[j])]
    areas = [symbols[i] * symbols[j] for i, j in pairs]
    calls = {"sin": angles + areas, "cos": angles + areas, "exp": varied, "log": varied, "sqrt": varied + areas}
    allowed = search.vocabulary.functions
    return [
        getattr(sp, name)(z, evaluate=False)
        for name, zs in calls.items()
        if allowed is None or name in allowed
        for z in zs
    ]


class _Sums:
    """A term is a vector of exponents of the bases: the inputs, any calls, and last the linked target."""

    def __init__(self, search: Search, rows: Rows, symbols: list[sp.Symbol], form: Form) -> None:
        self._rng, self._form, self._inputs = search.rng, form, len(symbols)
        self._sign = 1.0 if form.power % 2 else float(np.sign(np.median(rows.values)))
        rows = rows if form.power > 0 else rows[rows.values != 0]
        typical = np.median(np.abs(rows.values)) or rows.scale
        self._unit, y = float(self._sign * typical), rows.values / typical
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
        # An input whose exponent comes out whole is probably a factor of every term.
        law = np.clip(power_law(rows) * form.power, -12, 12)
        centres = np.round([0 * law, law, law * (np.abs(law - np.round(law)) < 0.06 * max(1, abs(form.power)))])
        centres = np.pad(centres.astype(np.int8), ((0, 0), (0, len(self._values) - self._inputs)))
        self._centres = self._parents = centres[distinct(centres)]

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

    def _pool(self, size: int) -> np.ndarray:
        """The parents' neighbours: all of the nearest, and of the others as many as there is room for."""
        parents, steps = self._parents, self._steps
        reach = np.abs(steps[:, :-1]).sum(1) + 1.5 * self._rng.random((len(parents), len(steps)))
        parent, step = np.divmod(np.argsort(reach, axis=None)[:size], len(steps))
        terms = np.concatenate([parents, parents[parent] + steps[step]])
        below, calls = terms[:, -1], terms[:, self._inputs : -1]
        # With two calls in a denominator, an identity such as sin^2 + cos^2 = 1 would pass for a fit.
        sound = (below == 0) | (below == 1) & terms[:, :-1].any(1) & (np.abs(calls).sum(1) <= 1)
        terms = terms[sound & (np.abs(terms) < 30).all(1)]
        return terms[distinct(terms)]

    def round(self, pool: int) -> list[tuple[np.ndarray, SparseFit]]:
        """The fits worth training, longest first: the one that the rows support best, and shorter ones."""
        terms, rows = self._pool(pool), len(self._target)
        columns = power_products(terms, self._values) * self._weights
        costs = np.abs(terms[:, None] - self._centres).sum(2).min(1) / 2
        most = min(_MOST_TERMS, max(2, rows // 4))
        shortlist = most_relevant(columns, self._target, costs, most)
        path = [thinned(columns, self._target, shortlist.tolist(), _TOLERANCE)] if len(shortlist) else []
        if not path:
            return []
        while len(path[-1].chosen) > 1:
            kept = np.delete(path[-1].chosen, harms(columns, self._target, path[-1]).argmin())
            path.append(least_squares(columns, self._target, kept.tolist()))
        price = np.log(len(terms)) / rows
        path = path[np.argmin([np.log(max(fit.error, _TOLERANCE)) + price * len(fit.chosen) for fit in path]) :]
        parents = np.concatenate([self._centres, terms[path[-min(_PARENTS, len(path))].chosen]])
        self._parents = parents[distinct(parents)]
        cliffs = [np.log(shorter.error / (fit.error + 1e-300)) for fit, shorter in itertools.pairwise(path)]
        picks = {0, max(0, len(path) - 4), *np.argsort(cliffs)[-1:].tolist()}
        return [(terms[path[pick].chosen], path[pick]) for pick in sorted(picks)]

    def network(self, terms: np.ndarray, fit: SparseFit) -> Network:
        builder, power = Builder(self._bases[: self._inputs]), self._form.power
        above: Port = {}
        below: Port = {0: ONE}
        for term, coefficient in zip(terms, fit.coefficients.tolist(), strict=True):
            source = builder.product(tuple(self._bases[base] ** int(term[base]) for base in np.flatnonzero(term[:-1])))
            (below if term[-1] else above)[source] = -coefficient if term[-1] else coefficient
        if len(below) > 1:
            above = {builder.add(OPERATORS["reciprocal"], below, above): ONE}
        if power == 1:
            return builder.network([combined((self._unit, above))])
        link = Operator(Z ** sp.Rational(1, power)) if power else OPERATORS["exp"]
        return builder.network([{builder.add(link, above): self._unit}])


def sums(search: Search, rows: Rows, symbols: list[sp.Symbol], form: Form, pool: int) -> list[Network]:
    """`pool` is the number of products that a round chooses from."""
    one_signed = abs(np.sign(rows.values).mean()) > 0.7
    if np.count_nonzero(rows.values) < 2 or not (one_signed or form.power % 2):
        return []
    state, idle = _Sums(search, rows, symbols, form), 0
    best: list[tuple[np.ndarray, SparseFit]] = []
    for _ in range(_ROUNDS):
        if search.deadline.passed or not (found := state.round(pool)):
            break
        idle = idle + 1 if best and found[0][1].error > 0.5 * best[0][1].error else 0
        best = found if not best or found[0][1].error < best[0][1].error else best
        if idle > 1 + form.calls or best[0][1].error < _TOLERANCE:
            break
    return [state.network(terms, fit) for terms, fit in best]
