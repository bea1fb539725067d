"""A dense MorphingNet, in which each layer reads the inputs and every earlier layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.core.builder import Builder
from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.operators import OPERATORS
from ses_ray.problem.model import Problem
from ses_ray.search.morphing.units import random_complex, random_rational
from ses_ray.search.vocabulary import Vocabulary

Kind = Callable[[Builder, int, int, np.random.Generator], int]


class Capacity(NamedTuple):
    layers: int
    units: int
    products: int
    degree: int


CAPACITIES = (Capacity(1, 6, 2, 3), Capacity(2, 6, 2, 3), Capacity(3, 12, 4, 5))


def kinds(vocabulary: Vocabulary) -> list[Kind | None]:
    """The units that the chosen operators can spell. None leaves only the product ports."""
    needs: dict[Kind, set[str]] = {random_rational: {"reciprocal"}, random_complex: {"exp", "log", "sin", "cos"}}
    allowed = vocabulary.functions
    return [kind for kind, names in needs.items() if allowed is None or names <= allowed] or [None]


def dense(
    problem: Problem,
    box: np.ndarray,
    levels: Sequence[tuple[float, float]],
    capacity: Capacity,
    kind: Kind | None,
    rng: np.random.Generator,
) -> Network:
    """`levels` has each unknown's centre and spread. Fixed scalings keep all trained weights of order 1."""
    builder, scaled = Builder(problem.variables), {}
    for axis, (variable, (low, high)) in enumerate(zip(problem.variables, box.tolist(), strict=True)):
        half = (high - low) / 2 or 1.0
        scaled[variable] = builder.add(IDENTITY, {1 + axis: sp.Float(1 / half), 0: sp.Float(-1 - low / half)})

    def port(bank: list[int], size: float) -> Port:
        weights = size * rng.normal(size=1 + len(bank)) / np.sqrt(1 + len(bank))
        return dict(zip([0, *bank], weights.tolist(), strict=True))

    def grown(bank: list[int]) -> list[int]:
        for layer in range(capacity.layers if bank else 0):
            size = 0.6 if layer else 1.2
            new = [builder.add(IDENTITY, port(bank, size), port(bank, size)) for _ in range(capacity.products)]
            if kind:
                inner = [builder.add(IDENTITY, port(bank, size)) for _ in range(capacity.units)]
                new += [kind(builder, z, capacity.degree, rng) for z in inner]
            bank = bank + new
        return bank

    # Unknowns with the same arguments share their layers.
    banks = {args: grown([scaled[v] for v in args]) for args in dict.fromkeys(u.args for u in problem.unknowns)}
    outputs: list[Port] = []
    for unknown, (centre, spread) in zip(problem.unknowns, levels, strict=True):
        inner = builder.add(IDENTITY, port(banks[unknown.args], 0.3 if unknown.args else 1))
        outputs.append({inner: sp.Float(spread), 0: sp.Float(centre)} if centre else {inner: sp.Float(spread)})
    return builder.network(outputs)


def times_power_law(network: Network, points: np.ndarray, values: np.ndarray) -> Network | None:
    """Its output times the power law nearest the values: complex units at their limits, logarithm and exponential.

    None unless the values and some input keep one sign.
    """
    signs = np.sign(points[0])
    axes = np.flatnonzero((points * signs > 0).all(0)).tolist()
    if not axes or not (values * np.sign(values[0]) > 0).all():
        return None
    logs = np.column_stack([np.ones(len(values)), np.log(np.abs(points[:, axes]))])
    level, *powers = np.linalg.lstsq(logs, np.log(np.abs(values)), rcond=None)[0].tolist()
    first = network.first_unit + len(network.units)
    units = [Unit(OPERATORS["log"], {1 + axis: sp.Integer(int(signs[axis]))}) for axis in axes]
    units.append(Unit(OPERATORS["exp"], dict(enumerate(powers, first)), network.outputs[0]))
    output: Port = {first + len(axes): int(np.sign(values[0])) * sp.exp(level)}
    return Network(network.inputs, (*network.units, *units), (output,))
