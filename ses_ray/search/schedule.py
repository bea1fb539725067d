"""The sources that `auto` runs. To add one, write a `search.state.Source` and list it here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ses_ray.core.network import Network
from ses_ray.search.auto import run_sources
from ses_ray.search.frames import framed, natural_frame, to_frame
from ses_ray.search.sources import (
    approximations,
    cauchy,
    characteristics,
    envelopes,
    evolution,
    faces,
    families,
    given,
    harmonics,
    integrals,
    isolation,
    roots,
    special,
    split,
    terms,
    tracks,
    values,
)
from ses_ray.search.state import Search, Source

_NOT_REFRAMED = ("reframed", "approximations", "evolution")


def propose_reframed(search: Search) -> Iterator[Sequence[Network]]:
    """The other sources, on the problem in its natural origin and units."""
    if frame := natural_frame(search.problem):
        inner = search.about(framed(search.problem, frame))
        sources = {name: source for name, source in schedule(inner).items() if name not in _NOT_REFRAMED}
        for candidate in run_sources(inner, sources):
            formulas = inner.solution(candidate.network).values()
            yield [search.network([formula.xreplace(to_frame(frame)) for formula in formulas])]


SOURCES: dict[str, Source] = {
    "neighbour": given.propose_neighbour,
    "ansatz": given.propose_ansatz,
    "roots": roots.propose,
    "isolation": isolation.propose,
    "harmonics": harmonics.propose,
    "terms": terms.propose,
    "special": special.propose,
    "values": values.propose,
    "families": families.propose,
    "waves": cauchy.propose_waves,
    "faces": faces.propose,
    "integrals": integrals.propose,
    "variation": special.propose_forced,
    "split": split.propose,
    "reframed": propose_reframed,
    "products": terms.propose_products,
    "together": terms.propose_together,
    "tracks": tracks.propose,
    "characteristics": characteristics.propose,
    "carried": cauchy.propose_carried,
    "superposed": cauchy.propose_superposed,
    "lifts": faces.propose_richer,
    "polar": values.propose_polar,
    "envelopes": envelopes.propose,
    "approximations": approximations.propose,
    "evolution": evolution.propose,
}


def schedule(search: Search) -> dict[str, Source]:
    """The sources in the order that suits this kind of problem."""
    problem, names = search.problem, list(SOURCES)

    def advance(name: str, before: str) -> None:
        names.remove(name)
        names.insert(names.index(before), name)

    if not all(form.linear for form in search.collocation.forms):
        if len(problem.variables) == 1:
            advance("terms", before="families")
            advance("split", before="special")
        elif len(problem.unknowns) > 1:
            advance("split", before="terms")
    if families.parameter_axes(search):
        advance("reframed", before="families")
    return {name: SOURCES[name] for name in names}
