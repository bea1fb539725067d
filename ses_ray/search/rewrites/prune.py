"""Deletes weights that do nothing, and fixes those that only restate others."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import sympy as sp

from ses_ray.core.batch import Batch
from ses_ray.core.levenberg import Effort, normal_equations
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.search.state import Search

_REFIT = Effort(steps=24, progress=0.3, patience=1, damping=1e-8)
_TRIALS = 6
_RIDGE = 1e-14


def with_fixed(network: Network, values: dict[int, sp.Expr]) -> Network:
    """With some trained weights, by number, held at exact values. A 0 removes the edge."""
    numbers = iter(range(len(network.trainable())))
    fixed = network.map_weights(lambda w: values.get(next(numbers), w) if isinstance(w, float) else w)
    ports = [{source: w for source, w in port.items() if w is not sp.S.Zero} for port in fixed.ports()]
    return fixed.with_ports(ports).trimmed()


class Slack:
    """How far each weight of a trained network can move while the others make up for it."""

    def __init__(self, search: Search, network: Network, residual: Residual) -> None:
        self.network, self.weights = network, np.array(network.trainable())
        batch, count = Batch([network], search.trainer.device), len(self.weights)
        state = normal_equations(batch, batch.weights, [residual.to(batch.device)])
        curvature = np.nan_to_num(state.curvature[0, :count, :count].cpu().numpy(), posinf=0, neginf=0)
        self.loss = float(state.loss[0])
        self.scales = np.sqrt(curvature.diagonal()) + 1e-150
        values, vectors = np.linalg.eigh(curvature / self.scales / self.scales[:, None])
        self._inverse = vectors / np.maximum(values, _RIDGE) @ vectors.T
        self.alone = (self.weights * self.scales) ** 2
        """The loss that deleting each weight adds, before any refit."""
        self.refitted = self.alone / self._inverse.diagonal()
        self.redundant = self._inverse.diagonal() > 1e-3 / _RIDGE

    def moved(self, number: int, value: sp.Expr) -> Network:
        """With one weight fixed at `value`, and the others moved to match, to first order."""
        shift = (float(value) - self.weights[number]) * self.scales[number] / self._inverse[number, number]
        weights = self.weights + shift * self._inverse[number] / self.scales
        return with_fixed(self.network.with_trainable(weights.tolist()), {number: value})


def _trials(slack: Slack, bound: float) -> Iterator[list[Network]]:
    network, order = slack.network, np.argsort(slack.refitted).tolist()
    limits = (bound, 1e-16, 1e-9) if bound < 1e-16 else (bound,)
    groups = {tuple(np.flatnonzero(slack.alone < limit).tolist()) for limit in limits}
    yield [with_fixed(network, dict.fromkeys(group, sp.S.Zero)) for group in sorted(groups) if group]
    loose = [number for number in order if slack.redundant[number] or slack.refitted[number] < max(4 * bound, 1e-18)]
    for start in range(0, len(loose), 2 * _TRIALS):
        yield [slack.moved(number, sp.S.Zero) for number in loose[start : start + 2 * _TRIALS]]
    signs = {n: sp.Integer(1 if slack.weights[n] > 0 else -1) for n in order[::-1] if slack.redundant[n]}
    nearest = sorted(signs, key=lambda number: abs(np.log(abs(slack.weights[number]) + 1e-300)))[:_TRIALS]
    yield [trial for n in nearest for trial in (slack.moved(n, signs[n]), with_fixed(network, {n: signs[n]}))]


def prune(search: Search, network: Network, residual: Residual, bound: float) -> Network:
    """The smallest network reached by steps that each keep the loss on `residual` under `bound`."""
    while network.trainable() and not search.deadline.passed:
        for trials in _trials(Slack(search, network, residual), bound):
            kept = [fit for fit in search.fit(trials, residual, _REFIT) if fit.loss <= bound]
            if kept:
                network = min(kept, key=lambda fit: (fit.network.size, len(fit.network.trainable()))).network
                break
        else:
            break
    return network


def tightened(search: Search, network: Network, residual: Residual) -> Network:
    """An exact fit, pruned as far as it stays one."""
    (fit,) = search.fit([network], residual, Effort(steps=0))
    return prune(search, network, residual, 30 * fit.loss + 1e-29)
