"""The function to recognise."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from ses_ray.operators.arrays import evaluate
from ses_ray.search.spectral import nodes

POINTS = 40


@dataclass
class Curve:
    """Within `ends`, `sample(x)` gives rows of values, slopes, the values' likely errors and second derivatives."""

    variable: sp.Symbol
    ends: np.ndarray
    sample: Callable[[np.ndarray], np.ndarray]

    @cached_property
    def x(self) -> np.ndarray:
        return nodes(POINTS, self.ends)

    @cached_property
    def samples(self) -> np.ndarray:
        return self.sample(self.x)

    @property
    def values(self) -> np.ndarray:
        return self.samples[0]

    @property
    def is_constant(self) -> bool:
        return bool(np.ptp(self.values) <= 100 * self.samples[2].max())

    def at(self, expressions: Sequence[sp.Expr], x: np.ndarray | None = None) -> np.ndarray:
        return evaluate(expressions, [self.variable], (self.x if x is None else x)[:, None])
