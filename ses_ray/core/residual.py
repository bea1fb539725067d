"""What training drives to zero: rows of weighted residuals, each read from the jets at its own points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace, MultiIndex
from ses_ray.core.tape import Tape
from ses_ray.core.tensors import record
from ses_ray.operators import Program


class Reading(NamedTuple):
    """A derivative of one unknown, at one of a block's sites."""

    unknown: int
    orders: MultiIndex
    site: int = 0


@dataclass(frozen=True)
class Block:
    """The rows of one relation or table: `weight * (offset + sum(slopes * readings))` where it is linear.

    Otherwise `program` gives the residual and its slopes, from the readings and then `known`.
    """

    sites: Tensor  # [site, row, variable]
    readings: Sequence[Reading]
    weight: Tensor  # [row]
    offset: Tensor  # [row]
    slopes: Tensor  # [reading, row]
    program: Program | None = None
    known: Sequence[Tensor] = ()

    def to(self, device: torch.device, dtype: torch.dtype) -> Block:
        sites, weight, offset, slopes, *known = (
            tensor.to(device, dtype) for tensor in (self.sites, self.weight, self.offset, self.slopes, *self.known)
        )
        return replace(self, sites=sites, weight=weight, offset=offset, slopes=slopes, known=known)


def value_block(unknown: int, points: Tensor, values: Tensor, scale: Tensor | float) -> Block:
    """Rows whose squares sum to the mean of `((u - values) / scale)**2`."""
    weight = torch.ones_like(values) / (scale * len(values) ** 0.5)
    reading = Reading(unknown, (0,) * points.shape[1])
    return Block(points[None], [reading], weight, -values, torch.ones_like(values)[None])


class Residual:
    """Blocks side by side. No two rows share a point, so one backward pass gives the whole Jacobian."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = list(blocks)
        self.points = torch.cat([block.sites.flatten(0, 1) for block in blocks])
        self.space = JetSpace(self.points.shape[1], {r.orders for block in blocks for r in block.readings})
        self.inputs = self.space.inputs(self.points)
        self.offset = torch.cat([block.weight * block.offset for block in blocks])
        self._nonlinear: list[tuple[Block, slice, slice, Tensor]] = []
        places, slopes, term_rows, point_rows, point, row, term = [], [], [], [], 0, 0, 0
        for block in blocks:
            sites, count = block.sites.shape[:2]
            own = torch.arange(count, device=self.device)
            for unknown, orders, site in block.readings:
                plane = unknown * len(self.space) + self.space.position[orders]
                places.append(own + (plane * len(self.points) + point + site * count))
            factorials = block.weight.new_tensor([[JetSpace.factorial(r.orders)] for r in block.readings])
            slopes.append((block.slopes * block.weight * factorials).flatten())
            term_rows.append((own + row).repeat(len(block.readings)))
            point_rows.append((own + row).repeat(sites))
            terms = slice(term, term + len(slopes[-1]))
            if block.program:
                self._nonlinear.append((block, slice(row, row + count), terms, factorials))
            point, row, term = point + sites * count, row + count, terms.stop
        self._places, self._slopes = torch.cat(places), torch.cat(slopes)
        self._term_rows, self._point_rows = torch.cat(term_rows), torch.cat(point_rows)
        self._floor = torch.cat([torch.full_like(b.weight, len(b.weight) ** -0.5) for b in blocks])

    @property
    def device(self) -> torch.device:
        return self.points.device

    @property
    def linear(self) -> bool:
        return not self._nonlinear

    def to(self, device: torch.device, dtype: torch.dtype = torch.float64) -> Residual:
        if (device, dtype) == (self.device, self.points.dtype):
            return self
        return Residual([block.to(device, dtype) for block in self.blocks])

    def evaluate(self, outputs: Tensor, tape: Tape | None = None) -> tuple[Tensor, Tensor]:
        """The rows `[member, row]`, and their slopes `[member, term]` in the jet entries that they read."""
        tape, members = tape or Tape(), len(outputs)
        terms = tape(torch.gather, outputs.flatten(1), 1, self._places.expand(members, -1))
        offset, term_rows = self.offset.expand(members, -1), self._term_rows.expand(members, -1)
        rows = tape(torch.scatter_add, offset, 1, term_rows, tape(torch.mul, terms, self._slopes))
        slopes = self._slopes.expand_as(terms)
        if self._nonlinear:
            slopes = torch.empty_like(terms)
            tape.do(slopes.copy_, self._slopes)
        for block, own_rows, own_terms, factorials in self._nonlinear:
            readings = tape(torch.mul, terms[:, own_terms].unflatten(1, block.slopes.shape), factorials)
            value, partials = torch.empty_like(readings[:, 0]), torch.empty_like(readings)
            record(block.program, [*readings.unbind(1), *block.known], [value, *partials.unbind(1)], tape)  # type: ignore[arg-type]
            tape(torch.mul, value, block.weight, out=rows[:, own_rows])
            tape(torch.mul, partials, factorials * block.weight, out=slopes[:, own_terms].view_as(readings))
        return rows, slopes

    def seed(self, outputs: Tensor, slopes: Tensor, rows: Tensor | None = None, tape: Tape | None = None) -> Tensor:
        """The slopes laid out like `outputs`; with `rows`, those of half the sum of squares."""
        tape = tape or Tape()
        if rows is not None:
            slopes = tape(torch.mul, slopes, tape(torch.gather, rows, 1, self._term_rows.expand_as(slopes)))
        zero = outputs.new_zeros(()).expand_as(outputs.flatten(1))
        return tape(torch.scatter_add, zero, 1, self._places.expand_as(slopes), slopes).view_as(outputs)

    def by_row(self, by_point: Tensor, tape: Tape | None = None) -> Tensor:
        """Sums the last axis over each row's points."""
        if len(self._point_rows) == len(self.offset):
            return by_point
        zero = by_point.new_zeros(()).expand(*by_point.shape[:-1], len(self.offset))
        return (tape or Tape())(torch.scatter_add, zero, -1, self._point_rows.expand_as(by_point), by_point)

    def varying(self) -> list[Tensor]:
        """All that depends on where the points are, but for `inputs`. A replay reads these tensors afresh."""
        return [self.points, self.offset, self._slopes, *(known for block in self.blocks for known in block.known)]

    def columns(self, jets: Tensor, unknown: int, slopes: Tensor) -> Tensor:
        """`[function, row]`: how the rows change when each of `jets` is added to one unknown."""
        entries = len(self.space) * len(self.points)
        own = torch.nonzero(self._places // entries == unknown)[:, 0]
        terms = jets.flatten(1).index_select(1, self._places[own] % entries).mul_(slopes[own])
        return terms.new_zeros(len(jets), len(self.offset)).index_add_(1, self._term_rows[own], terms)

    def misfit(self, outputs: Tensor) -> Tensor:
        """For each member, the RMS residual relative to the terms' size: near 1e-16 for a true solution."""
        rows, slopes = self.evaluate(outputs)
        size = self._sum_terms((slopes * outputs.flatten(1).index_select(1, self._places)).abs().nan_to_num(0, 0))
        relative = rows * self._floor / (self._floor + size)
        return (relative.square().sum(1) / len(self.blocks)).sqrt().nan_to_num(torch.inf, torch.inf)

    def _sum_terms(self, terms: Tensor) -> Tensor:
        return terms.new_zeros(len(terms), len(self.offset)).index_add_(1, self._term_rows, terms)
