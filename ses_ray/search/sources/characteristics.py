"""A first-order equation in two variables, along its characteristics: a family of ODEs, and the way back from it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import sympy as sp

from ses_ray.core.network import Network
from ses_ray.problem.model import Probe, Problem, Relation, Unknown
from ses_ray.search.auto import run_sources
from ses_ray.search.clues import Face
from ses_ray.search.sources import families
from ses_ray.search.sources.isolation import isolated
from ses_ray.search.state import Search
from ses_ray.search.subproblems import pinned

_MOST = 8
_REACH = sp.Rational(1, 4)
"""Of the domain. Characteristics may cross or blow up farther on, and their formula shows as well on a part."""


def _paths(search: Search, face: Face, level: sp.Symbol) -> Problem | None:
    """The place and the value along the path that leaves the face at `x`, where the value is `level`."""
    problem, relation = search.problem, search.clues.equations[0].relation
    t, x = problem.variables[face.axis], problem.variables[1 - face.axis]
    place, value = (Unknown(name, (t, x, level)) for name in ("place", "value"))
    symbols = {probe.orders[:: 1 if face.axis == 0 else -1]: probe.symbol for probe in relation.probes}
    u, u_t, u_x = (symbols.get(orders, sp.Dummy(real=True)) for orders in ((0, 0), (1, 0), (0, 1)))
    lead, speed = relation.residual.diff(u_t), relation.residual.diff(u_x)
    if lead == 0 or lead.has(u_t, u_x) or speed.has(u_t, u_x):
        return None
    here = sp.Dummy(real=True)
    reads = (Probe(here, place, (0, 0, 0), place.args), Probe(u, value, (0, 0, 0), value.args))
    equations = []
    for unknown, top in ((place, speed), (value, -relation.residual.xreplace({u_t: 0, u_x: 0}))):
        slope, right = Probe(sp.Dummy(real=True), unknown, (1, 0, 0), unknown.args), (top / lead).xreplace({x: here})
        equations.append(
            Relation(unknown.name, slope.symbol, right, (slope, *(p for p in reads if right.has(p.symbol))))
        )
    starts = tuple(
        pinned(unknown, (0, 0, 0), (face.place, x, level), at) for unknown, at in ((place, x), (value, level))
    )
    far, (low, high) = max(problem.domain[t], key=lambda end: abs(end - face.place)), problem.domain[x]
    size = sp.Rational(f"{search.collocation.amplitudes[0]:.2g}")
    domain = {
        t: tuple(sorted((face.place, face.place + _REACH * (far - face.place)))),
        x: ((2 * low + 3 * high) / 5, (low + 9 * high) / 10),
        level: (size / 4, 3 * size / 4),
    }
    return Problem((place, value), domain, tuple(equations), starts)


def _plain(formula: sp.Expr) -> sp.Expr:
    """With fractions for the decimals that are simple ones, so that terms cancel."""
    near = {number: sp.Rational(number).limit_denominator(1000) for number in formula.atoms(sp.Float)}
    return formula.xreplace({number: r for number, r in near.items() if abs(r - number) < 1e-9 * abs(number)})


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem, clues, level = search.problem, search.clues, sp.Dummy(real=True)
    if len(problem.variables) != 2 or not len(problem.unknowns) == len(clues.equations) == clues.order == 1:
        return
    for face in sorted(clues.faces, key=lambda face: face.value.is_number)[:2]:
        if (paths := _paths(search, face, level)) is None:
            continue
        inner, x, origin = search.about(paths), problem.variables[1 - face.axis], sp.Dummy(real=True)
        for found in itertools.islice(run_sources(inner, {"families": families.propose}), 1):
            place, value = (
                _plain(formula).xreplace({level: face.value}).xreplace({x: origin})
                for formula in inner.solution(found.network).values()
            )
            origins = itertools.islice(isolated(place - x, origin), _MOST) if value.has(origin) else [x]
            formulas = (value.xreplace({origin: sp.factor_terms(start)}) for start in origins)
            yield [search.network([formula]) for formula in formulas if not formula.has(sp.I, sp.zoo, sp.nan)]
