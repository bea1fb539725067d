"""A system, one unknown at a time: find one from its own relations, put it in, and solve what is left."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ses_ray.core.network import Network
from ses_ray.problem.model import Problem
from ses_ray.search.auto import run_sources
from ses_ray.search.sources import faces, terms, values
from ses_ray.search.state import Search, Source
from ses_ray.search.subproblems import alone, given
from ses_ray.search.terms import terms_of

_MOST_TRIES = 2


def _self_contained(search: Search) -> list[Problem]:
    """Unknowns with an equation of their own, or with values on faces across several variables; the shortest first."""
    found = []
    for index, unknown in enumerate(search.problem.unknowns):
        own = [face for face in search.clues.faces if face.unknown == index and face.value != 0]
        part, axes = alone(search.problem, unknown), len({face.axis for face in own})
        if unknown.args and (part.equations or axes > 1):
            found.append(((-axes, max((len(terms_of(face.value)) for face in own), default=0)), part))
    return [part for _, part in sorted(found, key=lambda pair: pair[0])]


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem = search.problem
    if len(problem.unknowns) < 2 or not problem.variables:
        return
    shared: dict[str, Source] = {"terms": terms.propose, "values": values.propose, "faces": faces.propose}
    for part in map(search.about, _self_contained(search)[:_MOST_TRIES]):
        for first in itertools.islice(run_sources(part, {**shared, "lifts": faces.propose_richer}), 1):
            (unknown,), known = part.problem.unknowns, part.solution(first.network)
            rest = search.about(given(problem, unknown, known[unknown.name]))
            for second in run_sources(rest, {"split": propose, **shared, "products": terms.propose_products}):
                solution = {**known, **rest.solution(second.network)}
                yield [search.network([solution[other.name] for other in problem.unknowns])]
