"""Evaluation on NumPy arrays. What is not real comes out as NaN."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from ses_ray.operators.functions import Function
from ses_ray.operators.program import Program


@lru_cache(maxsize=4096)
def to_float(constant: sp.Expr) -> float:
    try:
        return float(constant if constant.is_Number else constant.evalf(20))
    except TypeError:
        return math.nan


def _lambert_w(z: Any, branch: float = 0) -> Any:
    value = special.lambertw(z, int(branch))
    return np.where(value.imag == 0, value.real, np.nan)


class Arrays:
    folds = True

    def number(self, constant: sp.Expr) -> Any:
        return to_float(constant)

    def power(self, exponent: sp.Rational) -> Callable[[Any], Any]:
        value = float(exponent)
        return lambda base: base**value

    def function(self, function: Function) -> Callable[..., Any]:
        if function.sympy is sp.LambertW:
            return _lambert_w
        if function.sympy is sp.Ci:  # SciPy gives the real part below 0
            return lambda z: np.where(z > 0, special.sici(z)[1], np.nan)
        name, _, index = function.array.rstrip("]").partition("[")
        compute = getattr(np, name, None) or getattr(special, name)
        return (lambda z: compute(z)[int(index)]) if index else compute


ARRAYS = Arrays()


def evaluate(expressions: Sequence[sp.Expr], variables: Sequence[sp.Expr], points: np.ndarray) -> np.ndarray:
    """Values `[expression, point]` at `points[point, variable]`."""
    values = np.empty((len(expressions), len(points)))
    with np.errstate(all="ignore"):
        for row, value in enumerate(Program(variables, expressions, ARRAYS)(*points.T)):
            values[row] = value
    return values
