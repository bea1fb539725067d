"""L1 and group penalties for Levenberg-Marquardt."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from ses_ray.core.batch import Batch

_SMOOTHING = 1e-8
"""Stands in for the size of a weight that has reached 0."""


@dataclass(frozen=True)
class Penalty:
    """`l1` times each weight's size, and `group` times the norm of the weights that read each unit. Biases are free."""

    l1: float
    group: float

    def adder(self, batch: Batch) -> Callable[[Tensor, Tensor], None]:
        """Adds to a Gram matrix the parabola that touches the penalty at some weights, and lies above it elsewhere."""
        sources = torch.zeros(batch.weights.shape, dtype=torch.long)
        for row, network in zip(sources, batch.networks, strict=True):
            read = [s for port in network.ports() for s, weight in port.items() if isinstance(weight, float)]
            row[: len(read)] = torch.tensor(read)
        slots, sources = int(sources.max()) + 1, sources.to(batch.device)
        l1 = self.l1 * (sources > 0).to(batch.weights)
        group = self.group * (sources >= batch.networks[0].first_unit).to(batch.weights)

        def add(gram: Tensor, weights: Tensor) -> None:
            squares = weights.square()
            norms = squares.new_zeros(len(weights), slots).scatter_add_(1, sources, squares).gather(1, sources).sqrt()
            stiffness = l1 / (weights.abs() + _SMOOTHING) + group / (norms + _SMOOTHING)
            gram[:, -1, -1] += (stiffness * squares).sum(1)
            gram[:, :-1, -1] += stiffness * weights / 2
            gram.diagonal(dim1=1, dim2=2)[:, :-1] += stiffness / 2

        return add
