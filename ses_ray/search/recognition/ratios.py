"""Views that are rational in `exp(k*x)`, or in `cos(k*x)` and `sin(k*x)`, for a rate k that has to be found."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.deadline import checkpoint
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.relations import floors_of, weighted_fit
from ses_ray.search.recognition.views import Match, Views

_RATES = np.geomspace(0.4, 60, 64)
"""Times the curve's length."""
_STARTS = 2
_STEPS = 9
_CLIFF = 1e4


def _columns(
    rates: np.ndarray, x: np.ndarray, values: np.ndarray, weights: np.ndarray, degree: int, wave: bool
) -> np.ndarray:
    """`[rate, point, column]`: the basis, then the basis times the values."""
    angles = rates[:, None, None] * x[:, None]
    if wave:
        multiples = angles * np.arange(1, degree // 2 + 1)
        basis = np.concatenate([np.ones_like(angles), np.cos(multiples), np.sin(multiples)], 2)
    else:
        basis = np.exp(angles * (np.arange(degree + 1) - degree / 2)) / np.cosh(angles * degree / 2)
    return np.concatenate([basis, basis * values[:, None]], 2) * weights[:, None]


def _unit(columns: np.ndarray) -> np.ndarray:
    return columns / np.linalg.norm(columns, axis=-2, keepdims=True)


def _best_rate(
    x: np.ndarray, values: np.ndarray, weights: np.ndarray, degree: int, wave: bool, floor: float
) -> float | None:
    """A rate at which the columns are suddenly dependent: a scan, then Newton's method from its dips."""
    columns = partial(_columns, x=x, values=values, weights=weights, degree=degree, wave=wave)
    scan = np.linalg.svd(_unit(columns(_RATES)), compute_uv=False)
    # Against the next singular value, since all of them are small at a small rate.
    depth = np.log(scan[:, -1] / scan[:, -2])
    dips = 1 + np.flatnonzero((depth[1:-1] < depth[:-2]) & (depth[1:-1] < depth[2:]))
    for rate in _RATES[dips[np.argsort(depth[dips])[:_STARTS]]]:
        for _ in range(_STEPS):
            here, ahead = _unit(columns(rate * np.array([1, 1 + 1e-7])))
            left, singular, right = np.linalg.svd(here, full_matrices=False)
            if singular[-1] < floor and singular[-2] > _CLIFF * singular[-1]:
                return float(rate)
            change = (ahead - here) @ right[-1] / 1e-7
            change -= left[:, :-1] @ (change @ left[:, :-1])
            step = singular[-1] * (change @ left[:, -1]) / (change @ change)
            if not 1e-15 < abs(step) < 0.3:
                break
            rate *= 1 - step
    return None


def _ratio(views: Views, index: int, x: sp.Expr, rate: float, degree: int, wave: bool) -> list[sp.Expr]:
    if wave:
        basis = [sp.S.One, *(f(k * rate * x) for k in range(1, degree // 2 + 1) for f in (sp.cos, sp.sin))]
    else:
        basis = [sp.exp(k * rate * x) for k in range(degree + 1)]
    table, values, weights = views.curve.at(basis), views.values[index], views.weights[index]
    weights = weights / np.linalg.norm(table / np.abs(table).max(1, keepdims=True), axis=0)
    columns = np.vstack([table, -table * values])
    null = np.linalg.svd(_unit((columns * weights).T), full_matrices=False)[2][-1]
    lead = len(basis) + int(np.abs(null[len(basis) :]).argmax())
    others = [column for column in range(len(columns)) if column != lead]
    fit = weighted_fit(columns[others], -columns[lead], weights / np.abs(table[lead - len(basis)]).max(), slack=300)
    found = {lead: 1, **{others[column]: w for column, w in zip(fit.chosen, fit.coefficients.tolist(), strict=True)}}
    top, bottom = (sum(found.get(start + k, 0) * term for k, term in enumerate(basis)) for start in (0, len(basis)))
    return [top / bottom]


def matches(views: Views, hints: Hints) -> Iterator[Match]:
    length = float(np.ptp(views.curve.x))
    x = (views.curve.x - views.curve.x.mean()) / length
    for index, (values, weights) in enumerate(zip(views.values, views.weights, strict=True)):
        checkpoint()
        for degree, wave in ((2, False), (2, True), (3, False), (4, False), (4, True)):
            if rate := _best_rate(x, values, weights, degree, wave, float(floors_of(values, weights))):
                build = partial(_ratio, views, index, hints.shifts[0], rate / length, degree, wave)
                yield Match(views, index, 2 + 1.5 * degree, build)
                break
