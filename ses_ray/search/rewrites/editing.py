"""What the rewrites share: arithmetic on ports, and a network's values and written length."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import sympy as sp

from ses_ray.core.network import IDENTITY, Network, Port, Unit, Weight
from ses_ray.core.residual import Residual
from ses_ray.operators.arrays import to_float
from ses_ray.search.state import Search

ONE = sp.S.One
LONGEST = 5000
"""Nodes beyond which a formula is too long to be of use."""


def combined(*scaled: tuple[Weight, Port]) -> Port:
    """A sum of multiples of ports. A weight is trained if any that went into it was."""
    total: Port = {}
    for factor, port in scaled:
        for source, weight in port.items():
            parts = (factor, weight, total.get(source, sp.S.Zero))
            a, b, c = map(float, parts) if any(isinstance(part, float) for part in parts) else parts
            total[source] = a * b + c
    return total


def trained(port: Port) -> Port:
    return {source: float(weight) for source, weight in port.items()}


def flattened(network: Network) -> Network:
    """The same function, without constant units, constant gates, or sums that only one port reads."""
    readers = Counter(source for port in network.ports() for source in port)
    meanings: list[Port] = [{source: ONE} for source in range(network.first_unit)]
    units: list[Unit] = []

    def read(port: Port) -> Port:
        return combined(*((weight, meanings[source]) for source, weight in port.items()))

    def added(unit: Unit) -> Port:
        if unit not in units:
            units.append(unit)
        return {network.first_unit + units.index(unit): ONE}

    for source, unit in enumerate(network.units, network.first_unit):
        argument, gate = read(unit.argument), {0: ONE} if unit.gate is None else read(unit.gate)
        if not any(argument):
            value = unit.operator(sp.S(argument.get(0, 0)))
            meanings.append(combined((to_float(value) if value.is_Float or not value.is_real else value, gate)))
        elif any(gate):
            meanings.append(added(Unit(unit.operator, argument, gate)))
        elif unit.operator == IDENTITY and (readers[source] < 2 or len(argument) < 2):
            meanings.append(combined((gate.get(0, sp.S.Zero), argument)))
        else:
            meanings.append(combined((gate.get(0, sp.S.Zero), added(Unit(unit.operator, argument)))))
    flat = Network(network.inputs, tuple(units), tuple(map(read, network.outputs)))
    return flat.with_ports([{s: w for s, w in port.items() if w is not sp.S.Zero} for port in flat.ports()]).trimmed()


def substituted(network: Network, meanings: Mapping[int, Port], units: Sequence[Unit] = ()) -> Network:
    """With each reading of some sources replaced by a port, which may read the new `units`."""
    ports = (combined(*((w, meanings.get(s, {s: ONE})) for s, w in port.items())) for port in network.ports())
    return flattened(network.edited(dict(enumerate(ports)), units))


@lru_cache(maxsize=512)
def nodes(network: Network) -> int:
    """Roughly the nodes of its expression, in which a unit is written out wherever it is read."""
    sizes = [0] + [1] * network.inputs

    def length(port: Port) -> int:
        weights = sum(1 if source == 0 else 2 * (weight is not ONE) for source, weight in port.items())
        return weights + sum(sizes[source] for source in port) + (len(port) > 1)

    for operator, argument, gate in network.units:
        sizes.append(length(argument) + (operator != IDENTITY) + (0 if gate is None else length(gate)))
    return sum(map(length, network.outputs))


class Values:
    """A network's sources at some of a residual's points."""

    def __init__(self, search: Search, network: Network, residual: Residual) -> None:
        exposed = replace(network, outputs=tuple({s: ONE} for s in range(network.first_unit + len(network.units))))
        values = search.trainer.jets([exposed], residual)[0, :, 0].numpy()
        self.sources = np.nan_to_num(values[:, :: max(1, values.shape[1] // 100)], posinf=0, neginf=0)

    def of(self, port: Port) -> np.ndarray:
        return np.array([float(weight) for weight in port.values()]) @ self.sources[list(port)]
