"""Whether a problem that could be read also makes sense, and what its author should be told."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp

from ses_ray.problem.errors import ProblemError, excerpt
from ses_ray.problem.model import Probe, Problem, Relation
from ses_ray.problem.printing import format_expression, signature


def _function_probes(relation: Relation) -> list[Probe]:
    return [probe for probe in relation.probes if probe.at]


def is_condition(relation: Relation) -> bool:
    """Whether it takes its unknown functions only at fixed places, or along curves such as u(x, x)."""
    probes = _function_probes(relation)
    return bool(probes) and all(len(sp.Tuple(*probe.at).free_symbols) < len(probe.at) for probe in probes)


def _is_swapped(probe: Probe) -> bool:
    places = dict(zip(probe.unknown.args, probe.at, strict=True))
    return any(place in places and places[place] != place for place in probe.at)


def check_relation(relation: Relation) -> None:
    probes = _function_probes(relation)
    swapped = [probe for probe in probes if _is_swapped(probe)]
    if probes and len(swapped) == len(probes):
        raise ProblemError(
            f"{swapped[0].symbol} has its arguments in another order than {signature(swapped[0].unknown)}"
        )
    if is_condition(relation):
        free = {probe.symbol for probe in relation.probes} | sp.Tuple(*(z for p in probes for z in p.at)).free_symbols
        fixed = {variable for probe in probes for variable in probe.unknown.args} - free
        if stray := sorted(map(str, relation.residual.free_symbols & fixed)):
            raise ProblemError(f'"{excerpt(relation.text)}" fixes {stray[0]}, so put its value in its place')


def fixed_places(relations: Sequence[Relation], variable: sp.Symbol) -> list[sp.Expr]:
    pairs = (pair for r in relations for probe in r.probes for pair in zip(probe.unknown.args, probe.at, strict=True))
    return [place for argument, place in pairs if argument == variable and place.is_number]


def _orders(problem: Problem) -> dict[sp.Symbol, dict[str, int]]:
    """The highest order of each unknown in each variable that the equations differentiate by."""
    orders: dict[sp.Symbol, dict[str, int]] = {}
    for probe in (probe for equation in problem.equations for probe in equation.probes):
        for variable, order in zip(probe.unknown.args, probe.orders, strict=True):
            if order:
                highest = orders.setdefault(variable, {})
                highest[probe.unknown.name] = max(order, highest.get(probe.unknown.name, 0))
    return orders


def determines_constants(problem: Problem) -> bool:
    """Whether it is an ordinary differential problem with a relation to spare for each unknown constant."""
    varying = [e for e in problem.equations if _function_probes(e) or e.residual.has(*problem.variables)]
    functions = [unknown for unknown in problem.unknowns if unknown.args]
    return len(_orders(problem)) == 1 and len(varying) <= len(functions) and not shortfall(problem)


def shortfall(problem: Problem) -> str | None:
    """Why the solution is probably one of many, by counting."""
    if problem.data:
        return None
    orders, functions = _orders(problem), sum(bool(unknown.args) for unknown in problem.unknowns)
    wanted = functions or len(problem.unknowns)
    if len(problem.equations) + (0 if functions else len(problem.conditions)) < wanted:
        return f"too few equations ({len(problem.equations)} for {wanted} unknowns), so a solution is one of many"
    if len(orders) == 1:
        needed = sum(next(iter(orders.values())).values()) + len(problem.unknowns) - len(problem.equations)
        if len(problem.conditions) < needed:
            return f"too few conditions ({len(problem.conditions)} of {needed}), so a solution is one of many"
    for variable, highest in orders.items() if len(orders) > 1 else ():
        given, needed = sum(bool(fixed_places([c], variable)) for c in problem.conditions), max(highest.values())
        if given < needed:
            return f"too few conditions in {variable} ({given} of {needed}), so a solution may be one of many"
    return None


def remarks(problem: Problem) -> list[str]:
    notes = [note] if (note := shortfall(problem)) else []
    if problem.domain and len(problem.equations) > len(problem.unknowns):
        notes.append("there are more equations than unknowns; a condition names its place, as in y(0) = 1")
    for variable, (low, high) in problem.domain.items():
        places = set(fixed_places(problem.relations, variable)) - {low, high}
        if outside := [place for place in places if not low.evalf() <= place.evalf() <= high.evalf()]:
            notes.append(f"a condition at {variable} = {format_expression(min(outside))} lies outside the domain")
    for data in problem.data:
        for variable, column in zip(data.unknown.args, data.inputs.T, strict=True):
            low, high = map(float, problem.domain[variable])
            if count := int(((column < low) | (column > high)).sum()):
                notes.append(f"{count:,} rows of the data lie outside the domain of {variable}")
    return notes
