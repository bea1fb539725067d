"""One sparse symbolic network, as plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp

from ses_ray.operators import OPERATORS, Operator

Weight = float | sp.Expr
"""A float is trained. A SymPy number is held fixed, and stays exact."""
Port = dict[int, Weight]
"""An affine map, by source: 0 is the constant 1, then come the inputs, then the units."""
IDENTITY = OPERATORS["id"]


class Unit(NamedTuple):
    """`operator(argument) * gate`; without a gate, the first factor alone."""

    operator: Operator
    argument: Port
    gate: Port | None = None


@dataclass(frozen=True, eq=False)
class Network:
    """Units read only earlier sources. There is one output for each unknown. Ports are never changed in place."""

    inputs: int
    units: tuple[Unit, ...]
    outputs: tuple[Port, ...]

    @property
    def first_unit(self) -> int:
        return 1 + self.inputs

    def ports(self) -> Iterator[Port]:
        """Every port, in the order that numbers the ports and the weights."""
        for unit in self.units:
            yield unit.argument
            if unit.gate is not None:
                yield unit.gate
        yield from self.outputs

    def with_ports(self, ports: Sequence[Port]) -> Network:
        queue = iter(ports)
        units = tuple(Unit(u.operator, next(queue), None if u.gate is None else next(queue)) for u in self.units)
        return Network(self.inputs, units, tuple(queue))

    def map_weights(self, change: Callable[[Weight], Weight]) -> Network:
        return self.with_ports([{source: change(w) for source, w in port.items()} for port in self.ports()])

    def trainable(self) -> list[float]:
        return [weight for port in self.ports() for weight in port.values() if isinstance(weight, float)]

    def with_trainable(self, values: Sequence[float]) -> Network:
        queue = iter(values)
        return self.map_weights(lambda weight: next(queue) if isinstance(weight, float) else weight)

    @property
    def weights(self) -> int:
        """Active weights; a fixed 1 is only wiring."""
        return sum(weight is not sp.S.One for port in self.ports() for weight in port.values())

    @property
    def size(self) -> int:
        """Roughly the nodes of its expression, without building it."""
        edges = sum(1 + (s > 0 and w is not sp.S.One) for port in self.ports() for s, w in port.items())
        return edges + sum(len(port) > 1 for port in self.ports()) + len(self.units)

    def trimmed(self) -> Network:
        """Without the units that no output reads."""
        used = {source for port in self.outputs for source in port}
        for source in reversed(range(self.first_unit, self.first_unit + len(self.units))):
            if source in used:
                unit = self.units[source - self.first_unit]
                used.update(unit.argument, unit.gate or ())
        kept = sorted(used | set(range(self.first_unit)))
        if len(kept) == self.first_unit + len(self.units):
            return self
        place = {source: index for index, source in enumerate(kept)}
        units = tuple(self.units[source - self.first_unit] for source in kept[self.first_unit :])
        network = Network(self.inputs, units, self.outputs)
        return network.with_ports([{place[s]: w for s, w in port.items()} for port in network.ports()])

    def expressions(self, variables: Sequence[sp.Expr]) -> list[sp.Expr]:
        """Its outputs in SymPy, trained weights as Floats."""
        bank = [sp.S.One, *variables]

        def read(port: Port) -> sp.Expr:
            return sp.Add(*(sp.S(weight) * bank[source] for source, weight in port.items()))

        for unit in self.units:
            value = unit.operator(read(unit.argument))
            bank.append(value if unit.gate is None else value * read(unit.gate))
        return [read(port) for port in self.outputs]
