"""The sources that `auto` runs. To add one, write a `search.state.Source` and list it here."""

from __future__ import annotations

from ses_ray.search.sources import (
    approximations,
    envelopes,
    evolution,
    faces,
    families,
    given,
    harmonics,
    roots,
    special,
    split,
    terms,
    tracks,
    values,
)
from ses_ray.search.state import Search, Source

SOURCES: dict[str, Source] = {
    "neighbour": given.propose_neighbour,
    "ansatz": given.propose_ansatz,
    "roots": roots.propose,
    "harmonics": harmonics.propose,
    "terms": terms.propose,
    "special": special.propose,
    "values": values.propose,
    "families": families.propose,
    "faces": faces.propose,
    "split": split.propose,
    "products": terms.propose_products,
    "tracks": tracks.propose,
    "lifts": faces.propose_richer,
    "slopes": values.propose_integrals,
    "envelopes": envelopes.propose,
    "approximations": approximations.propose,
    "evolution": evolution.propose,
}


def schedule(search: Search) -> dict[str, Source]:
    """The sources in the order that suits this kind of problem."""
    problem, names = search.problem, list(SOURCES)
    linear = all(form.linear for form in search.collocation.forms)
    if not linear and len(problem.variables) == 1:
        # A sum of terms is one solution, where the numerical ones may be several.
        names.insert(names.index("values"), names.pop(names.index("terms")))
    elif not linear and len(problem.variables) > 1 and len(problem.unknowns) > 1:
        names.insert(names.index("terms"), names.pop(names.index("split")))
    return {name: SOURCES[name] for name in names}
