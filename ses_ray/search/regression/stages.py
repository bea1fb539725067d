"""The order in which a regression tries its proposals. A stage offers them to the front."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.builder import network_of
from ses_ray.core.network import Network
from ses_ray.search.morphing.layers import CAPACITIES, Capacity, dense, kinds, times_power_law
from ses_ray.search.morphing.training import effort_of, pruned_levels
from ses_ray.search.population import evolve
from ses_ray.search.regression.factors import products
from ses_ray.search.regression.front import Front
from ses_ray.search.regression.lattice import input_symbols
from ses_ray.search.regression.sums import Form, sums
from ses_ray.search.rewrites.editing import nodes
from ses_ray.search.rewrites.recover import recoveries
from ses_ray.search.rewrites.snap import REFIT, tidied

_PLAIN = (Form(1), Form(-1), Form(2), Form(-2))
_RICH = (Form(1, calls=True), Form(1, ratio=True), *(Form(power, calls=True) for power in (-1, 2, -2, 0)))
_RARE = (Form(2, ratio=True), Form(-1, ratio=True), Form(1, calls=True, ratio=True))
_GENERATIONS = 12
_RECOVERED = 90
_TIDIED = 160
"""Nodes beyond which no snapping will make a formula neat."""


def tidy(front: Front, network: Network, symbols: Sequence[sp.Symbol], thorough: bool = True) -> Network:
    """Without the weights and the digits that the rows do not support."""
    if not thorough or nodes(network) > _TIDIED:
        return network
    rows = front.few if front.exact else front.train[:8000]
    (fit,) = front.search.fit([network], rows.residual, REFIT)
    freedom = len(network.trainable()) + 2 * np.log(len(rows))
    bound = max(fit.loss * (1 + min(freedom / len(rows), 0.3)), min(100 * fit.loss + 1e-29, front.floor**2))
    return tidied(front.search, fit.network, rows.residual, bound, symbols) if bound < np.inf else network


def _offer(front: Front, expressions: Iterable[sp.Expr], symbols: Sequence[sp.Symbol], source: str) -> None:
    real = (expression for expression in expressions if not expression.has(sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo))
    front.offer([network_of([expression], symbols) for expression in dict.fromkeys(real)], source)


def _evolve(front: Front) -> Iterator[bool]:
    seeds = [member.network for member in front.members if member.network.size < 60]
    generations = evolve(front.search, front.clear[:100].residual, seeds, largest=70, renew=False)
    for fits in itertools.islice(generations, _GENERATIONS):
        front.offer([fit.network for fit in fits], "evolution")
        yield False


def auto_stages(front: Front, turn: int) -> Iterator[bool]:
    search, symbols = front.search, input_symbols(front.train)

    def try_sums(forms: Sequence[Form], pool: int) -> Iterator[bool]:
        for form in forms:
            # Few rows show an exact formula soonest; noise takes more.
            rows = front.clear.sample(480 if turn % 2 else 128, search.rng)
            front.offer(sums(search, rows, symbols, form, pool), "sums")
            yield False

    def try_products(most: int) -> Iterator[bool]:
        for expressions in products(search, front.clear.sample(400 if turn % 2 else 160, search.rng), symbols, most):
            _offer(front, expressions, symbols, "products")
            yield False

    def try_quick_forms() -> Iterator[bool]:
        yield from try_sums(_PLAIN, 1200 if turn < 2 else 4000)
        yield from try_sums(_RICH, 3000 if turn < 2 else 8000)
        yield from try_products(3)
        yield front.best.network.size < 30

    if turn == 0:
        forms = (form[unknown.name] for form in search.problem.ansatz for unknown in search.problem.unknowns)
        for form in forms:
            free = sorted(form.free_symbols - set(search.problem.variables), key=str)
            starts = search.rng.normal(size=(32, len(free))) * np.exp(search.rng.uniform(-3, 3, (32, 1)))
            guesses = (form.xreplace(dict(zip(free, map(sp.Float, start), strict=True))) for start in starts)
            _offer(front, guesses, search.problem.variables, "ansatz")
        yield from try_products(0)
        yield True
    front.read_raw_rows()
    yield from try_quick_forms()
    for _ in range(2):  # a better formula smooths better
        if front.read_smoothed_rows():
            yield from try_quick_forms()
    yield from try_sums(_RARE, 3000)
    yield from _evolve(front)
    yield from _recover(front, front.best.network)
    yield front.best.network.size < 60
    yield from _morph(front, _starts(front, CAPACITIES[min(turn, 1)]), turn // 2, recovering=len(symbols) < 4)
    yield True


def _recover(front: Front, network: Network) -> Iterator[bool]:
    if len(network.trainable()) < _RECOVERED:
        for fit in recoveries(front.search, network, front.few.residual):
            front.settle(fit.network, "recovery")
            yield False


def _starts(front: Front, capacity: Capacity, power_law: bool = False) -> Iterator[Network]:
    search, train = front.search, front.train
    box = np.stack([train.points.min(0), train.points.max(0)], 1)
    level = (1.0, 0.3) if power_law else (float(train.values.mean()), train.scale)
    for kind in kinds(search.vocabulary):
        start = dense(search.problem, box, [level], capacity, kind, search.rng)
        if not power_law:
            yield start
        elif (scaled := times_power_law(start, train.points, train.values)) and search.vocabulary.allows(scaled):
            yield scaled


def _morph(front: Front, starts: Iterable[Network], turn: int, recovering: bool = True) -> Iterator[bool]:
    for start in starts:
        rows, effort = front.clear[: (4 + 4 * turn) * len(start.trainable())], effort_of(turn)
        usable = []
        for fit in pruned_levels(front.search, start, rows.parts(start), effort):
            front.settle(fit.network, "morphing")
            usable += [fit.network] * (fit.loss**0.5 < max(0.03, 1.5 * front.best.misfit))
            yield False
        if usable and recovering:
            yield from _recover(front, usable[-1])


def morphing_stages(front: Front, turn: int) -> Iterator[bool]:
    for capacity in CAPACITIES[: 2 + turn]:
        for power_law in (True, False):
            yield from _morph(front, _starts(front, capacity, power_law), turn)
        yield True
