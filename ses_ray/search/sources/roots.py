"""Many starting values, for a problem whose unknowns are all constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.starts import starting_values, within_bounds
from ses_ray.search.state import HIT, Search

_NEWTON = Effort(steps=240, progress=0.02, patience=3, converged=1e-250)
_DECADES = (2, 8, 24)
MOST_ROOTS = 24


def propose(search: Search) -> Iterator[Sequence[Network]]:
    unknowns = search.problem.unknowns
    if search.problem.variables:
        return
    known: list[np.ndarray] = []
    for decades in _DECADES:
        count = 32 * min(len(unknowns), 4) * decades // 2 if decades < 10 else 512
        starts = np.transpose([starting_values(unknown, count, decades, search.rng) for unknown in unknowns])
        networks = [Network(0, (), tuple({0: value} for value in row)) for row in starts.tolist()]
        fits = sorted(search.fit(networks, effort=_NEWTON), key=lambda fit: fit.loss)
        misfits = search.trainer.misfits([fit.network for fit in fits], search.residual)
        roots: list[np.ndarray] = []
        for fit, misfit in zip(fits, misfits, strict=True):
            root = np.array(fit.network.trainable())
            if (
                misfit < HIT
                and all(map(within_bounds, unknowns, root))
                and not any(_same(root, r) for r in roots + known)
            ):
                roots.append(root)
        roots.sort(key=lambda root: (np.abs(root).sum(), -root.sum()))
        roots = roots[: MOST_ROOTS - len(known)]
        yield [networks[0].with_trainable(root.tolist()) for root in roots]
        known += roots if search.solutions else []
        # Roots may lie many orders of magnitude apart, so finding some near 1 is no reason to stop at once.
        if search.solutions and (decades > _DECADES[0] or all(unknown.bounds for unknown in unknowns)):
            return


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    """A repeated root is found to only half the digits, or fewer."""
    return bool(np.abs(first - second).max() <= 1e-6 * np.abs(first).max() + 1e-40)
