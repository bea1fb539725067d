"""Terms too faint for training to see. `x - exp(200*x - 200)` fits a thin layer, and misses by `exp(-200)`."""

from __future__ import annotations

import math

import sympy as sp
from flint import arb

from ses_ray.operators import Program
from ses_ray.operators.balls import BALLS
from ses_ray.problem.model import Problem, Solution
from ses_ray.verify.constants.template import decimal, sample

_STEEP = {sp.exp: 1, sp.sinh: 1, sp.cosh: 1, sp.sech: 1, sp.tanh: 1, sp.erf: 2, sp.erfc: 2}
"""Each of these changes, or nears its limit, like the exponential of this power of its argument."""
_SEED = 1e-30


def _values(problem: Problem, parts: list[sp.Expr]) -> list[list[arb]]:
    program = Program(problem.variables, parts, BALLS)
    table = [program(*point) for point in sample(problem, 3)]
    return [[value.mid() for value in column if value.is_finite()] or [arb(1)] for column in zip(*table, strict=True)]


def span(problem: Problem, solution: Solution) -> float:
    """Over how many powers of two the steepest function in the solution ranges."""
    calls = [call for expression in solution.values() for call in expression.atoms(*_STEEP)]
    columns = _values(problem, [call.args[0] for call in calls])
    widths = (
        min(float(max(column) - min(column)), 1e6) ** _STEEP[call.func]
        for call, column in zip(calls, columns, strict=True)
    )
    return max(widths, default=0.0) / math.log(2)


def with_faint_terms(problem: Problem, solution: Solution) -> Solution:
    """Adds a constant, and each exponential term reflected, at a weight that refinement can grow or remove."""
    completed = dict(solution)
    for name, expression in solution.items():
        if not expression.free_symbols:
            continue
        terms = [term.as_coeff_Mul()[1] for term in sp.Add.make_args(expression)]
        reflected = [
            term.xreplace({f: 1 / f for f in sp.Mul.make_args(term) if isinstance(f, sp.exp)}) for term in terms
        ]
        extra = [term for term in dict.fromkeys([sp.S.One, *reflected]) if term not in terms]
        size, *peaks = (max(map(abs, column)) for column in _values(problem, [expression, *extra]))
        completed[name] += sp.Add(
            *(decimal(size * _SEED / peak) * term for term, peak in zip(extra, peaks, strict=True))
        )
    return completed
