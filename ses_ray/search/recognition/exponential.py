"""Views that are sums of exponentials and waves in a coordinate, or a ratio of two with one rate."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.search.modes import clusters, mode_terms
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.rational import fitted_sum
from ses_ray.search.recognition.relations import SLOPE_NOISE, first_relations, floors_of
from ses_ray.search.recognition.views import Match, Views

_LAGS = 9


def _sum(views: Views, index: int, coordinate: sp.Expr, recurrence: np.ndarray, lag: float) -> list[sp.Expr]:
    """Prony's method: the roots of the recurrence between evenly spaced values are the rates."""
    (h,) = views.curve.at([coordinate])
    steps = np.log(np.roots(recurrence[::-1]).astype(complex))
    if not np.isfinite(steps).all():
        return []
    options = []
    for gap in (5e-3, 1e-6):
        terms = []
        for step, repeats in clusters(steps, gap):
            step = complex(step.real * (abs(step.real) > 1e-7), step.imag)
            terms += [sp.Mul(*term) for term in mode_terms(step / lag, repeats, coordinate, (0, 0))]
        options.append(fitted_sum(views, index, terms))
    return options


def _riccati(views: Views, index: int, coordinate: sp.Expr, relation: np.ndarray) -> list[sp.Expr]:
    """The solutions of `w' = a + b*w + c*w**2` through the best known point."""
    a, b, c = -relation[:3] / relation[3]
    (h,), middle, gap = views.curve.at([coordinate]), -b / (2 * c), b * b - 4 * a * c
    half = np.sqrt(abs(gap)) / (2 * c)
    z = (views.values[index] - middle) / half
    best = np.argmax(views.weights[index] * np.abs(1 - np.sign(gap) * z**2) / (1 + z**2) ** 2)
    level = middle if abs(middle) > 1e-8 * abs(half) else 0
    if gap < 0:
        return [level + half * sp.tan(c * half * coordinate + (np.arctan(z[best]) - c * half * h[best]))]
    rate, ratio = -2 * c * half, (1 + z[best]) / (1 - z[best])
    if abs(rate * h[best]) > 300 or ratio > 0 and abs(np.log(ratio) - rate * h[best]) < 1e-7:
        function = sp.tanh if ratio > 0 else sp.coth
        return [level + half * function(rate * coordinate / 2 + (np.log(abs(ratio)) - rate * h[best]) / 2)]
    return [middle + half - 2 * half / (1 + ratio * np.exp(-rate * h[best]) * sp.exp(rate * coordinate))]


def matches(views: Views, hints: Hints) -> Iterator[Match]:
    floors = floors_of(views.values, views.weights)
    for rank, (coordinate, pace) in enumerate(zip(hints.coordinates, hints.coordinate_values[1], strict=True)):
        extra = 0.7 * bool(rank)
        x, samples, spacing, stride = hints.even_samples[rank]
        values, weights = views.at(x, samples)
        lagged = np.arange(0, len(x) - stride * (_LAGS - 1), 2) + stride * np.arange(_LAGS)[:, None]
        rows = weights[:, lagged].min(1)
        columns = values[:, lagged] * rows[:, None]
        for index, recurrence in first_relations(columns, floors_of(np.abs(values[:, lagged]).max(1), rows)):
            build = partial(_sum, views, index, coordinate, recurrence, spacing * stride)
            yield Match(views, index, extra + 1.6 * (len(recurrence) - 1), build)
        powers = views.values[:, None] ** np.arange(3)[:, None]
        columns = np.concatenate([powers, (views.slopes / pace)[:, None]], 1) * (views.weights * np.abs(pace))[:, None]
        for index, relation in first_relations(columns, 3 * SLOPE_NOISE * floors):
            if len(relation) == 4 and abs(relation[2]) * np.ptp(views.values[index]) > 1e-7 * abs(relation[1]):
                yield Match(views, index, extra + 4, partial(_riccati, views, index, coordinate, relation))
