"""Symbolic regression: formulas for a table, from short and rough to long and accurate."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ses_ray.core.network import Network
from ses_ray.search.regression.front import SETTLE, Front, pareto
from ses_ray.search.regression.lattice import input_symbols
from ses_ray.search.regression.rows import split
from ses_ray.search.regression.stages import auto_stages, morphing_stages, tidy
from ses_ray.search.state import Candidate, Search

_SEARCH_SHARE = 0.85
_SHOWN = 8
_ROWS_FOR_RUNNERS_UP = 10_000


def regress(search: Search, method: str) -> Iterator[Candidate]:
    """The front of size against held-out error, for a problem that is only data."""
    (data,) = search.problem.data
    train, held_out = split(data, search.rng)
    searching = replace(search, deadline=search.deadline.within(_SEARCH_SHARE * search.deadline.left))
    front, stages = Front(searching, train, held_out), morphing_stages if method == "morphing" else auto_stages
    with np.errstate(all="ignore"):
        for turn in itertools.count() if search.endless else (0,):
            # A stage yields True where everything quick has had its chance, so that noise may end the search.
            ends = (
                front.exact
                or searching.deadline.passed
                or (may_stop and (turn or front.ample) and front.at_noise_floor())
                for may_stop in stages(front, turn)
            )
            # On a small table noise and structure look alike, so noise ends the search only from the second turn on.
            if front.members[-1].misfit <= front.floor or any(ends):
                break
        front.search = search
        finished = _finish(front)
    yield from finished


def _spread(front: Front) -> list[Candidate]:
    """The best, and the others that gain most for their size."""
    best, members = front.best, list(front.members)
    while len(members) > _SHOWN:
        gains = {k: members[k - 1].misfit / members[k].misfit for k in range(1, len(members)) if members[k] is not best}
        del members[min(gains, key=gains.__getitem__)]
    return [best, *(member for member in members if member is not best)]


def _finish(front: Front) -> list[Candidate]:
    """Tidies the formulas, trains the best on every training row, and scores them all on every held-out row."""
    search, symbols, finished = front.search, input_symbols(front.train), []
    for rank, member in enumerate(_spread(front)):
        rows = front.train[:_ROWS_FOR_RUNNERS_UP] if rank else front.train
        networks: list[Network] = [member.network]
        if not search.deadline.passed:
            networks.insert(0, tidy(front, member.network, symbols, thorough=not rank))
        if member.misfit > front.floor and not (rank and front.exact) and networks[0].trainable():
            effort = replace(SETTLE, steps=4 if len(rows) > 10 * _ROWS_FOR_RUNNERS_UP else 16)
            networks.insert(0, search.trainer.fit(networks[:1], rows.parts(networks[0]), effort, search.deadline)[0][0])
        limit = max(front.floor, member.misfit * 1.3)
        for network in networks:
            error = front.held_out.error(search.trainer, network)
            if (error <= limit or network is member.network) and error + rows.error(search.trainer, network) < np.inf:
                finished.append(member._replace(network=network, misfit=error))
                break
    kept = pareto(finished, front.floor)
    return [candidate._replace(tolerance=front.tolerance(kept[-1].misfit)) for candidate in kept]
