"""Structure recovery: all six rewrites in turn, for as long as one shortens the network."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort, Fit
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.search.rewrites.curves import merge, swap, unit
from ses_ray.search.rewrites.editing import Values, flattened, nodes
from ses_ray.search.rewrites.prune import Slack, prune, with_fixed
from ses_ray.search.rewrites.quadratic import quadratic
from ses_ray.search.rewrites.template import template
from ses_ray.search.state import Search

_REFIT = Effort(steps=32, progress=0.15, patience=1, damping=1e-6, enough=1e-26)
_EXACT = 1e-26
_BOUNDS = (1e-10, 1e-7, 1e-5, 1e-3)
_PRUNED = 24
"""Above this many weights, deleting them one at a time takes too long."""


class _Deletions(Slack):
    def up_to(self, bound: float) -> Iterator[Network]:
        """Without 1, 2, 4, ... of the weights that matter least, the others moved to make up for them."""
        inverse, weights, loss = self._inverse, self.weights * self.scales, self.loss
        # A ridge keeps the moves small along directions that the rows hardly see.
        values, vectors = np.linalg.eigh(inverse)
        inverse = vectors / (1 / np.abs(values) + 1e-9) @ vectors.T
        gone: dict[int, sp.Expr] = {}
        while len(gone) < len(weights):
            harms = weights**2 / (np.abs(inverse.diagonal()) + 1e-150)
            harms[list(gone)] = np.inf
            number = int(harms.argmin())
            loss += harms[number]
            if gone and (len(gone).bit_count() == 1 or not loss < 3 * bound):
                yield flattened(with_fixed(self.network.with_trainable((weights / self.scales).tolist()), gone))
            if not loss < 3 * bound:
                return
            column, gone[number] = inverse[number] / inverse[number, number], sp.S.Zero
            weights, inverse = weights - weights[number] * column, inverse - np.outer(column, inverse[number])


def _rewritten(search: Search, fit: Fit, residual: Residual, bound: float, whole: bool) -> Fit | None:
    """The first rewrite that helps. A shorter network may use up the bound; any other halves the error."""
    network, length = fit.network, nodes(fit.network)
    values = Values(search, network, residual)
    rewrites = [rewrite(search, network, values) for rewrite in (merge, unit, quadratic)]
    if network.trainable():
        rewrites.insert(1, _Deletions(search, network, residual).up_to(bound))
    if len(network.trainable()) <= _PRUNED:
        rewrites.append(swap(search, network, values))
    for trials in [template(search, network, values)] * whole + rewrites:
        allowed = [trial for trial in trials if search.vocabulary.allows(trial) and nodes(trial) < 1.2 * length + 12]
        kept = [
            trial
            for trial in search.fit(allowed, residual, _REFIT)
            if (trial.loss <= bound and nodes(trial.network) < length) or _EXACT < fit.loss > 4 * trial.loss
        ]
        if kept:
            return min(kept, key=lambda trial: (trial.loss > _EXACT, nodes(trial.network), trial.loss))
    return None


def recover(search: Search, network: Network, residual: Residual, bound: float) -> Fit:
    """The shortest network reached with a loss under `bound`. Once it is exact, it has to stay so."""
    (fit,) = search.fit([network], residual, _REFIT)
    whole = True
    while np.isfinite(fit.loss) and not search.deadline.passed:
        bound = _EXACT if fit.loss < _EXACT else bound
        better, whole = _rewritten(search, fit, residual, bound, whole), False
        if better is None:
            if len(fit.network.trainable()) <= _PRUNED:
                pruned = flattened(prune(search, fit.network, residual, bound))
                return min(search.fit([pruned], residual, _REFIT) + [fit], key=lambda end: not end.loss <= bound)
            break
        fit = better
    return fit


def recoveries(search: Search, network: Network, residual: Residual) -> Iterator[Fit]:
    """Under ever looser bounds, since the way to an exact formula often leads through worse fits."""
    (fit,) = search.fit([network], residual, _REFIT)
    for bound in [1.21 * fit.loss, *(bound for bound in _BOUNDS if bound > 3 * fit.loss)][-3:]:
        if not np.isfinite(fit.loss):
            return
        fit = recover(search, fit.network, residual, bound)
        yield fit
        if fit.loss < _EXACT:
            return
