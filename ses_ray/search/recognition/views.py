"""The curve seen through links such as `1/u` or `log(u)`, with powers of the variable taken out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.operators import Program
from ses_ray.operators.arrays import ARRAYS
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import U

Inverse = Callable[[sp.Expr], list[sp.Expr]]
_STEP = 1e-40
"""Of the complex step that differentiates a link."""
_MATCH = 1e-7


class Link(NamedTuple):
    form: sp.Expr
    inverses: Inverse
    """Up to sign and an added constant."""
    cost: float = 1


class View(NamedTuple):
    """`outer * link(inner * u - offset)`."""

    link: Link
    inner: sp.Expr = sp.S.One
    outer: sp.Expr = sp.S.One
    offset: sp.Expr = sp.S.Zero

    @property
    def cost(self) -> float:
        return self.link.cost + 0.8 * ((self.inner != 1) + (self.outer != 1) + (self.offset != 0))


class Views:
    """Rows `[view, point]` of values, slopes and weights; a weight is the inverse of the value's likely error."""

    def __init__(self, curve: Curve, views: Sequence[View]) -> None:
        self.curve, self.views = curve, list(views)
        values, weights = self.at(curve.x, curve.samples)
        usable = np.isfinite(values * weights).all(1) & (np.ptp(values * weights, axis=1) > 0)
        self.views = [view for view, kept in zip(views, usable, strict=True) if kept]
        del self._program
        self.values, self.weights = values[usable], weights[usable]

    @cached_property
    def _program(self) -> Program:
        forms = [sp.Mul(v.outer, v.link.form.xreplace({U: v.inner * U - v.offset}), evaluate=False) for v in self.views]
        return Program([self.curve.variable, U], forms, ARRAYS)

    def _apply(self, x: np.ndarray, u: np.ndarray) -> np.ndarray:
        return np.array([row + 0 * u for row in self._program(x, u)]).reshape(len(self.views), len(x))

    def at(self, x: np.ndarray, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = self._apply(x, samples[0])
        spoiled = self._apply(x, samples[0] + 1e4 * samples[2])
        errors = np.abs(spoiled - values) / 1e4 + 4e-16 * np.abs(values)
        return values, 1 / np.maximum(errors, 1e-3 * np.median(errors, axis=1, keepdims=True))

    @cached_property
    def slopes(self) -> np.ndarray:
        step = _STEP * np.ptp(self.curve.ends)
        try:
            return (
                self._apply(self.curve.x + 1j * step, self.curve.values + 1j * step * self.curve.samples[1]).imag / step
            )
        except TypeError:  # a function with no complex form
            return np.full_like(self.values, np.nan)


class Match(NamedTuple):
    """A view that is a known kind of function. Building its formula is put off, since most are never needed."""

    views: Views
    row: int
    constants: float
    build: Callable[[], Sequence[sp.Expr]]

    @property
    def cost(self) -> float:
        return self.constants + self.views.views[self.row].cost

    def formula(self) -> sp.Expr | None:
        """The curve itself, on whichever branch of the link agrees with it."""
        view, curve = self.views.views[self.row], self.views.curve
        inner, offset = curve.at([view.inner, view.offset])
        target = curve.values * inner - offset
        options = [option for form in self.build() for option in view.link.inverses(form / view.outer)]
        options = [option for option in options if not option.has(sp.I, sp.nan, sp.zoo, sp.oo)]
        for option, values in zip(options, curve.at(options), strict=True):
            for sign in (1, -1):
                gap, size = target - sign * values, np.abs(curve.values * inner).max()
                if np.ptp(gap) + 1e-13 * np.abs(offset).max() < _MATCH * size:
                    shift = float(np.median(gap))
                    return (sign * option + view.offset + (shift if abs(shift) > _MATCH * size else 0)) / view.inner
        return None
