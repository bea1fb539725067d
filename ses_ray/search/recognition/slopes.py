"""The curve's slope, and its logarithm's, which are often simpler than the curve; and the way back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.deadline import Deadline
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.relations import SLOPE_NOISE
from ses_ray.search.sparse import sparse_fit
from ses_ray.search.terms import Term, distinct, family, terms_of

_SYMPY_SECONDS = 0.4
_MATCH = 1e-8


def _slope(curve: Curve, logarithmic: bool, x: np.ndarray) -> np.ndarray:
    values, slopes, errors, bends = curve.sample(x)
    if logarithmic:
        slopes, errors, bends = slopes / values, errors / np.abs(values), bends / values - (slopes / values) ** 2
    return np.array([slopes, bends, SLOPE_NOISE * errors / np.ptp(curve.ends), np.full_like(x, np.nan)])


def _nearest(number: sp.Float) -> sp.Expr:
    near = sp.Rational(number).limit_denominator(10_000)
    return near if abs(near - number) < 1e-8 * abs(number) else number


def _by_sympy(formula: sp.Expr, x: sp.Symbol) -> list[Term]:
    shapes = [term.as_independent(x, as_Add=False)[1] for term in sp.Add.make_args(formula)]
    exact = [shape.xreplace({number: _nearest(number) for number in shape.atoms(sp.Float)}) for shape in shapes]
    found = [sp.integrate(shape, x) for shape in exact if not shape.has(sp.Float)]
    return [
        term
        for one in found
        if not one.has(sp.Integral, sp.RootSum, sp.polylog, sp.Piecewise, sp.I, sp.hyper, sp.meijerg)
        for term in terms_of(one)
    ]


class Slopes:
    def __init__(self, hints: Hints, logarithmic: bool) -> None:
        self._curve, self._logarithmic, self._base = hints.curve, logarithmic, hints.shifts[0]
        slope = replace(hints.curve, sample=partial(_slope, hints.curve, logarithmic))
        self.hints = replace(hints, curve=slope, calls=())
        self._tried = 0

    @classmethod
    def of(cls, hints: Hints) -> list[Slopes]:
        values = hints.curve.values
        slopes = [
            cls(hints, logarithmic) for logarithmic in (False, True)[: 1 + ((values > 0).all() or (values < 0).all())]
        ]
        return [slope for slope in slopes if not slope.hints.curve.is_constant]

    def integrals(self, formula: sp.Expr) -> Iterator[sp.Expr]:
        """The curve, fitted from the usual kin of the slope's terms, or else from what SymPy makes of them."""
        pieces = [piece for own in terms_of(formula) for piece in [own, *((factor,) for factor in own)]]
        kin = [term for piece in distinct(pieces) for term in family(piece, 1)]
        found = self._fitted([*kin, *((self._base, *term) for term in kin)])
        self._tried += found is None
        if found is None and self._tried <= 2:
            found = self._fitted(
                Deadline(_SYMPY_SECONDS).attempt(partial(_by_sympy, formula, self._curve.variable)) or []
            )
        if found is not None:
            yield float(np.sign(self._curve.values[0])) * sp.exp(found) if self._logarithmic else found

    def _fitted(self, terms: list[Term]) -> sp.Expr | None:
        values, _, errors, _ = self._curve.samples
        products = [sp.Mul(*term) for term in distinct([(), (self._base,), *terms])]
        target, weights = (
            (np.log(np.abs(values)), np.abs(values) / errors) if self._logarithmic else (values, 1 / errors)
        )
        columns = np.nan_to_num(self._curve.at(products) * weights, posinf=0, neginf=0)
        fit = sparse_fit(columns, target * weights, _MATCH, 6, forced=[0])
        if fit.error > _MATCH:
            return None
        return sp.Add(*(w * products[column] for column, w in zip(fit.chosen, fit.coefficients.tolist(), strict=True)))
