"""Networks of different structure, evaluated together. Members never touch each other's numbers."""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace
from ses_ray.core.network import IDENTITY, Network, Unit
from ses_ray.core.tape import Tape
from ses_ray.core.trace import Groups, Layer, Trace
from ses_ray.operators import Operator, Z
from ses_ray.operators.arrays import to_float


def _depths(network: Network) -> list[int]:
    depths = [-1] * network.first_unit
    for unit in network.units:
        depths.append(1 + max((depths[source] for source in (*unit.argument, *(unit.gate or ()))), default=-1))
    return depths[network.first_unit :]


def _rank(unit: Unit) -> int:
    """Orders a layer so that its gated units lie together, and so do those that apply a function."""
    straight = unit.operator.form == Z
    return 2 + straight if unit.gate is None else 1 - straight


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
        self._codes = np.zeros((len(networks), self._slots), int)
        fixed = np.zeros((len(networks), self._rows, self._slots))
        for layer in self._layers:
            fixed[:, layer.row + layer.width : layer.row + layer.width + layer.gated, 0] = 1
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
        columns, filled = [0] * len(depths), [0] * len(self._layers)
        for index in sorted(range(len(depths)), key=lambda index: _rank(network.units[index])):
            columns[index] = filled[depths[index]]
            filled[depths[index]] += 1
        slots, rows = list(range(network.first_unit)), []
        for unit, depth, column in zip(network.units, depths, columns, strict=True):
            layer = self._layers[depth]
            slots.append(layer.slot + column)
            self._codes[member, slots[-1]] = self._operators.setdefault(unit.operator, len(self._operators))
            rows.append(layer.row + column)
            if unit.gate is not None:
                rows.append(layer.row + layer.width + column)
                fixed[rows[-1], 0] = 0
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

        members = np.arange(len(self.networks))[:, None]
        self._flat_places = on_device(self._places)
        self._port_of = on_device((members * self._rows + self._places // self._slots).ravel())
        self._source_of = on_device((members * self._slots + self._places % self._slots).ravel())
        operators = list(self._operators)
        self._groups = [
            Groups(self._codes[:, slot : slot + width], operators, self.device, self._protected)
            for slot, _, width, _ in self._layers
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
        return Trace(self._layers, self._groups, matrix.view(len(weights), self._rows, -1), space, inputs, tape)

    def jacobian(self, trace: Trace, seed: Tensor, tape: Tape | None = None) -> Tensor:
        """`[member, weight, point]`: the slope of each point's `(seed * outputs).sum()`, in one backward pass."""
        tape = tape or Tape()
        adjoints = tape(torch.index_select, trace.port_adjoints(seed, tape).flatten(0, 1), 0, self._port_of)
        tape.do(adjoints.mul_, tape(torch.index_select, trace.bank.flatten(0, 1), 0, self._source_of))
        return tape(torch.sum, adjoints, 1).view(*self._places.shape, -1)

    def gradient(self, trace: Trace, seed: Tensor, tape: Tape | None = None) -> Tensor:
        """`jacobian` summed over the points."""
        tape = tape or Tape()
        return tape(torch.gather, trace.matrix_adjoint(seed, tape).flatten(1), 1, self._flat_places)
