"""Forms that came with the problem: the user's ansatz, and a solved neighbour in a sweep."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.builder import ONE, Builder
from ses_ray.core.levenberg import Effort
from ses_ray.core.network import IDENTITY, Network
from ses_ray.operators import UnsupportedError
from ses_ray.operators.arrays import to_float
from ses_ray.problem.model import Solution
from ses_ray.search.state import Search

_STARTS = 48
_ROUNDS = 3


def _template(search: Search, form: Solution) -> Network:
    """Each free constant is one unit, so that it stays one number wherever it appears."""
    problem = search.problem
    affine = {u.name: sum(sp.Dummy() * v for v in (ONE, *u.args)) for u in problem.unknowns if u.name not in form}
    expressions = [{**affine, **form}[unknown.name] for unknown in problem.unknowns]
    builder = Builder(problem.variables)
    for symbol in sp.ordered(set().union(*(e.free_symbols for e in expressions)) - set(problem.variables)):
        builder.name(symbol, builder.add(IDENTITY, {0: 1.0}))
    return builder.network([builder.port(expression) for expression in expressions])


def propose_ansatz(search: Search) -> Iterator[Sequence[Network]]:
    rng, templates = search.rng, [_template(search, form) for form in search.problem.ansatz]
    scales = np.array([1, *search.collocation.amplitudes, *(1 / search.collocation.widths)])
    for spread in range(_ROUNDS if templates else 0):
        starts = []
        for template in templates:
            shape = (_STARTS, len(template.trainable()))
            values = rng.normal(size=shape) * np.exp(spread * rng.normal(size=shape))
            values *= rng.choice(scales, shape) if spread else 1
            starts += [template.with_trainable(row) for row in values.tolist()]
        fits = search.fit(starts, effort=Effort(steps=80, progress=0.03, enough=1e-24))
        yield [fit.network for fit in sorted(fits, key=lambda fit: fit.loss)[:4]]


def propose_neighbour(search: Search) -> Iterator[Sequence[Network]]:
    names, neighbour = [unknown.name for unknown in search.problem.unknowns], search.neighbour
    if not neighbour or set(names) != set(neighbour) or search.seeks_all:
        return
    try:
        network = search.network([neighbour[name] for name in names])
    except UnsupportedError:  # its variables are not this problem's
        return
    yield [network.map_weights(lambda weight: to_float(sp.S(weight)))]
