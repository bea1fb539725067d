"""Bounds on an expression over a box.

An interval keeps both of its ends, since a ball around `1 + exp(200*x)` would lose the lower one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp
from flint import arb, ctx

from ses_ray.operators import Function, Program, UnsupportedError
from ses_ray.operators.balls import BALLS
from ses_ray.verify.points import EDGE_BALLS, Box, part_of, side_of, value_of
from ses_ray.verify.trees import slope, symbols

_BITS = 256
_MOST_BOXES = 3000
_MOST_HALVINGS = 100
_ZERO, _INFINITY = arb(0), arb.pos_inf()
_RISING = {"exp", "log", "sinh", "tanh", "asin", "atan", "asinh", "acosh", "atanh", "erf", "erfi", "sign"}
_FALLING = {"acos", "erfc"}
_BOUNDED = {"sin": 1, "cos": 1, "tanh": 1, "erf": 1, "sign": 1, "erfc": 2, "atan": 2, "asin": 2, "acos": 4, "Si": 2}


class Interval(NamedTuple):
    """Exact ends, which may be infinite. Where a function is not real it is unbounded."""

    low: arb
    high: arb

    def __add__(self, other: Interval) -> Interval:  # type: ignore[override]
        return _between(self.low + other.low, self.high + other.high)

    def __mul__(self, other: Interval) -> Interval:  # type: ignore[override]
        products = [_ZERO if a.is_zero() or b.is_zero() else a * b for a in self for b in other]
        return Interval(min(map(_floor, products)), max(map(_ceiling, products)))

    def __pow__(self, exponent: Interval) -> Interval:
        return _monotone(arb.exp, exponent * _monotone(arb.log, self))

    def __abs__(self) -> Interval:
        return Interval(max(_ZERO, self.low, self.high.neg(exact=True)), max(self.high, self.low.neg(exact=True)))

    @property
    def side(self) -> int:
        return (self.low > 0) - (self.high < 0)


def _floor(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else ball if ball == _INFINITY else -_INFINITY


def _ceiling(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else ball if ball == -_INFINITY else _INFINITY


def _between(low: arb, high: arb) -> Interval:
    return Interval(_floor(low), _ceiling(high))


def _monotone(compute: Callable[[arb], arb], z: Interval, rising: bool = True) -> Interval:
    low, high = z if rising else z[::-1]
    return _between(compute(low), compute(high))


def _reciprocal(z: Interval) -> Interval:
    if z.low < 0 < z.high or z.low == z.high == 0:
        return Interval(-_INFINITY, _INFINITY)
    return _monotone(lambda end: 1 / end, z, rising=False)


class _Intervals:
    folds = False

    def number(self, constant: sp.Expr) -> Interval:
        ball = EDGE_BALLS.number(constant)
        return _between(ball, ball)

    def power(self, exponent: sp.Rational) -> Callable[[Interval], Interval]:
        compute = BALLS.power(abs(exponent))

        def power(z: Interval) -> Interval:
            if exponent.q > 1:
                z = Interval(max(z.low, _ZERO), max(z.high, _ZERO))
            value = _monotone(compute, z if exponent.p % 2 else abs(z))
            return value if exponent.p > 0 else _reciprocal(value)

        return power

    def function(self, function: Function) -> Callable[..., Interval]:
        name, compute = function.name, EDGE_BALLS.function(function)
        if name == "Abs":
            return abs
        most = arb(_BOUNDED.get(name, _INFINITY))
        least = _ZERO if name in ("exp", "erfc", "acos", "acosh") else -most

        def bound(*args: Interval) -> Interval:
            if name == "cosh":
                low, high = _monotone(compute, abs(args[0]))
            elif name in _RISING or name in _FALLING:
                low, high = _monotone(compute, args[0], name in _RISING)
            elif name in ("besseli", "besselk") and args[0].low >= 0 and args[1].low >= 0:
                low, high = _monotone(lambda z: compute(args[0].low.union(args[0].high), z), args[1], name == "besseli")
            elif name == "besselj" and args[0].low == args[0].high and args[0].low.is_integer():
                ball = args[1].low.union(args[1].high)  # Arb's own bound is wide, and the slope is at most 1
                ball = compute(args[0].low, ball.mid()) + arb(0, ball.rad())
                low, high = _between(ball, ball)
            else:
                ball = compute(*(low.union(high) for low, high in args))
                low, high = _between(ball, ball)
            return Interval(max(low, least), min(high, most))

        return bound


_INTERVALS = _Intervals()


def side_throughout(expression: sp.Expr, box: Box, most_boxes: int = _MOST_BOXES) -> int:
    """1 or -1 if bisection shows it to be positive or negative on the whole closed box, else 0."""
    box = part_of(box, symbols(expression))
    with ctx.workprec(_BITS):
        if not box:
            return side_of(value_of(expression))
        whole = _hull(box)
        bound = Program(list(box), [expression], _INTERVALS)
        if side := bound(*whole)[0].side:
            return side
        side = bound(*map(_middle, whole))[0].side
        corners = zip(*([Interval(end, end) for end in z] for z in whole), strict=True)
        if not side or any(bound(*corner)[0].side != side for corner in corners):
            return 0
        return side if _stays(side, bound, _slopes(expression, box), whole, most_boxes) else 0


def _slopes(expression: sp.Expr, box: Box) -> Program | None:
    """None where they are not known, or would hide a jump."""
    try:
        return None if expression.has(sp.sign) else Program(list(box), [slope(expression, v) for v in box], _INTERVALS)
    except UnsupportedError:
        return None


def is_bounded(expression: sp.Expr, box: Box) -> bool:
    """Whether one bound over the whole box shows it to be, wherever it is real."""
    with ctx.workprec(_BITS):
        return all(end.is_finite() for end in Program(list(box), [expression], _INTERVALS)(*_hull(box))[0])


def _hull(box: Box) -> list[Interval]:
    return [_between(value_of(low), value_of(high)) for low, high in box.values()]


def _middle(z: Interval) -> Interval:
    middle = ((z.low + z.high) / 2).mid()
    return Interval(middle, middle)


def _stays(side: int, bound: Program, slopes: Program | None, whole: list[Interval], most_boxes: int) -> bool:
    """Depth first, so that a zero ends the search soon."""
    pending = [(whole, 0)]
    for _ in range(most_boxes):
        if not pending:
            return True
        box, halvings = pending.pop()
        value = bound(*box)[0]
        if value.side == side:
            continue
        middle = list(map(_middle, box))
        centre = bound(*middle)[0]
        if centre.side != side or halvings > _MOST_HALVINGS:
            return False
        widths = [(z.high - z.low).mid() for z in box]
        rates = slopes(*box) if slopes else []
        if rates and all(end.is_finite() for z in (value, *rates) for end in z):
            # The worst point lies on a face wherever the slope keeps its sign, so that variable needs no halving.
            worst = [_worst(z, rate, side) for z, rate in zip(box, rates, strict=True)]
            if worst != box:
                pending.append((worst, halvings))
                continue
            swings = [(width * abs(rate).high).mid() for width, rate in zip(widths, rates, strict=True)]
            if abs(centre).low > sum(swings) * 0.51:
                continue
        else:
            swings = [(width / (z.high - z.low)).mid() for width, z in zip(widths, whole, strict=True)]
        axis = swings.index(max(swings))
        for half in (Interval(box[axis].low, middle[axis].low), Interval(middle[axis].low, box[axis].high)):
            pending.append(([*box[:axis], half, *box[axis + 1 :]], halvings + 1))
    return False


def _worst(z: Interval, rate: Interval, side: int) -> Interval:
    if not (rate.low >= 0 or rate.high <= 0):
        return z
    end = z.low if (rate.low >= 0) == (side > 0) else z.high
    return Interval(end, end)
