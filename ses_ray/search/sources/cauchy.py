"""Linear problems that evolve from initial values: waves along characteristics, carried shapes, and superposition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from ses_ray.core.network import Network
from ses_ray.problem.model import Problem, Relation
from ses_ray.search.auto import run_sources
from ses_ray.search.dictionary import Dictionary
from ses_ray.search.modes import rates_of
from ses_ray.search.sources import faces, terms, tracks
from ses_ray.search.state import Search
from ses_ray.search.terms import distinct, factors_of, family, monomials, variables_of

_MOST_PARTS = 5


def _start(search: Search) -> tuple[int, list[Relation]] | None:
    """The axis whose conditions all stand at one place, and those conditions."""
    if len(search.problem.variables) < 2 or not all(form.linear for form in search.collocation.forms):
        return None
    for axis in reversed(search.clues.axes):
        forms = [form for form in search.clues.conditions if all(site[axis].is_number for site in form.sites)]
        if len({site[axis] for form in forms for site in form.sites}) == 1:
            return axis, [form.relation for form in forms]
    return None


def _given(relation: Relation) -> sp.Expr:
    return -relation.residual.xreplace({probe.symbol: sp.S.Zero for probe in relation.probes})


def _with_given(relation: Relation, value: sp.Expr) -> Relation:
    slopes = (probe.symbol * relation.residual.diff(probe.symbol) for probe in relation.probes)
    return Relation(relation.text, sp.Add(*slopes), value, relation.probes)


def _solved(search: Search, part: Problem) -> list[sp.Expr] | None:
    inner = search.about(part)
    sources = {"terms": terms.propose, "waves": propose_waves, "faces": faces.propose, "tracks": tracks.propose}
    found = next(run_sources(inner, {**sources, "lifts": faces.propose_richer}), None)
    return list(inner.solution(found.network).values()) if found else None


def propose_waves(search: Search) -> Iterator[Sequence[Network]]:
    """The initial shapes and their integrals, moving at each speed that the equations allow."""
    start, variables = _start(search), search.problem.variables
    if start is None or len(search.clues.axes) != 2:
        return
    axis, (across,) = start[0], set(search.clues.axes) - {start[0]}
    x, t, width = variables[across], variables[axis], search.collocation.widths[across]
    elapsed = t - start[1][0].probes[0].at[start[1][0].probes[0].unknown.args.index(t)]
    (rates,) = rates_of(search, axis, [[(sp.exp(search.clues.bases[across] / width),)]])
    speeds = [sp.Float(rate.real * width) for rate, _ in rates if not rate.imag]
    shapes = distinct(kin for term in search.clues.terms if variables_of(term) == {x} for kin in family(term, 1))
    if len(speeds) > 1 and shapes:
        dictionary = Dictionary(search, search.fine_residual)
        moved = (factors_of(sp.Mul(*shape).xreplace({x: x + speed * elapsed})) for shape in shapes for speed in speeds)
        dictionary.extend([*monomials(search.clues.bases, 2, 2), *moved, *search.modes, *shapes])
        yield list(dictionary.fits(24, tolerance=1e-12))


def propose_carried(search: Search) -> Iterator[Sequence[Network]]:
    """Any function of a transport equation's solutions is one too, so it is enough to carry the variables."""
    problem, start = search.problem, _start(search)
    if start is None or len(problem.equations) != 1 or len(problem.unknowns) != 1 or len(start[1]) != 1:
        return
    (equation,), (condition,) = problem.equations, start[1]
    if _given(equation) != 0 or any(sum(probe.orders) != 1 for probe in equation.probes) or len(condition.probes) > 1:
        return
    shape, origins = _given(condition) / condition.residual.diff(condition.probes[0].symbol), {}
    for variable in sp.ordered(shape.free_symbols):
        carried = Relation(condition.text, condition.probes[0].symbol, variable, condition.probes)
        if shape == variable or (found := _solved(search, replace(problem, conditions=(carried,)))) is None:
            return
        origins[variable] = found[0]
    yield [search.network([shape.xreplace(origins)])]


def propose_superposed(search: Search) -> Iterator[Sequence[Network]]:
    """The sum of what each term of the initial values and the forcing leads to."""
    problem, start = search.problem, _start(search)
    if start is None:
        return
    relations, count = [*problem.equations, *start[1]], len(problem.equations)
    parts = [(k, term) for k, relation in enumerate(relations) for term in sp.Add.make_args(_given(relation)) if term]
    if not 1 < len(parts) <= _MOST_PARTS:
        return
    solutions = []
    for owner, term in parts:
        alone = tuple(_with_given(relation, term * int(k == owner)) for k, relation in enumerate(relations))
        if (found := _solved(search, replace(problem, equations=alone[:count], conditions=alone[count:]))) is None:
            return
        solutions.append(found)
    yield [search.network([sp.Add(*formulas) for formulas in zip(*solutions, strict=True)])]
