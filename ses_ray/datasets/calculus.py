"""Differentiation in bulk."""

from __future__ import annotations

from functools import lru_cache

import sympy as sp


@lru_cache(maxsize=1024)
def derivative(expression: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """Like `diff`, which spends most of its time asking whether each part of the result is zero."""
    if expression.is_Atom:
        return sp.S.One if expression == variable else sp.S.Zero
    args = expression.args
    slopes = {i: slope for i, arg in enumerate(args) if (slope := derivative(arg, variable)) is not sp.S.Zero}
    if expression.is_Add or not slopes:
        return sp.Add(*slopes.values())
    if expression.is_Mul:
        return sp.Add(*(sp.Mul(*args[:i], slope, *args[i + 1 :]) for i, slope in slopes.items()))
    if expression.is_Pow and args[1].is_Number:
        return sp.Mul(args[1], args[0] ** (args[1] - 1), slopes[0])
    if expression.is_Pow or isinstance(expression, sp.Abs | sp.sign):
        return expression.diff(variable)
    return sp.Add(*(expression.fdiff(i + 1) * slope for i, slope in slopes.items()))
