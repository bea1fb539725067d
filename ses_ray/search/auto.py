"""Runs sources of proposals in turn: trains what they propose, and hands on what fits to working precision."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sympy.polys.polyerrors import BasePolynomialError

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.rewrites.prune import tightened
from ses_ray.search.state import HIT, Candidate, Search, Source

_LOG = logging.getLogger(__name__)
_TRAIN = Effort(steps=40, progress=0.2, patience=1, enough=1e-25, damping=1e-6)
_CLOSE = 1e-14
"""A loss below this on the few training points is worth a refit on the many."""
_MOST_HITS = 3
_SOURCE_SHARE = 0.5
"""Of the time left, for any source but the last."""


def run_sources(search: Search, sources: Mapping[str, Source]) -> Iterator[Candidate]:
    """The caller adds to `search.solutions` what it accepts, and that ends the search."""
    whole = search.deadline
    for position, (name, source) in enumerate(sources.items(), 1):
        if search.solutions or whole.passed:
            return
        share = 1 if position == len(sources) or not search.problem.variables else _SOURCE_SHARE
        search.deadline, candidates = whole.within(share * whole.left), _candidates(search, name, source)
        while candidate := search.deadline.attempt(partial(next, candidates, None)):
            yield candidate
            if search.solutions and not search.seeks_all:
                break
        search.deadline = whole


def _candidates(search: Search, name: str, source: Source) -> Iterator[Candidate]:
    """A source guesses, so a problem may defeat its algebra. That ends the source, and not the search."""
    try:
        for proposal in source(search):
            if not isinstance(proposal, Candidate):
                yield from _hits(search, [n for n in proposal if search.vocabulary.allows(n)], name)
            elif search.vocabulary.allows(proposal.network):
                yield proposal._replace(source=name)
    except (ArithmeticError, ValueError, TypeError, NotImplementedError, BasePolynomialError):
        _LOG.debug("source %s gave up", name, exc_info=True)


def _hits(search: Search, networks: Sequence[Network], source: str) -> Iterator[Candidate]:
    if not networks:
        return
    fine = search.fine_residual
    misfits = search.trainer.misfits(networks, fine)
    if min(misfits) > 1e-13 and (search.problem.variables or any(network.units for network in networks)):
        fits = search.fit(networks, effort=_TRAIN)
        close = search.fit([fit.network for fit in fits if fit.loss < _CLOSE], fine, _TRAIN)
        networks = [fit.network for fit in [*close, *(fit for fit in fits if fit.loss >= _CLOSE)]]
        misfits = search.trainer.misfits(networks, fine)
    scored = [Candidate(network, misfit, source) for network, misfit in zip(networks, misfits, strict=True)]
    search.remember(scored)
    hits = [candidate for candidate in scored if candidate.misfit < HIT]
    if not search.problem.variables:
        yield from hits
        return
    for hit in sorted(hits, key=lambda hit: (hit.misfit > 1e-13, hit.network.size))[:_MOST_HITS]:
        yield hit._replace(network=tightened(search, hit.network, fine))
