"""MorphingNet on equations: dense networks of morphing units, pruned and then rewritten."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ses_ray.core.network import Network
from ses_ray.operators.arrays import to_float
from ses_ray.search.morphing.layers import CAPACITIES, dense, kinds
from ses_ray.search.morphing.training import effort_of, pruned_levels
from ses_ray.search.rewrites.editing import LONGEST, nodes
from ses_ray.search.rewrites.recover import recoveries
from ses_ray.search.state import Search

_STARTS_FOR_CONSTANTS = 32
_USABLE_LOSS = 1e-4


def _levels(search: Search) -> list[tuple[float, float]]:
    """A constant starts within its bounds, or without any at a size that varies from one start to the next."""
    levels = []
    for unknown, amplitude in zip(search.problem.unknowns, search.collocation.amplitudes.tolist(), strict=True):
        if unknown.bounds:
            low, high = map(to_float, unknown.bounds)
            levels.append((search.rng.uniform(low, high), (high - low) / 20))
        else:
            levels.append((0.0, amplitude * (1 if unknown.args else 10 ** search.rng.uniform(-0.5, 1.5))))
    return levels


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem, box, rng = search.problem, search.collocation.box, search.rng
    for turn in itertools.count() if search.endless else (0,):
        if not problem.variables:
            yield [dense(problem, box, _levels(search), CAPACITIES[0], None, rng) for _ in range(_STARTS_FOR_CONSTANTS)]
            if search.deadline.passed or turn > 3:
                return
            continue
        # A derivative's rows cost several times a table's, so a capacity joins in only after the smaller have failed.
        for capacity, kind in itertools.product(CAPACITIES[: 1 + turn], kinds(search.vocabulary)):
            start = dense(problem, box, _levels(search), capacity, kind, rng)
            residual = search.collocation.residual(32 + len(start.trainable()) * min(len(box), 2), rng)
            fits = list(pruned_levels(search, start, [residual], effort_of(turn // 2 + 1)))
            yield [fit.network for fit in fits if nodes(fit.network) < LONGEST]
            usable = [fit for fit in fits if fit.loss < _USABLE_LOSS]
            for fit in recoveries(search, usable[-1].network, search.fine_residual) if usable else ():
                yield [fit.network]
            if search.deadline.passed:
                return
