"""Whether an expression that is analytic inside a box is zero there.

One that is zero at a random point is zero throughout. The work is in choosing how small counts as zero.
"""

from __future__ import annotations

import math

import sympy as sp
from flint import arb, ctx

from ses_ray.deadline import Deadline
from ses_ray.verify.points import GAP, Box, Sampler, Shares, bits_of, near_edges, part_of, side_of, spread, value_of
from ses_ray.verify.trees import minus, nesting, nodes, put, symbols

SURVEY_BITS = 256
MOST_BITS = 1 << 14
"""No deadline interrupts Arb, and at this precision its slowest functions still return within a second."""
_CHEAP_BITS = 4096
_ORDINARY = 256
_GAPS = (1e-1, 1e-2, 1e-4, 1e-7, 1e-11)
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
        self.is_limit = GAP in symbols(expression)
        with ctx.workprec(SURVEY_BITS):
            self._widths = [value_of(minus(high, low)) for low, high in box.values()]
        self._dimension = len(box)

    def survey(self, point: Shares) -> list[arb]:
        """The parts' values. In a limit, those that go on shrinking or growing say nothing of its size."""
        if not self.is_limit:
            return self.sample(point, SURVEY_BITS)
        near, nearer = (self.sample(point, 4 * SURVEY_BITS, arb((5, -depth))) for depth in (64, 128))
        return [b if side_of(b) and abs(a / b - 1) < 0.25 else arb(0) for a, b in zip(near, nearer, strict=True)]

    def reach(self, values: list[arb]) -> float:
        """The most powers of two by which a part differs from 1."""
        reach = 0.0
        for value in values + self._widths:
            if 1 / _ORDINARY < abs(float(value)) < _ORDINARY:
                reach = max(reach, math.log2(_ORDINARY))
            elif value.is_finite() and not value.is_zero():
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

    def plainest(self) -> list[tuple[Shares, list[arb]]]:
        """The two points that demand the least, with their surveys. It looks near the edges only if it must."""
        found: list[tuple[int, Shares, list[arb]]] = []
        for points in (spread(self._dimension, 3, seed=2), near_edges(self._dimension, _GAPS)):
            surveys = zip(points, map(self.survey, points), strict=True)
            found += [(self.demand(values), point, values) for point, values in surveys]
            found = sorted(found, key=lambda entry: entry[0])[:2]
            if found[-1][0] <= (_CHEAP_BITS // 8 if self.decimals else _CHEAP_BITS):
                break
        return [(point, values) for _, point, values in found]

    def has_huge_power(self, values: list[arb]) -> bool:
        """SymPy would work it out in one step that no deadline interrupts."""
        powers = (value for node, value in zip(self._nodes, values, strict=True) if node.is_Pow and not symbols(node))
        return any(not value.is_finite() or abs(bits_of(value)) > 64 * MOST_BITS for value in powers)


def vanishes(expression: sp.Expr, box: Box) -> bool:
    """Whether it is shown to be zero inside `box`; or, if it holds `GAP`, to tend to zero with that."""
    if expression is sp.S.Zero:
        return True
    box = part_of(box, symbols(expression))
    scales = _Scales(expression, box)
    points = scales.plainest()
    if scales.is_limit:
        # A pole that cancels exactly would blow up the decimals' uncertainty, so they are also tried as they stand.
        exact = put(expression, {decimal: sp.Rational(decimal) for decimal in scales.decimals})
        return any(
            all(_tends_to_zero(Sampler([form], box), point, scales.demand(values)) for point, values in points)
            for form in dict.fromkeys((exact, expression))
        )
    if any(side_of(values[-1]) for _, values in points):
        return False
    for point, values in points:
        answer = _is_zero(scales, point, scales.demand(values))
        if answer is None:
            if scales.decimals or scales.has_huge_power(values):
                return False
            return bool(Deadline(_SYMBOLIC_SECONDS).attempt(lambda: _cancels(expression)))
        if not answer:
            return False
    return True


def needed_bits(expression: sp.Expr, box: Box) -> int:
    """How many bits of its decimals must be right for `vanishes` to accept it."""
    scales = _Scales(expression, part_of(box, symbols(expression)))
    return max(scales.demand(values) + int(scales.reach(values)) + 32 for _, values in scales.plainest())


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
    return None if demand >= MOST_BITS or values[-1].is_finite() else False


def _tends_to_zero(sample: Sampler, point: Shares, demand: int) -> bool:
    """Shrinks the gap for as long as the value falls with it."""
    depth, bits, last = demand + 64, 4 * (demand + 64), math.inf
    while bits <= 2 * MOST_BITS:
        (value,) = sample(point, bits, arb((5, -depth)))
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
