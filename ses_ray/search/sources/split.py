"""A system, one unknown at a time: find one from its own relations, put it in, and solve what is left."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ses_ray.core.network import Network
from ses_ray.search.auto import run_sources
from ses_ray.search.sources import faces, terms
from ses_ray.search.state import Search, Source
from ses_ray.search.subproblems import alone, given

_ALONE: dict[str, Source] = {"terms": terms.propose, "faces": faces.propose, "lifts": faces.propose_richer}
_MOST_TRIES = 2


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem = search.problem
    if len(problem.unknowns) < 2 or len(problem.variables) < 2:
        return
    # Values on faces across more variables pin a formula down better.
    evidence = [
        {face.axis for face in search.clues.faces if face.unknown == index and face.value != 0}
        for index in range(len(problem.unknowns))
    ]
    ranked = sorted(
        zip(evidence, problem.unknowns, strict=True),
        key=lambda pair: (-len(pair[0]), alone(problem, pair[1]).conditions[0].right.count_ops() if pair[0] else 0),
    )
    for axes, unknown in ranked[:_MOST_TRIES]:
        part = search.about(alone(problem, unknown))
        if len(axes) < 2 and not part.problem.equations:
            continue
        for first in itertools.islice(run_sources(part, _ALONE), 1):
            known = part.solution(first.network)
            rest = search.about(given(problem, unknown, known[unknown.name]))
            for second in run_sources(
                rest,
                {"terms": terms.propose, "split": propose, "faces": faces.propose, "products": terms.propose_products},
            ):
                solution = {**known, **rest.solution(second.network)}
                yield [search.network([solution[other.name] for other in problem.unknowns])]
