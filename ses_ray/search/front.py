"""The approximations worth reporting when no closed form was found."""

from __future__ import annotations

import numpy as np

from ses_ray.core.residual import Residual
from ses_ray.search.state import Candidate, Search

_MOST = 12
_USABLE = 0.1
_GAIN = 1.5


def best_approximations(search: Search) -> list[Candidate]:
    """The front of size against the distance from the numerical solution, or without one against the misfit."""
    candidates = list(search.fits)
    if search.approximations:
        numerical = search.benchmark
        assert numerical
        candidates += [Candidate(network, np.nan, "approximations") for network in search.approximations]
        points = search.even_points(700 if len(numerical.box) == 1 else 1500)
        truth = numerical.values(points)
        values = search.trainer.jets([c.network for c in candidates], Residual(numerical.residual(points).blocks[:1]))[
            :, :, 0
        ]
        sizes = np.linalg.norm(truth, axis=1)
        errors = (np.linalg.norm(values.numpy() - truth, axis=2) / np.where(sizes, sizes, sizes.max())).max(1)
        errors = np.maximum(np.nan_to_num(errors, nan=np.inf), numerical.error)
        candidates = [c._replace(misfit=e, estimated_error=e) for c, e in zip(candidates, errors.tolist(), strict=True)]
    front: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: (candidate.network.size, candidate.misfit)):
        if candidate.misfit < (front[-1].misfit / _GAIN if front else _USABLE):
            front.append(candidate)
    while len(front) > _MOST:
        del front[1 + int(np.argmin([a.misfit / b.misfit for a, b in zip(front, front[1:-1], strict=False)]))]
    return front
