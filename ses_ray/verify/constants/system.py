"""The relations at fixed points, as functions of a template's parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_mat, ctx

from ses_ray.problem.model import Probe, Problem, Relation
from ses_ray.verify.constants.tape import ZERO, Tape, trace
from ses_ray.verify.constants.template import Template, sample
from ses_ray.verify.trees import minus

_NOUGHT = arb(0)
_LOST_BITS = 70
"""A row that loses more than this to cancellation, as in the tail of a `tanh`, is left to the judge."""


def _known(value: arb) -> arb:
    """The midpoint, or 0 where the value is only rounding."""
    return _NOUGHT if 0 in value else value.mid()


class _Use(NamedTuple):
    """A probe at a point: a tape for its value and then its slopes in the listed parameters."""

    jet: Tape
    parameters: list[int]
    where: list[arb]


class _Row(NamedTuple):
    """A relation at a point: a tape for its residual and then its slopes in the probes."""

    tape: Tape
    point: list[arb]
    uses: list[_Use]
    bits: int

    def __call__(self, values: Sequence[arb]) -> tuple[arb, dict[int, arb]]:
        with ctx.workprec(self.bits):
            jets = [use.jet([*values, *use.where]) for use in self.uses]
            value, *partials = self.tape([*self.point, *(jet[0] for jet in jets)])
            slopes: dict[int, arb] = {}
            for partial, jet, use in zip(partials, jets, self.uses, strict=True):
                for index, slope in zip(use.parameters, jet[1:], strict=True):
                    slopes[index] = slopes.get(index, _NOUGHT) + partial * slope
        return value, slopes

    def as_limit(self, centre: list[arb]) -> _Row:
        """Just inside the domain, with the digits that a cancellation such as `sin(x)/x` will take."""
        gap, bits = arb((1, -self.bits)), 6 * self.bits
        with ctx.workprec(bits):
            places = [
                [(z + gap * (middle - z)).mid() for z, middle in zip(use.where, centre, strict=True)]
                for use in self.uses
            ]
        return _Row(
            self.tape, self.point, [use._replace(where=at) for use, at in zip(self.uses, places, strict=True)], bits
        )


class System:
    """Parameters are measured in `scales` and rows by their slopes, so a residual is a relative distance."""

    def __init__(self, problem: Problem, template: Template) -> None:
        self.size = size = len(template.symbols)
        self._variables, self.is_algebraic = problem.variables, not problem.variables
        nodes = trace([*template.symbols, *problem.variables], list(template.forms.values()))
        self._nodes = dict(zip(template.forms, nodes, strict=True))
        self._jets: dict[tuple[str, tuple[int, ...]], tuple[Tape, list[int]]] = {}
        points = sample(problem, min(size + 1, max(3, 6 * size // max(len(problem.relations), 1))))
        self.scales = self._natural_scales(template.values, points)
        self._rows: list[tuple[_Row, arb]] = []
        for relation in problem.relations:
            for row in self._relation_rows(relation, points):
                if (weight := self._weight(row, template.values)) is None and relation in problem.conditions:
                    row = row.as_limit(points[0])
                    weight = self._weight(row, template.values)
                if weight is not None and weight.is_finite():
                    self._rows.append((row, weight))

    def __call__(self, values: Sequence[arb]) -> tuple[arb_mat, arb_mat] | None:
        """The residual as a column, and its Jacobian; None where they are not real."""
        residual, jacobian = arb_mat(len(self._rows), 1), arb_mat(len(self._rows), self.size)
        for position, (row, weight) in enumerate(self._rows):
            value, slopes = row(values)
            if not value.is_finite():
                return None
            residual[position, 0] = _known(value * weight)
            for index, slope in slopes.items():
                jacobian[position, index] = _known(slope * weight * self.scales[index])
        return residual, jacobian

    def _weight(self, row: _Row, values: Sequence[arb]) -> arb | None:
        """None where the row is not finite, and infinite where it says nothing about the parameters."""
        value, slopes = row(values)
        if not all(each.is_finite() for each in (value, *slopes.values())):
            return None
        total = sum((abs(_known(slope)) * self.scales[index] for index, slope in slopes.items()), _NOUGHT)
        return (1 / total).mid() if value.rad() < total * arb((1, _LOST_BITS - ctx.prec)) else arb("inf")

    def _natural_scales(self, values: Sequence[arb], points: list[list[arb]]) -> list[arb]:
        """For each parameter, the change that moves an unknown by its own size, or that is no longer linear."""
        scales: list[arb | None] = [None] * self.size
        for node in self._nodes.values():
            used = [index for index in range(self.size) if node.inputs >> index & 1]
            tape = Tape([node, *(node.diff(i) for i in used), *(node.diff(i).diff(i) for i in used)])
            table = [tape([*values, *point]) for point in points[-9:]]
            peaks = [max(abs(_known(value)) for value in column) for column in zip(*table, strict=True)]
            for index, slope, bend in zip(used, peaks[1:], peaks[1 + len(used) :], strict=False):
                if slope > 0 and peaks[0] > 0:
                    scale = peaks[0] / slope if node.inputs >> self.size else peaks[0].max(arb(1e-6)) / slope
                    scale = scale.min(slope / bend) if bend > 0 else scale
                    scales[index] = scale.min(scales[index] or scale).mid()
        return [scale or abs(value) for scale, value in zip(scales, values, strict=True)]

    def _relation_rows(self, relation: Relation, points: list[list[arb]]) -> list[_Row]:
        first = len(self._variables)
        places = [place for probe in relation.probes for place in probe.at]
        symbols = [*self._variables, *(probe.symbol for probe in relation.probes)]
        residual, *place_nodes = trace(symbols, [minus(relation.left, relation.right), *places])
        tape = Tape([residual, *(residual.diff(first + index) for index in range(len(relation.probes)))])
        locate = Tape(place_nodes)
        varies = any(node.inputs & ((1 << first) - 1) for node in (residual, *place_nodes))
        rows = []
        for point in points if varies else points[:1]:
            coordinates, uses = iter(locate(point)), []
            for probe in relation.probes:
                where = point.copy()
                for variable in probe.unknown.args:
                    where[self._variables.index(variable)] = next(coordinates)
                uses.append(_Use(*self._jet(probe), where))
            rows.append(_Row(tape, point, uses, ctx.prec))
        return rows

    def _jet(self, probe: Probe) -> tuple[Tape, list[int]]:
        key = (probe.unknown.name, probe.orders)
        if key not in self._jets:
            node = self._nodes[probe.unknown.name]
            for variable, order in zip(probe.unknown.args, probe.orders, strict=True):
                for _ in range(order):
                    node = node.diff(self.size + self._variables.index(variable))
            used = [index for index in range(self.size) if node.diff(index) is not ZERO]
            self._jets[key] = Tape([node, *map(node.diff, used)]), used
        return self._jets[key]
