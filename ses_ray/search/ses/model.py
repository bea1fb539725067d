"""The paper's equation-learner networks, one for each unknown, and the expressions read from them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import sympy as sp

from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.operators import OPERATORS, Operator
from ses_ray.operators.arrays import to_float
from ses_ray.problem.model import Problem
from ses_ray.recipe import SesRecipe

_PAPER_OPERATORS = ("square", "exp", "tanh")
"""Beside `id`, `const` and the product, which every layer has."""


class Model:
    """The inputs are the variables, the auxiliary variable, and a 1 for each `const` unit after the first.

    In `dense`, and in any network pruned from it, each weight holds its own number in place of a value.
    """

    def __init__(self, problem: Problem, recipe: SesRecipe, operators: Sequence[str | Operator] | None) -> None:
        self._problem, self._recipe = problem, recipe
        chosen = (
            OPERATORS[o] if isinstance(o, str) else o for o in (_PAPER_OPERATORS if operators is None else operators)
        )
        self._unary = list(dict.fromkeys([IDENTITY, *chosen]))
        self.auxiliary = 1 + len(problem.variables)
        self._ones = [0, *range(self.auxiliary + 1, self.auxiliary + recipe.copies)]
        self._units: list[Unit] = []
        self._fans: list[int] = []
        outputs, counts = [], [0]
        for unknown in problem.unknowns:
            sources = [1 + problem.variables.index(argument) for argument in unknown.args] or [self.auxiliary]
            for _ in range(recipe.layers):
                sources = self._layer(sources)
            outputs.append(self._port(sources))
            counts.append(len(self._fans))
        self.dense = Network(self.auxiliary + recipe.copies - 1, tuple(self._units), tuple(outputs))
        self.owners = [slice(start, stop) for start, stop in zip(counts, counts[1:], strict=False)]
        """For each unknown, the numbers of its weights."""

    def _port(self, sources: Sequence[int]) -> Port:
        first = len(self._fans)
        self._fans += [len(sources)] * len(sources)
        return {source: float(first + rank) for rank, source in enumerate(sources)}

    def _layer(self, sources: Sequence[int]) -> list[int]:
        copies, first = range(self._recipe.copies), self.auxiliary + self._recipe.copies + len(self._units)
        units = [Unit(IDENTITY, self._port(sources), self._port(sources)) for _ in copies]
        units += [Unit(operator, self._port(sources)) for operator in self._unary for _ in copies]
        self._units += units
        return [*self._ones, *range(first, first + len(units))]

    def initial(self, rng: np.random.Generator) -> np.ndarray:
        return rng.standard_normal(len(self._fans)) * self._recipe.init_scale / np.sqrt(self._fans)

    def pruned(self, contributions: np.ndarray, keep: int) -> Network:
        """`dense` with the `keep` weights of each unknown that contribute most, and the units still in use."""
        active = contributions > -np.inf
        for own in self.owners:
            active[own][np.argsort(-contributions[own], kind="stable")[keep:]] = False
        ports = [{source: w for source, w in port.items() if active[int(w)]} for port in self.dense.ports()]
        return self.dense.with_ports(ports).trimmed()

    def extract(self, numbered: Network, values: Sequence[float]) -> Network:
        """With `values`, rounded, as its weights, and the problem's variables as its only inputs."""
        decimals, first = self._recipe.decimals, numbered.first_unit
        rounded = numbered.map_weights(lambda number: round(values[int(number)], decimals))
        shift = first - self.auxiliary

        def folded(port: Port) -> Port:
            kept: Port = {0: round(sum(port.get(one, 0.0) for one in self._ones), decimals)}
            kept |= {s - shift * (s >= first): w for s, w in port.items() if 0 < s < self.auxiliary or s >= first}
            return {source: weight for source, weight in kept.items() if weight}

        ports = [folded(port) for port in rounded.ports()]
        network = Network(self.auxiliary - 1, rounded.units, rounded.outputs).with_ports(ports)
        outputs = list(network.outputs)
        for index, unknown in enumerate(self._problem.unknowns):
            if not unknown.args:  # its network read where the auxiliary variable is 0
                alone = Network(network.inputs, network.units, (outputs[index],)).trimmed()
                outputs[index] = {0: round(to_float(sp.S(alone.expressions(self._problem.variables)[0])), decimals)}
        return Network(network.inputs, network.units, tuple(outputs)).trimmed()
