"""Levenberg-Marquardt for a batch, each member with its own damping."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.batch import Batch
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.deadline import Deadline

_ROUND = 4
"""Steps between looks at the losses, each of which waits for the device."""
_CONVERGED = 1e-30


@dataclass(frozen=True)
class Effort:
    steps: int = 40
    progress: float = 0.1
    """A member stalls in a round that takes less than this share off its loss."""
    patience: int = 2
    """Stalled rounds in a row that end a member."""
    enough: float = 0.0
    """All end once one has ended below this loss."""
    damping: float = 1e-3


class Fit(NamedTuple):
    network: Network
    loss: float
    """The sum of squared rows."""


class _State(NamedTuple):
    weights: Tensor  # [member, weight]
    loss: Tensor  # [member]
    gradient: Tensor  # [member, weight]
    curvature: Tensor  # [member, weight, weight]


def normal_equations(batch: Batch, weights: Tensor, parts: Sequence[Residual]) -> _State:
    """The loss and its Gauss-Newton model, summed over `parts` so that only one is in memory at a time."""
    total: Tensor | int = 0
    for part in parts:
        trace = batch.forward(weights, part.space, part.inputs)
        rows, slopes = part.evaluate(trace.outputs)
        jacobian = part.by_row(batch.jacobian(trace, part.seed(trace.outputs, slopes))).nan_to_num_(0, 0, 0)
        both = torch.cat([jacobian, rows.unsqueeze(1)], 1)
        total = torch.bmm(both, both.mT) + total
    assert isinstance(total, Tensor)
    return _State(weights, total[:, -1, -1].nan_to_num(torch.inf, torch.inf), total[:, :-1, -1], total[:, :-1, :-1])


def _step(batch: Batch, parts: Sequence[Residual], state: _State, damping: Tensor) -> tuple[_State, Tensor]:
    # Marquardt's scaling makes the step independent of each weight's unit.
    scale = state.curvature.diagonal(dim1=1, dim2=2).rsqrt().nan_to_num_(0, 0, 0)
    system = state.curvature * scale.unsqueeze(1) * scale.unsqueeze(2)
    system.diagonal(dim1=1, dim2=2).add_(damping.unsqueeze(1))
    move = torch.linalg.solve_ex(system, state.gradient * scale).result
    trial = normal_equations(batch, torch.addcmul(state.weights, move, scale, value=-1), parts)
    better = trial.loss < state.loss
    # A steep fall shows that the quadratic model holds, so trust it at once.
    relief = (trial.loss / state.loss).clamp_(1e-2, 0.2)
    damping = torch.where(better, damping * relief, damping * 8).clamp_(min=1e-15)
    kept = (
        torch.where(better.view(-1, *[1] * (new.dim() - 1)), new, old) for new, old in zip(trial, state, strict=True)
    )
    return _State(*kept), damping


@torch.inference_mode()
def levenberg_marquardt(
    batch: Batch, parts: Sequence[Residual], effort: Effort, deadline: Deadline | None = None
) -> list[Fit]:
    """Trains every member, dropping each from the batch as it converges or stalls."""
    whole, alive = batch, np.arange(len(batch.networks))
    state = normal_equations(batch, batch.weights, parts)
    damping = torch.full_like(state.loss, effort.damping)
    weights, losses = batch.weights.clone(), state.loss.cpu().numpy().copy()
    stalls = np.zeros(len(alive), int)
    going = np.isfinite(losses) & (losses > _CONVERGED)
    for _ in range(-(-effort.steps // _ROUND)):
        if not going.any() or (losses[alive][~going] < effort.enough).any() or (deadline and deadline.passed):
            break
        if not going.all():
            keep = np.flatnonzero(going)
            index = torch.as_tensor(keep, device=batch.device)
            batch, alive, stalls, damping = batch.select(keep), alive[keep], stalls[keep], damping[index]
            state = _State(*(tensor[index] for tensor in state))
        for _ in range(_ROUND):
            state, damping = _step(batch, parts, state, damping)
        weights[torch.as_tensor(alive, device=batch.device)] = state.weights
        loss = state.loss.cpu().numpy()
        stalls = np.where(loss > (1 - effort.progress) * losses[alive], stalls + 1, 0)
        losses[alive] = loss
        going = (loss > _CONVERGED) & (stalls < np.where(loss < 1e-24, 1, effort.patience))
    return [Fit(*pair) for pair in zip(whole.trained(weights), losses.tolist(), strict=True)]
