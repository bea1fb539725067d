"""Chebyshev collocation on one box, by Newton's method."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
import torch
from numpy.polynomial import chebyshev
from scipy import linalg

from ses_ray.core.collocation import Collocation
from ses_ray.core.residual import Block, Residual
from ses_ray.deadline import checkpoint

_NEWTON_STEPS = 24


@lru_cache(maxsize=64)
def _slope_matrix(size: int, order: int) -> np.ndarray:
    return np.pad(chebyshev.chebder(np.eye(size), order), ((0, order), (0, 0)))[:size]


def nodes(size: int, ends: np.ndarray) -> np.ndarray:
    return ends[0] + (ends[1] - ends[0]) * (1 - np.cos(np.pi * (np.arange(size) + 0.5) / size)) / 2


def basis(points: np.ndarray, box: np.ndarray, size: int, orders: Sequence[Sequence[int]]) -> np.ndarray:
    """`[polynomial, derivative, point]` for the products of `size` Chebyshev polynomials in each variable."""
    halves = (box[:, 1] - box[:, 0]) / 2
    angles = np.arccos(np.clip((points - box[:, 0]) / halves - 1, -1, 1))
    plain = [np.cos(np.arange(size)[:, None] * column) for column in angles.T]

    def along(axis: int, order: int) -> np.ndarray:
        return _slope_matrix(size, order).T @ plain[axis] / halves[axis] ** order if order else plain[axis]

    def outer(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (first[:, None] * second).reshape(-1, len(points))

    return np.stack([reduce(outer, itertools.starmap(along, enumerate(index))) for index in orders], 1)


@dataclass(frozen=True)
class Piece:
    box: np.ndarray
    size: int
    coefficients: np.ndarray  # [unknown, polynomial]
    error: float = np.inf
    """An estimate, relative to the unknowns' size."""

    def values(self, points: np.ndarray, orders: Sequence[int] | None = None) -> np.ndarray:
        """`[unknown, point]`; constant beyond the box."""
        return self.coefficients @ basis(points, self.box, self.size, [orders or [0] * len(self.box)])[:, 0]


def grid(box: np.ndarray, size: int, free: Sequence[int] | None = None) -> np.ndarray:
    axes = [nodes(size if free is None or axis in free else 1, ends) for axis, ends in enumerate(box)]
    return np.stack(np.meshgrid(*axes, indexing="ij"), -1).reshape(-1, len(box))


def _least_squares(matrix: np.ndarray, target: np.ndarray) -> np.ndarray:
    if matrix.shape[1] < 200:
        return linalg.lstsq(matrix, target, 1e-14, check_finite=False, lapack_driver="gelsy")[0]
    # Many times faster, and Newton's next steps win back the digits that it loses.
    lengths = np.linalg.norm(matrix, axis=0) + 1e-300
    matrix = matrix / lengths
    normal = matrix.T @ matrix + 1e-13 * np.eye(len(lengths))
    return linalg.cho_solve(linalg.cho_factor(normal, check_finite=False), target @ matrix) / lengths


class Spectral:
    """The problem on `box` with `size` polynomials a variable. `starts` stand in for its conditions."""

    def __init__(
        self,
        collocation: Collocation,
        box: np.ndarray,
        size: int,
        starts: Sequence[Block] = (),
        data: Sequence[Block] = (),
    ) -> None:
        self._box, self._size, problem = box, size, collocation.problem
        forms = [form for form in collocation.forms if collocation.is_equation(form) or not starts]
        blocks = [form.block(torch.from_numpy(grid(box, size, form.free))) for form in forms]
        self._residual = Residual([*blocks, *starts, *data])
        self._firm_rows = sum(len(block.weight) for block in [*blocks, *starts])
        space = self._residual.space
        factorials = np.array([space.factorial(index) for index in space.indices])
        degrees = np.indices([size] * len(box)).reshape(len(box), -1)
        self._jets = torch.from_numpy(
            basis(self._residual.points.numpy(), box, size, space.indices) / factorials[:, None]
        )
        # An unknown has no polynomials in a variable that it does not take.
        takes = np.array([[variable in unknown.args for variable in problem.variables] for unknown in problem.unknowns])
        self._active = ~((degrees > 0) & ~takes[:, :, None]).any(1)
        self._smoothing = (1.0 + degrees.max(0)) ** -float(max(space.order, 1))
        self._tail = degrees.max(0) >= size - 3
        self._amplitudes = collocation.amplitudes

    def _outputs(self, coefficients: np.ndarray) -> torch.Tensor:
        return torch.tensordot(torch.from_numpy(coefficients), self._jets, 1)[None]

    def _sizes(self, coefficients: np.ndarray) -> np.ndarray:
        sizes = np.abs(coefficients).max(1)
        relative = sizes / self._amplitudes
        return np.maximum(sizes, self._amplitudes * (1e-6 * relative.max() or 1))

    def solve(self, guess: Callable[[np.ndarray], np.ndarray], held: Sequence[int] = (), pull: float = 0) -> Piece:
        """`guess` gives values `[unknown, point]`. The `held` unknowns stay put at first; `pull` weighs the data."""
        points = grid(self._box, self._size)
        plain = basis(points, self._box, self._size, [[0] * len(self._box)])[:, 0]
        coefficients = guess(points) @ plain.T / np.square(plain).sum(1) * self._active
        coefficients[np.abs(coefficients) < 1e-15 * np.abs(coefficients).max(1, keepdims=True)] = 0
        defect, last_move = np.inf, np.inf
        for step in range(_NEWTON_STEPS):
            active = self._active.copy()
            active[list(held)] &= step >= 2
            moved = self._newton_step(coefficients, active, pull)
            if moved is None:
                break
            move = (np.abs(moved[0] - coefficients).max(1) / self._sizes(moved[0])).max()
            coefficients, defect = moved
            if (active == self._active).all() and (move < 1e-9 or (move < 1e-5 and move > last_move / 2)):
                break
            last_move = move
        tail = (np.abs(coefficients[:, self._tail]).max(1) / self._sizes(coefficients)).max()
        return Piece(self._box, self._size, coefficients, max(tail, defect))

    def _newton_step(
        self, coefficients: np.ndarray, active: np.ndarray, pull: float
    ) -> tuple[np.ndarray, float] | None:
        checkpoint()
        residual = self._residual
        rows, slopes = residual.evaluate(self._outputs(coefficients))
        scales = (self._sizes(coefficients)[:, None] * self._smoothing)[active]
        columns = [residual.columns(self._jets[own], unknown, slopes[0]) for unknown, own in enumerate(active)]
        jacobian = torch.cat(columns).numpy().T * scales
        weights = np.nan_to_num(1 / np.linalg.norm(jacobian, axis=1), posinf=0)
        weights[self._firm_rows :] = pull
        weighted = rows[0].numpy() * weights
        if not (np.isfinite(jacobian).all() and np.isfinite(weighted).all() and weights.any()):
            return None
        move = np.zeros_like(coefficients)
        move[active] = _least_squares(jacobian * weights[:, None], weighted) * scales
        before = np.linalg.norm(weighted)
        for share in (1, 0.5, 0.2, 0.05, 0):
            trial = coefficients - share * move
            left = residual.evaluate(self._outputs(trial))[0][0].numpy()
            # A faint pull along curved constraints gains less than a step costs them, so it is taken on trust.
            if np.linalg.norm(left * weights) <= before or 0 < pull < 0.01:
                # A row that no weight moves still has to hold.
                return trial, float(np.abs(left * np.where(weights, weights, 1))[: self._firm_rows].max())
        return None
