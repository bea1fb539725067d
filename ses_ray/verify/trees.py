"""Substitution and differentiation that simplify nothing.

SymPy's own spend their time on canonical forms, and cancel the `x/x` that a proof has to see.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

import sympy as sp

from ses_ray.operators import FUNCTIONS, UnsupportedError, Z

_REMEMBERED = 1 << 14


def add(*terms: sp.Expr) -> sp.Expr:
    return sp.Add._from_args([term for term in terms if term is not sp.S.Zero], is_commutative=True)


def times(*factors: sp.Expr) -> sp.Expr:
    return sp.Mul._from_args([factor for factor in factors if factor is not sp.S.One], is_commutative=True)


def minus(left: sp.Expr, right: sp.Expr) -> sp.Expr:
    return left if right is sp.S.Zero else add(left, times(sp.S.NegativeOne, right))


def call(function: type[sp.Function], *args: sp.Expr) -> sp.Expr:
    return function(*args, evaluate=False)


def nodes(expressions: Iterable[sp.Expr]) -> list[sp.Expr]:
    """Each distinct subexpression, after its own parts."""
    found: dict[sp.Expr, None] = {}

    def visit(node: sp.Expr) -> None:
        if node not in found:
            for part in node.args:
                visit(part)
            found[node] = None

    for expression in expressions:
        visit(expression)
    return list(found)


@lru_cache(maxsize=_REMEMBERED)
def symbols(expression: sp.Expr) -> frozenset[sp.Symbol]:
    return frozenset([expression]) if expression.is_Symbol else frozenset().union(*map(symbols, expression.args))


@lru_cache(maxsize=_REMEMBERED)
def nesting(expression: sp.Expr) -> int:
    return 1 + max(map(nesting, expression.args), default=-1)


def put(expression: sp.Expr, values: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """`expression` with `values` in place of those subexpressions, all at once."""
    done = dict(values)

    def visit(node: sp.Expr) -> sp.Expr:
        if node not in done:
            parts = tuple(map(visit, node.args))
            done[node] = node if parts == node.args else _rebuild(node, parts)
        return done[node]

    return visit(expression) if values else expression


def _rebuild(node: sp.Expr, parts: tuple[sp.Expr, ...]) -> sp.Expr:
    if isinstance(node, sp.Tuple):
        return sp.Tuple(*parts, sympify=False)
    if node.is_Add:
        return add(*parts)
    return times(*parts) if node.is_Mul else call(node.func, *parts)


@lru_cache(maxsize=1024)
def defined(expression: sp.Expr) -> sp.Expr:
    """`expression` with `sec`, `acot` and their like replaced by their definitions."""
    values: dict[sp.Expr, sp.Expr] = {}
    for node in nodes([expression]):
        function = FUNCTIONS.get(type(node).__name__)
        if function and function.definition:
            values[node] = put(function.definition(Z), {Z: put(node.args[0], values)})
    return put(expression, values)


@lru_cache(maxsize=_REMEMBERED)
def slope(expression: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """The derivative, away from any kink."""
    if variable not in symbols(expression):
        return sp.S.Zero
    if expression.is_Symbol:
        return sp.S.One
    parts = expression.args
    inner = {place: slope(part, variable) for place, part in enumerate(parts)}
    moving = [place for place, rate in inner.items() if rate is not sp.S.Zero]
    if expression.is_Add:
        return add(*inner.values())
    if expression.is_Mul:
        return add(*(times(*parts[:place], inner[place], *parts[place + 1 :]) for place in moving))
    return add(*(times(_partial(expression, place), inner[place]) for place in moving))


def derivative(expression: sp.Expr, variables: Iterable[sp.Symbol], orders: Iterable[int]) -> sp.Expr:
    for variable, order in zip(variables, orders, strict=True):
        for _ in range(order):
            expression = slope(expression, variable)
    return expression


def _partial(node: sp.Expr, place: int) -> sp.Expr:
    parts = node.args
    if not node.is_Pow:
        return put(_rule(node.func, parts[:place], parts[place + 1 :]), {Z: parts[place]})
    base, exponent = parts
    if place == 1:
        return times(node, call(sp.log, base))
    lower = exponent - 1 if exponent.is_Rational else add(exponent, sp.S.NegativeOne)
    return times(exponent, base if lower is sp.S.One else call(sp.Pow, base, lower))


@lru_cache(maxsize=1024)
def _rule(function: type[sp.Function], before: tuple[sp.Expr, ...], after: tuple[sp.Expr, ...]) -> sp.Expr:
    rule = function(*before, Z, *after).diff(Z)
    if rule.has(sp.Derivative):
        raise UnsupportedError(f"cannot differentiate {function.__name__}")
    return defined(rule.replace(sp.DiracDelta, lambda *_: sp.S.Zero))
