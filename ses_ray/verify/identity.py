"""Whether an expression that is analytic inside a box is zero there.

One that is zero at a random point is zero throughout. The work is in choosing how small counts as zero.
"""

from __future__ import annotations

import math

import sympy as sp
from flint import arb, ctx

from ses_ray.deadline import Deadline
from ses_ray.verify.points import GAP, Box, Sampler, Shares, bits_of, near_edges, part_of, side_of, spread, value_of
from ses_ray.verify.trees import minus, nesting, nodes, symbols

SURVEY_BITS = 256
MOST_BITS = 1 << 14
"""No deadline interrupts Arb, and at this precision its slowest functions still return within a second."""
_CHEAP_BITS = 4096
_SYMBOLIC_SECONDS = 2.0
_SATURATING = {sp.tanh: 1, sp.erf: 2, sp.erfc: 2}
"""These reach a constant as fast as `exp(-z**power)`, a term that their values do not show."""


class _Scales:
    """An expression's parts at a point, and how small a miss they could add up to."""

    def __init__(self, expression: sp.Expr, box: Box) -> None:
        self._nodes = nodes([expression])
        self.sample = Sampler(self._nodes, box)
        self.decimals = [node for node in self._nodes if node.is_Float]
        self._height = sum(node.p.bit_length() + node.q.bit_length() for node in self._nodes if node.is_Rational)
        self._nesting = nesting(expression)
        self._tails = [
            (self._nodes.index(n.args[0]), _SATURATING[n.func]) for n in self._nodes if n.func in _SATURATING
        ]
        with ctx.workprec(SURVEY_BITS):
            self._widths = [value_of(minus(high, low)) for low, high in box.values()]
            self.gap = arb(1).exp() / 32

    def reach(self, values: list[arb]) -> float:
        """The most powers of two by which a part differs from 1."""
        reach = 0.0
        for value in values + self._widths:
            if value.is_finite() and not value.is_zero():
                bits = bits_of(value)
                if side_of(value) or bits < -16 * MOST_BITS:  # what underflows is not a cancellation
                    reach = max(reach, min(abs(bits), 16 * MOST_BITS))
        for place, power in self._tails:
            reach = max(reach, 3 / power * min(abs(float(values[place])), MOST_BITS) ** power)
        return reach

    def demand(self, values: list[arb]) -> int:
        """Zero is what lies below 2 to the minus this.

        Small parts multiply, as deep as the expression nests; long fractions imitate other numbers; and each
        refined decimal buys a fit some digits.
        """
        reach = self.reach(values)
        if self.decimals:
            return int(128 + 2 * reach + self._height + len(self.decimals) * (8 + min(reach, 24)))
        return int(256 + max(4, self._nesting) * reach + 2 * self._height)

    def plainest(self, dimension: int) -> list[tuple[int, Shares]] | None:
        """The two points that demand the least, with that demand. None if a point shows a miss."""
        found = []
        for points in (spread(dimension, 3, seed=2), near_edges(dimension, (1e-1, 1e-2, 1e-4, 1e-7, 1e-11))):
            for point in points:
                values = self.sample(point, SURVEY_BITS, self.gap)
                if side_of(values[-1]) and GAP not in symbols(self._nodes[-1]):
                    return None
                found.append((self.demand(values), point))
            found.sort(key=lambda pair: pair[0])
            if found[:2][-1][0] <= (_CHEAP_BITS // 8 if self.decimals else _CHEAP_BITS):
                break
        return found[:2]


def vanishes(expression: sp.Expr, box: Box) -> bool:
    """Whether it is shown to be zero inside `box`; or, if it holds `GAP`, to tend to zero with that."""
    if expression is sp.S.Zero:
        return True
    box = part_of(box, symbols(expression))
    scales = _Scales(expression, box)
    points = scales.plainest(len(box))
    if points is None:
        return False
    if GAP in symbols(expression):
        return all(_tends_to_zero(scales, point, demand) for demand, point in points)
    for demand, point in points:
        answer = _is_zero(scales, point, demand)
        if answer is None:
            return not scales.decimals and bool(Deadline(_SYMBOLIC_SECONDS).attempt(lambda: _cancels(expression)))
        if not answer:
            return False
    return True


def needed_bits(expression: sp.Expr, box: Box) -> int:
    """How many bits of its decimals must be right for `vanishes` to accept it."""
    box = part_of(box, symbols(expression))
    scales = _Scales(expression, box)
    points = spread(len(box), 3, seed=2) + near_edges(len(box), (1e-1, 1e-2, 1e-4, 1e-7, 1e-11))
    surveys = sorted((scales.sample(point, SURVEY_BITS, scales.gap) for point in points), key=scales.demand)
    return max(scales.demand(values) + int(scales.reach(values)) + 32 for values in surveys[:2])


def _is_zero(scales: _Scales, point: Shares, demand: int) -> bool | None:
    """None where the precision that it would take is out of reach."""
    bits = 0
    while bits < MOST_BITS and demand < MOST_BITS:
        bits = min(MOST_BITS, max(2 * bits, 512 * math.ceil(1.25 * demand / 512)))
        values = scales.sample(point, bits)
        if side_of(values[-1]):
            return False
        demand = scales.demand(values)  # more digits may show a smaller part
        if _is_below(values[-1], demand):
            return True
        if scales.decimals and bits > max(decimal._prec for decimal in scales.decimals):
            return False
    return None if scales.sample(point, _CHEAP_BITS)[-1].is_finite() or demand >= MOST_BITS else False


def _tends_to_zero(scales: _Scales, point: Shares, demand: int) -> bool:
    """Shrinks the gap for as long as the value falls with it."""
    depth, bits, last = demand + 64, 4 * (demand + 64), math.inf
    while bits <= 2 * MOST_BITS:
        value = scales.sample(point, bits, arb((5, -depth)))[-1]
        if _is_below(value, demand):
            return True
        if not side_of(value):
            bits *= 2
        elif bits_of(value) < min(last - 8, 0):
            depth, bits, last = 2 * depth, max(bits, 5 * depth), bits_of(value)
        else:
            break
    return False


def _is_below(value: arb, bits: int) -> bool:
    return bool(value.is_finite() and value.abs_upper() < arb((1, -bits)))


def _cancels(expression: sp.Expr) -> bool:
    """Zero as a rational function of exponentials, however wide their range."""
    expression = expression.doit()
    if expression != 0:
        expression = expression.rewrite(sp.erfc, sp.erf).rewrite(
            [sp.sinh, sp.cosh, sp.tanh, sp.sin, sp.cos, sp.tan], sp.exp
        )
    return bool(expression.as_numer_denom()[0].expand() == 0)
