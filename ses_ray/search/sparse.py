"""A target as a short sum of given columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from ses_ray.deadline import checkpoint

_SPENT = 1e-12
"""A column with less than this left outside the chosen ones' span holds only rounding."""


class SparseFit(NamedTuple):
    chosen: list[int]
    coefficients: np.ndarray
    error: float
    """The norm of what is left, relative to the target's."""


def row_norms(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def unit_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row at length 1, or 0 where it is not finite, and the factors that did it."""
    with np.errstate(all="ignore"):
        factors = 1 / np.abs(rows).max(1)
        scaled = rows * factors[:, None]
        bad = ~np.isfinite(factors) | (factors == 0)
        scaled[bad], factors[bad] = 0, 0
        lengths = row_norms(scaled) + bad
    scaled /= lengths[:, None]
    return scaled, factors / lengths


def least_squares(columns: np.ndarray, target: np.ndarray, chosen: Sequence[int] | None = None) -> SparseFit:
    """`columns` is `[column, row]`, here and below."""
    chosen = list(range(len(columns)) if chosen is None else chosen)
    scaled, factors = unit_rows(columns[chosen])
    solution = np.linalg.lstsq(scaled.T, target, rcond=1e-15)[0]
    error = np.linalg.norm(solution @ scaled - target) / (np.linalg.norm(target) or 1)
    return SparseFit(chosen, solution * factors, float(error))


def harms(columns: np.ndarray, target: np.ndarray, fit: SparseFit) -> np.ndarray:
    """The error that dropping each chosen column would add, with the others refitted."""
    scaled, factors = unit_rows(columns[fit.chosen])
    _, singular, right = np.linalg.svd(scaled.T, full_matrices=False)
    spread = np.linalg.norm(right / np.maximum(singular, 1e-17)[:, None], axis=0)
    return np.abs(fit.coefficients / np.where(factors, factors, 1)) / spread / (np.linalg.norm(target) or 1)


def thinned(columns: np.ndarray, target: np.ndarray, chosen: Sequence[int], tolerance: float) -> SparseFit:
    """Drops the columns that the fit does not need to stay within `tolerance`."""
    fit = least_squares(columns, target, chosen)
    while len(fit.chosen) > 1:
        harm = harms(columns, target, fit)
        for drop in (harm < tolerance, np.arange(len(harm)) == harm.argmin()):
            if harm.min() > 3 * tolerance or drop.all() or not drop.any():
                continue
            trial = least_squares(columns, target, np.array(fit.chosen)[~drop].tolist())
            if trial.error <= tolerance:
                fit = trial
                break
        else:
            break
    return fit


class Pursuit:
    """Orthogonal least squares: the columns and the target, with the chosen columns projected out."""

    def __init__(self, columns: np.ndarray, target: np.ndarray, costs: np.ndarray | None = None) -> None:
        self._rest = np.ascontiguousarray(unit_rows(columns)[0])
        self._left = target / (np.linalg.norm(target) or 1)
        self._costs = np.linspace(0, 1, len(columns)) if costs is None else costs
        self.chosen: list[int] = []

    @property
    def error(self) -> float:
        return float(np.linalg.norm(self._left))

    def choose(self, column: int) -> None:
        checkpoint()
        length = np.linalg.norm(self._rest[column])
        if length > _SPENT:
            direction = self._rest[column] / length
            self._left = self._left - (self._left @ direction) * direction
            self._rest = blas.dger(-1.0, direction, self._rest @ direction, a=self._rest.T, overwrite_a=True).T
            self.chosen.append(column)

    def best_column(self) -> int | None:
        """The one that leaves least; of several nearly as good, the cheapest."""
        lengths = row_norms(self._rest)
        cosines = self._rest @ self._left / (np.maximum(lengths, _SPENT) * self.error)
        noise = np.minimum(1e-30 / np.maximum(lengths, _SPENT) ** 2 + 1e-14, 1)
        harm = np.where(lengths > _SPENT, np.maximum(1 - cosines**2, noise) * (1 + 0.002 * self._costs), np.inf)
        return int(harm.argmin()) if np.isfinite(harm.min()) else None

    def best_pair(self, tolerance: float) -> tuple[int, int] | None:
        """The cheapest two columns that finish the fit.

        Two that do are parallel once the target is projected out, so they are neighbours when sorted by
        their angle to any direction.
        """
        direction = self._left / self.error
        along = self._rest @ direction
        across = blas.dger(-1.0, direction, along, a=self._rest.T).T
        lengths = row_norms(across)
        usable = np.flatnonzero(lengths > _SPENT)
        angles = (across @ np.sin(np.arange(1, len(direction) + 1) ** 2.0))[usable] / lengths[usable]
        rank = np.argsort(np.abs(angles))
        order, angles = usable[rank], angles[rank]
        scales = np.where(angles < 0, -1, 1) / lengths[order]
        slopes, angles = along[order] * scales, np.abs(angles)
        best, best_cost = None, np.inf
        for step in (1, 2, 3):
            allowed = tolerance / self.error * np.abs(slopes[step:] - slopes[:-step])
            noise = 1e-16 * (np.abs(scales[step:]) + np.abs(scales[:-step]))
            near = np.flatnonzero((angles[step:] - angles[:-step] < 3 * allowed) & (allowed > noise))
            first, second = order[near], order[near + step]
            gaps = row_norms(across[first] * scales[near, None] - across[second] * scales[near + step, None])
            costs = np.where(gaps < allowed[near], self._costs[first] + self._costs[second], np.inf)
            if len(costs) and costs.min() < best_cost:
                best, best_cost = (int(first[costs.argmin()]), int(second[costs.argmin()])), costs.min()
        return best


def sparse_fit(
    columns: np.ndarray,
    target: np.ndarray,
    tolerance: float,
    most: int,
    costs: np.ndarray | None = None,
    forced: Sequence[int] = (),
) -> SparseFit:
    """The first sum within `tolerance`, thinned; else the best of `most` columns beside the `forced` ones."""
    pursuit = Pursuit(columns, target, costs)
    for column in forced:
        pursuit.choose(column)
    for step in range(most):
        before = pursuit.error
        if before <= tolerance or (best := pursuit.best_column()) is None:
            break
        pair = pursuit.best_pair(tolerance) if step < min(most - 1, 8) and before > 1e3 * tolerance else None
        if pair and least_squares(columns, target, [*pursuit.chosen, best]).error > tolerance:
            fit = thinned(columns, target, [*pursuit.chosen, *pair], tolerance)
            if fit.error <= tolerance:
                return fit
        pursuit.choose(best)
    if not pursuit.chosen:
        return SparseFit([], np.zeros(0), pursuit.error)
    return thinned(
        columns, target, pursuit.chosen, max(min(tolerance, 30 * pursuit.error + 2e-15), 1.01 * pursuit.error)
    )
