"""Gauss-Newton at the working precision. A closed form falls to it; a good fit stalls at once."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from flint import arb, arb_mat, ctx

from ses_ray.verify.constants.system import System

_GUARD_BITS = 90
_STEPS, _ALGEBRAIC_STEPS, _MAX_SETBACKS = 36, 200, 3
_MAX_RETREATS = 80
"""Only for algebraic problems, where a step is cheap and may have to cross a plateau."""
_NEARBY = 0.02
"""A closed form lies close to its trained weights. A fit needs long steps to improve, and they mislead."""
_STALL = 0.6
"""A linear model that leaves more than this share of the residual has nothing to converge to."""


class Ending(Enum):
    CONVERGED = auto()
    STALLED = auto()
    """No small change of the parameters would cancel the residual."""
    LOST = auto()
    """It might, but the steps did not get there."""


@dataclass(frozen=True)
class Fit:
    ending: Ending
    values: list[arb]
    jacobian: arb_mat
    multiplicity: int


def _norm(column: arb_mat) -> arb:
    return (column.transpose() * column)[0, 0].mid().sqrt().mid() if column.nrows() else arb(0)


def _step(residual: arb_mat, jacobian: arb_mat, size: arb) -> arb_mat:
    """Damped by the residual itself, which keeps the convergence quadratic along a redundant parameter."""
    transposed = jacobian.transpose()
    normal = transposed * jacobian
    damping = size**2
    for index in range(normal.nrows()):
        normal[index, index] += damping + normal[index, index] * arb((1, 30 - ctx.prec))
    return -normal.mid().solve((transposed * residual).mid(), algorithm="approx").mid()


def refine(system: System, start: Sequence[arb], fixed: Collection[int] = (), *, leap: bool = True) -> Fit:
    """Steps that shrink by a steady ratio show a multiple root; with `leap`, their whole series is taken at once."""
    values, jacobian, best, ending = list(start), arb_mat(0, 0), arb("inf"), Ending.LOST
    lengths: list[arb] = []
    before, multiplicity, setbacks, retreats = values, 1, 0, 0
    for _ in range(_ALGEBRAIC_STEPS if system.is_algebraic else _STEPS):
        if (linear := system(values)) is None:
            break
        residual, jacobian = linear
        for row, index in itertools.product(range(jacobian.nrows()), fixed):
            jacobian[row, index] = 0
        size = _norm(residual)
        if size < arb((1, _GUARD_BITS - ctx.prec)):
            return Fit(Ending.CONVERGED, values, jacobian, multiplicity)
        if system.is_algebraic and size >= best and retreats < _MAX_RETREATS:
            values, retreats = (
                [((3 * old + new) / 4).mid() for old, new in zip(before, values, strict=True)],
                retreats + 1,
            )
            continue
        setbacks += not size < best * _STALL
        if setbacks and lengths and lengths[-1] > _NEARBY and not fixed and not system.is_algebraic:
            return Fit(Ending.STALLED, values, jacobian, multiplicity)
        best, before = best.min(size), values
        step = _step(residual, jacobian, size * (1e-40 if system.is_algebraic else 1e-3))
        if not _norm(residual + jacobian * step) < size * _STALL:
            ending = Ending.STALLED if multiplicity == 1 else Ending.LOST
            break
        if setbacks > _MAX_SETBACKS * (4 if system.is_algebraic else 1):
            break
        lengths.append(_norm(step))
        if leap and len(lengths) >= 3 and (factor := _multiplicity(lengths[-3:])) > 1:
            step, multiplicity, lengths = step * factor, max(multiplicity, factor), []
        values = [(value + step[i, 0] * system.scales[i]).mid() for i, value in enumerate(values)]
    if multiplicity > 1 and system.is_algebraic:  # a flat but simple root looks multiple from afar
        return refine(system, start, fixed, leap=False)
    return Fit(ending, values, jacobian, multiplicity)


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
