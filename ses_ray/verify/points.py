"""Sample points, and the values of expressions there, as balls."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import sympy as sp
from flint import arb, ctx

from ses_ray.operators import Function, Program
from ses_ray.operators.balls import NAN, Balls
from ses_ray.problem.model import Range

Box = Mapping[sp.Symbol, Range]
Shares = Sequence[float]
"""A point of a box: how far along each of its ranges it lies."""

GAP = sp.Symbol("_gap", positive=True)
"""A small distance from a point at which an expression has only a limit."""
TRUSTED_SHARE = 0.8
"""Of the digits of a refined decimal. Conditioning may have spoilt the rest."""
ROUGH_BITS = 100
"""A decimal with no more bits than this has not been refined."""


class EdgeBalls(Balls):
    """A decimal is uncertain in its last digits, and a ball that holds an end of a function's domain is cut there.

    So `sqrt(sin(pi))` has a value. That the argument is not truly outside is proved elsewhere.
    """

    def number(self, constant: sp.Expr) -> arb:
        value = super().number(constant)
        if not constant.is_Float:
            return value
        bits = constant._prec if constant._prec <= ROUGH_BITS else int(TRUSTED_SHARE * constant._prec)
        return value * arb(1, arb((1, -bits)))

    def power(self, exponent: sp.Rational) -> Callable[[arb], arb]:
        compute = super().power(exponent)
        if exponent.q == 1 or exponent.p < 0:
            return compute
        return lambda base: arb(0, compute(base.abs_upper())) if _holds(base, 0) else compute(base)

    def function(self, function: Function) -> Callable[..., arb]:
        compute = super().function(function)
        ends = closed_ends(function)
        if not ends:
            return compute

        def cut(z: arb, *branch: arb) -> arb:
            for end, inward in ends:
                edge = value_of(end)
                if _holds(z, edge):
                    inside = (edge + inward * 4 * (z.rad() + edge.rad())).mid()
                    return compute(inside, *branch).union(value_of(function.sympy(end)))
            return compute(z, *branch)

        return cut


EDGE_BALLS = EdgeBalls()


def _holds(ball: arb, value: arb | int) -> bool:
    return bool(ball.is_finite() and ball.overlaps(value))


@lru_cache(maxsize=64)
def closed_ends(function: Function) -> list[tuple[sp.Expr, int]]:
    """The ends that belong to a function's domain, each with the direction in which the rest lies."""
    domain = function.domain
    sides = ((domain.start, 1, domain.left_open), (domain.end, -1, domain.right_open))
    return [(end, inward) for end, inward, is_open in sides if not is_open]


def value_of(constant: sp.Expr) -> arb:
    return EDGE_BALLS.number(constant) if constant.is_Atom else Program([], [constant], EDGE_BALLS)()[0]


def side_of(ball: arb) -> int:
    """1 or -1 where the ball is surely positive or negative, else 0."""
    return (ball > 0) - (ball < 0)


def bits_of(ball: arb) -> int:
    """The binary exponent of the largest magnitude in a finite ball that is not exactly zero."""
    mantissa, exponent = ball.abs_upper().man_exp()
    return int(exponent) + int(mantissa.bit_length())


@lru_cache(maxsize=256)
def spread(dimension: int, count: int, seed: int = 0) -> list[Shares]:
    """Points with one in each of `count` slices of every range."""
    rng = random.Random(seed)
    columns = [[(k + rng.uniform(0.1, 0.9)) / count for k in rng.sample(range(count), count)] for _ in range(dimension)]
    return list(zip(*columns, strict=True)) or [()]


@lru_cache(maxsize=256)
def near_edges(dimension: int, gaps: tuple[float, ...]) -> list[Shares]:
    """For each gap, a point that near the lowest corner, one near the highest, and two near random faces."""
    rng = random.Random(1)
    points: list[Shares] = []
    for gap in gaps if dimension else ():
        for flip in (0, 1):
            points.append([abs(flip - gap * rng.uniform(0.5, 1)) for _ in range(dimension)])
            if dimension > 1:
                points.append([rng.choice((gap, 1 - gap, rng.uniform(0.1, 0.9))) for _ in range(dimension)])
    return points


class Sampler:
    """Evaluates expressions at points of a box, at any precision."""

    def __init__(self, expressions: Sequence[sp.Expr], box: Box) -> None:
        self._expressions, self._box = expressions, box
        self._compiled: dict[int, tuple[Program, list[tuple[arb, arb]]]] = {}

    def __call__(self, shares: Shares, bits: int, gap: arb = NAN) -> list[arb]:
        with ctx.workprec(bits):
            if bits not in self._compiled:
                ranges = [(value_of(low), value_of(high) - value_of(low)) for low, high in self._box.values()]
                self._compiled[bits] = Program([GAP, *self._box], self._expressions, EDGE_BALLS), ranges
            program, ranges = self._compiled[bits]
            point = [low + width * _irrational(s, bits) for (low, width), s in zip(ranges, shares, strict=True)]
            return program(gap, *point)


@lru_cache(maxsize=4096)
def _irrational(share: float, bits: int) -> arb:
    """Much the same share, but such that no rational frequency has its zeros on the points."""
    with ctx.workprec(bits):
        return arb(math.asin(share)).sin()


def part_of(box: Box, variables: frozenset[sp.Symbol]) -> Box:
    return {variable: ends for variable, ends in box.items() if variable in variables}
