"""Power products of the inputs, as vectors of whole exponents."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import sympy as sp

from ses_ray.search.regression.rows import Rows


def input_symbols(rows: Rows) -> list[sp.Symbol]:
    """Stand-ins for the inputs, which tell SymPy the ones that are positive."""
    signs = ({"positive": True} if lowest > 0 else {"real": True} for lowest in rows.points.min(0))
    return [sp.Symbol(f"_x{axis}", **sign) for axis, sign in enumerate(signs)]


@lru_cache(maxsize=32)
def ball(inputs: int, most: int, radius: int, highest: int = 9) -> np.ndarray:
    """Vectors by the sum of their magnitudes, out to `radius` or to the first shell that makes them `most`."""
    moves = np.concatenate([np.eye(inputs, dtype=np.int8), -np.eye(inputs, dtype=np.int8)])
    shells = [np.zeros((1, inputs), np.int8)]
    while len(shells) <= radius and sum(map(len, shells)) < most and len(shells[-1]) * moves.size < 2e7:
        moved = (shells[-1][:, None] + moves).reshape(-1, inputs)
        moved = moved[(np.abs(moved).sum(1) == len(shells)) & (np.abs(moved) <= highest).all(1)]
        shells.append(moved[distinct(moved)])
    return np.concatenate(shells)


def distinct(exponents: np.ndarray) -> np.ndarray:
    """The place of each vector's first appearance."""
    keys = exponents @ np.sin(np.arange(1.0, exponents.shape[1] + 1) ** 2)
    return np.sort(np.unique(keys.round(11), return_index=True)[1])


def power_products(exponents: np.ndarray, bases: np.ndarray) -> np.ndarray:
    """`[product, row]`, from `bases[base, row]`."""
    products = np.ones((len(exponents), bases.shape[1]))
    for base in np.flatnonzero(exponents.any(0)):
        users = np.flatnonzero(exponents[:, base])
        powers, which = np.unique(exponents[users, base], return_inverse=True)
        products[users] *= (bases[base] ** powers[:, None].astype(float))[which]
    return products


def power_product(exponents: np.ndarray, bases: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Mul(*(bases[base] ** int(exponents[base]) for base in np.flatnonzero(exponents).tolist()))


def log_size(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(np.abs(values), 1e-300))


def log_weights(values: np.ndarray) -> np.ndarray:
    """For a fit to the logarithm, which near 0 is mostly noise."""
    return np.abs(values) / (np.abs(values) + np.median(np.abs(values)) + 1e-300)


def power_law(rows: Rows) -> np.ndarray:
    """The exponents of the nearest single power product."""
    weights = log_weights(rows.values)
    columns = np.column_stack([log_size(rows.points) * rows.points.all(0), np.ones(len(rows))])
    return np.linalg.lstsq(columns * weights[:, None], log_size(rows.values) * weights)[0][:-1]
