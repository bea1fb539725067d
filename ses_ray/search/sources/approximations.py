"""Short approximations of the numerical solution, for a problem that has shown no closed form so far."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network, joined
from ses_ray.search.growth import Target, rationals, series, unit_sums
from ses_ray.search.state import Search

_TERMS = 9
_DEGREES = 20
_PROMISING = 1e-8
_POLISH = Effort(steps=24, damping=1e-10)


def _streams(target: Target) -> Iterator[Network]:
    if target.points.shape[1] == 1:
        yield from (fit.network for fit in target.fit(list(rationals(target, _DEGREES)), _POLISH))
        yield from unit_sums(target, _TERMS)
    else:
        yield from series(target)


def propose(search: Search) -> Iterator[Sequence[Network]]:
    numerical = search.benchmark
    if numerical is None:
        return
    points = search.even_points(120 if len(numerical.box) == 1 else 1200)
    targets = [Target(search, points, values) for values in numerical.values(points)]
    fronts: list[list[tuple[int, float, Network]]] = [[] for _ in targets]
    streams = [
        _streams(target) if unknown.args else iter([Network(points.shape[1], (), ({0: float(target.values[0])},))])
        for unknown, target in zip(search.problem.unknowns, targets, strict=True)
    ]
    for networks in itertools.zip_longest(*streams):
        for front, target, network in zip(fronts, targets, networks, strict=True):
            if network is not None:
                front.append((network.size, search.trainer.misfits([network], target.residual)[0], network))
        # A system's row pairs each new formula with the best of the others' that are no longer.
        for size in {network.size for network in networks if network is not None} if all(fronts) else ():
            best = [min(front, key=lambda fit: (max(fit[0], size), fit[1])) for front in fronts]  # noqa: B023
            whole = joined([network for _, _, network in best])
            if search.vocabulary.allows(whole):
                search.approximations.append(whole)
                if np.max([misfit for _, misfit, _ in best]) < _PROMISING and size < 45:
                    yield [whole]
