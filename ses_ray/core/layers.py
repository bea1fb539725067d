"""One layer of a batch: where its units lie, and their part of the forward and the backward pass."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.jets import JetSpace
from ses_ray.core.tape import Tape
from ses_ray.core.tensors import record, taylor_program
from ses_ray.operators import Operator

RANK = 1 << 20
_GATED_CURVED, _CURVED, _STRAIGHT, ABSENT = RANK, 2 * RANK, 3 * RANK, 4 * RANK


def unit_code(operator: int, gated: bool) -> int:
    """A rank and an operator's number. By rank, the gated units lie together, and so do the curved ones.

    A unit is curved unless its operator is number 0, the identity.
    """
    if gated:
        return _GATED_CURVED + operator if operator else 0
    return _CURVED + operator if operator else _STRAIGHT


class Layer(NamedTuple):
    """Units of one depth, by rank. Their arguments' rows are followed by their gates'."""

    slot: int
    row: int
    width: int
    gated: int


class Places(NamedTuple):
    """Where a line's ports and units lie: among all members' of this layer, then among all members' of any layer."""

    ports: Tensor
    units: Tensor
    rows: Tensor
    slots: Tensor


class Line:
    """The units of a layer, like ones side by side.

    Where members share a structure, each has its own line. Otherwise the units of all are gathered from `places` into
    one line, as if of a single member, so that no function or product is computed for the padding.
    """

    def __init__(
        self,
        layer: Layer,
        codes: np.ndarray,
        operators: Sequence[Operator],
        shape: tuple[int, int],
        device: torch.device,
    ) -> None:
        """`codes[member, unit]` are from `unit_code`, or ABSENT. `shape` is that of one member's matrix."""
        line, self.places = codes[0].tolist(), None
        if line[-1] == ABSENT or bisect_left(line, _CURVED) < layer.gated or (codes != codes[0]).any():
            order = np.argsort(codes, axis=None, kind="stable")[: np.count_nonzero(codes != ABSENT)]
            line, (member, unit) = codes.ravel()[order].tolist(), np.divmod(order, layer.width)
            gated = slice(bisect_left(line, _CURVED))
            owner, port = np.concatenate([member, member[gated]]), np.concatenate([unit, unit[gated] + layer.width])
            ports, rows = owner * (layer.width + layer.gated) + port, owner * shape[0] + layer.row + port
            slots = member * shape[1] + layer.slot + unit
            self.places = Places(*(torch.as_tensor(index, device=device) for index in (ports, order, rows, slots)))
        self.width, self.gated = len(line), bisect_left(line, _CURVED)
        self.curved = slice(bisect_left(line, _GATED_CURVED), bisect_left(line, _STRAIGHT))
        runs = groupby(code % RANK for code in line[self.curved])
        self._runs = [(operators[number], len(list(run))) for number, run in runs]

    def taylor(self, argument: Tensor, order: int, tape: Tape) -> Tensor:
        """`[order, member, unit, point]`: the curved units' Taylor coefficients about `argument`."""
        taylor, start = argument.new_empty(order + 1, *argument.shape), 0
        for operator, count in self._runs:
            results = taylor.narrow(2, start, count).unbind()
            record(taylor_program(operator, order), [argument.narrow(1, start, count)], results, tape)
            start += count
        return taylor


class Units:
    """Computes `units = f(argument) * gate` from `ports`. Both are `[member, _, component, point]`, along a line."""

    def __init__(self, line: Line, ports: Tensor, units: Tensor, space: JetSpace, protected: bool, tape: Tape) -> None:
        width, gated, curved = line.width, line.gated, line.curved
        self._line, self._space = line, space
        self._plain_products = gated == curved.start
        straight = (slice(gated if self._plain_products else 0, curved.start), slice(curved.stop, width))
        self._straight = [part for part in straight if part.start < part.stop]
        self._taylor: Sequence[Tensor] = ()
        if curved.start < curved.stop:
            self._argument = ports[:, curved]
            taylor = line.taylor(self._argument.select(2, 0), space.order + 1, tape)
            if protected:  # the slopes of a logarithm are real even where it is not
                tape.do(taylor.add_, tape(torch.mul, taylor[0], 0))
                tape.do(taylor.nan_to_num_, 0, 0, 0)
            self._taylor, self._powers = taylor.unbind(), space.powers(self._argument, tape)
            space.compose(self._taylor, self._argument, self._powers, False, tape, units[:, curved])
        for part in self._straight:
            tape.do(units[:, part].copy_, ports[:, part])
        if gated:
            products, self._gate = units[:, :gated], ports[:, width:]
            self._ungated = ports[:, :gated] if self._plain_products else torch.empty_like(self._gate)
            if not self._plain_products:
                tape.do(self._ungated.copy_, products)
            space.multiply(self._ungated, self._gate, tape, products)

    def pull_back(self, units: Tensor, ports: Tensor, tape: Tape) -> None:
        """Writes the adjoint of the ports, using up that of the units."""
        space, gated, curved = self._space, self._line.gated, self._line.curved
        if gated:
            products = units[:, :gated]
            space.pull_back(products, self._ungated, tape, ports[:, -gated:])
            ungated = space.pull_back(products, self._gate, tape, ports[:, :gated])
            if not self._plain_products:
                tape.do(products.copy_, ungated)
        for part in self._straight:
            tape.do(ports[:, part].copy_, units[:, part])
        if self._taylor:
            slope = space.compose(self._taylor, self._argument, self._powers, True, tape)
            space.pull_back(units[:, curved], slope, tape, ports[:, curved])
