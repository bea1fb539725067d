"""The two morphing units, wired from the core's plain ones so that their shapes are ordinary trained weights."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import sympy as sp

from ses_ray.core.builder import Builder
from ses_ray.core.network import IDENTITY, Network, Unit
from ses_ray.operators import OPERATORS, Operator, Z
from ses_ray.search.rewrites.editing import ONE, flattened, substituted

_NEAR = sp.Rational(1, 32)
_SERIES_TERMS = 11


@dataclass(frozen=True)
class Quotient(Operator):
    """`f(Z)/Z` for an `f` with `f(0) = 0` and `f'(0) = 1`. Near 0 it is computed from its series."""

    def __call__(self, argument: sp.Expr) -> sp.Expr:
        return ONE if argument.is_zero else super().__call__(argument)

    def taylor(self, order: int) -> tuple[sp.Expr, ...]:
        return _blended(self.form, order)


@lru_cache(maxsize=32)
def _blended(form: sp.Expr, order: int) -> tuple[sp.Expr, ...]:
    series = sp.Poly([c.subs(Z, 0) for c in Operator(form * Z).taylor(_SERIES_TERMS + order)[:0:-1]], Z)
    far = sp.sign(1 + sp.sign(Z**2 - _NEAR**2), evaluate=False)
    coefficients = []
    for k, closed in enumerate(Operator(form).taylor(order)):
        # Both branches are computed everywhere, so the closed form is moved away from 0 where it does not count.
        coefficients.append(far * closed.xreplace({Z: Z + (1 - far) / 2}) + (1 - far) * sp.horner(series))
        series = series.diff(Z) * sp.Rational(1, k + 1)
    return tuple(coefficients)


SINC = Quotient(sp.sin(Z) / Z, "sinc")
LOG_RATIO = Quotient(sp.log((1 + Z) ** 2) / (2 * Z), "log_ratio")
BUMP = Operator(1 / (1 + Z**2), "bump")


def rational_unit(builder: Builder, z: int, above: list[float], below: list[float]) -> int:
    """`P(z) / (1 + Q(z)^2)`, from the coefficients of P and Q, lowest first. It has no pole."""
    powers = [0, z, *(builder.add(Operator(Z**k), {z: ONE}) for k in range(2, len(above)))]
    return builder.add(BUMP, dict(zip(powers, below, strict=False)), dict(zip(powers, above, strict=True)))


def complex_unit(builder: Builder, z: int, alpha: float, omega: float, beta: float, k: float, m: float) -> int:
    """`exp(alpha L) (k cos(omega L) + m sin(omega L)/omega)` with `L = log|1 + beta z|/beta`.

    Up to a constant that is `Re(c (exp(s L) - 1)/s)` with `s = alpha + i omega`, in weights that stay finite as
    `s` or `beta` goes to 0.
    """
    logarithm = builder.add(LOG_RATIO, {z: beta}, {z: ONE})
    angle = builder.add(IDENTITY, {logarithm: omega})
    even, odd = builder.add(OPERATORS["cos"], {angle: ONE}), builder.add(SINC, {angle: ONE}, {logarithm: ONE})
    return builder.add(OPERATORS["exp"], {logarithm: alpha}, {even: k, odd: m})


def random_rational(builder: Builder, z: int, degree: int, rng: np.random.Generator) -> int:
    above = rng.normal(size=degree + 1) * 0.4 ** np.abs(np.arange(degree + 1) - 1)
    return rational_unit(builder, z, above.tolist(), (0.5 * rng.normal(size=degree // 2 + 1)).tolist())


def random_complex(builder: Builder, z: int, degree: int, rng: np.random.Generator) -> int:
    return complex_unit(builder, z, *(rng.normal(size=5) * [0.3, 1, 0.03, 0.7, 0.7]).tolist())


def _without_quotient(network: Network, unit: Unit) -> Unit:
    """`f(w*z)/(w*z) * z` as `f(w*z) / w`. The argument may read `w*z` from a unit of its own."""
    if not isinstance(unit.operator, Quotient) or not unit.gate or not unit.argument:
        return unit
    ((z, share),), ((source, weight),) = unit.gate.items(), unit.argument.items()
    scaling = {z: ONE} if source == z else network.units[source - network.first_unit].argument
    if not scaling.get(z):
        return unit
    return Unit(Operator(unit.operator.form * Z), unit.argument, {0: float(share) / float(weight * scaling[z])})


def elementary(network: Network) -> Network:
    """The same function as a formula that reads well: no quotient of two zeros, and no scaling of the inputs."""
    plain = replace(network, units=tuple(_without_quotient(network, unit) for unit in network.units))
    flat = flattened(plain.map_weights(lambda weight: float(weight) if isinstance(weight, sp.Float) else weight))
    scalings = {
        source: argument
        for source, (operator, argument, gate) in enumerate(flat.units, flat.first_unit)
        if operator == IDENTITY and gate is None and len(argument) < 3 and max(argument) < flat.first_unit
    }
    return substituted(flat, scalings)
