"""The quadratic rewrite: the products in a sum, collected and written again with as few as possible."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.operators import OPERATORS
from ses_ray.search.rewrites.editing import ONE, Values, combined, flattened
from ses_ray.search.state import Search

_SQUARE = OPERATORS["square"]


def _factors(unit: Unit) -> tuple[Port, Port] | None:
    if unit.operator == IDENTITY and unit.gate is not None:
        return unit.argument, unit.gate
    return (unit.argument, unit.argument) if unit.operator == _SQUARE and unit.gate is None else None


def _fewest(form: np.ndarray, bank: list[int], spreads: np.ndarray, rank: int) -> tuple[list[tuple[float, Unit]], Port]:
    """The strongest `rank` directions of a form over 1 and `bank`, and what is left of its linear terms."""
    strengths, axes = np.linalg.eigh(form[1:, 1:] * spreads * spreads[:, None])
    linear, constant, sides = 2 * form[0, 1:] * spreads, form[0, 0], {True: [], False: []}  # type: ignore[var-annotated]
    for k in np.argsort(-np.abs(strengths))[:rank]:
        # Completing the square absorbs the linear terms along this axis.
        shift = axes[:, k] @ linear / (2 * strengths[k])
        linear, constant = linear - 2 * strengths[k] * shift * axes[:, k], constant - strengths[k] * shift**2
        sides[bool(strengths[k] > 0)].append(abs(strengths[k]) ** 0.5 * np.append(shift, axes[:, k] / spreads))

    def port(weights: np.ndarray) -> Port:
        return dict(zip([0, *bank], weights.tolist(), strict=True))

    terms = []
    for plus, minus in itertools.zip_longest(sides[True], sides[False]):
        if plus is not None and minus is not None:
            terms.append((1.0, Unit(IDENTITY, port(plus + minus), port(plus - minus))))
        else:
            terms.append((1.0, Unit(_SQUARE, port(plus))) if minus is None else (-1.0, Unit(_SQUARE, port(minus))))
    rest = port(np.append(constant, linear / spreads))
    return terms, rest if rank < len(bank) else {0: rest[0]}


def quadratic(search: Search, network: Network, values: Values) -> Iterator[Network]:
    factors = {s: pair for s, unit in enumerate(network.units, network.first_unit) if (pair := _factors(unit))}
    for number, port in enumerate(network.ports()):
        products = {source: factors[source] for source in port if source in factors}
        bank = sorted({source for left, right in products.values() for source in left | right} - {0})
        if not bank or len(products) + len(port.keys() & bank) < 2:
            continue

        def vector(port: Port, bank: list[int] = bank) -> np.ndarray:
            return np.array([float(port.get(source, 0)) for source in (0, *bank)])

        form = sum(float(port[s]) * np.outer(vector(left), vector(right)) for s, (left, right) in products.items())
        form = form + np.outer(vector({0: ONE}), vector(port))
        form, spreads = (form + form.T) / 2, values.sources[bank].std(1) + 1e-300
        kept = {source: weight for source, weight in port.items() if source not in (0, *bank, *products)}
        for rank in range(1, min(len(bank), 2 * len(products), 6) + 1):
            terms, rest = _fewest(form, bank, spreads, rank)
            reading: Port = {len(values.sources) + index: sign for index, (sign, _) in enumerate(terms)}
            yield flattened(
                network.edited({number: combined((ONE, kept | reading), (ONE, rest))}, [u for _, u in terms])
            )
