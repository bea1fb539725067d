"""A problem's relations with a solution put in."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping

import sympy as sp

from ses_ray.problem.model import Probe, Problem, Relation, Solution, Unknown
from ses_ray.verify.hazards import Hazard, hazards
from ses_ray.verify.trees import defined, derivative, minus, nodes, put, symbols


class Substitution:
    def __init__(self, problem: Problem, solution: Solution) -> None:
        self.problem = problem
        self.solution = {name: defined(sp.S(value)) for name, value in solution.items()}
        self.decimals = [node for node in nodes(self.solution.values()) if node.is_Float]
        self._readings: dict[Probe, sp.Expr] = {}

    def field(self, probe: Probe) -> sp.Expr:
        """The derivative that a probe reads, over the whole domain."""
        return derivative(self.solution[probe.unknown.name], probe.unknown.args, probe.orders)

    def place(self, probe: Probe) -> dict[sp.Symbol, sp.Expr]:
        """The arguments that a probe fixes or moves."""
        return {variable: at for variable, at in zip(probe.unknown.args, probe.at, strict=True) if at != variable}

    def readings(self, relation: Relation) -> dict[sp.Expr, sp.Expr]:
        for probe in relation.probes:
            if probe not in self._readings:
                self._readings[probe] = put(self.field(probe), self.place(probe))
        return {probe.symbol: self._readings[probe] for probe in relation.probes}

    def residual(self, relation: Relation, readings: Mapping[sp.Expr, sp.Expr] | None = None) -> sp.Expr:
        return put(defined(minus(relation.left, relation.right)), readings or self.readings(relation))

    def hazards(self, relations: Iterable[Relation]) -> list[Hazard]:
        """Those that the relations add to the solution's own."""
        found = []
        for relation in relations:
            for probe in relation.probes:
                if any(map(symbols, self.place(probe).values())):  # as in y(x - 1), which may leave the domain
                    moved = put(self.solution[probe.unknown.name], self.place(probe))
                    found += hazards([moved], self.problem.domain)
            typed = hazards(map(defined, (*relation.guards, relation.left, relation.right)), self.problem.domain)
            readings = self.readings(relation) if typed else {}
            found += [hazard._replace(margin=put(hazard.margin, readings)) for hazard in typed]
        return found

    def orders(self, unknown: Unknown) -> list[tuple[int, ...]]:
        """The derivatives of an unknown that the equations take, and all below them."""
        taken = [p.orders for equation in self.problem.equations for p in equation.probes if p.unknown == unknown]
        lower = (itertools.product(*(range(order + 1) for order in orders)) for orders in taken)
        return sorted({(0,) * len(unknown.args), *itertools.chain(*lower)})
