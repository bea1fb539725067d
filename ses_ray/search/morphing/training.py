"""Warm-up, penalties and pruning: from one dense network to several sparser ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort, Fit
from ses_ray.core.network import Network
from ses_ray.core.penalty import Penalty
from ses_ray.core.residual import Residual
from ses_ray.search.morphing.units import elementary
from ses_ray.search.rewrites.prune import with_fixed
from ses_ray.search.state import Search

_WARM_UP_STEPS = 200
_FULL = Effort(steps=2000, progress=1e-5, patience=10, converged=1e-28)
_LEVELS = (
    (Penalty(3e-8, 1e-6), 1e-3),
    (Penalty(3e-6, 3e-5), 1e-3),
    (Penalty(3e-6, 1e-3), 1e-3),
    (Penalty(3e-4, 3e-3), 1e-2),
    (Penalty(3e-3, 1e-2), 1e-2),
)
"""Each with the size of a negligible weight. Short fits need the last two to become small enough to rewrite."""


def effort_of(turn: int) -> Effort:
    """Short fits of every capacity come first. Each turn doubles them, up to the paper's limits."""
    return (
        _FULL if turn > 5 else Effort(steps=40 * 2**turn, progress=0.02 / 3**turn, patience=2 + turn, converged=1e-28)
    )


def pruned_levels(search: Search, start: Network, parts: Sequence[Residual], effort: Effort) -> Iterator[Fit]:
    """Ever sparser fits in elementary functions, each refitted without the penalty."""

    def fit(network: Network, effort: Effort) -> Fit:
        return search.trainer.fit([network], parts, effort, search.deadline)[0]

    best = fit(start, replace(effort, steps=min(effort.steps, _WARM_UP_STEPS), damping=1e-1))
    for penalty, negligible in _LEVELS:
        if search.deadline.passed or not np.isfinite(best.loss):
            return
        network = fit(best.network, replace(effort, penalty=penalty)).network
        small = np.flatnonzero(np.abs(network.trainable()) < negligible).tolist()
        sparse = with_fixed(network, dict.fromkeys(small, sp.S.Zero))
        refitted = fit(sparse, effort)
        # The next penalty starts from the shrunken weights, which the refit would have spread out again.
        best = Fit(sparse, refitted.loss)
        if np.isfinite(refitted.loss):
            yield Fit(elementary(refitted.network), refitted.loss)
