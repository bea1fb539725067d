"""Where to start looking for an unknown constant."""

from __future__ import annotations

import numpy as np

from ses_ray.operators.arrays import to_float
from ses_ray.problem.model import Unknown


def starting_values(unknown: Unknown, count: int, decades: int, rng: np.random.Generator) -> np.ndarray:
    """Half are spread evenly, and half over orders of magnitude: from the bounds, or else from 0."""
    shares = rng.permutation((np.arange(count) + rng.random(count)) / count)
    even, signs = np.arange(count) % 2 == 0, rng.choice([-1, 1], count)
    low, high = map(to_float, unknown.bounds) if unknown.bounds else (-np.inf, np.inf)
    if np.isfinite(high - low):
        near = (high - low) * 10 ** (-2 * decades * shares)
        return np.where(even, low + shares * (high - low), np.where(signs > 0, low + near, high - near))
    values = np.where(even, 10 * (2 * shares - 1), signs * 10 ** (decades * (2 * shares - 1)))
    return low + np.abs(values) if np.isfinite(low) else high - np.abs(values) if np.isfinite(high) else values


def within_bounds(unknown: Unknown, value: float) -> bool:
    low, high = map(to_float, unknown.bounds) if unknown.bounds else (-np.inf, np.inf)
    slack = 1e-7 * min(high - low, max(abs(value), 1))
    return low - slack <= value <= high + slack
