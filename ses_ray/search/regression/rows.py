"""Rows of a table, as residuals."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from ses_ray.core.network import Network
from ses_ray.core.residual import Residual, value_block
from ses_ray.core.training import Trainer
from ses_ray.problem.model import Data

_CHUNK_ENTRIES = 1_000_000
_HELD_OUT = 5
"""One row in this many is never trained on."""


@dataclass(frozen=True, eq=False)
class Rows:
    """In random order. A loss on them is the squared error over `scale`, the whole target's standard deviation."""

    points: np.ndarray  # [row, input]
    values: np.ndarray
    scale: float

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, chosen: slice | np.ndarray) -> Rows:
        return Rows(self.points[chosen], self.values[chosen], self.scale)

    def sample(self, count: int, rng: np.random.Generator) -> Rows:
        return self[rng.choice(len(self), min(count, len(self)), replace=False)]

    @cached_property
    def residual(self) -> Residual:
        return self._part(self.scale)

    def _part(self, scale: float) -> Residual:
        return Residual([value_block(0, torch.from_numpy(self.points), torch.from_numpy(self.values), scale)])

    def _chunks(self, network: Network) -> Iterator[Rows]:
        size = max(256, _CHUNK_ENTRIES // (network.size + network.first_unit))
        return iter([self]) if len(self) <= size else (self[row : row + size] for row in range(0, len(self), size))

    def parts(self, network: Network) -> list[Residual]:
        """`residual` in chunks, small enough that the network's Jacobian on one takes little memory."""
        return [chunk._part(self.scale * (len(self) / len(chunk)) ** 0.5) for chunk in self._chunks(network)]

    def misses(self, trainer: Trainer, network: Network) -> np.ndarray:
        predicted = [trainer.jets([network], chunk.residual)[0, 0, 0].numpy() for chunk in self._chunks(network)]
        return (np.concatenate(predicted) - self.values) / self.scale

    def error(self, trainer: Trainer, network: Network) -> float:
        """The normalised RMS error; infinite if the network is undefined on any row."""
        error = float(np.sqrt(np.mean(self.misses(trainer, network) ** 2)))
        return error if np.isfinite(error) else np.inf


def split(data: Data, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """The training rows and the held-out ones. A handful of rows has to serve as both."""
    peak = float(np.abs(data.values).max()) or 1.0
    spread = float(np.std(data.values / peak))
    rows = Rows(data.inputs, data.values, peak * (spread if spread > 1e-15 else 1))[rng.permutation(len(data.values))]
    held = len(rows) // _HELD_OUT
    return (rows[held:], rows[:held]) if held > 1 else (rows, rows)
