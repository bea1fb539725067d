"""Simple numbers for trained weights, and the shortest way to write the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
import sympy as sp

from ses_ray.core.builder import network_of
from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.search.rewrites.editing import nodes
from ses_ray.search.rewrites.prune import Slack, prune, with_fixed
from ses_ray.search.state import Search

REFIT = Effort(steps=16, progress=0.02, patience=1, damping=1e-9)
_UNITS = (sp.S.One, sp.pi, 1 / sp.pi, sp.pi**2, sp.pi**-2, sp.sqrt(2), 1 / sp.sqrt(2 * sp.pi))


def _simple(weight: float, slack: float) -> sp.Expr | None:
    """A number within `slack` of `weight`, so simple that it is unlikely to be that near by chance."""
    if not slack < abs(weight) < 1e9:
        return sp.S.Zero if abs(weight) <= slack else None
    sharp = slack < 1e-7 * min(abs(weight), 1)
    for unit in _UNITS if sharp else _UNITS[:1]:
        for denominator in (100,) if sharp else (1, 2):
            ratio = Fraction(weight / float(unit)).limit_denominator(denominator)
            short = abs(ratio.numerator) * ratio.denominator <= ((2000 if unit == 1 else 100) if sharp else 6)
            if short and abs(ratio * float(unit) - weight) <= min(slack, 0.1):
                return sp.Rational(ratio) * unit
    return None


def snapped(search: Search, network: Network, residual: Residual, bound: float) -> Network:
    while network.trainable() and not search.deadline.passed:
        slack = Slack(search, network, residual)
        room = np.abs(slack.weights) * np.sqrt(max(bound - slack.loss, 0) / (slack.refitted + 1e-300))
        found = {n: _simple(slack.weights[n], room[n]) for n in np.argsort(room).tolist() if not slack.redundant[n]}
        values = {number: value for number, value in found.items() if value is not None}
        trials = [with_fixed(network, values)] if len(values) > 1 else []
        trials += [slack.moved(number, value) for number, value in list(values.items())[:3]]
        kept = [fit.network for fit in search.fit(trials, residual, REFIT) if fit.loss <= bound]
        if not kept:
            break
        network = kept[0]
    return network


def _factored(total: sp.Expr) -> sp.Expr:
    """A sum as its simplest term times a sum that starts with 1, so that only ratios are left inside."""
    first = min(total.args, key=sp.count_ops)
    return first * sp.Add(*(term / first if term is not first else 1 for term in total.args))


def _spellings(expression: sp.Expr) -> Iterator[sp.Expr]:
    yield expression
    if expression.count(sp.Basic) < 150:
        relative = expression.replace(lambda part: part.is_Add, _factored)
        yield relative
        yield sp.factor_terms(sp.together(relative, deep=True))
        yield expression.replace(lambda part: part.is_Add and not part.has(sp.Float), sp.factor)


def tidied(search: Search, network: Network, residual: Residual, bound: float, inputs: Sequence[sp.Symbol]) -> Network:
    """Pruned, snapped and respelled, while that shortens it. `inputs` may carry assumptions."""
    network = prune(search, snapped(search, network, residual, bound), residual, bound)
    for _ in range(3):
        network = snapped(search, network, residual, bound)
        (expression,) = network.expressions(inputs)
        if not (expression.free_symbols and sp.I not in expression.atoms() and sp.zoo not in expression.atoms()):
            break
        trials = [network_of([spelling], inputs) for spelling in dict.fromkeys(_spellings(expression))]
        kept = [fit.network for fit in search.fit(trials, residual, REFIT) if fit.loss <= bound]
        kept = [snapped(search, trial, residual, bound) for trial in kept if search.vocabulary.allows(trial)]
        shortest = min([network, *kept], key=lambda trial: (nodes(trial), len(trial.trainable())))
        if shortest is network:
            break
        network = shortest
    return network
