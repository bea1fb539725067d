"""Adam for a batch. It works weight by weight, so members stay independent."""

from __future__ import annotations

import math
from dataclasses import dataclass

import torch
from torch import Tensor

_BETAS = (0.9, 0.999)
_EPSILON = 1e-8


@dataclass
class Adam:
    """The rule of `torch.optim.Adam`, on state that can be gathered and scattered when weights are pruned."""

    state: Tensor  # [weight and its two moments, member, weight]
    steps: int = 0

    def __post_init__(self) -> None:
        self.weights, self._mean, self._square = self.state.unbind()
        self._size, self._epsilon = torch.empty_like(self.weights), self.state.new_full((), _EPSILON)

    def step(self, gradient: Tensor, rate: float) -> None:
        self.steps += 1
        mean_bias, square_bias = 1 - _BETAS[0] ** self.steps, math.sqrt(1 - _BETAS[1] ** self.steps)
        self._mean.lerp_(gradient, 1 - _BETAS[0])
        self._square.lerp_(torch.mul(gradient, gradient, out=self._size), 1 - _BETAS[1])
        torch.sqrt(self._square, out=self._size).add_(self._epsilon, alpha=square_bias)
        self.weights.addcdiv_(self._mean, self._size, value=-rate * square_bias / mean_bias)
