"""Accurate values of a solution, from the equations alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ses_ray.core.collocation import Collocation
from ses_ray.core.residual import Block, Reading, Residual, value_block
from ses_ray.deadline import Deadline
from ses_ray.operators.arrays import to_float
from ses_ray.search.spectral import Piece, Spectral, basis
from ses_ray.search.starts import starting_values, within_bounds

Guess = Callable[[np.ndarray], np.ndarray]
RESOLVED = 3e-14
_USABLE = 1e-3
_STEP_SIZE = 32
_MOST_STEPS = 60
_SIZES = {1: (24, 48, 96, 192, 384), 2: (16, 24, 36)}
_MOST_COLUMNS = 1400
_MOST_SOLUTIONS = 6


@dataclass(frozen=True)
class Numerical:
    """Pieces side by side along the first variable. They cover less than the domain where the going got hard."""

    pieces: Sequence[Piece]

    @property
    def box(self) -> np.ndarray:
        return np.stack([self.pieces[0].box[:, 0], self.pieces[-1].box[:, 1]], 1)

    @property
    def error(self) -> float:
        return max(piece.error for piece in self.pieces)

    def _owners(self, points: np.ndarray) -> np.ndarray:
        return np.searchsorted([piece.box[0, 0] for piece in self.pieces[1:]], points[:, 0])

    def values(self, points: np.ndarray, orders: Sequence[int] | None = None) -> np.ndarray:
        """`[unknown, point]`."""
        values, owners = np.empty((len(self.pieces[0].coefficients), len(points))), self._owners(points)
        for owner in np.unique(owners):
            values[:, owners == owner] = self.pieces[owner].values(points[owners == owner], orders)
        return values

    def sizes(self, points: np.ndarray) -> np.ndarray:
        """`[unknown, point]`: the local magnitude, to which the error is proportional."""
        sizes = np.array([np.abs(piece.coefficients).sum(1) for piece in self.pieces])
        return sizes[self._owners(points)].T

    def residual(self, points: np.ndarray) -> Residual:
        """The distance from these values, relative to each unknown's RMS."""
        values = torch.from_numpy(self.values(points))
        scales = values.square().mean(1).sqrt()
        scales = torch.where(scales > 1e-13 * scales.max(), scales, scales.max())
        return Residual([value_block(u, torch.from_numpy(points), v, scales[u]) for u, v in enumerate(values)])


def solve_numerically(collocation: Collocation, rng: np.random.Generator, deadline: Deadline) -> Iterator[Numerical]:
    """Distinct solutions, from one starting guess after another."""
    problem = collocation.problem
    if len(problem.variables) not in _SIZES:
        return
    start, probes = _initial_point(collocation), collocation.scatter(16, rng)
    found: list[np.ndarray] = []
    for tried, guess in enumerate(guesses(collocation, rng)):
        if deadline.passed or len(found) == _MOST_SOLUTIONS:
            return
        if start is None:
            pieces = _solve_whole(collocation, guess, deadline, thorough=tried < 2 and not found)
        else:
            pieces = _march(collocation, start, guess, deadline)
        if pieces:
            values = Numerical(pieces).values(probes)
            known = any(np.abs(values - other).max() <= 1e-3 * np.abs(other).max() for other in found)
            if not known and all(map(within_bounds, problem.unknowns, values[:, 0])):
                found.append(values)
                yield Numerical(pieces)
        if all(form.linear for form in collocation.forms) or (found and not _may_branch(collocation, start)):
            return


def _may_branch(collocation: Collocation, start: float | None) -> bool:
    """An initial value problem that is linear in its highest derivatives has one solution."""
    if start is None:
        return len(collocation.box) == 1
    for form in collocation.forms:
        top = max(form.relation.probes, key=lambda probe: sum(probe.orders)).symbol
        if not form.linear and form.relation.residual.diff(top).has(top):
            return True
    return False


def _initial_point(collocation: Collocation) -> float | None:
    """Where all conditions stand, if they stand at one point of one variable."""
    if len(collocation.box) != 1 or not all(unknown.args for unknown in collocation.problem.unknowns):
        return None
    places = {site[0] for form in collocation.forms if not collocation.is_equation(form) for site in form.sites}
    if not places:
        return float(collocation.box[0] @ [0.55, 0.45])
    return to_float(places.pop()) if len(places) == 1 and next(iter(places)).is_number else None


def guesses(collocation: Collocation, rng: np.random.Generator) -> Iterator[Guess]:
    """Low polynomials that meet the linear conditions: first the plainest, then ever wilder ones."""
    unknowns, box, amplitudes = collocation.problem.unknowns, collocation.box, collocation.amplitudes
    forms = [form for form in collocation.forms if form.linear and not collocation.is_equation(form)]
    size, count = 7, 8 if all(unknown.args for unknown in unknowns) else 16
    degrees = np.indices([size] * len(box)).reshape(len(box), -1).sum(0)
    priors = np.array(
        [a * (1e-2**degrees if u.args else degrees == 0) for u, a in zip(unknowns, amplitudes, strict=True)]
    )
    matrix, target = np.zeros((0, priors.size)), np.zeros(0)
    if forms:
        residual = Residual(
            [collocation.block(form, collocation.scatter(12 if form.free else 1, rng)) for form in forms]
        )
        factorials = np.array([residual.space.factorial(index) for index in residual.space.indices])
        jets = torch.from_numpy(basis(residual.points.numpy(), box, size, residual.space.indices) / factorials[:, None])
        rows, slopes = residual.evaluate(jets.new_zeros(1, len(unknowns), *jets.shape[1:]))
        matrix = np.nan_to_num(
            torch.cat([residual.columns(jets, u, slopes[0]) for u in range(len(unknowns))]).numpy().T
        )
        target = np.nan_to_num(-rows[0].numpy())
    levels = [starting_values(unknown, 2 * count, 1, rng)[::2] for unknown in unknowns]
    for attempt in range(count):
        wild = (
            rng.normal(size=priors.shape)
            * amplitudes[:, None]
            * 0.4**degrees
            * (0, 0.1, 1, 4)[min(attempt, 2 + attempt % 2)]
        )
        for index, unknown in enumerate(unknowns):
            if not unknown.args:
                wild[index] = (degrees == 0) * (
                    levels[index][attempt] if unknown.bounds else abs(levels[index][attempt]) ** 2
                )
        fix = np.linalg.lstsq(matrix * priors.ravel(), target - matrix @ wild.ravel(), rcond=1e-13)[0]
        yield Piece(box, size, wild + priors * fix.reshape(priors.shape)).values


def _solve_whole(collocation: Collocation, guess: Guess, deadline: Deadline, thorough: bool) -> list[Piece]:
    unknowns, box = collocation.problem.unknowns, collocation.box
    held = [index for index, unknown in enumerate(unknowns) if not unknown.args]
    best = None
    for size in _SIZES[len(box)]:
        if size ** len(box) * (len(unknowns) - len(held)) > _MOST_COLUMNS or deadline.passed:
            break
        close = best is not None and best.error < 1e-2
        piece = Spectral(collocation, box, size).solve(best.values if best and close else guess, () if close else held)
        if len(box) > 1 and piece.error > 0.3:
            break
        stalled = best is not None and piece.error > best.error / 10 and (size >= 96 or not thorough)
        best = piece if best is None or piece.error < best.error else best
        if (
            best.error < RESOLVED
            or (stalled and (best.error < 1e-9 or not thorough))
            or (best.error > 0.03 and not thorough)
        ):
            break
    return [best] if best and best.error < _USABLE else []


def _march(collocation: Collocation, start: float, guess: Guess, deadline: Deadline) -> list[Piece]:
    """Solves around the initial point, then piece by piece outward, halving the step where one fails."""
    (low, high), width = collocation.box[0], collocation.widths[0]
    for reach in width * 0.25 ** np.arange(8):
        box = np.array([[max(low, start - reach), min(high, start + reach)]])
        first = Spectral(collocation, box, _STEP_SIZE).solve(guess)
        if first.error < RESOLVED:
            break
    else:
        return []
    orders = np.zeros(len(collocation.problem.unknowns), int)
    for reading in (r for form in collocation.forms if collocation.is_equation(form) for r in form.readings):
        orders[reading.unknown] = max(orders[reading.unknown], reading.orders[0])
    sides = [list(_steps(collocation, first, end, orders, deadline)) for end in (low, high)]
    return [*sides[0][::-1], first, *sides[1]]


def _steps(
    collocation: Collocation, piece: Piece, end: float, orders: np.ndarray, deadline: Deadline
) -> Iterator[Piece]:
    side = int(end == collocation.box[0, 1])
    step = first_step = float(np.ptp(piece.box))
    for _ in range(_MOST_STEPS):
        edge = piece.box[0, side]
        if edge == end or step < min(first_step / 64, collocation.widths[0] / 1000) or deadline.passed:
            return
        step = min(step, abs(end - edge))
        box = np.sort([[edge, end if step == abs(end - edge) else edge + np.sign(end - edge) * step]])
        point, one = np.array([[edge]]), torch.ones(1, dtype=torch.float64)
        state = [piece.values(point, [order]) for order in range(max(orders.max(), 2))]
        starts = [
            Block(torch.from_numpy(point)[None], [Reading(unknown, (k,))], one, -one * state[k][unknown, 0], one[None])
            for unknown, order in enumerate(orders)
            for k in range(order)
        ]
        trial = Spectral(collocation, box, _STEP_SIZE, starts).solve(_tangent(edge, state[0], state[1], step))
        if trial.error < RESOLVED:
            yield (piece := trial)
            spare = (
                np.abs(trial.coefficients[:, 2 * _STEP_SIZE // 3 :]).max() < 1e-14 * np.abs(trial.coefficients).max()
            )
            step *= 2 if spare else 1
        else:
            step /= 2


def _tangent(edge: float, value: np.ndarray, slope: np.ndarray, step: float) -> Guess:
    """Leaves along the tangent, which picks the branch, and levels off before it can leave the equations' domain."""
    reach = np.minimum(step, 0.5 * np.abs(value / slope)) + 1e-3 * step
    reach = np.where(np.isfinite(reach), np.maximum(reach, step / 4), step)
    return lambda points: value + slope * reach * np.tanh((points.T - edge) / reach)
