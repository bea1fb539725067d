"""Runs sources of proposals in turn: trains what they propose, and hands on what fits to working precision."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence

from sympy.polys.polyerrors import BasePolynomialError

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.rewrites.prune import prune
from ses_ray.search.state import HIT, Candidate, Search, Source

_LOG = logging.getLogger(__name__)
_TRAIN = Effort(steps=40, progress=0.2, patience=1, enough=1e-25, damping=1e-6)
_CLOSE = 1e-14
"""A loss below this on the few training points is worth a refit on the many."""
_MOST_HITS = 3


def run_sources(search: Search, sources: Mapping[str, Source]) -> Iterator[Candidate]:
    """The caller adds to `search.solutions` what it accepts, and that ends the search."""
    for name, source in sources.items():
        for networks in _proposals(search, name, source):
            for network, misfit in _hits(search, [n for n in networks if search.vocabulary.allows(n)], name):
                yield Candidate(network, misfit, name)
                if search.solutions and not search.seeks_all:
                    return
            if search.deadline.passed:
                return
        if search.solutions or search.deadline.passed:
            return


def _proposals(search: Search, name: str, source: Source) -> Iterator[Sequence[Network]]:
    """A source guesses, so a problem may defeat its algebra. That ends the source, and not the search."""
    try:
        yield from source(search)
    except (ArithmeticError, ValueError, TypeError, NotImplementedError, BasePolynomialError):
        _LOG.debug("source %s gave up", name, exc_info=True)


def _hits(search: Search, networks: Sequence[Network], source: str) -> Iterator[tuple[Network, float]]:
    fine = search.fine_residual
    misfits = search.trainer.misfits(networks, fine)
    scored = list(zip(networks, misfits, strict=True))
    if networks and min(misfits) > 1e-13 and search.problem.variables:
        fits = search.fit(networks, effort=_TRAIN)
        close = [fit.network for fit in fits if fit.loss < _CLOSE]
        trained = [fit.network for fit in [*search.fit(close, fine, _TRAIN), *(f for f in fits if f.loss >= _CLOSE)]]
        scored = list(zip(trained, search.trainer.misfits(trained, fine), strict=True))
    search.remember([Candidate(network, misfit, source) for network, misfit in scored])
    hits = [(network, misfit) for network, misfit in scored if misfit < HIT]
    if not search.problem.variables:
        yield from hits
        return
    for network, misfit in sorted(hits, key=lambda hit: (hit[1] > 1e-13, hit[0].size))[:_MOST_HITS]:
        (fit,) = search.fit([network], fine, Effort(steps=0))
        yield prune(search, network, fine, 30 * fit.loss + 1e-29), misfit
