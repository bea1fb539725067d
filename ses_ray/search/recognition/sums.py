"""Views that are short sums of atoms: products of powers, logarithms and waves of the problem's own parts."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import cache, lru_cache, partial

import numpy as np
import sympy as sp

from ses_ray.operators.arrays import evaluate
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.relations import floors_of
from ses_ray.search.recognition.views import Match, Views
from ses_ray.search.sparse import Pursuit, SparseFit, least_squares, thinned, unit_rows
from ses_ray.search.terms import Term, distinct, family, products, variables_of

_MOST_ATOMS = 1600
_CLIFF = 1e3
_HALF = sp.S.Half


_X = sp.Dummy(real=True)
_LINES = sp.symbols("_l:2", real=True)
_BASES = sp.symbols("_b:10", real=True)
"""Stand-ins for the problem's own parts, so that the general atoms are built only once."""


def _calls(z: sp.Expr) -> list[sp.Expr]:
    waves = [f(k * z) for k in (1, 2) for f in (sp.exp, lambda a: sp.exp(-a), sp.sin, sp.cos)]
    return [*waves, *(sp.exp(k * z**2) for k in (1, -1, _HALF, -_HALF, 2))]


@cache
def _general() -> tuple[list[Term], list[Term], list[Term], list[Term]]:
    """Powers; the commonest calls; other calls; rare calls."""
    z, half = _LINES[0], _LINES[0] / sp.sqrt(2)
    calls = [f(base) for base in _BASES for f in (sp.log, sp.sqrt, lambda b: 1 / b, lambda b: b**-_HALF)]
    rare = [
        f(z) for f in (sp.tan, sp.tanh, sp.atan, sp.sech, sp.sec, sp.cot, sp.csc, sp.asin, sp.asinh, sp.erf, sp.erfi)
    ]
    rare += [
        *(sp.log(f(z)) for f in (sp.cos, sp.sin, sp.cosh)),
        sp.log(1 + sp.exp(z)),
        sp.erf(half),
        sp.erfi(half),
        sp.Si(z),
    ]
    rare += [
        f(sign * a)
        for f, a in ((sp.exp, 1 / z), (sp.Ei, z), (sp.exp, sp.sin(z)), (sp.exp, sp.cos(z)))
        for sign in (1, -1)
    ]
    groups = (
        [_X**p for p in (1, 2, -1, 3, -2, 4, -3)],
        _calls(z),
        [*_calls(_LINES[1]), *calls, sp.log(_BASES[0]) ** 2],
        rare,
    )
    powers, common, other, scarce = ([(factor,) for factor in group] for group in groups)
    return powers, common, other, scarce


@lru_cache(maxsize=8)
def _atoms(hints: Hints) -> tuple[list[Term], np.ndarray, dict[sp.Expr, sp.Expr]]:
    """Distinct finite atoms, the simplest first; their values; and what their stand-ins mean."""
    x, (powers, common, other, rare) = hints.shifts[0], _general()
    bases = dict.fromkeys([*hints.bases, *hints.signed([x + 1, 1 - x, x**2 + 1, 1 - x**2])])
    meaning = {_X: x, **dict(zip(_LINES, hints.lines, strict=False)), **dict(zip(_BASES, bases, strict=False))}
    other = [term for term in other if variables_of(term) <= meaning.keys()]
    own = distinct(kin for term in hints.terms for kin in family(term, 1))[:120]
    terms = [(), *powers, *own, *common, *other, *rare, *products(powers[:5], [*own[:40], *common, *other])]
    terms += [
        *products(powers[:3], rare),
        *products(common, [*own[:20], *rare, *common, *other]),
        *products(other, own[:20]),
    ]
    rows = {factor: row for row, factor in enumerate(dict.fromkeys([sp.S.One, *itertools.chain(*terms)]))}
    points = np.vstack([hints.curve.x, hints.curve.at(list(meaning.values()))]).T
    table, longest = evaluate(list(rows), [hints.curve.variable, *meaning], points), max(map(len, terms))
    values = table[[[*map(rows.__getitem__, term), *[0] * (longest - len(term))] for term in terms]].prod(1)
    shapes, scales = unit_rows(values)
    _, first = np.unique(np.round(np.abs(shapes @ np.sin(np.arange(1.0, values.shape[1] + 1))), 12), return_index=True)
    kept = np.sort(first[scales[first] > 0])[:_MOST_ATOMS]
    return [terms[row] for row in kept], values[kept], meaning


def _exact_sum(columns: np.ndarray, target: np.ndarray, floor: float) -> SparseFit | None:
    """Up to two atoms beside a low polynomial, or beside the first greedy choices."""
    costs = np.log2(2 + np.arange(len(columns)))
    pursuit = Pursuit(columns, target, costs)
    for fixed in (None, 0, 1, 2, None):
        if fixed is not None or pursuit.chosen:
            pursuit.choose(pursuit.best_column() or 0 if fixed is None else fixed)
        if pursuit.error < _CLIFF * floor:
            return thinned(columns, target, pursuit.chosen, floor) if pursuit.error < floor else None
        for extra in ([pursuit.best_column()], pursuit.best_pair(floor)):
            if (
                extra
                and extra[0] is not None
                and least_squares(columns, target, [*pursuit.chosen, *extra]).error < floor
            ):
                return thinned(columns, target, [*pursuit.chosen, *extra], floor)
    return None


def _sum(terms: list[Term], meaning: dict[sp.Expr, sp.Expr], fit: SparseFit) -> list[sp.Expr]:
    pairs = zip(fit.chosen, fit.coefficients.tolist(), strict=True)
    return [sp.Add(*(sp.Mul(weight, *terms[row]) for row, weight in pairs)).xreplace(meaning)]


def matches(views: Views, hints: Hints) -> Iterator[Match]:
    terms, table, meaning = _atoms(hints)
    for index, (values, weights) in enumerate(zip(views.values, views.weights, strict=True)):
        fit = _exact_sum(table * weights, values * weights, float(floors_of(values, weights)))
        if fit:
            yield Match(
                views, index, sum(1 + 0.5 * len(terms[row]) for row in fit.chosen), partial(_sum, terms, meaning, fit)
            )
