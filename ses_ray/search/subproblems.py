"""Smaller problems cut from a larger one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import sympy as sp

from ses_ray.problem.model import Probe, Problem, Relation, Unknown


def alone(problem: Problem, unknown: Unknown) -> Problem:
    """The relations that mention no other unknown."""

    def own(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple(r for r in relations if r.probes and all(probe.unknown == unknown for probe in r.probes))

    return Problem((unknown,), problem.domain, own(problem.equations), own(problem.conditions))


def given(problem: Problem, unknown: Unknown, formula: sp.Expr) -> Problem:
    """What is left once one unknown is known."""

    def reduced(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        left = []
        for relation in relations:
            if probes := tuple(probe for probe in relation.probes if probe.unknown != unknown):
                known = {probe.symbol: probe.of(formula) for probe in relation.probes if probe.unknown == unknown}
                left.append(
                    Relation(relation.text, relation.left.xreplace(known), relation.right.xreplace(known), probes)
                )
        return tuple(left)

    others = tuple(other for other in problem.unknowns if other != unknown)
    return Problem(others, problem.domain, reduced(problem.equations), reduced(problem.conditions))


def sliced(problem: Problem, values: Mapping[sp.Symbol, sp.Expr]) -> Problem:
    """The problem with some variables, in which nothing is differentiated, fixed."""
    unknowns = {u: replace(u, args=tuple(a for a in u.args if a not in values)) for u in problem.unknowns}

    def cut(relation: Relation) -> Relation:
        probes = []
        for probe in relation.probes:
            kept = [index for index, argument in enumerate(probe.unknown.args) if argument not in values]
            orders, at = (probe.orders[i] for i in kept), (probe.at[i].xreplace(values) for i in kept)
            probes.append(replace(probe, unknown=unknowns[probe.unknown], orders=tuple(orders), at=tuple(at)))
        return Relation(relation.text, relation.left.xreplace(values), relation.right.xreplace(values), tuple(probes))

    domain = {variable: ends for variable, ends in problem.domain.items() if variable not in values}
    return Problem(
        tuple(unknowns.values()), domain, tuple(map(cut, problem.equations)), tuple(map(cut, problem.conditions))
    )


def pinned(unknown: Unknown, orders: tuple[int, ...], at: tuple[sp.Expr, ...], value: sp.Expr) -> Relation:
    """A condition on one derivative at one point."""
    symbol = sp.Dummy(real=True)
    return Relation(f"{unknown.name}{orders}{at} = {value}", symbol, value, (Probe(symbol, unknown, orders, at),))


def normalised(problem: Problem) -> Problem | None:
    """Where 0 solves the problem, the same with a condition that rules 0 out; else None."""
    functions = [unknown for unknown in problem.unknowns if unknown.args]
    for relation in reversed(problem.relations):
        if (
            relation.residual.xreplace({probe.symbol: sp.S.Zero for probe in relation.probes if probe.unknown.args})
            != 0
        ):
            return None
    if not functions:
        return None
    # Off the nodes of any low mode.
    at = tuple(
        low + (high - low) * sp.Rational(23, 61) for low, high in map(problem.domain.__getitem__, functions[0].args)
    )
    return replace(problem, conditions=(*problem.conditions, pinned(functions[0], (0,) * len(at), at, sp.S.One)))
