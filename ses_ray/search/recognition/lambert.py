"""Views with `log(z) + b*z` linear in a coordinate, for a Moebius image z of the view: Lambert's W."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.search.modes import clusters
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.relations import SLOPE_NOISE, first_relations, floors_of
from ses_ray.search.recognition.views import Match, Views
from ses_ray.search.sparse import least_squares

_POWERS = np.array([0, 1, 0, 1, 2, 3])
_SLOPED = np.array([0, 0, 1, 1, 0, 0])
"""The columns `w**power * slope**sloped` of `(a + b*w)*w' = cubic(w)`, which every such view obeys."""


def _formulas(views: Views, index: int, coordinate: sp.Expr, relation: np.ndarray) -> list[sp.Expr]:
    values, (h,), w = views.values[index], views.curve.at([coordinate]), sp.Dummy()
    scale, own = np.abs(values).max(), _SLOPED[: len(relation)] == 0
    roots = np.roots((relation[own] * scale ** _POWERS[: len(relation)][own])[::-1]).astype(complex)
    rests = [root.real * scale for root, _ in clusters(roots, 1e-4) if not root.imag]
    formulas = []
    # z vanishes at one resting value and is infinite at another; either may be the point at infinity.
    for zero, pole in itertools.permutations([*rests, None], 2):
        z = np.divide(1 if zero is None else values - zero, 1 if pole is None else values - pole)
        trusted = np.minimum(np.abs(z), 1 / np.abs(z))
        fit = least_squares(np.array([np.ones_like(h), h, -z]) * trusted, np.log(np.abs(z)) * trusted)
        level, rate, b = fit.coefficients.tolist()
        if fit.error < 1e-6 and abs(b) * np.abs(z).max() > 1e-5:
            inside = float(np.sign(b * z[0])) * sp.exp(rate * coordinate + level + float(np.log(abs(b))))
            view = w + zero if pole is None else pole + 1 / w if zero is None else (zero - pole * w) / (1 - w)
            formulas += [view.xreplace({w: sp.LambertW(inside, *branch) / b}) for branch in ((), (-1,))]
    return formulas


def matches(views: Views, hints: Hints) -> Iterator[Match]:
    floors = SLOPE_NOISE * floors_of(views.values, views.weights)
    for coordinate, pace in zip(hints.coordinates, hints.coordinate_values[1], strict=True):
        columns = views.values[:, None] ** _POWERS[:, None] * (views.slopes / pace)[:, None] ** _SLOPED[:, None]
        for index, relation in first_relations(columns * (views.weights * np.abs(pace))[:, None], floors):
            if len(relation) > 3:
                yield Match(views, index, 6, partial(_formulas, views, index, coordinate, relation))
