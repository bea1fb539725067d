"""The best formula of each size, and when to stop looking for better ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.regression.noise import looks_like_noise, smoothed
from ses_ray.search.regression.rows import Rows
from ses_ray.search.rewrites.editing import LONGEST, nodes
from ses_ray.search.state import Candidate, Search

_EXACT = 1e-13
_QUICK = Effort(steps=24, progress=0.05, patience=2, enough=1e-26, damping=1e-5)
_PATIENT = Effort(steps=120, progress=0.1, patience=2, enough=1e-26, damping=1e-9)
SETTLE = Effort(steps=32, progress=0.002, patience=1, damping=1e-7)
_NEAT = 14
_NOISE_ROWS = 8000
_NOISY = 3e-3
_PRICE = 0.8
"""Of a node, in nats."""


class Front:
    """Proposals are read from the `clear` rows, tried on a `few` of those, and settled on `many` of the table's own."""

    def __init__(self, search: Search, train: Rows, held_out: Rows) -> None:
        self.search, self.train, self.held_out = search, train, held_out
        self._check = held_out[:4000]
        self.read_raw_rows()
        self.floor = _EXACT * max(1.0, float(np.abs(train.values).mean()) / train.scale)
        """An error below this is rounding."""
        self.ample = len(train) >= 800
        constant = Network(train.points.shape[1], (), ({0: float(train.values.mean())},))
        self.members = [self._scored(constant, "constant")]
        """Smallest first, each better than the one before."""

    @property
    def best(self) -> Candidate:
        """The smallest whose error is within what noise explains of the lowest."""
        lowest = self.members[-1].misfit
        return next(member for member in self.members if member.misfit <= lowest * (1 + self.tolerance(lowest)))

    @property
    def exact(self) -> bool:
        """A long series can reach rounding too, and is no reason to stop."""
        return self.members[-1].misfit <= self.floor and len(self.members[-1].network.trainable()) <= _NEAT

    def tolerance(self, error: float) -> float:
        """Two fits to the same n noisy rows are told apart at two standard errors once they differ by 8/n."""
        return min(8 / len(self._check), 0.25) + (self.floor / max(error, 1e-300) if error <= self.floor else 0)

    def read_raw_rows(self) -> None:
        self.clear, self.few, self.many, self._noise = self.train, self.train[:200], self.train[:1600], 0.0

    def read_smoothed_rows(self) -> bool:
        """Only if noise may be most of what the best formula misses; whether it is."""
        best, rows = self.members[-1], self.train[:_NOISE_ROWS]
        if not self.ample or best.misfit < _NOISY:
            return False
        misses = rows.misses(self.search.trainer, best.network)
        clear = smoothed(rows, rows.values + misses * rows.scale, self.search.rng)
        noise = (clear.values - rows.values) / rows.scale
        if noise.std() > 0.6 * misses.std() and looks_like_noise(rows, noise, structure=0.1):
            self.clear, self.few, self.many, self._noise = clear, clear[:200], rows, float(noise.std())
        return self.clear is clear

    def offer(self, networks: Sequence[Network], source: str) -> None:
        """Trains proposals on a few rows, and those that then look good on more."""
        allowed = filter(self.search.vocabulary.allows, networks)
        networks = [network for network in allowed if 2 * len(network.trainable()) <= max(len(self.train), 4)]
        fits = [fit for fit in self.search.fit(networks, self.few.residual, _QUICK) if np.isfinite(fit.loss)]
        fits.sort(key=lambda fit: fit.loss)
        if fits and fits[0].loss > self.floor**2:
            # Only a long descent tells a true formula from its near neighbours.
            close = [fit.network for fit in fits if fit.loss < 1e-4 and len(fit.network.trainable()) <= _NEAT]
            fits += self.search.fit(close[:6], self.few.residual, _PATIENT)
        lowest = np.inf
        for fit in sorted(fits, key=lambda fit: (fit.loss > self.floor**2, nodes(fit.network), fit.loss)):
            if fit.loss < 0.97 * lowest and not self.exact:
                lowest = fit.loss
                if (fit.loss + self._noise**2) ** 0.5 < (1.03 if self._noise else 1.1) * self._rival(fit.network):
                    self.settle(fit.network, source)

    def settle(self, network: Network, source: str) -> None:
        (fit,) = self.search.fit([network], self.many.residual, replace(SETTLE, steps=16))
        self.add(fit.network, source)

    def add(self, network: Network, source: str) -> None:
        if nodes(network) > LONGEST or not self.search.vocabulary.allows(network):
            return
        candidate = self._scored(network, source)
        if candidate.misfit < self._rival(network) and self._supported(network):
            self.members = pareto([*self.members, candidate], self.floor)

    def _supported(self, network: Network) -> bool:
        """Among a few held-out rows some formula wins by luck, so there it must also pay for its length in training."""

        def description(network: Network) -> float:
            error = max(self.many.error(self.search.trainer, network), self.floor)
            return len(self.many) * np.log(error) + _PRICE * nodes(network)

        shorter = [m.network for m in self.members if nodes(m.network) <= nodes(network) and not self.ample]
        return description(network) < min(map(description, shorter[-1:]), default=np.inf)

    def _scored(self, network: Network, source: str) -> Candidate:
        return Candidate(network, self._check.error(self.search.trainer, network), source)

    def _rival(self, network: Network) -> float:
        size = nodes(network)
        return max(self.floor, min((m.misfit for m in self.members if nodes(m.network) <= size), default=np.inf))

    def at_noise_floor(self) -> bool:
        rows, best = self.train[:_NOISE_ROWS], self.best
        if self.ample and best.misfit > 0.7:  # where little is explained, the rest may be a fast wave
            return False
        return looks_like_noise(rows, rows.misses(self.search.trainer, best.network))


def pareto(candidates: Sequence[Candidate], floor: float) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda c: (nodes(c.network), max(c.misfit, floor))):
        if not kept or max(candidate.misfit, floor) < kept[-1].misfit:
            kept.append(candidate)
    return kept
