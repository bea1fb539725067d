"""Evaluation on balls (midpoint and radius) at `flint.ctx.prec`. What may not be real comes out as NaN."""

from __future__ import annotations

from collections.abc import Callable

import sympy as sp
from flint import arb

from ses_ray.operators.functions import Function

NAN = arb("nan")
_CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler, sp.Catalan: arb.const_catalan}


def _whole_power(base: arb, exponent: int) -> arb:
    value = base**exponent
    if value.is_finite() or exponent < 0 or not base.is_finite():
        return value
    return arb(0, base.abs_upper() ** exponent)  # Arb gives NaN for a ball centred on zero


def _bessel(name: str) -> Callable[[arb, arb], arb]:
    return lambda order, z: getattr(z, name)(order)


_RENAMED: dict[str, Callable[..., arb]] = {
    "Abs": abs,
    "sign": lambda z: z.sgn() if z.is_finite() else NAN,
    "Ei": arb.ei,
    "Si": arb.si,
    "Ci": arb.ci,
    "LambertW": lambda z, branch=0: z.lambertw(int(float(branch))) if branch in (0, -1) else NAN,
    "airyai": arb.airy_ai,
    "airybi": arb.airy_bi,
    "airyaiprime": lambda z: z.airy_ai(1),
    "airybiprime": lambda z: z.airy_bi(1),
    **{f"bessel{kind}": _bessel(f"bessel_{kind}") for kind in "jyik"},
}


class Balls:
    """A Program takes its numbers at the precision of the moment: compile it where it will run."""

    folds = False

    def number(self, constant: sp.Expr) -> arb:
        if constant.is_Rational:
            return arb(constant.p) / constant.q
        if constant.is_Float:
            negative, mantissa, exponent, _ = constant._mpf_
            return arb((-int(mantissa) if negative else int(mantissa), exponent))
        if constant is sp.GoldenRatio:
            return (1 + arb(5).sqrt()) / 2
        return _CONSTANTS[constant]() if constant in _CONSTANTS else NAN

    def power(self, exponent: sp.Rational) -> Callable[[arb], arb]:
        p, q = exponent.p, exponent.q
        if q == 1:
            return lambda base: _whole_power(base, p)
        if q == 2:
            return lambda base: _whole_power(base.sqrt(), p)
        value = self.number(exponent)
        return lambda base: base**value

    def function(self, function: Function) -> Callable[..., arb]:
        compute: Callable[..., arb] = _RENAMED.get(function.name) or getattr(arb, function.name)
        # Arb bounds sin, atan, tanh and erf even of NaN, which would hide a value that is not real.
        return lambda *args: compute(*args) if all(map(arb.is_finite, args)) else NAN


BALLS = Balls()
