"""Formulas found by recognising the curve's slope, or its logarithm's, and integrating."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.deadline import Deadline
from ses_ray.search.recognition import recognise
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints

_ROUNDS = 6
_SYMPY_SECONDS = 0.7
_SLOPE_NOISE = 200


def _slope(curve: Curve, logarithmic: bool, x: np.ndarray) -> np.ndarray:
    step = 1e-5 * np.ptp(curve.ends)
    here, ahead, behind = (curve.sample(np.clip(x + shift, *curve.ends)) for shift in (0, step, -step))
    under = [rows[0] if logarithmic else 1 for rows in (here, ahead, behind)]
    bend = (ahead[1] / under[1] - behind[1] / under[2]) / (2 * step)
    return np.array([here[1] / under[0], bend, _SLOPE_NOISE * here[2] / np.ptp(curve.ends) / np.abs(under[0])])


def _antiderivative(formula: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """SymPy integrates best with exact numbers. Each term's own factor stays a Float, to be trained."""
    total = sp.S.Zero
    for term in sp.Add.make_args(formula):
        factor, shape = term.as_independent(x, as_Add=False)
        exact = shape.xreplace({number: _nearest(number) for number in shape.atoms(sp.Float)})
        total += sp.Float(factor) * sp.integrate(exact, x)
    return total


def _nearest(number: sp.Float) -> sp.Expr:
    near = sp.Rational(number).limit_denominator(10_000)
    return near if abs(near - number) < 1e-8 * abs(number) else number


def integrals(hints: Hints, deadline: Deadline) -> Iterator[list[sp.Expr]]:
    curve, values = hints.curve, hints.curve.values
    if np.ptp(values) <= 100 * curve.samples[2].max():
        yield [sp.Float(values.mean())]
        return
    for logarithmic in (False, True)[: 1 + ((values > 0).all() or (values < 0).all())]:
        slope = replace(curve, sample=partial(_slope, curve, logarithmic))
        for formulas in itertools.islice(recognise(slope, replace(hints, curve=slope, calls=())), _ROUNDS):
            for formula in formulas[:2]:
                found = deadline.within(_SYMPY_SECONDS).attempt(partial(_antiderivative, formula, curve.variable))
                if found is not None and not found.has(sp.Integral, sp.Piecewise, sp.I, sp.hyper, sp.meijerg):
                    (known,) = curve.at([found])
                    gap = float(np.median((np.log(np.abs(values)) if logarithmic else values) - known))
                    if np.isfinite(gap):
                        yield [float(np.sign(values[0])) * sp.exp(found + gap) if logarithmic else found + gap]
