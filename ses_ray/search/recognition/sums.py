"""Views that are short sums of atoms: products of powers, logarithms and waves of the problem's own parts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
import sympy as sp

from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.relations import floors_of
from ses_ray.search.recognition.views import Match, Views
from ses_ray.search.sparse import Pursuit, SparseFit, least_squares, thinned, unit_rows
from ses_ray.search.terms import Term, distinct, family, products

_MOST_ATOMS = 1600
_CLIFF = 1e3
_HALF = sp.S.Half


def _terms(hints: Hints) -> list[Term]:
    x = hints.shifts[0]
    powers = [(), (x,), (x**2,), (1 / x,), (x**3,), (x**-2,), (x**4,), (x**-3,)]
    own = distinct(kin for term in hints.terms for kin in family(term, 1))[:120]
    calls: list[sp.Expr] = []
    for z in hints.lines[:2]:
        calls += [f(k * z) for k in (1, 2) for f in (sp.exp, lambda a: sp.exp(-a), sp.sin, sp.cos)]
        calls += [sp.exp(k * z**2) for k in (1, -1, _HALF, -_HALF, 2)]
    bases = list(dict.fromkeys([*hints.bases, *hints.signed([x + 1, 1 - x, x**2 + 1, 1 - x**2])]))
    calls += [f(base) for base in bases for f in (sp.log, sp.sqrt, lambda b: 1 / b, lambda b: b**-_HALF)]
    calls += [sp.log(base) ** 2 for base in bases[:1]]
    z = hints.lines[0]
    rare = [f(z) for f in (sp.tan, sp.tanh, sp.atan, sp.sech, sp.sec, sp.cot, sp.csc, sp.asin, sp.asinh, sp.erf)]
    rare += [
        sp.log(sp.cos(z)),
        sp.log(sp.sin(z)),
        sp.log(sp.cosh(z)),
        sp.log(1 + sp.exp(z)),
        sp.erf(z / sp.sqrt(2)),
    ]
    rare += [sp.erfi(z), sp.erfi(z / sp.sqrt(2)), sp.exp(1 / z), sp.exp(-1 / z), sp.Si(z), sp.Ei(z), sp.Ei(-z)]
    rare += [sp.exp(s * f(z)) for f in (sp.sin, sp.cos) for s in (1, -1)]
    single, others = [(call,) for call in calls], [(call,) for call in rare]
    terms = [
        *powers,
        *own,
        *single,
        *others,
        *products(powers[1:6], [*own[:40], *single]),
        *products(powers[1:4], others),
    ]
    return distinct([*terms, *products(single[:13], [*own[:20], *others, *single]), *products(single[13:], own[:20])])


@lru_cache(maxsize=8)
def _atoms(hints: Hints) -> tuple[list[Term], np.ndarray]:
    """Distinct finite atoms, the simplest first, and their values."""
    terms = _terms(hints)
    factors = list(dict.fromkeys(factor for term in terms for factor in term))
    known = dict(zip(factors, hints.curve.at(factors), strict=True))
    values = np.ones((len(terms), len(hints.curve.x)))
    for row, term in zip(values, terms, strict=True):
        for factor in term:
            row *= known[factor]
    shapes, scales = unit_rows(values)
    _, first = np.unique(np.round(np.abs(shapes @ np.sin(np.arange(1.0, values.shape[1] + 1))), 12), return_index=True)
    kept = np.sort(first[scales[first] > 0])[:_MOST_ATOMS]
    return [terms[row] for row in kept], values[kept]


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


def _sum(terms: list[Term], fit: SparseFit) -> list[sp.Expr]:
    return [sp.Add(*(sp.Mul(w, *terms[row]) for row, w in zip(fit.chosen, fit.coefficients.tolist(), strict=True)))]


def matches(views: Views, hints: Hints) -> Iterator[Match]:
    terms, table = _atoms(hints)
    for index, (values, weights) in enumerate(zip(views.values, views.weights, strict=True)):
        fit = _exact_sum(table * weights, values * weights, float(floors_of(values, weights)))
        if fit:
            yield Match(views, index, sum(1 + 0.5 * len(terms[row]) for row in fit.chosen), partial(_sum, terms, fit))
