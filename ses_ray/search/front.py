"""The approximations worth reporting when no closed form was found."""

from __future__ import annotations

import numpy as np

from ses_ray.core.residual import Residual
from ses_ray.search.state import Candidate, Search

_MOST = 12
_USABLE = 0.1
_GAIN = 1.5


def _against_the_problem(search: Search, candidates: list[Candidate]) -> list[Candidate]:
    """A misfit is relative to the fit's own terms, so a fit far larger than the problem's numbers can hide anything."""
    values = search.trainer.jets([candidate.network for candidate in candidates], search.fine_residual)[:, :, 0]
    excess = (np.abs(values.numpy()).max(2) / search.collocation.amplitudes).max(1)
    return [c._replace(misfit=c.misfit * max(1, times)) for c, times in zip(candidates, excess.tolist(), strict=True)]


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
    elif candidates and search.problem.variables:
        candidates = _against_the_problem(search, candidates)
    front: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: (candidate.network.size, candidate.misfit)):
        if candidate.misfit < (front[-1].misfit / _GAIN if front else _USABLE):
            front.append(candidate)
    while len(front) > _MOST:
        del front[1 + int(np.argmin([a.misfit / b.misfit for a, b in zip(front, front[1:-1], strict=False)]))]
    return front
