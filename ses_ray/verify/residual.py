"""The residual of a solution at sample points, relative to the size of each relation's terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp
from flint import arb

from ses_ray.problem.model import Data, Probe, Relation
from ses_ray.verify.hazards import hazards
from ses_ray.verify.points import GAP, Sampler, Shares, near_edges, part_of, side_of, spread, value_of
from ses_ray.verify.substitution import Substitution
from ses_ray.verify.trees import add, defined, minus, put, slope, symbols, times

_BITS = 192
_RETRY_BITS = 2048
_POINTS = 16
_GAPS = (1e-2, 1e-4, 1e-7)
_NUDGES = (1e-60, 1e-15)


class Measure(NamedTuple):
    residual: float
    """Infinite where something is not real and finite."""
    missed: Relation | None = None
    """The worst of the relations whose residual is surely not zero."""


def measure(case: Substitution) -> Measure:
    problem = case.problem
    errors = [_data_error(case, data) for data in problem.data]
    if not problem.relations:
        return Measure(max(errors, default=0.0))
    sizes = _probe_sizes(case)
    if sizes is None:
        return Measure(math.inf)
    found = [_measure_relation(case, relation, sizes) for relation in problem.relations]
    worst = max(found, key=lambda measured: (measured.missed is not None, measured.residual))
    return Measure(max(*errors, *(measured.residual for measured in found), 0.0), worst.missed)


def points_of(dimension: int) -> list[Shares]:
    return spread(dimension, _POINTS) + near_edges(dimension, _GAPS)


def table(expressions: Sequence[sp.Expr], case: Substitution, gap: float = 0.0) -> list[list[arb]] | None:
    """Values `[expression][point]`, or None if one is not real and finite."""
    if not expressions:
        return []
    box = part_of(case.problem.domain, frozenset().union(*map(symbols, expressions)))
    sample = Sampler(expressions, box)
    rows = []
    for point in points_of(len(box)):
        for bits in (_BITS, _RETRY_BITS):
            row = sample(point, bits, arb(gap))
            finite = all(map(arb.is_finite, row))
            if finite and (row[0].rad() < 1 or side_of(row[0])):
                break
        if not finite:
            return None
        rows.append(row)
    return [list(column) for column in zip(*rows, strict=True)]


def peak(values: list[arb]) -> arb:
    return max(abs(value.mid()).mid() for value in values)


def _probe_sizes(case: Substitution) -> dict[Probe, arb] | None:
    """How large each probe's derivative is over the domain, and at least what its function's size suggests."""
    probes = {probe: case.field(probe) for relation in case.problem.relations for probe in relation.probes}
    fields = list({*case.solution.values(), *probes.values()})
    columns = table(fields, case)
    if columns is None:
        return None
    peaks = dict(zip(fields, map(peak, columns), strict=True))
    widths = {variable: value_of(minus(high, low)) for variable, (low, high) in case.problem.domain.items()}
    sizes = {}
    for probe, field in probes.items():
        length = math.prod(widths[v] ** order for v, order in zip(probe.unknown.args, probe.orders, strict=True))
        sizes[probe] = max(peaks[field], (peaks[case.solution[probe.unknown.name]] / length).mid())
    return sizes


def _measure_relation(case: Substitution, relation: Relation, sizes: dict[Probe, arb]) -> Measure:
    """The scale is the largest term, or the most that one probe moves the relation over its own size."""
    left, right = defined(relation.left), defined(relation.right)
    typed = [minus(left, right), *map(defined, relation.guards)]
    terms = [*sp.Add.make_args(left), *sp.Add.make_args(right)]
    for gap in (0.0, *_NUDGES):
        readings = _nudged(case, relation) if gap else case.readings(relation)
        if columns := table(put(sp.Tuple(*typed, *terms), readings).args, case, gap):
            break
    else:
        return Measure(math.inf, relation)
    miss = peak(columns[0])
    if miss.is_zero() or not (case.decimals or any(map(side_of, columns[0]))):
        return Measure(0.0)
    scales = list(map(peak, columns[len(typed) :]))
    rates = table([put(slope(typed[0], probe.symbol), readings) for probe in relation.probes], case, gap)
    scales += [(peak(rate) * sizes[probe]).mid() for probe, rate in zip(relation.probes, rates or (), strict=False)]
    sure = not gap and any(map(side_of, columns[0])) and not _may_jump(case, relation)
    return Measure(float(miss / max(*scales, miss)), relation if sure else None)


def _may_jump(case: Substitution, relation: Relation) -> bool:
    """Whether a probe's value at its point may differ from its limit there."""
    return any(
        case.place(probe) and case.solution[probe.unknown.name].has(sp.Abs, sp.sign) for probe in relation.probes
    )


def _nudged(case: Substitution, relation: Relation) -> dict[sp.Expr, sp.Expr]:
    """The probes, read a little further inside the domain."""
    readings = {}
    for probe in relation.probes:
        place = case.place(probe)
        for variable, at in place.items():
            low, high = case.problem.domain[variable]
            place[variable] = add(at, times(GAP, minus(low if at == high else high, at)))
        readings[probe.symbol] = put(case.field(probe), place)
    return readings


def has_pole(case: Substitution) -> bool:
    """Whether a denominator changes sign between two sample points, and the solution blows up on the way."""
    for value in case.solution.values():
        box = part_of(case.problem.domain, symbols(value))
        for margin in {hazard.margin for hazard in hazards([value], box) if hazard.pole and not hazard.one_sided}:
            sample = Sampler([margin], box)
            ends = {side_of(sample(point, _BITS)[0]): point for point in points_of(len(box))}
            if 1 not in ends or -1 not in ends:
                continue
            path = []
            for _ in range(44):  # not quite halves, so as not to land on a round number
                path.append([0.49 * a + 0.51 * b for a, b in zip(ends[1], ends[-1], strict=True)])
                ends[side_of(sample(path[-1], _BITS)[0]) or 1] = path[-1]
            height = Sampler([value], box)
            far, near = (peak([height(point, _BITS)[0] for point in part]) for part in (path[12:16], path[-4:]))
            if near > 1000 * far:
                return True
    return False


def _data_error(case: Substitution, data: Data) -> float:
    """The RMS error over the spread of the values."""
    import numpy as np

    from ses_ray.operators.arrays import evaluate

    (fitted,) = evaluate([case.solution[data.unknown.name]], data.unknown.args, data.inputs)
    if not np.isfinite(fitted).all():
        return math.inf
    unit = np.abs(data.values).max() or 1.0
    with np.errstate(over="ignore"):
        return float(np.sqrt(np.mean(((fitted - data.values) / unit) ** 2)) / (np.std(data.values / unit) or 1.0))
