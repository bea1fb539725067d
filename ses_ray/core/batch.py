"""Networks of different structure, evaluated together. Members never touch each other's numbers."""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace
from ses_ray.core.layers import ABSENT, RANK, Layer, Line, unit_code
from ses_ray.core.network import IDENTITY, Network
from ses_ray.core.tape import Tape
from ses_ray.core.trace import Trace
from ses_ray.operators import Operator
from ses_ray.operators.arrays import to_float

_CACHED_ENTRIES = 32_768
"""A CPU multiplies this many jet entries at a time, so that the products never leave its cache."""


def _depths(network: Network) -> list[int]:
    depths = [-1] * network.first_unit
    for unit in network.units:
        depths.append(1 + max((depths[source] for source in (*unit.argument, *(unit.gate or ()))), default=-1))
    return depths[network.first_unit :]


def _plan(networks: Sequence[Network], depths: list[list[int]]) -> list[Layer]:
    counts = np.zeros((len(networks), 1 + max(max(d, default=-1) for d in depths), 2), int)
    for member, network in enumerate(networks):
        for unit, depth in zip(network.units, depths[member], strict=True):
            counts[member, depth, int(unit.gate is not None)] += 1
    layers, slot, row = [], networks[0].first_unit, 0
    for width, gated in zip(counts.sum(2).max(0).tolist(), counts[..., 1].max(0).tolist(), strict=True):
        layers.append(Layer(slot, row, width, gated))
        slot, row = slot + width, row + width + gated
    return layers


class Batch:
    """`weights[member, weight]` holds each member's trained weights in order, padded with zeros."""

    def __init__(
        self,
        networks: Sequence[Network],
        device: torch.device,
        dtype: torch.dtype = torch.float64,
        protected: bool = False,
    ) -> None:
        """A `protected` unit is 0 where its operator is not real and finite."""
        self.networks, self.device, self._protected = list(networks), device, protected
        depths = [_depths(network) for network in networks]
        self._layers = _plan(networks, depths)
        self._slots = networks[0].first_unit + sum(layer.width for layer in self._layers)
        self._output_row = sum(layer.width + layer.gated for layer in self._layers)
        self._rows = self._output_row + len(networks[0].outputs) + 1  # the last row takes the padding
        self._operators: dict[Operator, int] = {IDENTITY: 0}
        self._codes = np.full((len(networks), self._slots), ABSENT)
        fixed = np.zeros((len(networks), self._rows, self._slots))
        edges = [self._lay_out(member, depths[member], fixed[member]) for member in range(len(networks))]
        weights = np.zeros((len(networks), max(1, *map(len, edges))))
        self._places = np.full(weights.shape, (self._rows - 1) * self._slots)
        for member, (network, places) in enumerate(zip(networks, edges, strict=True)):
            weights[member, : len(places)] = network.trainable()
            self._places[member, : len(places)] = places
        self.weights = torch.as_tensor(weights, dtype=dtype, device=device)
        self._fixed = torch.as_tensor(fixed, dtype=dtype, device=device).flatten(1)
        self._index()

    def _lay_out(self, member: int, depths: list[int], fixed: np.ndarray) -> list[int]:
        """Writes a member's operators and fixed weights; where its trained weights go."""
        network = self.networks[member]
        numbers = (self._operators.setdefault(unit.operator, len(self._operators)) for unit in network.units)
        codes = [unit_code(number, unit.gate is not None) for number, unit in zip(numbers, network.units, strict=True)]
        columns, filled = [0] * len(depths), [0] * len(self._layers)
        for index in sorted(range(len(depths)), key=lambda index: codes[index] // RANK):
            columns[index] = filled[depths[index]]
            filled[depths[index]] += 1
        slots, rows = list(range(network.first_unit)), []
        for unit, code, depth, column in zip(network.units, codes, depths, columns, strict=True):
            layer = self._layers[depth]
            slots.append(layer.slot + column)
            self._codes[member, slots[-1]] = code
            rows.append(layer.row + column)
            if unit.gate is not None:
                rows.append(layer.row + layer.width + column)
        places = []
        for row, port in zip([*rows, *range(self._output_row, self._rows - 1)], network.ports(), strict=True):
            for source, weight in port.items():
                if isinstance(weight, float):
                    places.append(row * self._slots + slots[source])
                else:
                    fixed[row, slots[source]] = to_float(weight)
        return places

    def _index(self) -> None:
        def on_device(index: np.ndarray) -> Tensor:
            return torch.as_tensor(index, device=self.device)

        real = self._places < (self._rows - 1) * self._slots
        members, (rows, slots) = real.nonzero()[0], np.divmod(self._places[real], self._slots)
        self._flat_places = on_device(self._places)
        self._port_of, self._source_of = (
            on_device(members * self._rows + rows),
            on_device(members * self._slots + slots),
        )
        self._padded = None if real.all() else on_device(real.cumsum() * real.ravel())
        operators, shape = list(self._operators), (self._rows, self._slots)
        self._lines = [
            (layer, Line(layer, self._codes[:, layer.slot : layer.slot + layer.width], operators, shape, self.device))
            for layer in self._layers
        ]

    @property
    def height(self) -> int:
        """The jets that a pass holds for each member, roughly."""
        return self._slots + self._rows + self.weights.shape[1]

    def select(self, members: np.ndarray) -> Batch:
        chosen, index = copy.copy(self), torch.as_tensor(members, device=self.device)
        chosen.networks = [self.networks[member] for member in members]
        chosen.weights, chosen._fixed = self.weights[index], self._fixed[index]
        chosen._codes, chosen._places = self._codes[members], self._places[members]
        chosen._index()
        return chosen

    def trained(self, weights: Tensor | np.ndarray) -> list[Network]:
        return [network.with_trainable(row) for network, row in zip(self.networks, weights.tolist(), strict=True)]

    def forward(self, weights: Tensor, space: JetSpace, inputs: Tensor, tape: Tape | None = None) -> Trace:
        """`inputs` are from `JetSpace.inputs`. A replay reads `weights` afresh, and the inputs in the trace's bank."""
        tape = tape or Tape()
        matrix = self._fixed.clone()
        tape.do(matrix.scatter_, 1, self._flat_places, weights)
        return Trace(self._lines, matrix.view(len(weights), self._rows, -1), space, inputs, self._protected, tape)

    def jacobian(self, trace: Trace, seed: Tensor, tape: Tape | None = None) -> Tensor:
        """`[member, weight, point]`: the slope of each point's `(seed * outputs).sum()`, in one backward pass."""
        tape = tape or Tape()
        adjoints, sources = trace.port_adjoints(seed, tape).flatten(0, 1), trace.bank.flatten(0, 1)
        count = len(self._port_of)
        slopes = seed.new_zeros(1 + count, seed.shape[-1])  # the first row is for the padding
        size = max(1, _CACHED_ENTRIES // seed.shape[2:].numel() if seed.is_cpu else count)
        left, right = seed.new_empty(2, min(size, count), *seed.shape[2:])
        for start in range(0, count, size):
            own = slice(min(start, count - len(left)), start + size)
            tape(torch.index_select, adjoints, 0, self._port_of[own], out=left)
            tape.do(left.mul_, tape(torch.index_select, sources, 0, self._source_of[own], out=right))
            tape(torch.sum, left, 1, out=slopes[1:][own])
        padded = slopes[1:] if self._padded is None else tape(torch.index_select, slopes, 0, self._padded)
        return padded.view(*self._places.shape, -1)

    def gradient(self, trace: Trace, seed: Tensor, tape: Tape | None = None) -> Tensor:
        """`jacobian` summed over the points."""
        tape = tape or Tape()
        return tape(torch.gather, trace.matrix_adjoint(seed, tape).flatten(1), 1, self._flat_places)
