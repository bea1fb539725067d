"""Short approximations of known values, grown a term at a time."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import sympy as sp
import torch

from ses_ray.core.batch import Batch
from ses_ray.core.builder import ONE, Builder
from ses_ray.core.levenberg import Effort, Fit
from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.core.residual import Residual, value_block
from ses_ray.operators import OPERATORS, Operator, Z
from ses_ray.operators.arrays import evaluate
from ses_ray.search.sparse import Pursuit, least_squares, row_norms, unit_rows
from ses_ray.search.state import Search
from ses_ray.search.term_jets import network_of_terms
from ses_ray.search.terms import Term, monomials, products

_GROW = Effort(steps=32, progress=0.1, patience=2, damping=1e-4)
_SETTLE = Effort(steps=300, progress=0.01, patience=4, damping=1e-6)
_SHAPES = {"sin": 12, "tanh": 6, "exp": 2, "atan": 3}
"""Operators to grow from, and how many of the best placed are tried at each step."""
_POOL = 400
_BEAM = 2
_GOOD_ENOUGH = 1e-18
_MOST_MODES = 90


class Target:
    """One unknown's values, as a residual for networks with one output."""

    def __init__(self, search: Search, points: np.ndarray, values: np.ndarray) -> None:
        self.search, self.points, self.values = search, points, values
        self.scale = float(np.sqrt(np.mean(values**2))) or 1.0
        self.residual = Residual([value_block(0, torch.from_numpy(points), torch.from_numpy(values), self.scale)])

    def fit(self, networks: Sequence[Network], effort: Effort) -> list[Fit]:
        return sorted(self.search.fit(networks, self.residual, effort), key=lambda fit: fit.loss)


def _new_terms(target: Target, network: Network, count: Callable[[str], int]) -> Iterator[Network]:
    """The network with one more unit, placed where it helps most once every old weight has adjusted."""
    search, x = target.search, target.points[:, 0]
    batch, residual = Batch([network], torch.device("cpu")), target.residual
    trace = batch.forward(batch.weights, residual.space, residual.inputs)
    tangent = np.linalg.qr(unit_rows(batch.jacobian(trace, torch.ones_like(trace.outputs))[0].numpy())[0].T)[0]
    left = target.values - trace.outputs.numpy().ravel()
    for name in _SHAPES:
        if count(name) and search.vocabulary.allows(Network(1, (Unit(OPERATORS[name], {}),), ())):
            rates = np.exp(search.rng.uniform(0, 4.3 if name == "sin" else 3.5, _POOL)) / np.ptp(x)
            rates *= search.rng.choice([-1, 1], _POOL) if name == "exp" else 1
            centres = x.min() + np.ptp(x) * search.rng.uniform(-0.15, 1.15, _POOL)
            (pool,) = evaluate([OPERATORS[name].form], [Z], (rates[:, None] * (x - centres[:, None])).reshape(-1, 1))
            pool = pool.reshape(_POOL, -1)
            pool -= pool @ tangent @ tangent.T
            gains = np.nan_to_num(np.abs(pool @ left) / row_norms(pool))
            for pick in np.argsort(-gains)[: 8 * count(name) : 8]:
                unit = Unit(OPERATORS[name], {1: float(rates[pick]), 0: float(-rates[pick] * centres[pick])})
                weight = float(
                    0.05
                    * np.sign(pool[pick] @ left)
                    * np.abs(left).max()
                    / (1 if name != "exp" else np.exp(np.abs(rates[pick] * (x - centres[pick])).max()))
                )
                output = {**network.outputs[0], network.first_unit + len(network.units): weight}
                yield Network(1, (*network.units, unit), (output,))


def unit_sums(target: Target, terms: int) -> Iterator[Network]:
    """Sums of waves, steps and exponentials, with up to `terms` of them. Later passes swap the weakest for better."""
    beam = [Network(1, (), ({0: float(target.values.mean())},))]
    best = [np.inf] * (terms + 1)
    for sweep in itertools.count():
        while beam and len(beam[0].units) < terms:
            children = [
                child for parent in beam for child in _new_terms(target, parent, lambda name: _SHAPES[name] // 3 or 1)
            ]
            fits = target.fit([fit.network for fit in target.fit(children, _GROW)[: 2 * _BEAM]], _SETTLE)
            beam = [fit.network for fit in fits[:_BEAM] if np.isfinite(fit.loss)]
            if beam and fits[0].loss < best[len(beam[0].units)]:
                best[len(beam[0].units)], longest = fits[0].loss, beam[0]
                yield beam[0]
                if fits[0].loss < _GOOD_ENOUGH:
                    return
        if not beam or sweep == 3:
            return
        output = longest.outputs[0]
        pairs = list(itertools.combinations([source for source in output if source], 2))
        cut = [
            longest.edited({len(longest.units): {s: w for s, w in output.items() if s not in pair}}) for pair in pairs
        ]
        beam = [fit.network for fit in target.fit(cut, _GROW)[:_BEAM]]


def _horner(builder: Builder, z: int, coefficients: Sequence[float | sp.Expr]) -> Port:
    port: Port = {0: coefficients[-1]}
    for coefficient in coefficients[-2::-1]:
        port = {0: coefficient, builder.add(IDENTITY, {z: ONE}, port): ONE}
    return port


def rationals(target: Target, most: int) -> Iterator[Network]:
    """Ratios of polynomials without a pole among the points, by reweighted linear fits."""
    (variable,), base = target.search.problem.variables, target.search.clues.bases[0]
    (z,) = evaluate([base], [variable], target.points)
    for total in range(1, most + 1):
        top, bottom = total - total // 2, total // 2
        powers, under = z ** np.arange(top + 1)[:, None], np.ones_like(z)
        columns = np.vstack([powers, -target.values * powers[1 : bottom + 1]])
        for _ in range(6):
            found = least_squares(columns / under, target.values / under).coefficients
            under = 1 + found[top + 1 :] @ powers[1 : bottom + 1]
        if (under > 0).all() or (under < 0).all():
            builder = Builder([variable])
            source = builder.product((base,))
            over = _horner(builder, source, found[: top + 1].tolist())
            divisor = _horner(builder, source, [ONE, *found[top + 1 :].tolist()])
            yield builder.network([{builder.add(Operator(1 / Z), divisor, over): ONE} if bottom else over])


def series(target: Target) -> Iterator[Network]:
    """Sums of the box's Fourier modes, low powers and the problem's own terms, in any number of variables."""
    search, variables = target.search, target.search.problem.variables
    waves: list[list[Term]] = []
    for variable, (low, high) in search.problem.domain.items():
        angle = sp.expand_mul(sp.pi * (variable - low) / (high - low))
        waves.append([(), *((sp.sin(k * angle),) for k in range(1, 17)), *((sp.cos(k * angle),) for k in range(1, 7))])
    terms = [*monomials(search.clues.bases, 8, 8), *search.clues.terms, *products(*waves)]
    factors = list(dict.fromkeys(factor for term in terms for factor in term))
    known = dict(zip(factors, evaluate(factors, variables, target.points), strict=True))
    columns = np.array([np.prod([np.ones(len(target.points)), *(known[f] for f in term)], axis=0) for term in terms])
    pursuit, last = Pursuit(columns, target.values), np.inf
    while len(pursuit.chosen) < _MOST_MODES and pursuit.error > 1e-7 and (best := pursuit.best_column()) is not None:
        pursuit.choose(best)
        if pursuit.error < last / 2 or len(pursuit.chosen) == _MOST_MODES:
            fit, last = least_squares(columns, target.values, pursuit.chosen), pursuit.error
            yield network_of_terms(
                variables, [list(zip((terms[c] for c in fit.chosen), fit.coefficients, strict=True))]
            )
