"""Networks of different structure, evaluated together. Members never touch each other's numbers."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace, Powers
from ses_ray.core.network import IDENTITY, Network
from ses_ray.core.tensors import taylor_program
from ses_ray.operators import Operator
from ses_ray.operators.arrays import to_float


class _Layer(NamedTuple):
    """Units of one depth, the gated first. Their arguments' rows are followed by their gates'."""

    slot: int
    row: int
    width: int
    gated: int


class _Kept(NamedTuple):
    """What a layer's backward pass needs of its forward pass."""

    ports: Tensor
    taylor: Sequence[Tensor]
    powers: Powers
    ungated: Tensor


@dataclass
class Trace:
    """One forward pass."""

    space: JetSpace
    matrix: Tensor  # [member, port, slot]
    bank: Tensor  # [member, slot, component, point]
    kept: list[_Kept]
    outputs: Tensor  # [member, unknown, component, point]


def _depths(network: Network) -> list[int]:
    depths = [-1] * network.first_unit
    for unit in network.units:
        depths.append(1 + max((depths[source] for source in (*unit.argument, *(unit.gate or ()))), default=-1))
    return depths[network.first_unit :]


def _plan(networks: Sequence[Network], depths: list[list[int]]) -> list[_Layer]:
    counts = np.zeros((len(networks), 1 + max(max(d, default=-1) for d in depths), 2), int)
    for member, network in enumerate(networks):
        for unit, depth in zip(network.units, depths[member], strict=True):
            counts[member, depth, int(unit.gate is not None)] += 1
    layers, slot, row = [], networks[0].first_unit, 0
    for width, gated in zip(counts.sum(2).max(0).tolist(), counts[..., 1].max(0).tolist(), strict=True):
        layers.append(_Layer(slot, row, width, gated))
        slot, row = slot + width, row + width + gated
    return layers


class Batch:
    """`weights[member, weight]` holds each member's trained weights in order, padded with zeros."""

    def __init__(self, networks: Sequence[Network], device: torch.device, dtype: torch.dtype = torch.float64) -> None:
        self.networks, self.device = list(networks), device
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
        for index in sorted(range(len(depths)), key=lambda index: network.units[index].gate is None):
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
        self._groups = []
        for layer in self._layers:
            codes = self._codes[:, layer.slot : layer.slot + layer.width].ravel()
            present = set(codes.tolist()) - {0}
            operators = [(operator, code) for operator, code in self._operators.items() if code in present]
            self._groups.append([(operator, on_device(np.flatnonzero(codes == code))) for operator, code in operators])

    def select(self, members: np.ndarray) -> Batch:
        chosen, index = copy.copy(self), torch.as_tensor(members, device=self.device)
        chosen.networks = [self.networks[member] for member in members]
        chosen.weights, chosen._fixed = self.weights[index], self._fixed[index]
        chosen._codes, chosen._places = self._codes[members], self._places[members]
        chosen._index()
        return chosen

    def trained(self, weights: Tensor) -> list[Network]:
        return [network.with_trainable(row) for network, row in zip(self.networks, weights.tolist(), strict=True)]

    def forward(self, weights: Tensor, space: JetSpace, inputs: Tensor) -> Trace:
        """`inputs` are from `JetSpace.inputs`."""
        members, jet = len(weights), inputs.shape[-2:]
        matrix = self._fixed.scatter(1, self._flat_places, weights).view(members, self._rows, self._slots)
        bank = weights.new_empty(members, self._slots, *jet)
        bank[:, : inputs.shape[-3]] = inputs
        flat, kept = bank.flatten(2), []
        for (slot, row, width, gated), groups in zip(self._layers, self._groups, strict=True):
            ports = torch.bmm(matrix[:, row : row + width + gated, :slot], flat[:, :slot]).view(members, -1, *jet)
            argument = ports[:, :width]
            taylor = self._taylor(groups, argument[:, :, 0], space.order + 1)
            powers = space.powers(argument)
            ungated = space.compose(taylor, argument, powers)
            if gated:
                bank[:, slot : slot + gated] = space.multiply(ungated[:, :gated], ports[:, width:])
            if gated < width:
                bank[:, slot + gated : slot + width] = ungated[:, gated:]
            kept.append(_Kept(ports, taylor, powers, ungated))
        outputs = torch.bmm(matrix[:, self._output_row : -1], flat).view(members, -1, *jet)
        return Trace(space, matrix, bank, kept, outputs)

    @staticmethod
    def _taylor(groups: list[tuple[Operator, Tensor]], argument: Tensor, order: int) -> Sequence[Tensor]:
        taylor = argument.new_zeros(order + 1, *argument.shape)
        taylor[0], taylor[1] = argument, 1
        planes = taylor.flatten(1, 2).unbind()
        for operator, units in groups:
            values = taylor_program(operator, order)(planes[0].index_select(0, units))
            for k, (plane, value) in enumerate(zip(planes, values, strict=True)):
                if isinstance(value, Tensor):
                    plane.index_copy_(0, units, value)
                elif value or k < 2:
                    plane.index_fill_(0, units, value)
        return taylor.unbind()

    def _port_adjoints(self, trace: Trace, seed: Tensor) -> Tensor:
        space, matrix = trace.space, trace.matrix
        ports = seed.new_empty(len(seed), self._rows, *seed.shape[2:])
        ports[:, self._output_row : -1], ports[:, -1] = seed, 0
        flat = ports.flatten(2)
        for (slot, row, width, gated), kept in zip(reversed(self._layers), reversed(trace.kept), strict=True):
            later = row + width + gated
            units = torch.bmm(matrix[:, later:-1, slot : slot + width].mT, flat[:, later:-1]).view_as(kept.ungated)
            if gated:
                ports[:, row + width : later] = space.pull_back(units[:, :gated], kept.ungated[:, :gated])
                units[:, :gated] = space.pull_back(units[:, :gated], kept.ports[:, width:])
            slope = space.compose(kept.taylor, kept.ports[:, :width], kept.powers, slope=True)
            ports[:, row : row + width] = space.pull_back(units, slope)
        return ports

    def jacobian(self, trace: Trace, seed: Tensor) -> Tensor:
        """`[member, weight, point]`: the slope of each point's `(seed * outputs).sum()`, in one backward pass."""
        adjoints = self._port_adjoints(trace, seed).flatten(0, 1).index_select(0, self._port_of)
        sources = trace.bank.flatten(0, 1).index_select(0, self._source_of)
        return adjoints.mul_(sources).sum(1).view(*self._places.shape, -1)

    def gradient(self, trace: Trace, seed: Tensor) -> Tensor:
        """`jacobian` summed over the points."""
        every_edge = torch.bmm(self._port_adjoints(trace, seed).flatten(2), trace.bank.flatten(2).mT)
        return every_edge.flatten(1).gather(1, self._flat_places)
