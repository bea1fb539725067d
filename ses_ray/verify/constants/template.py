"""A solution with its decimals taken out as parameters, and the points at which it is looked at."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import sympy as sp
from flint import arb, ctx
from mpmath.libmp import from_man_exp

from ses_ray.operators import Program
from ses_ray.operators.balls import BALLS
from ses_ray.problem.model import Problem, Solution

_EDGE_GAPS = (3e-3, 1e-6)


def ball(constant: sp.Expr) -> arb:
    return BALLS.number(constant) if constant.is_Atom else Program((), [constant], BALLS)()[0]


def decimal(value: arb) -> sp.Expr:
    """The midpoint as a Float of the working precision."""
    mantissa, exponent = value.mid().man_exp()
    return sp.Float._new(from_man_exp(int(mantissa), int(exponent)), ctx.prec)


def has_decimals(solution: Solution) -> bool:
    return any(expression.has(sp.Float) for expression in solution.values())


def everywhere(solution: Solution, rewrite: Callable[[sp.Expr], sp.Expr]) -> Solution:
    """Applies `rewrite` to each compound part that holds a decimal, inner parts first."""

    def visit(part: sp.Expr) -> tuple[sp.Expr, bool]:
        if not part.args:
            return part, part.is_Float
        args, holding = zip(*map(visit, part.args), strict=True)
        if not any(holding):
            return part, False
        part = part if args == part.args else part.func(*args)
        return rewrite(part) if part.args else part, True

    return {name: visit(expression)[0] for name, expression in solution.items()}


@cache
def _parameter(index: int) -> sp.Symbol:
    return sp.Dummy(f"c{index}", real=True)


@dataclass(frozen=True)
class Template:
    forms: Solution
    symbols: tuple[sp.Symbol, ...]
    values: list[arb]
    depths: tuple[int, ...]
    """How many functions and powers lie around each parameter."""

    @classmethod
    def of(cls, solution: Solution, *, shared: bool = False, evaluate: bool = False) -> Template:
        """A parameter for each place where a decimal stands, or if `shared` for each magnitude."""
        values: list[arb] = []
        depths: list[int] = []
        done: dict[sp.Expr, sp.Expr] = {}

        def lift(part: sp.Expr, depth: int) -> sp.Expr:
            if part in done:
                return done[part]
            if part.is_Float:
                if shared and part < 0:
                    return sp.Mul(sp.S.NegativeOne, lift(-part, depth), evaluate=evaluate)
                values.append(ball(part))
                depths.append(depth)
                form = _parameter(len(values) - 1)
            else:
                args = tuple(lift(arg, depth + (not part.is_Add and not part.is_Mul)) for arg in part.args)
                form = part if args == part.args else part.func(*args, evaluate=evaluate)
            if shared or part.is_Function or part.is_Pow:
                done[part] = form
            return form

        forms = {name: lift(expression, 0) for name, expression in solution.items()}
        return cls(forms, tuple(map(_parameter, range(len(values)))), values, tuple(depths))

    def fill(self, values: Sequence[arb | sp.Expr]) -> Solution:
        numbers = {s: decimal(v) if isinstance(v, arb) else v for s, v in zip(self.symbols, values, strict=True)}
        return {name: form.xreplace(numbers) for name, form in self.forms.items()}


def sample(problem: Problem, inner: int) -> list[list[arb]]:
    """`inner` seeded points, then some close to the edges, where a thin layer lives."""
    rng = random.Random(1)
    box = [(ball(low), ball(high)) for low, high in problem.domain.values()]
    if not box:
        return [[]]
    shares = [[rng.uniform(0.02, 0.98) for _ in box] for _ in range(inner)]
    for gap in _EDGE_GAPS:
        shares += [[gap * rng.uniform(1, 2) for _ in box], [1 - gap * rng.uniform(1, 2) for _ in box]]
    return [[(low + (high - low) * share).mid() for (low, high), share in zip(box, row, strict=True)] for row in shares]
