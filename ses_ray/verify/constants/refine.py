"""Gauss-Newton at the working precision. A closed form falls to it; a good fit stalls at once."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from flint import arb, arb_mat, ctx

from ses_ray.verify.constants.system import System

_GUARD_BITS = 90
_MAX_STEPS = 120
_STALL = 0.6
"""A linear model that leaves more than this share of the residual has nothing to converge to."""


@dataclass(frozen=True)
class Fit:
    values: list[arb]
    jacobian: arb_mat
    multiplicity: int


def _norm(column: arb_mat) -> arb:
    return (column.transpose() * column)[0, 0].mid().sqrt().mid() if column.nrows() else arb(0)


def _step(residual: arb_mat, jacobian: arb_mat, size: arb) -> arb_mat:
    """Damped by the residual itself, which keeps the convergence quadratic along a redundant parameter."""
    transposed = jacobian.transpose()
    normal = transposed * jacobian
    damping = (size / 1000) ** 2
    for index in range(normal.nrows()):
        normal[index, index] += damping + normal[index, index] * arb((1, 30 - ctx.prec))
    return -normal.mid().solve((transposed * residual).mid(), algorithm="approx").mid()


def refine(system: System, start: Sequence[arb], fixed: Collection[int] = (), *, leap: bool = True) -> Fit | None:
    """Steps that shrink by a steady ratio show a multiple root; with `leap`, their whole series is taken at once."""
    values, best = list(start), arb("inf")
    lengths: list[arb] = []
    multiplicity, setbacks = 1, 0
    for _ in range(_MAX_STEPS):
        linear = system(values)
        if linear is None:
            break
        residual, jacobian = linear
        for row in range(jacobian.nrows() if fixed else 0):
            for index in fixed:
                jacobian[row, index] = 0
        size = _norm(residual)
        if size < arb((1, _GUARD_BITS - ctx.prec)):
            return Fit(values, jacobian, multiplicity)
        setbacks += not size < best * _STALL
        best = best.min(size)
        step = _step(residual, jacobian, size)
        if setbacks > 3 or not _norm(residual + jacobian * step) < size * _STALL:
            break
        lengths.append(_norm(step))
        if leap and multiplicity == 1 and len(lengths) > 3:
            multiplicity = _multiplicity(lengths[-3:])
        values = [(v + multiplicity * step[i, 0] * system.scales[i]).mid() for i, v in enumerate(values)]
    # A flat but simple root looks multiple from afar.
    return refine(system, start, fixed, leap=False) if multiplicity > 1 else None


def _multiplicity(lengths: list[arb]) -> int:
    before, now = float(lengths[1] / lengths[0]), float(lengths[2] / lengths[1])
    return round(1 / (1 - now)) if 0.4 < now < 0.97 and abs(now - before) < 1e-3 else 1


def redundant(jacobian: arb_mat, order: Sequence[int]) -> list[int]:
    """The parameters whose effect those before them in `order` already have."""
    normal = (jacobian.transpose() * jacobian).tolist()
    floor = arb((1, -ctx.prec // 2))
    pivots: list[tuple[int, list[arb]]] = []
    spare = []
    for index in order:
        row = normal[index]
        for pivot, unit in pivots:
            if not (factor := row[pivot].mid()).is_zero():
                row = [entry - factor * other for entry, other in zip(row, unit, strict=True)]
        if (diagonal := row[index].mid()) > floor:
            pivots.append((index, [entry.mid() / diagonal for entry in row]))
        else:
            spare.append(index)
    return spare
