"""A population of small networks: mutate, train, and keep the best of each size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort, Fit
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.search.mutations import Parent
from ses_ray.search.state import Search

_TRIAL = Effort(steps=12, progress=0.1, patience=1)
_POLISH = Effort(steps=40, progress=0.05, patience=2, enough=1e-24, damping=1e-5)
_RENEWAL = 12
"""Generations without a clear gain after which the population starts anew."""


def front(fits: Sequence[Fit]) -> list[Fit]:
    """Those that beat every smaller one, smallest first."""
    kept: list[Fit] = []
    for fit in sorted(fits, key=lambda fit: (fit.network.size, fit.loss)):
        if fit.loss < (0.9 * kept[-1].loss if kept else np.inf):
            kept.append(fit)
    return kept


def evolve(
    search: Search, residual: Residual, seeds: Sequence[Network] = (), largest: int = 40, renew: bool = True
) -> Iterator[list[Fit]]:
    """After each generation, the fits that joined the front. It ends only with the deadline."""
    problem, rng = search.problem, search.rng
    brood = 40 if search.trainer.device.type == "cpu" else 512
    level = search.collocation.amplitudes.tolist()
    constant = Network(len(problem.variables), (), tuple({0: amplitude} for amplitude in level))
    elite: list[Fit] = []
    parents: dict[Network, Parent] = {}
    children, idle = [constant, *seeds], 0
    while not search.deadline.passed:
        tried = search.fit(children, residual, _TRIAL)
        hopeful = [fit.network for fit in front([*elite, *(fit._replace(loss=fit.loss / 4) for fit in tried)])]
        old = {fit.network for fit in elite}
        fresh = search.fit([network for network in hopeful if network not in old], residual, _POLISH)
        best = min((fit.loss for fit in elite), default=np.inf)
        elite = front([*elite, *fresh]) or [Fit(constant, np.inf)]
        yield [fit for fit in elite if fit.network not in old]
        idle = 0 if elite[-1].loss < best / 4 else idle + 1
        if renew and (idle >= _RENEWAL or elite[-1].loss < 1e-22):
            elite, idle = elite[: rng.integers(1, 4)], 0
        new = [fit.network for fit in elite if fit.network not in parents]
        parents = {fit.network: parents[fit.network] for fit in elite if fit.network in parents}
        parents |= {network: Parent(search, network, _source_values(search, network, residual)) for network in new}
        family = list(parents.values())
        mutants = (family[index].mutant() for index in rng.integers(len(family), size=brood))
        children = [child for child in mutants if child.size <= largest]


def _source_values(search: Search, network: Network, residual: Residual) -> np.ndarray:
    sources = range(network.first_unit + len(network.units))
    exposed = replace(network, outputs=tuple({source: sp.S.One} for source in sources))
    return search.trainer.jets([exposed], residual)[0, :, 0].numpy()
