"""Fresh collocation points for every epoch, drawn for many epochs at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.collocation import Collocation, Form
from ses_ray.core.residual import Block, Residual, value_block
from ses_ray.problem.model import Data, Problem
from ses_ray.recipe import SesRecipe

_POINTS_AT_ONCE = 50_000


def table_block(problem: Problem, table: Data, rows: np.ndarray | slice) -> Block:
    values = torch.tensor(table.values[rows], dtype=torch.float64)
    points = np.zeros((len(values), len(problem.variables)))
    points[:, [problem.variables.index(argument) for argument in table.unknown.args]] = table.inputs[rows]
    return value_block(problem.unknowns.index(table.unknown), torch.from_numpy(points), values, 1.0)


class Points:
    """`residual` is the paper's loss, unweighted. `advance` moves it, and `coordinates`, to the next epoch's points."""

    def __init__(self, problem: Problem, recipe: SesRecipe, rng: np.random.Generator, device: torch.device) -> None:
        collocation = Collocation(problem)
        self._collocation, self._recipe, self._rng, self._device = collocation, recipe, rng, device
        self._dtype = torch.float32 if recipe.precision == 32 else torch.float64
        spread = sum(self._varies(form) and not collocation.is_equation(form) for form in collocation.forms)
        share = -(-recipe.boundary_points // max(spread, 1))
        self._counts = [
            (recipe.points if collocation.is_equation(form) else share) if self._varies(form) else 1
            for form in collocation.forms
        ]
        self.residual = self._draw(1)
        points = self.residual.points
        self.coordinates = points.new_zeros(points.shape[1] + 1, len(points))
        """`[variable, point]`; the last variable is the auxiliary one."""
        self._current = [self.coordinates, *self.residual.varying()[1:]]
        self._epochs = self._stream()

    def advance(self) -> None:
        for current, fresh in zip(self._current, next(self._epochs), strict=True):
            current.copy_(fresh)

    def _varies(self, form: Form) -> bool:
        return bool(form.free) or any(not probe.unknown.args for probe in form.relation.probes)

    def _stream(self) -> Iterator[Sequence[Tensor]]:
        epochs = max(1, _POINTS_AT_ONCE // len(self.residual.points))
        while True:
            points, *others = self._draw(epochs).varying()
            auxiliary = self._tensor(self._rng.uniform(-1, 1, (len(points), 1)) * self._recipe.auxiliary_range)
            # Every relation has `epochs` times its rows, so each column of `epochs` is laid out like one epoch.
            tables = [torch.cat([points, auxiliary], 1).T, *others]
            columns = (table.unflatten(-1, (-1, epochs)).movedim(-1, 0).contiguous().unbind() for table in tables)
            yield from zip(*columns, strict=True)

    def _draw(self, epochs: int) -> Residual:
        blocks = [
            form.block(self._tensor(self._uniform(count * epochs)))
            for form, count in zip(self._collocation.forms, self._counts, strict=True)
        ]
        blocks += [self._sample(table, self._recipe.points * epochs) for table in self._collocation.problem.data]
        for block in blocks:
            block.weight.fill_((epochs / len(block.weight)) ** 0.5)
        return Residual(blocks)

    def _uniform(self, count: int) -> np.ndarray:
        box = self._collocation.box
        return box[:, 0] + self._rng.random((count, len(box))) * self._collocation.widths

    def _sample(self, table: Data, count: int) -> Block:
        rows = self._rng.integers(len(table.values), size=count)
        return table_block(self._collocation.problem, table, rows).to(self._device, self._dtype)

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, dtype=self._dtype, device=self._device)
