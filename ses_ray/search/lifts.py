"""Ways to let a network for one face of the domain vary away from it. Each starts out equal to it on the face."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.builder import ONE, Builder
from ses_ray.core.network import IDENTITY, Network, Port, Unit, Weight
from ses_ray.operators import OPERATORS

Law = Callable[[int, Weight], Port]
"""What an edge, given as its source and weight, turns into."""


def _kept(source: int, weight: Weight) -> Port:
    return {source: weight}


class Lift:
    """Builds one lifted network. `gap` is the signed distance from the face, and `reach` the largest."""

    def __init__(
        self, base: Network, variables: Sequence[sp.Symbol], gap: sp.Expr, reach: float, jitter: Callable[[], float]
    ) -> None:
        self._base, self._builder = base, Builder(variables, base.units)
        self._reach, self._jitter = reach, jitter
        self.gap = self.feature(gap)

    def feature(self, expression: sp.Expr) -> int:
        return self._builder.product((expression,))

    def _slope(self) -> float:
        return self._jitter() / self._reach

    def affine(self, features: Sequence[int], biases_only: bool = False) -> Law:
        def law(source: int, weight: Weight) -> Port:
            if source and biases_only:
                return {source: weight}
            moving: Port = {feature: self._slope() * (abs(float(weight)) or 1) for feature in features}
            return {self._builder.add(IDENTITY, {0: weight, **moving}, {source: ONE}): ONE}

        return law

    def exponential(self, feature: int) -> Law:
        def law(source: int, weight: Weight) -> Port:
            return {self._builder.add(OPERATORS["exp"], {feature: self._slope()}, {source: ONE}): weight}

        return law

    def wave(self) -> Law:
        def law(source: int, weight: Weight) -> Port:
            rate = self._builder.add(IDENTITY, {self.gap: 3 / self._reach})
            waves = [self._builder.add(OPERATORS[name], {rate: ONE}, {source: ONE}) for name in ("cos", "sin")]
            return {waves[0]: weight, waves[1]: self._jitter() * float(weight)}

        return law

    def logarithm(self, rate: float) -> int:
        """`log(1 + rate*gap) / rate`. In it an exponential law is a power law, whose slope on the face has no rate."""
        add = self._builder.add
        shared = add(IDENTITY, {0: float(rate)})
        stretch = add(IDENTITY, {self.gap: ONE}, {shared: ONE})
        return add(OPERATORS["log"], {0: ONE, stretch: ONE}, {add(OPERATORS["reciprocal"], {shared: ONE}): ONE})

    def network(
        self, inner: Law = _kept, outer: Law = _kept, drift: Sequence[int] = (), phases: bool = False
    ) -> Network:
        """Inputs move along the features in `drift`. With `phases`, every function's argument gets a bias."""
        base, add = self._base, self._builder.add
        read = set().union(*base.ports())
        moved = {
            source: add(IDENTITY, {source: ONE, **{feature: self._slope() for feature in drift}})
            for source in range(1, base.first_unit)
            if drift and source in read
        }

        def lifted(port: Port, law: Law, bias: bool) -> Port:
            edges = {0: sp.S.Zero, **port} if bias else port
            changed = (law(moved.get(source, source), weight) for source, weight in edges.items())
            return {s: w for part in changed for s, w in part.items() if w is not sp.S.Zero}

        def factor(port: Port) -> Port:
            return lifted(port, inner if len(port) > 1 else _kept, False)

        units = []
        for operator, argument, gate in base.units:
            # A power's lone argument has no scale of its own.
            bare = operator is IDENTITY or (operator.form.is_Pow and len(argument) == 1)
            port = factor(argument) if bare else lifted(argument, inner, phases and operator != OPERATORS["exp"])
            units.append(Unit(operator, port, None if gate is None else factor(gate)))
        outputs = [lifted(port, outer, phases and outer is inner) for port in base.outputs]
        return Network(base.inputs, (*units, *self._builder.units[len(units) :]), tuple(outputs)).trimmed()


def plain_lifts(make: Callable[[], Lift], rates: Sequence[float]) -> list[Network]:
    """Travelling, decaying and self-similar forms."""
    networks = []
    for recipe in (
        lambda s: s.network(drift=[s.gap]),
        lambda s: s.network(s.affine([s.gap], True), s.exponential(s.gap), phases=True),
        lambda s: s.network(outer=s.exponential(s.gap), drift=[s.gap]),
        lambda s: s.network(law := s.affine([s.gap]), law, phases=True),
        lambda s: s.network(law := s.exponential(s.gap), law),
    ):
        networks.append(recipe(make()))
    for rate in rates:
        lift = make()
        law = lift.exponential(lift.logarithm(rate))
        networks.append(lift.network(law, law))
    return networks


def richer_lifts(
    make: Callable[[], Lift], rates: Sequence[float], features: Sequence[sp.Expr], gap: sp.Expr
) -> list[Network]:
    """Forms that accelerate, spread as they travel, or follow what other faces do."""
    networks = []
    for recipe in (
        lambda s: s.network(law := s.affine([s.gap, s.feature(gap**2)]), law, phases=True),
        lambda s: s.network(s.affine([s.gap, s.feature(gap**2)], True), phases=True),
        lambda s: s.network(outer=s.wave()),
        lambda s: s.network(s.exponential(s.gap), s.exponential(s.gap), drift=[s.gap]),
    ):
        networks.append(recipe(make()))
    for rate in rates:
        lift = make()
        law = lift.exponential(lift.logarithm(rate))
        networks.append(lift.network(law, law, drift=[lift.gap]))
    for feature in features:
        lift = make()
        law = lift.affine([lift.feature(feature)])
        networks += [lift.network(law, law, phases=True), lift.network(law, law)]
    return networks


def jitter(rng: np.random.Generator, size: float) -> Callable[[], float]:
    return lambda: float(size * rng.normal())
