"""The origin and unit of each variable in which a problem is simplest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import sympy as sp

from ses_ray.problem.model import Problem, Relation

Frame = Mapping[sp.Symbol, tuple[sp.Expr, sp.Expr]]
"""An origin and a unit: the problem's variable is `origin + unit * new`."""
_MOST_ORIGINS = 3


def _nodes(expressions: list[sp.Expr]) -> int:
    return sum(1 for expression in expressions for _ in sp.preorder_traversal(expression))


def _lines(expressions: list[sp.Expr], variable: sp.Symbol) -> Counter[tuple[sp.Expr, sp.Expr]]:
    """The root and slope of each sum that is linear in the variable alone, as far as it holds numbers."""
    found: Counter[tuple[sp.Expr, sp.Expr]] = Counter()
    for total in sp.ordered(set().union(*(expression.atoms(sp.Add) for expression in expressions))):
        level = sp.Add(*(term for term in total.args if term.is_number))
        slopes = [term.as_independent(variable, as_Add=False) for term in total.args if term.has(variable)]
        if level != 0 and len(slopes) == 1 and slopes[0][1] == variable and slopes[0][0].is_number:
            found[-level / slopes[0][0], abs(slopes[0][0])] += 1
    return found


def natural_frame(problem: Problem) -> Frame:
    """Empty if no shift makes the relations shorter, or brings a condition to 0 at no cost."""
    frame = {}
    for variable in problem.variables:
        sides = [
            side for relation in problem.relations for side in (relation.left, relation.right) if side.has(variable)
        ]
        probes = [probe for relation in problem.conditions for probe in relation.probes]
        places = {
            at
            for probe in probes
            for arg, at in zip(probe.unknown.args, probe.at, strict=True)
            if arg == variable and at.is_number
        }
        options = [(root, 1 / slope) for (root, slope), _ in _lines(sides, variable).most_common(_MOST_ORIGINS)]
        options += [(place, sp.S.One) for place in places if len(places) == 1 and place != 0]

        def cost(option: tuple[sp.Expr, sp.Expr]) -> float:
            moved = [side.xreplace({variable: option[0] + option[1] * variable}) for side in sides]  # noqa: B023
            return _nodes(moved) + (option[0] not in places)  # noqa: B023

        if options and (best := min([(sp.S.Zero, sp.S.One), *options], key=cost)) != (0, 1):
            frame[variable] = best
    return frame


def to_frame(frame: Frame) -> dict[sp.Symbol, sp.Expr]:
    """The new variables in terms of the problem's, under the same names."""
    return {variable: sp.expand_mul((variable - origin) / unit) for variable, (origin, unit) in frame.items()}


def framed(problem: Problem, frame: Frame) -> Problem:
    old, new = {v: origin + unit * v for v, (origin, unit) in frame.items()}, to_frame(frame)

    def place(variable: sp.Symbol, at: sp.Expr) -> sp.Expr:
        return sp.expand_mul(new.get(variable, variable).xreplace({variable: at.xreplace(old)}))

    def moved(relation: Relation) -> Relation:
        probes = tuple(replace(p, at=tuple(map(place, p.unknown.args, p.at))) for p in relation.probes)
        units = {
            p.symbol: p.symbol
            / sp.Mul(*(frame[v][1] ** k for v, k in zip(p.unknown.args, p.orders, strict=True) if v in frame))
            for p in relation.probes
        }
        return Relation(
            relation.text, relation.left.xreplace(old | units), relation.right.xreplace(old | units), probes
        )

    domain = {v: (place(v, low), place(v, high)) for v, (low, high) in problem.domain.items()}
    return Problem(
        problem.unknowns, domain, tuple(map(moved, problem.equations)), tuple(map(moved, problem.conditions))
    )
