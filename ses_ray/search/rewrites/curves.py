"""The unit, merge and swap rewrites: one library function in place of whatever traces the same curve."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.operators import Operator, Z
from ses_ray.operators.arrays import evaluate
from ses_ray.search.rewrites.editing import ONE, Values, combined, flattened, substituted
from ses_ray.search.state import Search

_TRIALS = 10
_PARALLEL = 0.995
_STEPS = 2
_PROMISING = 0.05
_GRID = np.array(
    [
        (rate, sign * shift + rate * edge)
        for rate in (-4, -2, -1, -0.5, 0.3, 0.5, 0.75, 1, 1.4, 2, 2.6, 3.3, 4, 5, 6.3, 7.5, 9, 11)
        for sign in (1, -1)
        for shift, edge in ((0.2, 0), (0.6, 0), (1, 0), (1.5, 0), (0.02, sign), (0.4, sign), (1.5, sign))
    ]
)
"""Rates and shifts of an argument that spans -1 to 1. Some keep it just to one side of 0."""


class Curve(NamedTuple):
    """`size * operator(argument) + rest`."""

    error: float
    operator: Operator
    argument: Port
    size: float
    rest: Port

    def port(self, network: Network, units: list[Unit]) -> Port:
        """Reads a unit that it adds to `units`."""
        units.append(Unit(self.operator, self.argument))
        return {**self.rest, network.inputs + len(network.units) + len(units): self.size}


def _shapes(operator: Operator, places: np.ndarray, t: np.ndarray) -> np.ndarray:
    return evaluate([operator.form], [Z], (places[:, :1] * t + places[:, 1:]).reshape(-1, 1)).reshape(len(places), -1)


def _closest(shapes: np.ndarray, basis: np.ndarray, target: np.ndarray) -> tuple[int, float, float]:
    """The shape that adds most to `basis`: its place, its size and the squared error that is left."""
    own, left = shapes - shapes @ basis @ basis.T, target - target @ basis @ basis.T
    sizes = own @ left / np.einsum("ij,ij->i", own, own)
    errors = np.abs(left @ left - sizes * (own @ left))
    best = int(np.argmin(np.where(np.isfinite(errors), errors, np.inf)))
    return best, float(sizes[best]), float(errors[best])


def _stepped(operator: Operator, place: np.ndarray, t: np.ndarray, basis: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Rates and shifts along a Gauss-Newton step from `place`, which is the first of them."""
    shape, moved = _shapes(operator, np.array([place, place + (0, 1e-6)]), t)
    slope = (moved - shape) / 1e-6
    columns = np.nan_to_num(np.column_stack([shape, slope * t, slope, basis]), posinf=0, neginf=0)
    size, *step = np.linalg.lstsq(columns, target, rcond=1e-6)[0][:3]
    return place + np.array([[0], [0.5], [1]]) * np.nan_to_num(step / size)


@np.errstate(all="ignore")
def curves(search: Search, values: Values, carrier: Port, target: np.ndarray) -> list[Curve]:
    """Each operator's best fit to `target` as a function of `carrier`, without and with a linear term; best first."""
    z = values.of(carrier)
    if not (0 < np.ptp(z) < np.inf and 0 < np.ptp(target) < np.inf):
        return []
    span = combined((2 / float(np.ptp(z)), carrier), (-1 - 2 * float(z.min() / np.ptp(z)), {0: ONE}))
    t, found = values.of(span), []
    bases = [np.linalg.qr(np.vander(t, count, increasing=True)) for count in (1, 2)]
    for operator in search.vocabulary.operators:
        on_grid = _shapes(operator, _GRID, t)
        for basis, triangle in bases[: 1 if operator == IDENTITY else 2]:
            places, shapes = _GRID, on_grid
            best, size, error = _closest(shapes, basis, target)
            # Between the grid's points the true function may fit worse than a flexible one that is wrong.
            for _ in range(_STEPS if error < _PROMISING * np.var(target) * len(t) else 0):
                places = _stepped(operator, places[best], t, basis, target)
                shapes = _shapes(operator, places, t)
                best, size, error = _closest(shapes, basis, target)
            if np.isfinite(error):
                bias, *slope = np.linalg.solve(triangle, (target - size * shapes[best]) @ basis).tolist()
                argument = combined((float(places[best, 0]), span), (float(places[best, 1]), {0: ONE}))
                rest = combined((bias, {0: ONE}), *((rate, span) for rate in slope))
                # A linear term or an unusual function has to earn its place.
                error = (error / (np.var(target) * len(t)) + 1e-6) * operator.cost * (10 if slope else 1)
                found.append(Curve(error / (10 if operator == IDENTITY else 1), operator, argument, size, rest))
    return sorted(found, key=lambda curve: curve.error)


def _carriers(network: Network) -> dict[int, list[Port]]:
    """For each source, the ports of which it is a function alone, the innermost first."""
    carriers: dict[int, list[Port]] = {source: [{source: ONE}] for source in range(1, network.first_unit)}
    for source, unit in enumerate(network.units, network.first_unit):
        first, *others = [carriers[read] for read in (*unit.argument, *(unit.gate or ())) if read] or [[]]
        shared = [port for port in first if all(port in other for other in others)]
        own = [unit.argument] if unit.gate is None and not shared else []
        carriers[source] = [*shared, *own, {source: ONE}]
    return carriers


def unit(search: Search, network: Network, values: Values) -> Iterator[Network]:
    """A library function for a part of the network that is a function of one port, such as a morphing unit."""
    carriers, options = _carriers(network), []
    for source, part in enumerate(network.units, network.first_unit):
        if part.operator == IDENTITY and part.gate is None or len(carriers[source]) < 2:
            continue
        readers = [s for s, u in enumerate(network.units, network.first_unit) if source in u.argument | (u.gate or {})]
        carrier, shown = carriers[source][0], any(source in port for port in network.outputs)
        # A morphing unit is replaced whole, and never its inner parts.
        if shown or not all(carrier in carriers[reader] for reader in readers):
            fits = curves(search, values, carrier, values.sources[source])[:4]
            options += [(curve.error * 3**rank, source, curve) for rank, curve in enumerate(fits)]
    options.sort(key=lambda option: option[0])
    together = {source: curve for error, source, curve in reversed(options) if error < 1e-3}
    for chosen in [together] * (len(together) > 1) + [{source: curve} for _, source, curve in options[:_TRIALS]]:
        units: list[Unit] = []
        yield substituted(network, {source: curve.port(network, units) for source, curve in chosen.items()}, units)


def merge(search: Search, network: Network, values: Values) -> Iterator[Network]:
    """One library function for the terms of a sum that depend on the same direction."""
    carriers, options = _carriers(network), []
    for number, port in enumerate(network.ports()):
        directions = {source: values.of(carriers[source][0]) for source in port if source}
        groups = {
            tuple(other for other, w in directions.items() if abs(np.corrcoef(z, w)[0, 1]) > _PARALLEL)
            for z in directions.values()
        }
        for group in sorted(group for group in groups if len(group) > 1):
            kept = {source: weight for source, weight in port.items() if source not in group}
            fits = curves(search, values, carriers[group[0]][0], values.of(port) - values.of(kept))[:8]
            options += [(curve.error * 2**rank, number, kept, curve) for rank, curve in enumerate(fits)]
    for _, number, kept, curve in sorted(options, key=lambda option: option[0])[:_TRIALS]:
        units: list[Unit] = []
        yield flattened(network.edited({number: combined((ONE, kept), (ONE, curve.port(network, units)))}, units))


def swap(search: Search, network: Network, values: Values) -> Iterator[Network]:
    """Another function in one unit, scaled to follow the old one."""
    options = []
    for source, old in enumerate(network.units, network.first_unit):
        if old.operator != IDENTITY:
            shape = evaluate([old.operator.form], [Z], values.of(old.argument)[:, None])[0]
            others = (c for c in curves(search, values, old.argument, shape) if c.operator != old.operator)
            options += [(curve.error, source, old.gate, curve) for curve in itertools.islice(others, 6)]
    for _, source, gate, curve in sorted(options, key=lambda option: option[0])[: 2 * _TRIALS]:
        units: list[Unit] = []
        units.append(Unit(IDENTITY, curve.port(network, units), gate))
        yield substituted(network, {source: {network.inputs + len(network.units) + len(units): ONE}}, units)
