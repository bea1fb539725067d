"""The relations at fixed points, as functions of a template's parameters."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, arb_mat, ctx

from ses_ray.problem.model import Probe, Problem, Relation
from ses_ray.verify.constants.tape import ZERO, Tape, trace
from ses_ray.verify.constants.template import Template, sample

_NOUGHT = arb(0)
_LOST_BITS = 70
"""A row that loses more than this to cancellation, as in the tail of a `tanh`, is left to the judge."""


def _known(value: arb) -> arb:
    """The midpoint, or 0 where the value is only rounding."""
    return _NOUGHT if 0 in value else value.mid()


class System:
    """Parameters are measured in `scales` and rows by their slopes, so a residual is a relative distance."""

    def __init__(self, problem: Problem, template: Template) -> None:
        self.size = size = len(template.symbols)
        self._variables, self.is_algebraic = problem.variables, not problem.variables
        nodes = trace([*template.symbols, *problem.variables], list(template.forms.values()))
        self._nodes = dict(zip(template.forms, nodes, strict=True))
        self._jets: dict[tuple[str, tuple[int, ...]], tuple[Tape, list[int]]] = {}
        count = min(size + 1, max(3, 6 * size // max(len(problem.relations), 1)))
        points = sample(problem, count)
        self.scales = self._natural_scales(template.values, points)
        self._rows = [row for relation in problem.relations for row in self._relation_rows(relation, points)]
        weighted, noise = [], arb((1, _LOST_BITS - ctx.prec))
        for row in self._rows:
            value, slopes = self._row(row, template.values, {})
            total = sum((abs(_known(slope)) * self.scales[index] for index, slope in slopes.items()), _NOUGHT)
            if value.rad() < total * noise and all(slope.is_finite() for slope in slopes.values()):
                weighted.append((row, (1 / total).mid()))
        self._weighted = weighted

    def __call__(self, values: Sequence[arb]) -> tuple[arb_mat, arb_mat] | None:
        """The residual as a column, and its Jacobian; None where they are not real."""
        residual, jacobian = arb_mat(len(self._weighted), 1), arb_mat(len(self._weighted), self.size)
        computed: dict = {}
        for position, (row, weight) in enumerate(self._weighted):
            value, slopes = self._row(row, values, computed)
            if not value.is_finite():
                return None
            residual[position, 0] = _known(value * weight)
            for index, slope in slopes.items():
                jacobian[position, index] = _known(slope * weight * self.scales[index])
        return residual, jacobian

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

    def _relation_rows(self, relation: Relation, points: list[list[arb]]) -> list[tuple]:
        first = len(self._variables)
        places = [place for probe in relation.probes for place in probe.at]
        symbols = [*self._variables, *(probe.symbol for probe in relation.probes)]
        left, right, *place_nodes = trace(symbols, [relation.left, relation.right, *places])
        residual = left + trace((), [-1])[0] * right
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
                uses.append((*self._jet(probe), where, (probe.unknown.name, probe.orders, probe.at, id(point))))
            rows.append((tape, point, uses))
        return rows

    def _jet(self, probe: Probe) -> tuple[Tape, list[int]]:
        """The probe's value, then its slopes in the listed parameters."""
        key = (probe.unknown.name, probe.orders)
        if key not in self._jets:
            node = self._nodes[probe.unknown.name]
            for variable, order in zip(probe.unknown.args, probe.orders, strict=True):
                for _ in range(order):
                    node = node.diff(self.size + self._variables.index(variable))
            used = [index for index in range(self.size) if node.diff(index) is not ZERO]
            self._jets[key] = Tape([node, *map(node.diff, used)]), used
        return self._jets[key]

    @staticmethod
    def _row(row: tuple, values: Sequence[arb], computed: dict) -> tuple[arb, dict[int, arb]]:
        tape, point, uses = row
        jets = []
        for jet, _, where, key in uses:
            if key not in computed:
                computed[key] = jet([*values, *where])
            jets.append(computed[key])
        value, *partials = tape([*point, *(jet[0] for jet in jets)])
        slopes: dict[int, arb] = {}
        for partial, jet, (_, used, _, _) in zip(partials, jets, uses, strict=True):
            for index, slope in zip(used, jet[1:], strict=True):
                slopes[index] = slopes.get(index, _NOUGHT) + partial * slope
        return value, slopes
