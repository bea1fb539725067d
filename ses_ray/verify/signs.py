"""The sign of an expression inside a box, where it may be zero on the boundary."""

from __future__ import annotations

import math

import sympy as sp

from ses_ray.verify.identity import SURVEY_BITS, vanishes
from ses_ray.verify.intervals import side_throughout
from ses_ray.verify.points import Box, Sampler, near_edges, part_of, side_of, spread
from ses_ray.verify.trees import add, call, minus, nodes, put, slope, symbols, times

SIGN_KEEPING = (sp.sinh, sp.tanh, sp.asin, sp.atan, sp.asinh, sp.atanh, sp.erf, sp.erfi, sp.Si, sp.sign)
KINKS = (sp.Abs, sp.sign)
_MOST_STEPS = 300
_MOST_BOXES = 2000
"""For the first expression of a search; the n-th gets an n-th of them."""
_MOST_ORDER = 6
_MOST_NODES = 80
_MOST_HALVINGS = 3


def sign_inside(expression: sp.Expr, box: Box) -> int | None:
    """1 or -1 if it has that sign in the whole open box, 0 if it is zero there, None if neither is shown.

    The expression is known to be analytic there.
    """
    return _Search().sign(expression, box, 0, 0)


def unfolded(expression: sp.Expr, box: Box) -> sp.Expr | None:
    """The same inside the box without `Abs` and `sign`, so that it keeps its limit on the boundary."""
    values: dict[sp.Expr, sp.Expr] = {}
    for node in nodes([expression]):
        if node.func in KINKS:
            inner = put(node.args[0], values)
            side = sign_inside(inner, box)
            if side is None:
                return None
            values[node] = times(sp.Integer(side), inner if node.func is sp.Abs else sp.S.One)
    return put(expression, values)


class _Search:
    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], int | None] = {}

    def sign(self, expression: sp.Expr, box: Box, order: int, halvings: int) -> int | None:
        if expression.is_Rational:
            return (expression.p > 0) - (expression.p < 0)
        box = part_of(box, symbols(expression))
        key = (expression, *box.values())
        if key not in self._known and len(self._known) < _MOST_STEPS:
            self._known[key] = None  # a slope may come back to the expression itself
            self._known[key] = self._find(expression, box, order, halvings)
        return self._known.get(key)

    def _find(self, expression: sp.Expr, box: Box, order: int, halvings: int) -> int | None:
        sample = Sampler([expression], box)
        points = spread(len(box), 6) + near_edges(len(box), (1e-3, 1e-9))
        values = [sample(point, SURVEY_BITS)[0] for point in points]
        sides = set(map(side_of, values)) - {0}
        if len(sides) > 1 or (box and not any(value.is_finite() for value in values)):
            return None
        if not sides and vanishes(expression, box):
            return 0
        if not box:
            return sides.pop() if sides else side_of(sample((), 32 * SURVEY_BITS)[0]) or None
        by_parts = self._by_parts(expression, box, order, halvings)
        if expression.is_Mul or expression.is_Pow or expression.func in (sp.sin, sp.cos):
            return by_parts  # their parts tell all
        return (
            by_parts
            or side_throughout(expression, box, _MOST_BOXES // len(self._known))
            or self._by_slope(expression, box, order, halvings)
            or self._by_halves(expression, box, order, halvings)
        )

    def _by_parts(self, expression: sp.Expr, box: Box, order: int, halvings: int) -> int | None:
        if expression.func in (sp.exp, sp.cosh, sp.erfc, sp.besselk):
            return 1
        if expression.func in (sp.sin, sp.cos):
            angle = add(expression.args[0], sp.pi / 2 if expression.func is sp.cos else sp.S.Zero)
            (somewhere,) = Sampler([angle], box)(spread(len(box), 1)[0], SURVEY_BITS)
            if not abs(somewhere) < 1e9:
                return None
            turns = math.floor(float(somewhere) / math.pi)
            room = minus(angle, turns * sp.pi), minus((turns + 1) * sp.pi, angle)
            return 1 - 2 * (turns % 2) if all(self.sign(z, box, order, halvings) == 1 for z in room) else None
        if expression.func is sp.tan:
            return self.sign(times(*(call(f, *expression.args) for f in (sp.sin, sp.cos))), box, order, halvings)
        if expression.is_Add or expression.is_Mul:
            signs = []
            for part in expression.args:
                sign = self.sign(part, box, order, halvings)
                if sign is None or (expression.is_Add and sign and -sign in signs):
                    return None
                signs.append(sign)
            return max(signs, key=abs) if expression.is_Add else math.prod(signs)
        if expression.is_Pow or expression.func in (sp.Abs, *SIGN_KEEPING):
            sign = self.sign(expression.args[0], box, order, halvings)
            even = expression.func is sp.Abs or (expression.is_Pow and expression.args[1].is_even)
            return sign and (1 if even else sign)
        return None

    def _by_slope(self, expression: sp.Expr, box: Box, order: int, halvings: int) -> int | None:
        """It starts from a face at zero or beyond, and moves steadily away."""
        smooth = unfolded(expression, box) if order < _MOST_ORDER and len(nodes([expression])) < _MOST_NODES else None
        for variable, ends in box.items() if smooth is not None else ():
            rate = self.sign(slope(smooth, variable), box, order + 1, _MOST_HALVINGS if order else halvings)
            for end, away in zip(ends, (rate, -rate), strict=True) if rate else ():
                if self.sign(put(smooth, {variable: end}), box, 0, halvings) in (0, away):
                    return away
        return None

    def _by_halves(self, expression: sp.Expr, box: Box, order: int, halvings: int) -> int | None:
        if order or halvings >= _MOST_HALVINGS:
            return None
        variable, (low, high) = list(box.items())[halvings % len(box)]
        middle = (low + high) / 2
        sign = self.sign(put(expression, {variable: middle}), box, 0, halvings + 1)
        halves = ({**box, variable: ends} for ends in ((low, middle), (middle, high)))
        return sign if sign and all(self.sign(expression, half, 0, halvings + 1) == sign for half in halves) else None
