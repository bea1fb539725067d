"""Training and scoring of any number of networks, in batches that suit the device."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor

from ses_ray.core.batch import Batch
from ses_ray.core.levenberg import Effort, Fit, levenberg_marquardt
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.deadline import Deadline, checkpoint

Result = TypeVar("Result")
_CPU_ENTRIES = 1_500_000
"""Jet entries in one batch's largest tensor. More falls out of the cache and only adds padding."""
_TENSORS_HELD = 40


class Trainer:
    def __init__(self, device: str | torch.device = "cpu") -> None:
        self.device = torch.device(device)
        self.entries = _CPU_ENTRIES
        if self.device.type == "cuda":
            self.entries = torch.cuda.mem_get_info(self.device)[0] // (8 * _TENSORS_HELD)

    def fit(
        self,
        networks: Sequence[Network],
        residual: Residual | Sequence[Residual],
        effort: Effort = Effort(),  # noqa: B008
        deadline: Deadline | None = None,
    ) -> list[Fit]:
        """Several residuals are parts of one sum."""
        parts = [part.to(self.device) for part in ([residual] if isinstance(residual, Residual) else residual)]
        found = False

        def train(batch: Batch) -> list[Fit]:
            nonlocal found
            if found or (deadline and deadline.passed):
                return [Fit(network, torch.inf) for network in batch.networks]
            fits = levenberg_marquardt(batch, parts, effort, deadline)
            found = any(fit.loss < effort.enough for fit in fits)
            return fits

        return self._in_batches(networks, parts[0].inputs, train)

    def misfits(self, networks: Sequence[Network], residual: Residual) -> list[float]:
        here = residual.to(self.device)

        def score(batch: Batch) -> list[float]:
            return here.misfit(batch.forward(batch.weights, here.space, here.inputs).outputs).tolist()

        return self._in_batches(networks, here.inputs, score)

    def jets(self, networks: Sequence[Network], residual: Residual) -> Tensor:
        """On the host, the outputs `[network, unknown, component, point]` at the residual's points."""
        inputs = residual.inputs.to(self.device)

        def evaluate(batch: Batch) -> Sequence[Tensor]:
            return batch.forward(batch.weights, residual.space, inputs).outputs.cpu().unbind()

        return torch.stack(self._in_batches(networks, inputs, evaluate))

    def _in_batches(
        self, networks: Sequence[Network], inputs: Tensor, work: Callable[[Batch], Sequence[Result]]
    ) -> list[Result]:
        """Like sizes go together, the smallest first. Running out of memory halves the batches."""
        heights = [sum(map(len, network.ports())) + network.first_unit for network in networks]
        queue = sorted(range(len(networks)), key=heights.__getitem__)
        results: dict[int, Result] = {}
        while queue:
            checkpoint()
            room = self.entries // inputs[0].numel()
            count = max(1, sum(heights[member] * (rank + 1) <= room for rank, member in enumerate(queue)))
            try:
                batch = Batch([networks[member] for member in queue[:count]], self.device)
                results.update(zip(queue[:count], work(batch), strict=True))
            except torch.OutOfMemoryError:
                if count == 1:
                    raise
                self.entries = heights[queue[count - 1]] * count * inputs[0].numel() // 2
            else:
                queue = queue[count:]
        return [results[member] for member in range(len(networks))]
