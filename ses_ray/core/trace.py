"""The forward and the backward pass through the layers of a batch."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace
from ses_ray.core.layers import Layer, Line, Units
from ses_ray.core.tape import Tape


def _gather(jets: Tensor, index: Tensor, tape: Tape) -> Tensor:
    return tape(torch.index_select, jets.flatten(0, 1), 0, index).unsqueeze(0)


class Trace:
    """One forward pass of `matrix[member, port, slot]`, whose last row is padding.

    `bank[member, slot, component, point]` holds every source, and `outputs` likewise every unknown.
    """

    def __init__(
        self,
        layers: Sequence[tuple[Layer, Line]],
        matrix: Tensor,
        space: JetSpace,
        inputs: Tensor,
        protected: bool,
        tape: Tape,
    ) -> None:
        self.space, self.matrix = space, matrix
        members, jet = matrix.shape[0], inputs.shape[-2:]
        self.bank = bank = matrix.new_zeros(members, matrix.shape[2], *jet)
        bank[:, : inputs.shape[-3]] = inputs
        self._layers: list[tuple[Layer, Line, Units]] = []
        flat, self._output_row = bank.flatten(2), 0
        for layer, line in layers:
            slot, row, width, gated = layer
            self._output_row = row + width + gated
            ports = tape(torch.bmm, matrix[:, row : self._output_row, :slot], flat[:, :slot]).view(members, -1, *jet)
            if line.places:
                ports = _gather(ports, line.places.ports, tape)
            values = bank.new_empty(1, line.width, *jet) if line.places else bank[:, slot : slot + width]
            self._layers.append((layer, line, Units(line, ports, values, space, protected, tape)))
            if line.places:
                tape.do(bank.flatten(0, 1).index_copy_, 0, line.places.slots, values[0])
        self.outputs = tape(torch.bmm, matrix[:, self._output_row : -1], flat).view(members, -1, *jet)

    def port_adjoints(self, seed: Tensor, tape: Tape) -> Tensor:
        """`[member, port, component, point]`, from `seed`, the adjoint of the outputs."""
        matrix, jet = self.matrix, seed.shape[2:]
        ports = seed.new_zeros(*matrix.shape[:2], *jet)
        tape.do(ports[:, self._output_row : -1].copy_, seed)
        flat = ports.flatten(2)
        for (slot, row, width, gated), line, units in reversed(self._layers):
            later = row + width + gated
            adjoint = tape(torch.bmm, matrix[:, later:-1, slot : slot + width].mT, flat[:, later:-1])
            adjoint = adjoint.view(-1, width, *jet)
            if line.places:
                lined = seed.new_empty(1, line.width + line.gated, *jet)
                units.pull_back(_gather(adjoint, line.places.units, tape), lined, tape)
                tape.do(ports.flatten(0, 1).index_copy_, 0, line.places.rows, lined[0])
            else:
                units.pull_back(adjoint, ports[:, row:later], tape)
        return ports

    def matrix_adjoint(self, seed: Tensor, tape: Tape) -> Tensor:
        """Laid out like `matrix`. Taken layer by layer, it skips the sources that a port cannot read."""
        ports, bank = self.port_adjoints(seed, tape).flatten(2), self.bank.flatten(2).mT
        adjoint = torch.zeros_like(self.matrix)
        parts = [(slice(row, row + width + gated), slot) for (slot, row, width, gated), *_ in self._layers]
        for rows, slot in [*parts, (slice(self._output_row, -1), None)]:
            tape.do(adjoint[:, rows, :slot].copy_, tape(torch.bmm, ports[:, rows], bank[..., :slot]))
        return adjoint
