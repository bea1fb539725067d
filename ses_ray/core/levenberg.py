"""Levenberg-Marquardt for a batch, each member with its own damping."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.batch import Batch
from ses_ray.core.network import Network
from ses_ray.core.penalty import Penalty
from ses_ray.core.residual import Residual
from ses_ray.core.tape import Tape
from ses_ray.deadline import Deadline

_ROUND = 4
"""Steps between looks at the losses, each of which waits for the device."""
_RELIEF, _RETREAT = (1e-2, 0.2), 8.0
"""What multiplies the damping after a good step, at least and at most, and after a bad one."""
_WORTH_DROPPING = 20_000
"""Below this many jet entries, carrying ended members along costs less than recording the step again."""


@dataclass(frozen=True)
class Effort:
    steps: int = 40
    progress: float = 0.1
    """A member stalls in a round that takes less than this share off its loss."""
    patience: int = 2
    """Stalled rounds in a row that end a member."""
    enough: float = 0.0
    """All end once one has ended below this loss."""
    converged: float = 1e-30
    damping: float = 1e-3
    penalty: Penalty | None = None
    """Counts as part of the loss."""


class Fit(NamedTuple):
    network: Network
    loss: float
    """The sum of squared rows."""


class Quadratic(NamedTuple):
    """The Gauss-Newton model of the loss."""

    loss: Tensor  # [member]
    gradient: Tensor  # [member, weight]
    curvature: Tensor  # [member, weight, weight]


def _gram(batch: Batch, weights: Tensor, parts: Sequence[Residual], tape: Tape) -> Tensor:
    """The inner products of the Jacobian's columns and the residual, which comes last."""
    if len(parts) > 1:  # off the tape, so that only one part is in memory at a time
        total = weights.new_empty(len(weights), *[weights.shape[1] + 1] * 2)
        tape.do(lambda: total.copy_(reduce(torch.add, (_gram(batch, weights, [part], Tape()) for part in parts))))
        return total
    (part,) = parts
    trace = batch.forward(weights, part.space, part.inputs, tape)
    rows, slopes = part.evaluate(trace.outputs, tape)
    seed = part.seed(trace.outputs, slopes, tape=None if part.linear else tape)
    jacobian = part.by_row(batch.jacobian(trace, seed, tape), tape)
    both = rows.new_empty(len(rows), weights.shape[1] + 1, rows.shape[1])
    tape(torch.nan_to_num, jacobian, 0, 0, 0, out=both[:, :-1])
    tape.do(both[:, -1].copy_, rows)
    return tape(torch.bmm, both, both.mT)


def _split(gram: Tensor) -> Quadratic:
    return Quadratic(gram[:, -1, -1], gram[:, :-1, -1], gram[:, :-1, :-1])


def normal_equations(batch: Batch, weights: Tensor, parts: Sequence[Residual]) -> Quadratic:
    """Summed over `parts`. A loss that is not a number counts as infinite."""
    model = _split(_gram(batch, weights, parts, Tape()))
    model.loss.nan_to_num_(torch.inf, torch.inf)
    return model


class _State(NamedTuple):
    """Each member's best point so far."""

    weights: Tensor
    gram: Tensor
    damping: Tensor

    @classmethod
    def before(cls, weights: Tensor, damping: float) -> _State:
        """Flat and infinitely bad, so that the first step stays where it is and takes the loss there."""
        gram = weights.new_zeros(len(weights), *[weights.shape[1] + 1] * 2)
        gram[:, -1, -1] = torch.inf
        return cls(weights.clone(), gram, weights.new_full((len(weights),), damping / _RELIEF[0]))

    def look(self) -> np.ndarray:
        """On the host, each member's weights and then its loss."""
        return torch.cat([self.weights, self.gram[:, -1, -1:]], 1).cpu().numpy()


def _step(batch: Batch, parts: Sequence[Residual], state: _State, penalty: Penalty | None) -> Tape:
    """Takes one step, in place. A replay takes the next."""
    tape, (weights, gram, damping) = Tape(), state
    loss, gradient, curvature = _split(gram)
    # Marquardt's scaling makes the step independent of each weight's unit.
    scale = tape(torch.rsqrt, curvature.diagonal(dim1=1, dim2=2))
    tape.do(scale.nan_to_num_, 0, 0, 0)
    system = tape(torch.mul, curvature, scale.unsqueeze(1))
    tape.do(system.mul_, scale.unsqueeze(2))
    tape.do(system.diagonal(dim1=1, dim2=2).add_, damping.unsqueeze(1))
    move = tape(torch.linalg.solve_ex, system, tape(torch.mul, gradient, scale))[0]
    tried = tape(torch.addcmul, weights, move, scale, value=-1)
    trial = _gram(batch, tried, parts, tape)
    if penalty:
        tape.do(penalty.adder(batch), trial, tried)
    reached = trial[:, -1, -1]
    better = tape(torch.lt, reached, loss)
    # A steep fall shows that the quadratic model holds, so trust it at once.
    factor = tape(torch.div, reached, loss)
    tape.do(factor.clamp_, *_RELIEF)
    tape.do(damping.mul_, tape(torch.where, better, factor, torch.full_like(factor, _RETREAT)))
    tape.do(damping.clamp_min_, 1e-15)
    tape(torch.where, better.view(-1, 1), tried, weights, out=weights)
    tape(torch.where, better.view(-1, 1, 1), trial, gram, out=gram)
    return tape


@torch.inference_mode()
def levenberg_marquardt(
    batch: Batch, parts: Sequence[Residual], effort: Effort, deadline: Deadline | None = None
) -> list[Fit]:
    """Trains every member until it converges or stalls. Members that have ended leave the batch once that pays."""
    whole, members = batch, np.arange(len(batch.networks))
    state = _State.before(batch.weights, effort.damping)
    step = _step(batch, parts, state, effort.penalty)
    best = state.look()
    losses = best[:, -1]
    stalls = np.zeros(len(members), int)
    going = np.isfinite(losses) & (losses > effort.converged)
    entries = batch.height * sum(part.inputs[0].numel() for part in parts)
    for _ in range(-(-effort.steps // _ROUND)):
        if not going.any() or (losses[~going] < effort.enough).any() or (deadline and deadline.passed):
            break
        keep = np.flatnonzero(going[members])
        idle = len(members) - len(keep)
        shrink = idle * entries > _WORTH_DROPPING and 8 * idle >= len(members)
        if shrink:
            index = torch.as_tensor(keep, device=batch.device)
            batch, members, state = batch.select(keep), members[keep], _State(*(tensor[index] for tensor in state))
            del step  # frees its memory for the next
            step = _step(batch, parts, state, effort.penalty)
        for _ in range(_ROUND - shrink):
            step.replay()
        running = going[members]
        own, reached = members[running], state.look()[running]
        loss = reached[:, -1]
        stalls[own] = (stalls[own] + 1) * (loss > (1 - effort.progress) * losses[own])
        best[own] = reached
        patience = np.where(loss < 1e6 * effort.converged, 1, effort.patience)
        going[own] = (loss > effort.converged) & (stalls[own] < patience)
    return [Fit(*pair) for pair in zip(whole.trained(best[:, :-1]), losses.tolist(), strict=True)]
