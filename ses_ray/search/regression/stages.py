"""The order in which a regression tries its proposals. A stage offers them to the front."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.builder import network_of
from ses_ray.core.network import Network
from ses_ray.search.population import evolve
from ses_ray.search.regression.factors import products
from ses_ray.search.regression.front import Front
from ses_ray.search.regression.lattice import input_symbols
from ses_ray.search.regression.sums import Form, sums
from ses_ray.search.rewrites.editing import nodes
from ses_ray.search.rewrites.snap import REFIT, tidied

_PLAIN = (Form(1), Form(-1), Form(2), Form(-2))
_RICH = (Form(1, calls=True), Form(1, ratio=True), *(Form(power, calls=True) for power in (-1, 2, -2, 0)))
_RARE = (Form(2, ratio=True), Form(-1, ratio=True), Form(1, calls=True, ratio=True))
_GENERATIONS = 12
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
    networks = (network_of([expression], symbols) for expression in dict.fromkeys(real))
    front.offer([network for network in networks if front.search.vocabulary.allows(network)], source)


def _evolve(front: Front) -> Iterator[bool]:
    seeds = [member.network for member in front.members if member.network.size < 60]
    generations = evolve(front.search, front.train[:100].residual, seeds, largest=70, renew=False)
    for fits in itertools.islice(generations, _GENERATIONS):
        front.offer([fit.network for fit in fits], "evolution")
        yield False


def auto_stages(front: Front, turn: int) -> Iterator[bool]:
    search, symbols = front.search, input_symbols(front.train)

    def try_sums(forms: Sequence[Form]) -> Iterator[bool]:
        for form in forms:
            # Few rows show an exact formula soonest; noise takes more.
            rows = front.train.sample(480 if turn % 2 else 128, search.rng)
            _offer(front, sums(search, rows, symbols, form, 5 + min(turn, 5)), symbols, "sums")
            yield False

    def try_products(most: int) -> Iterator[bool]:
        for expressions in products(search, front.train.sample(400 if turn % 2 else 160, search.rng), symbols, most):
            _offer(front, expressions, symbols, "products")
            yield False

    if turn == 0:
        forms = (form[unknown.name] for form in search.problem.ansatz for unknown in search.problem.unknowns)
        for form in forms:
            free = sorted(form.free_symbols - set(search.problem.variables), key=str)
            starts = search.rng.normal(size=(32, len(free))) * np.exp(search.rng.uniform(-3, 3, (32, 1)))
            guesses = (form.xreplace(dict(zip(free, map(sp.Float, start), strict=True))) for start in starts)
            _offer(front, guesses, search.problem.variables, "ansatz")
        yield from try_products(0)
        yield True
    yield from try_sums(_PLAIN)
    yield from try_products(3)
    yield front.best.network.size < 20
    yield from try_sums(_RICH)
    yield front.best.network.size < 30
    yield from try_sums(_RARE)
    yield from _evolve(front)
    yield True


def morphing_stages(front: Front, turn: int) -> Iterator[bool]:
    yield from auto_stages(front, turn)
