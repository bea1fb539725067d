"""How long an expression is."""

from __future__ import annotations

from functools import lru_cache

import sympy as sp


@lru_cache(maxsize=8192)
def nodes(part: sp.Expr) -> int:
    return 1 + sum(map(nodes, part.args))


@lru_cache(maxsize=8192)
def length(part: sp.Expr) -> float:
    """Nodes, and a little more for what reads badly: long numbers, fractions within fractions, a sum of minuses."""
    if part.is_Rational:
        return 1 + (part.p.bit_length() + part.q.bit_length()) / 60 + (part.q > 1) / 3
    stacked = (isinstance(part, sp.log) or _is_denominator(part)) and _has_fraction(part.args[0])
    uncleared = _is_denominator(part) and part.base.is_Add and part.base.primitive()[0].q > 1
    negated = not part.is_Function and any(arg.is_Add and all(map(is_negative, arg.args)) for arg in part.args)
    return 1 + sum(map(length, part.args)) + 5 * stacked + 2 * uncleared + 2.5 * negated + 4 * _hides_rates(part)


def _hides_rates(part: sp.Expr) -> bool:
    """`exp(-5*t)*sinh(t)` is shorter than its two exponentials, and says less."""
    calls = [(arg.func, arg.args[0].as_coeff_Mul()[1]) for arg in part.args if part.is_Mul and arg.is_Function]
    return any((sp.exp, shape) in calls for function, shape in calls if function in (sp.sinh, sp.cosh))


def is_negative(term: sp.Expr) -> bool:
    """Whether it is written with a minus sign."""
    return bool(term.as_coeff_Mul()[0].is_negative)


def _is_denominator(part: sp.Expr) -> bool:
    return bool(part.is_Pow and part.exp.is_Rational and part.exp.p < 0)


def _has_fraction(total: sp.Expr) -> bool:
    factors = (factor for term in total.args for factor in sp.Mul.make_args(term))
    return total.is_Add and any(_is_denominator(factor) and not factor.is_number for factor in factors)
