"""Views that are rational or quadratic in a coordinate, or have a rational slope."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import sympy as sp
from numpy.polynomial import Chebyshev, Polynomial

from ses_ray.search.modes import clusters
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.relations import SLOPE_NOISE, first_relations, floors_of, weighted_fit
from ses_ray.search.recognition.views import Match, Views

_DEGREES = 7


def _columns(values: np.ndarray, weights: np.ndarray, h: np.ndarray, powers: int, degrees: int) -> np.ndarray:
    """`[view, column, point]`: polynomials in `h` times powers of the values, by degree and then by power."""
    polynomials = np.cos(np.arange(degrees)[:, None] * np.arccos(np.clip(2 * (h - h.min()) / np.ptp(h) - 1, -1, 1)))
    lifted = weights[:, None] * values[:, None] ** np.arange(powers + 1)[:, None]
    return (polynomials[None, :, None] * lifted[:, None]).reshape(len(values), -1, len(h))


def _relation(views: Views, index: int, coordinate: sp.Expr, count: int, powers: int) -> list[sp.Expr]:
    """The polynomials that multiply each power of the view, with as few terms as will do."""
    (h,), values, weights = views.curve.at([coordinate]), views.values[index], views.weights[index]
    exponents = [divmod(column, powers + 1) for column in range(count)]
    *columns, last = (h**degree * values**power for degree, power in exponents)
    scale = np.abs(last / values).max() if exponents[-1][1] else np.abs(last).max() / np.abs(values).max()
    fit = weighted_fit(np.array(columns), last, weights / scale, slack=10)
    polynomials = [sp.S.Zero] * (powers + 1)
    for column, weight in [*zip(fit.chosen, fit.coefficients.tolist(), strict=True), (count - 1, -1)]:
        polynomials[exponents[column][1]] += weight * coordinate ** exponents[column][0]
    return polynomials


def _ratio(views: Views, index: int, coordinate: sp.Expr, count: int) -> list[sp.Expr]:
    top, bottom = _relation(views, index, coordinate, count, 1)
    return [-top / bottom] if bottom != 0 else []


def _quadratic_roots(views: Views, index: int, coordinate: sp.Expr, count: int) -> list[sp.Expr]:
    c, b, a = _relation(views, index, coordinate, count, 2)
    root = sp.sqrt(sp.expand(b**2 - 4 * a * c))
    return [(sign * root - b) / (2 * a) for sign in (1, -1)] if a != 0 else []


def _integral(views: Views, index: int, coordinate: sp.Expr, relation: np.ndarray) -> list[sp.Expr]:
    """Fits the partial fractions' integrals, from the poles of the slope."""
    (h,) = views.curve.at([coordinate])
    sides = (relation[start::2] for start in (0, 1))
    top, bottom = (Chebyshev(p, [h.min(), h.max()]).trim(1e-8 * np.abs(p).max()) for p in sides)
    terms = [coordinate**power for power in range(max(top.degree() - bottom.degree() + 1, 0) + 1)]
    scale = np.abs(h).max()
    poles = bottom.convert(kind=Polynomial).roots().astype(complex) / scale
    for pole, repeats in clusters(poles, 3e-3):
        gap = coordinate - pole.real * scale if abs(pole.real) > 1e-8 else coordinate
        if pole.imag:
            square = gap**2 + (pole.imag * scale) ** 2
            terms += [sp.log(square), sp.atan(gap / (pole.imag * scale))]
            terms += [part / square**power for power in range(1, repeats) for part in (1, gap)]
        else:
            terms += [sp.log(gap if pole.real * scale < h.mean() else -gap), *(gap**-p for p in range(1, repeats))]
    return [fitted_sum(views, index, terms)]


def fitted_sum(views: Views, index: int, terms: list[sp.Expr]) -> sp.Expr:
    """The view as a sum of `terms`, whose own constants may be a little off."""
    columns, values, weights = views.curve.at(terms), views.values[index], views.weights[index]
    fit = weighted_fit(columns, values, weights)
    fit = weighted_fit(columns, values, weights, slack=max(1, 10 * fit.error / floors_of(values, weights)))
    return sp.Add(
        *(weight * terms[column] for column, weight in zip(fit.chosen, fit.coefficients.tolist(), strict=True))
    )


def matches(views: Views, hints: Hints) -> Iterator[Match]:
    values, weights = views.values, views.weights
    floors = floors_of(values, weights)
    for rank, (coordinate, h, pace) in enumerate(zip(hints.coordinates, *hints.coordinate_values, strict=True)):
        extra = 0.7 * bool(rank)
        for index, relation in first_relations(_columns(values, weights, h, 1, _DEGREES), floors):
            yield Match(
                views, index, extra + 0.7 * len(relation), partial(_ratio, views, index, coordinate, len(relation))
            )
        if rank == 0:
            for index, relation in first_relations(_columns(values, weights, h, 2, 5), floors):
                build = partial(_quadratic_roots, views, index, coordinate, len(relation))
                yield Match(views, index, 1 + 0.7 * len(relation), build)
        slopes = views.slopes / pace
        columns = _columns(slopes, weights * np.abs(pace), h, 1, _DEGREES - 1)
        for index, relation in first_relations(columns, SLOPE_NOISE * floors):
            if len(relation) > 1:
                yield Match(
                    views,
                    index,
                    extra + 1.5 + 0.7 * len(relation),
                    partial(_integral, views, index, coordinate, relation),
                )
