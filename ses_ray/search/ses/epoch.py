"""Epochs of Adam, for restarts whose structure stays as it is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.adam import Adam
from ses_ray.core.batch import Batch
from ses_ray.core.network import Network
from ses_ray.core.tape import Tape
from ses_ray.deadline import Deadline
from ses_ray.search.ses.points import Points


class Epochs:
    """`state[weight and its two moments, member, number]` has a place for each weight of the dense network.

    Its last place takes the padding. `networks` hold their weights' numbers, as `Model` makes them.
    """

    def __init__(
        self,
        networks: Sequence[Network],
        state: Tensor,
        steps: int,
        points: Points,
        clip: float,
        protected: bool = False,
    ) -> None:
        self._points, self._state, residual = points, state, points.residual
        batch = Batch(networks, state.device, state.dtype, protected)
        numbers = np.full(batch.weights.shape, state.shape[2] - 1)
        for row, network in zip(numbers, networks, strict=True):
            own = network.trainable()
            row[: len(own)] = own
        self._numbers = torch.as_tensor(numbers, device=state.device)
        self.adam = Adam(state.gather(2, self._numbers.expand(3, -1, -1)), steps)

        self._forward, self._backward = Tape(), Tape()
        variables, given = len(points.coordinates) - 1, residual.inputs
        inputs = torch.cat([given, given[:1].expand(networks[0].inputs - variables, -1, -1)])
        trace = batch.forward(self.adam.weights, residual.space, inputs, self._forward)
        self._coordinates = trace.bank[:, 1 : 2 + variables, 0]
        self._rows, slopes = residual.evaluate(trace.outputs, self._forward)
        seed = residual.seed(trace.outputs, slopes, self._rows, self._backward)
        if not residual.linear:  # a row that is not real, such as the root of a negative number, has no say
            self._backward.do(seed.nan_to_num_, 0, 0, 0)
        self._gradient = batch.gradient(trace, seed, self._backward)
        self._backward.do(self._gradient.add_, self._gradient)
        self._backward.do(self._gradient.nan_to_num_, 0)
        self._backward.do(self._gradient.clamp_, -clip, clip)

    def run(self, count: int, rate: float, l1: float, deadline: Deadline) -> None:
        signs = torch.empty_like(self._gradient)
        for _ in range(count):
            if deadline.passed:
                break
            self._advance()
            self._forward.replay()
            self._backward.replay()
            if l1:
                self._gradient.add_(torch.sign(self.adam.weights, out=signs), alpha=l1)
            self.adam.step(self._gradient, rate)
        self._state.zero_().scatter_(2, self._numbers.expand(3, -1, -1), self.adam.state)

    def contributions(self, deadline: Deadline) -> np.ndarray:
        """`[member, number]`: how much the loss on this epoch's points grows without each weight.

        A weight that is out of use gets -inf. Where time runs out, the weights' sizes stand in.
        """
        self._advance()
        whole, weights = self._losses(), self.adam.weights
        growth = weights.abs()
        for column, kept, result in zip(weights.unbind(1), weights.T.clone(), growth.unbind(1), strict=True):
            if deadline.passed:
                growth = weights.abs()
                break
            column.zero_()
            torch.sub(self._losses(), whole, out=result)
            column.copy_(kept)
        spread = torch.full_like(self._state[0], -torch.inf).scatter_(1, self._numbers, growth.nan_to_num_(0))
        return spread[:, :-1].cpu().numpy()

    def _advance(self) -> None:
        self._points.advance()
        self._coordinates.copy_(self._points.coordinates)

    def _losses(self) -> Tensor:
        self._forward.replay()
        return self._rows.nan_to_num(0).square_().sum(1)
