"""Solves a problem in one variable numerically, and recognises the values."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.numerical import Numerical
from ses_ray.search.recognition import recognise
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints, U
from ses_ray.search.rewrites.prune import tightened
from ses_ray.search.state import Candidate, Search

Choices = Iterator[list[tuple[sp.Expr, ...]]]
"""Rounds of guesses, each with a formula for every unknown."""
_ACCURATE = 1e-10
_MOST_TURNS = 12
_QUICK_ROUNDS = 4
_POLISH = Effort(steps=12, patience=1, damping=1e-9)


def _window(numerical: Numerical, unknown: int, start: float) -> np.ndarray:
    """The stretch about `start` that is worth looking at: a few swings, and not what has died away."""
    x = np.concatenate([np.linspace(piece.box[0, 0], piece.box[0, 1], piece.size) for piece in numerical.pieces])
    slopes = numerical.values(x[:, None], [1])[unknown]
    alive = np.abs(slopes) > 1e-9 * np.abs(slopes).max()
    turns = np.cumsum(np.diff(np.sign(slopes * alive), prepend=0) != 0)
    near = x[alive & (np.abs(turns - turns[np.abs(x - start).argmin()]) <= _MOST_TURNS)]
    return np.array([near.min(), near.max()]) if len(near) > 4 else numerical.box[0]


def _levels(search: Search) -> list[sp.Expr]:
    """Where two terms of a Riccati equation balance, a particular solution often lies."""
    if coefficients := search.clues.riccati:
        a, b, c = coefficients
        return [sp.factor_terms(level) for level in (-b / c, -b / (2 * c), -a / b) if b != 0]
    return []


def _hints(search: Search, numerical: Numerical, unknown: int) -> Hints:
    (x,), clues = search.problem.variables, search.clues
    places = [site[0] for form in clues.conditions for site in form.sites if site[0].is_number]
    noise = max(numerical.error / 10, 4e-16) * len(numerical.pieces) ** 0.5

    def sample(at: np.ndarray) -> np.ndarray:
        points = at[:, None]
        rows = (
            numerical.values(points),
            numerical.values(points, [1]),
            noise * numerical.sizes(points),
            numerical.values(points, [2]),
        )
        return np.array(rows)[:, unknown]

    calls = []
    for relation in search.problem.equations:
        for probe in relation.probes:
            if probe.unknown == search.problem.unknowns[unknown] and not any(probe.orders):
                found = (c for c in relation.residual.atoms(sp.Function, sp.Pow) if c.free_symbols == {probe.symbol})
                calls += [call.xreplace({probe.symbol: U}) for call in sp.ordered(found)]
    curve = Curve(x, _window(numerical, unknown, float(places[0]) if places else numerical.box[0, 0]), sample)
    return Hints(
        curve,
        [clues.bases[0], *(x - place for place in places[:1])][:: 1 if clues.parts or clues.factors else -1],
        clues.parts,
        clues.terms,
        calls,
        _levels(search),
    )


def _choices(streams: Sequence[Iterator[list[sp.Expr]]]) -> Iterator[list[tuple[sp.Expr, ...]]]:
    """Each unknown's new formulas, beside the latest of the others'. One that has none yet is searched first."""
    known: list[list[sp.Expr]] = [[] for _ in streams]
    while True:
        waiting = [unknown for unknown, formulas in enumerate(known) if not formulas] or range(len(known))
        news = {unknown: found for unknown in waiting if (found := next(streams[unknown], None)) is not None}
        if not news:
            return
        for unknown, found in news.items():
            known[unknown] = [*found, *known[unknown]]
        choices = itertools.islice(itertools.product(*(formulas[:3] for formulas in known)), 9)
        yield [choice for choice in choices if any(choice[unknown] in found for unknown, found in news.items())]


def _tried(search: Search, numerical: Numerical, rounds: Choices) -> Iterator[Sequence[Network] | Candidate]:
    """At least one proposal a round, until this solution is recognised."""
    residual = numerical.residual(search.collocation.scatter(48, search.rng, numerical.box))
    for choices in rounds:
        fits = search.fit([search.network(choice) for choice in choices], residual, _POLISH)
        networks, solved = [fit.network for fit in fits if fit.loss < 1e-19], len(search.solutions)
        yield networks
        if len(search.solutions) > solved:
            return
        # Floating point cannot check a condition at a removable singularity, such as the slope of sin(x)/x at 0.
        if networks and search.trainer.misfits(networks[:1], search.residual)[0] > 1e-4:
            yield Candidate(tightened(search, networks[0], residual), 0, "")


def _proposals(
    search: Search, reader: Callable[[Search, Numerical], Choices]
) -> Iterator[Sequence[Network] | Candidate]:
    """Every numerical solution gets the quick rounds before any gets the slow ones."""
    streams = []
    for numerical in search.numerical() if len(search.problem.variables) == 1 else ():
        if numerical.error < _ACCURATE:
            streams.append(_tried(search, numerical, reader(search, numerical)))
            yield from itertools.islice(streams[-1], _QUICK_ROUNDS)
    for proposals in itertools.zip_longest(*streams, fillvalue=()):
        yield from proposals


def _by_values(search: Search, numerical: Numerical) -> Choices:
    return _choices([recognise(_hints(search, numerical, index)) for index in range(len(search.problem.unknowns))])


def _polar(search: Search, numerical: Numerical) -> Choices:
    first, second = (_hints(search, numerical, index) for index in (0, 1))
    dense = np.linspace(first.curve.ends[0], first.curve.ends[1], 1000)
    turned = np.unwrap(np.arctan2(second.curve.sample(dense)[0], first.curve.sample(dense)[0]))

    def sample(x: np.ndarray, part: int) -> np.ndarray:
        z, slope, error, _ = first.curve.sample(x) + 1j * second.curve.sample(x)
        angle = np.angle(z) + 2 * np.pi * np.round((np.interp(x, dense, turned) - np.angle(z)) / (2 * np.pi))
        rows = (
            [abs(z), abs(z) * (slope / z).real, abs(error)],
            [angle, (slope / z).imag, abs(error / z) + 4e-16 * abs(angle)],
        )
        return np.array([*rows[part], np.full_like(x, np.nan)])

    curves = (replace(first.curve, sample=partial(sample, part=part)) for part in (0, 1))
    for choices in _choices(
        [itertools.islice(recognise(replace(first, curve=curve, calls=())), 4) for curve in curves]
    ):
        yield [(radius * sp.cos(angle), radius * sp.sin(angle)) for radius, angle in choices]


def propose(search: Search) -> Iterator[Sequence[Network] | Candidate]:
    return _proposals(search, _by_values)


def propose_polar(search: Search) -> Iterator[Sequence[Network] | Candidate]:
    """Two unknowns as a radius and an angle."""
    if len(search.problem.unknowns) == 2 and not search.seeks_all:
        yield from _proposals(search, _polar)
