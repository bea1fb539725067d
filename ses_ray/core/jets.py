"""Truncated Taylor arithmetic. A jet is a tensor `[..., component, point]` of Taylor coefficients."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from ses_ray.core.tape import Tape

MultiIndex = tuple[int, ...]
Powers = list[dict[int, Tensor]]
"""The nonzero components of `(a - a0)**k`, for k = 2, 3, ..."""


class JetSpace:
    """The derivatives that a residual needs, and those below them."""

    def __init__(self, variables: int, needed: Iterable[MultiIndex] = ()) -> None:
        below = {(0,) * variables}
        for index in needed:
            below.update(itertools.product(*(range(order + 1) for order in index)))
        self.indices: list[MultiIndex] = sorted(below, key=lambda index: (sum(index), index))
        self.position = {index: component for component, index in enumerate(self.indices)}
        self.order = sum(self.indices[-1])
        self._cross = [
            (self.position[low], self.position[tuple(a - b for a, b in zip(index, low, strict=True))], total)
            for total, index in enumerate(self.indices)
            for low in itertools.product(*(range(order + 1) for order in index))
            if any(low) and low != index
        ]

    def __len__(self) -> int:
        return len(self.indices)

    @staticmethod
    def factorial(index: MultiIndex) -> int:
        """A derivative over its Taylor coefficient."""
        return math.prod(map(math.factorial, index))

    def inputs(self, points: Tensor) -> Tensor:
        """Jets of the constant 1 and of each variable, from `points[point, variable]`."""
        jets = points.new_zeros(1 + points.shape[1], len(self), len(points))
        jets[0, 0] = 1
        jets[1:, 0] = points.T
        for component, index in enumerate(self.indices):
            if sum(index) == 1:
                jets[1 + index.index(1), component] = 1
        return jets

    def multiply(self, a: Tensor, b: Tensor, tape: Tape | None = None, out: Tensor | None = None) -> Tensor:
        """Leibniz's rule."""
        tape = tape or Tape()
        product = tape(torch.mul, a, b[..., :1, :], out=out)
        if self.order:
            tape.do(product[..., 1:, :].addcmul_, a[..., :1, :], b[..., 1:, :])
        if self._cross:
            left, right, totals = a.unbind(-2), b.unbind(-2), product.unbind(-2)
            for i, j, total in self._cross:
                tape.do(totals[total].addcmul_, left[i], right[j])
        return product

    def pull_back(self, adjoint: Tensor, b: Tensor, tape: Tape | None = None, out: Tensor | None = None) -> Tensor:
        """The adjoint of `a`, from that of `multiply(a, b)`."""
        tape = tape or Tape()
        result = tape(torch.mul, adjoint, b[..., :1, :], out=out)
        if self.order:
            totals, right, left = adjoint.unbind(-2), b.unbind(-2), result.unbind(-2)
            for i, j, total in [*((0, j, j) for j in range(1, len(self))), *self._cross]:
                tape.do(left[i].addcmul_, totals[total], right[j])
        return result

    def powers(self, a: Tensor, tape: Tape | None = None) -> Powers:
        tape, parts = tape or Tape(), a.unbind(-2) if self._cross else ()
        powers: Powers = [dict(enumerate(parts))]
        for _ in range(self.order - 1):
            power: dict[int, Tensor] = {}
            for i, j, total in self._cross:
                if i in powers[-1] and total in power:
                    tape.do(power[total].addcmul_, powers[-1][i], parts[j])
                elif i in powers[-1]:
                    power[total] = tape(torch.mul, powers[-1][i], parts[j])
            powers.append(power)
        return powers[1:]

    def compose(
        self,
        taylor: Sequence[Tensor],
        a: Tensor,
        powers: Powers,
        slope: bool = False,
        tape: Tape | None = None,
        out: Tensor | None = None,
    ) -> Tensor:
        """Faa di Bruno's rule: the jet of `f(a)`, or with `slope` of `f'(a)`, from f's coefficients about a's value."""
        if not self.order and out is None:
            return taylor[slope].unsqueeze(-2)
        tape, out = tape or Tape(), torch.empty_like(a) if out is None else out
        parts = out.unbind(-2)
        if self.order:
            rate = tape(torch.add, taylor[2], taylor[2], out=parts[0]) if slope else taylor[1]
            tape(torch.mul, a[..., 1:, :], rate.unsqueeze(-2), out=out[..., 1:, :])
        tape.do(parts[0].copy_, taylor[slope])
        for k, power in enumerate(powers, 2):
            for component, value in power.items():
                tape.do(parts[component].addcmul_, taylor[k + slope], value, value=k + 1 if slope else 1)
        return out
