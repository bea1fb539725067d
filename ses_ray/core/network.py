"""One sparse symbolic network, as plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import sympy as sp

from ses_ray.operators import OPERATORS, Operator

Weight: TypeAlias = float | sp.Expr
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
        """Without the units that no output reads, and with each unit after those that it reads."""
        place = {source: source for source in range(self.first_unit)}
        units: list[Unit] = []

        def renumber(port: Port) -> Port:
            for source in port:
                if source not in place:
                    operator, argument, gate = self.units[source - self.first_unit]
                    unit = Unit(operator, renumber(argument), None if gate is None else renumber(gate))
                    units.append(unit)
                    place[source] = self.inputs + len(units)
            return {place[source]: weight for source, weight in port.items()}

        outputs = tuple(map(renumber, self.outputs))
        return Network(self.inputs, tuple(units), outputs)

    def edited(self, ports: Mapping[int, Port], units: Sequence[Unit] = ()) -> Network:
        """With some ports, by number, replaced. They may read `units`, which are numbered after its own."""
        changed = self.with_ports([ports.get(number, port) for number, port in enumerate(self.ports())])
        return Network(self.inputs, (*changed.units, *units), changed.outputs).trimmed()

    def expressions(self, variables: Sequence[sp.Expr]) -> list[sp.Expr]:
        """Its outputs in SymPy, trained weights as Floats."""
        bank = [sp.S.One, *variables]

        def read(port: Port) -> sp.Expr:
            return sp.Add(*(sp.S(weight) * bank[source] for source, weight in port.items()))

        for unit in self.units:
            value = unit.operator(read(unit.argument))
            bank.append(value if unit.gate is None else value * read(unit.gate))
        return [read(port) for port in self.outputs]


def joined(networks: Sequence[Network]) -> Network:
    """One network with the outputs of all."""
    units: list[Unit] = []
    outputs: list[Port] = []
    for network in networks:
        first, shift = network.first_unit, len(units)
        moved = network.with_ports([{s + shift * (s >= first): w for s, w in p.items()} for p in network.ports()])
        units += moved.units
        outputs += moved.outputs
    return Network(networks[0].inputs, tuple(units), tuple(outputs))
