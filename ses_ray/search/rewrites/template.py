"""The template rewrite: an output that varies along only two directions, as `g(z1) + h(z2)` or `g(z1) * h(z2)`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np
import torch

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.core.residual import Residual, value_block
from ses_ray.operators import Operator, Z
from ses_ray.search.rewrites.curves import curves
from ses_ray.search.rewrites.editing import ONE, Values, combined, flattened
from ses_ray.search.state import Search

_FLAT = 1e-3
"""A direction with less than this share of the squared gradient does not count."""
_DEGREE = 6
_ANGLES = 4
_CHOICES = 3


def _directions(search: Search, network: Network, points: np.ndarray) -> list[Port]:
    """Standardised ports along the eigenvectors of the gradient's outer product that count."""
    spreads, count = points.std(0), points.shape[1]
    moved = np.concatenate([points + 1e-6 * step for step in np.vstack([np.zeros(count), np.diag(spreads)])])
    outputs = search.trainer.jets([network], _values_at(moved, np.zeros(len(moved)))).numpy().reshape(1 + count, -1)
    slopes = np.nan_to_num(outputs[1:] - outputs[0], posinf=0, neginf=0)
    strengths, axes = np.linalg.eigh(slopes @ slopes.T)
    weights = axes.T[strengths > _FLAT * strengths.sum()] / (spreads + 1e-300)
    return [dict(enumerate([float(-row @ points.mean(0)), *row.tolist()])) for row in weights]


def _values_at(points: np.ndarray, values: np.ndarray) -> Residual:
    return Residual([value_block(0, torch.from_numpy(points), torch.from_numpy(values), float(values.std()) or 1.0)])


def _joined(inputs: int, units: list[Unit], g: Port, h: Port, product: bool) -> Network:
    if product:
        return Network(inputs, (*units, Unit(IDENTITY, g, h)), ({inputs + len(units) + 1: ONE},))
    return Network(inputs, tuple(units), (combined((ONE, g), (ONE, h)),))


def _polynomials(inputs: int, directions: tuple[Port, Port], level: float, power: int, product: bool) -> Network:
    """Each starts close to one `power` of its direction."""
    units: list[Unit] = []
    sides: list[Port] = []
    for direction, size in zip(directions, (level, 1.0), strict=True):
        z = inputs + len(units) + 1
        units += [Unit(IDENTITY, direction), *(Unit(Operator(Z**k), {z: ONE}) for k in range(2, _DEGREE + 1))]
        sides.append({s: size * (1 if k == power else 1e-3) for k, s in enumerate([0, *range(z, z + _DEGREE)])})
    return _joined(inputs, units, sides[0], sides[1], product)


def template(search: Search, network: Network, values: Values) -> Iterator[Network]:
    """Polynomials find the two directions, and library functions then take their place."""
    if len(network.outputs) > 1:
        return
    inputs, points = network.inputs, np.ascontiguousarray(values.sources[1 : network.first_unit].T)
    directions, target = _directions(search, network, points), values.of(network.outputs[0])
    bare = Network(inputs, (), ())
    if len(directions) == 1:
        for curve in curves(search, values, directions[0], target)[: _CHOICES**2]:
            units: list[Unit] = []
            output = curve.port(bare, units)
            yield flattened(Network(inputs, tuple(units), (output,)))
    if len(directions) != 2:
        return
    a, b = directions
    turns = [(float(np.cos(angle)), float(np.sin(angle))) for angle in np.arange(_ANGLES) * np.pi / (2 * _ANGLES)]
    pairs = [(combined((c, a), (s, b)), combined((-s, a), (c, b))) for c, s in turns]
    residual, level = _values_at(points, target), float(np.abs(target).mean())
    for product in (False, True):
        starts = [_polynomials(inputs, pair, level, power, product) for pair in pairs for power in range(1 + product)]
        fitted, loss = min(search.fit(starts, residual, Effort(steps=32)), key=lambda fit: fit.loss)
        if not loss < 1e-2:
            continue
        seen, choices = Values(search, fitted, residual), []
        for side in range(2):
            z = fitted.first_unit + side * _DEGREE
            whole = [fitted.units[-1].argument, fitted.units[-1].gate or {}][side] if product else fitted.outputs[0]
            own = {s: w for s, w in whole.items() if z <= s < z + _DEGREE or s == 0 and (product or side == 0)}
            choices.append(curves(search, seen, fitted.units[side * _DEGREE].argument, seen.of(own))[:_CHOICES])
        for g, h in itertools.product(*choices):
            units = []
            yield flattened(_joined(inputs, units, g.port(bare, units), h.port(bare, units), product))
