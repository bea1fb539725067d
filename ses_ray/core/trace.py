"""The forward and the backward pass through the layers of a batch."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace
from ses_ray.core.tape import Tape
from ses_ray.core.tensors import record, taylor_program
from ses_ray.operators import Operator


class Layer(NamedTuple):
    """Units of one depth, the gated first. Their arguments' rows are followed by their gates'."""

    slot: int
    row: int
    width: int
    gated: int


class Groups:
    """The units of one layer, by operator."""

    def __init__(self, codes: np.ndarray, operators: Sequence[Operator], device: torch.device, protected: bool) -> None:
        """`codes[member, unit]` index `operators`, whose first is the identity."""
        columns = np.flatnonzero(codes.any(0)).tolist() or [codes.shape[1]]
        self.curved = slice(columns[0], min(columns[-1] + 1, codes.shape[1]))
        """Outside these units, every member applies the identity."""
        codes = codes[:, self.curved]
        self._protected = protected
        self._order: tuple[Tensor, Tensor] | None = None
        line = codes[0]
        if (codes != line).any():
            order = np.argsort(codes, axis=None, kind="stable")
            line = codes.ravel()[order]
            self._order = torch.as_tensor(order, device=device), torch.as_tensor(np.argsort(order), device=device)
        starts = [0, *(np.flatnonzero(line[1:] != line[:-1]) + 1).tolist(), len(line)]
        self._runs = [(operators[line[a]], slice(a, b)) for a, b in pairwise(starts) if a < b]

    def taylor(self, argument: Tensor, order: int, tape: Tape) -> Sequence[Tensor]:
        """Each curved unit's Taylor coefficients about `argument[member, unit, point]`."""
        shape = argument.shape
        if self._order:  # members differ, so line their units up by operator
            lined = argument.new_empty(shape)
            tape.do(lined.copy_, argument)
            argument = tape(torch.index_select, lined.flatten(0, 1), 0, self._order[0])
        taylor = argument.new_empty(order + 1, *argument.shape)
        for operator, run in self._runs:
            record(taylor_program(operator, order), [argument[..., run, :]], taylor[..., run, :].unbind(), tape)
        if self._protected:
            tape.do(taylor.nan_to_num_, 0, 0, 0)
        if self._order:
            taylor = tape(torch.index_select, taylor, 1, self._order[1]).view(-1, *shape)
        return taylor.unbind()


class _Units:
    """One layer's part of a pass: `units = f(argument) * gate`, from `ports`, both `[member, _, component, point]`."""

    def __init__(self, ports: Tensor, units: Tensor, groups: Groups, space: JetSpace, tape: Tape) -> None:
        width, curved = units.shape[1], groups.curved
        gated = ports.shape[1] - width
        self._space, self._curved, self._gated = space, curved, gated
        plain_gates = gated <= curved.start
        straight = (slice(gated if plain_gates else 0, curved.start), slice(curved.stop, width))
        self._straight = [part for part in straight if part.start < part.stop]
        self._taylor: Sequence[Tensor] = ()
        if curved.start < curved.stop:
            self._argument = ports[:, curved]
            self._taylor = groups.taylor(self._argument[:, :, 0], space.order + 1, tape)
            self._powers = space.powers(self._argument, tape)
            space.compose(self._taylor, self._argument, self._powers, False, tape, units[:, curved])
        for part in self._straight:
            tape.do(units[:, part].copy_, ports[:, part])
        self._plain_gates = plain_gates
        if gated:
            products, self._gate = units[:, :gated], ports[:, width:]
            self._ungated = ports[:, :gated] if plain_gates else torch.empty_like(self._gate)
            if not plain_gates:
                tape.do(self._ungated.copy_, products)
            space.multiply(self._ungated, self._gate, tape, products)

    def pull_back(self, units: Tensor, ports: Tensor, tape: Tape) -> None:
        """Writes the adjoint of the ports, using up that of the units."""
        space, gated = self._space, self._gated
        if gated:
            products = units[:, :gated]
            space.pull_back(products, self._ungated, tape, ports[:, -gated:])
            space.pull_back(products, self._gate, tape, ports[:, :gated] if self._plain_gates else products)
        for part in self._straight:
            tape.do(ports[:, part].copy_, units[:, part])
        if self._taylor:
            slope = space.compose(self._taylor, self._argument, self._powers, True, tape)
            space.pull_back(units[:, self._curved], slope, tape, ports[:, self._curved])


class Trace:
    """One forward pass of `matrix[member, port, slot]`, whose last row is padding.

    `bank[member, slot, component, point]` holds every source, and `outputs` likewise every unknown.
    """

    def __init__(
        self,
        layers: Sequence[Layer],
        groups: Sequence[Groups],
        matrix: Tensor,
        space: JetSpace,
        inputs: Tensor,
        tape: Tape,
    ) -> None:
        self.space, self.matrix, self._layers = space, matrix, layers
        members, jet = len(matrix), inputs.shape[-2:]
        self.bank = matrix.new_empty(members, matrix.shape[2], *jet)
        self.bank[:, : inputs.shape[-3]] = inputs
        flat, self._units, self._output_row = self.bank.flatten(2), [], 0
        for (slot, row, width, gated), group in zip(layers, groups, strict=True):
            self._output_row = row + width + gated
            ports = tape(torch.bmm, matrix[:, row : self._output_row, :slot], flat[:, :slot]).view(members, -1, *jet)
            self._units.append(_Units(ports, self.bank[:, slot : slot + width], group, space, tape))
        self.outputs = tape(torch.bmm, matrix[:, self._output_row : -1], flat).view(members, -1, *jet)

    def port_adjoints(self, seed: Tensor, tape: Tape) -> Tensor:
        """`[member, port, component, point]`, from `seed`, the adjoint of the outputs."""
        matrix, jet = self.matrix, seed.shape[2:]
        ports = seed.new_empty(*matrix.shape[:2], *jet)
        ports[:, -1] = 0
        tape.do(ports[:, self._output_row : -1].copy_, seed)
        flat = ports.flatten(2)
        for (slot, row, width, gated), units in zip(reversed(self._layers), reversed(self._units), strict=True):
            later = row + width + gated
            adjoint = tape(torch.bmm, matrix[:, later:-1, slot : slot + width].mT, flat[:, later:-1])
            units.pull_back(adjoint.view(-1, width, *jet), ports[:, row:later], tape)
        return ports

    def matrix_adjoint(self, seed: Tensor, tape: Tape) -> Tensor:
        """Laid out like `matrix`. Taken layer by layer, it skips the sources that a port cannot read."""
        ports, bank = self.port_adjoints(seed, tape).flatten(2), self.bank.flatten(2).mT
        adjoint = torch.zeros_like(self.matrix)
        parts = [(slice(row, row + width + gated), slot) for slot, row, width, gated in self._layers]
        for rows, slot in [*parts, (slice(self._output_row, -1), None)]:
            tape.do(adjoint[:, rows, :slot].copy_, tape(torch.bmm, ports[:, rows], bank[..., :slot]))
        return adjoint
