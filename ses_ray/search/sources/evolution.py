"""The last resort: a population that is grown and pruned at random, on the numerical values where there are any."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ses_ray.core.network import Network
from ses_ray.operators.arrays import to_float
from ses_ray.search.population import evolve
from ses_ray.search.state import Search

_GENERATIONS = 30
"""The fixed effort of one restart."""
_PROMISING = 1e-17


def propose(search: Search) -> Iterator[Sequence[Network]]:
    if not search.problem.variables:
        return
    seeds = [
        candidate.network.map_weights(lambda w: w if isinstance(w, float) or w == 1 else to_float(w))
        for candidate in search.fits
    ]
    numerical = next((found for found in search.numerical() if found.error < 1e-11), None)
    residual = (
        numerical.residual(search.collocation.scatter(32 * len(numerical.box), search.rng, numerical.box))
        if numerical
        else search.residual
    )
    for fits in itertools.islice(evolve(search, residual, seeds), None if search.endless else _GENERATIONS):
        if search.approximations:
            search.approximations += [fit.network for fit in fits]
        yield [fit.network for fit in fits if not numerical or fit.loss < _PROMISING]
