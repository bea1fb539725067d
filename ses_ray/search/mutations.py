"""Random edits of a network, scaled to the values that flow through it. Most start out changing nothing."""

from __future__ import annotations

import numpy as np
import sympy as sp

from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.operators import OPERATORS, Operator
from ses_ray.search.state import Search

ONE = sp.S.One
_NEED_POSITIVE = {OPERATORS[name] for name in ("log", "sqrt", "reciprocal")}
_WAVES = {OPERATORS[name] for name in ("sin", "cos")}


class Parent:
    """A network, with `values[source, point]`."""

    def __init__(self, search: Search, network: Network, values: np.ndarray) -> None:
        self._network, self._values = network, np.nan_to_num(values, posinf=0, neginf=0)
        self._rng, self._ports = search.rng, list(network.ports())
        self._operators = search.vocabulary.operators
        odds = np.array([1 / operator.cost**2 for operator in self._operators])
        self._odds = np.cumsum(odds) / odds.sum()
        self._factors = [op for op in self._operators if op.name in ("id", "exp", "reciprocal", "cos", "sqrt")]
        # A port may read the sources before its own unit.
        sources = range(network.first_unit, len(values))
        self._limits = [s for s, u in zip(sources, network.units, strict=True) for _ in range(1 + (u.gate is not None))]
        self._limits += [len(values)] * len(network.outputs)
        inner = len(self._ports) - len(network.outputs)
        self._outputs = [inner + index for index, unknown in enumerate(search.problem.unknowns) if unknown.args]
        self._open = [*range(inner), *self._outputs]

    def mutant(self) -> Network:
        edits = [self._add_term] * 4 + [self._add_edge, self._multiply, self._delete] * 2 + [self._swap, self._wrap]
        port = self._pick(self._outputs if self._rng.random() < 0.4 else self._open)
        with np.errstate(all="ignore"):
            return edits[self._rng.integers(len(edits))](port)

    def _pick(self, items: list[int]) -> int:
        return items[self._rng.integers(len(items))]

    def _operator(self) -> Operator:
        return self._operators[np.searchsorted(self._odds, self._rng.random())]

    def _source(self, port: int) -> int:
        limit = self._network.first_unit if self._rng.random() < 0.6 else self._limits[port]
        return int(self._rng.integers(1, limit))

    def _value(self, port: Port) -> np.ndarray:
        return sum((float(weight) * self._values[source] for source, weight in port.items()), 0 * self._values[0])

    def _argument(self, operator: Operator, port: int) -> Port:
        """An affine map of one or two sources onto a stretch where `operator` bends."""
        rng, argument = self._rng, {}
        reach = np.exp(rng.uniform(0, 3.5 if operator in _WAVES else 2))
        for source in {self._source(port) for _ in range(1 + (rng.random() < 0.2 * self._network.inputs))}:
            argument[source] = float(rng.choice([-reach, reach]) / (np.ptp(self._values[source]) or 1))
        values = self._value(dict(argument))
        if operator in _NEED_POSITIVE:
            return {**argument, 0: float(np.exp(rng.uniform(-2, 1)) - values.min())}
        if values.min() <= 0 <= values.max() and (operator.name == "exp" or rng.random() < 0.5):
            return {**argument}
        return {**argument, 0: float(-rng.uniform(values.min(), values.max()))}

    def _faint(self, port: int) -> float:
        return float(1e-3 * self._rng.normal() * (np.abs(self._value(self._ports[port])).max() or 1))

    def _add_term(self, port: int) -> Network:
        operator, new = self._operator(), len(self._values)
        gate: Port | None = {self._source(port): ONE} if operator is IDENTITY or self._rng.random() < 0.3 else None
        argument = {self._source(port): ONE} if operator is IDENTITY else self._argument(operator, port)
        weight = self._faint(port) / float(np.abs(self._value(gate or {0: ONE})).max() or 1)
        return self._network.edited({port: {**self._ports[port], new: weight}}, [Unit(operator, argument, gate)])

    def _add_edge(self, port: int) -> Network:
        source = 0 if self._rng.random() < 0.3 else self._source(port)
        return self._network.edited({port: {source: 0.0, **self._ports[port]}})

    def _multiply(self, port: int) -> Network:
        """A port, or one of its terms, times a factor that starts near 1."""
        operator, source, new = (
            self._factors[self._rng.integers(len(self._factors))],
            self._source(port),
            len(self._values),
        )
        slope = float(self._rng.normal() * 0.3 / (np.abs(self._values[source]).max() or 1))
        argument: Port = {source: slope} if operator.name in ("exp", "cos") else {0: ONE, source: slope}
        old = self._ports[port]
        inside = {term: old[term] for term in [self._pick(list(old))]} if old and self._rng.random() < 0.5 else old
        outside = {term: weight for term, weight in old.items() if term not in inside}
        return self._network.edited({port: {**outside, new: ONE}}, [Unit(operator, argument, inside)])

    def _delete(self, port: int) -> Network:
        old = self._ports[port]
        if len(old) < 2:
            return self._swap(port)
        gone = self._pick(list(old))
        return self._network.edited({port: {source: weight for source, weight in old.items() if source != gone}})

    def _swap(self, port: int) -> Network:
        network = self._network
        if not network.units:
            return self._add_term(port)
        units, index = list(network.units), self._rng.integers(len(network.units))
        units[index] = units[index]._replace(operator=self._operator())
        return Network(network.inputs, tuple(units), network.outputs)

    def _wrap(self, port: int) -> Network:
        operator, size = self._operator(), float(np.abs(self._value(self._ports[port])).max() or 1)
        argument: Port = {source: float(weight) / size for source, weight in self._ports[port].items()}
        if operator in _NEED_POSITIVE:
            argument[0] = argument.get(0, 0.0) + 1.5
        return self._network.edited({port: {len(self._values): size, 0: 0.0}}, [Unit(operator, argument)])
