"""Solves a problem in one variable numerically, and recognises the values."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.numerical import Numerical
from ses_ray.search.recognition import recognise
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints, U
from ses_ray.search.state import Search

_ACCURATE = 1e-10
_MOST_TURNS = 12
_POLISH = Effort(steps=12, patience=1, damping=1e-9)


def _window(numerical: Numerical, unknown: int, start: float) -> np.ndarray:
    """The stretch about `start` that is worth looking at: a few swings, and not what has died away."""
    x = np.concatenate([np.linspace(*piece.box[0], piece.size) for piece in numerical.pieces])
    slopes = numerical.values(x[:, None], [1])[unknown]
    alive = np.abs(slopes) > 1e-9 * np.abs(slopes).max()
    turns = np.cumsum(np.diff(np.sign(slopes * alive), prepend=0) != 0)
    near = x[alive & (np.abs(turns - turns[np.abs(x - start).argmin()]) <= _MOST_TURNS)]
    return np.array([near.min(), near.max()]) if len(near) > 4 else numerical.box[0]


def _hints(search: Search, numerical: Numerical, unknown: int) -> Hints:
    (x,), clues = search.problem.variables, search.clues
    places = [site[0] for form in clues.conditions for site in form.sites if site[0].is_number]
    noise = max(numerical.error / 10, 4e-16) * len(numerical.pieces) ** 0.5

    def sample(at: np.ndarray) -> np.ndarray:
        points = at[:, None]
        rows = numerical.values(points), numerical.values(points, [1]), noise * numerical.sizes(points)
        return np.array(rows)[:, unknown]

    calls = []
    for relation in search.problem.equations:
        for probe in relation.probes:
            if probe.unknown == search.problem.unknowns[unknown] and not any(probe.orders):
                found = (c for c in relation.residual.atoms(sp.Function, sp.Pow) if c.free_symbols == {probe.symbol})
                calls += [call.xreplace({probe.symbol: U}) for call in sp.ordered(found)]
    curve = Curve(x, _window(numerical, unknown, float(places[0]) if places else numerical.box[0, 0]), sample)
    return Hints(curve, [clues.bases[0], *(x - place for place in places[:1])], clues.parts, clues.terms, calls)


def _formulas(hints: Hints) -> Iterator[list[sp.Expr]]:
    values, _, errors = hints.curve.samples
    if np.ptp(values) <= 100 * errors.max():
        return iter([[sp.Float(values.mean())]])
    return recognise(hints.curve, hints)


def _networks(search: Search, numerical: Numerical) -> Iterator[Sequence[Network]]:
    """An unknown's shortest formula so far is tried with each new one of the others'."""
    streams = [_formulas(_hints(search, numerical, unknown)) for unknown in range(len(search.problem.unknowns))]
    known: list[list[sp.Expr]] = [[] for _ in streams]
    residual = numerical.residual(search.collocation.scatter(48, search.rng, numerical.box))
    while not search.deadline.passed:
        waiting = [unknown for unknown, formulas in enumerate(known) if not formulas] or range(len(known))
        news = {unknown: found for unknown in waiting if (found := next(streams[unknown], None)) is not None}
        if not news:
            return
        for unknown, found in news.items():
            known[unknown] = [*found, *known[unknown]] if found else known[unknown]
        if all(known) and any(news.values()):
            choices = itertools.islice(itertools.product(*(formulas[:3] for formulas in known)), 9)
            fresh = [choice for choice in choices if any(choice[unknown] in found for unknown, found in news.items())]
            yield [fit.network for fit in search.fit([search.network(choice) for choice in fresh], residual, _POLISH)]


def propose(search: Search) -> Iterator[Sequence[Network]]:
    if len(search.problem.variables) != 1:
        return
    for numerical in search.numerical():
        solved = len(search.solutions)
        for networks in _networks(search, numerical) if numerical.error < _ACCURATE else ():
            yield networks
            if len(search.solutions) > solved:
                break
