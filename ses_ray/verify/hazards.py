"""The places where an expression may stop being real, finite or smooth, as the zeros of other expressions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import sympy as sp

from ses_ray.operators import FUNCTIONS
from ses_ray.verify.intervals import side_throughout
from ses_ray.verify.points import Box
from ses_ray.verify.trees import call, minus, nodes, times


class Hazard(NamedTuple):
    """`node` is analytic where `margin` is not zero."""

    node: sp.Expr
    margin: sp.Expr
    one_sided: bool
    """Whether the node is not real where the margin is negative."""
    pole: bool
    """Whether the node is infinite where the margin is zero."""


def hazards(expressions: Iterable[sp.Expr], box: Box) -> list[Hazard]:
    """Inner ones come first. The expressions use no function that has a definition."""
    return [hazard for node in nodes(expressions) if node.is_Pow or node.is_Function for hazard in _of(node, box)]


def _of(node: sp.Expr, box: Box) -> Iterator[Hazard]:
    z = node.args[0]
    if node.is_Pow:
        exponent = node.args[1]
        if not exponent.is_Integer:
            yield Hazard(node, z, one_sided=True, pole=not _is_positive(exponent, box))
        elif exponent.p < 0:
            yield Hazard(node, z, one_sided=False, pole=True)
    elif node.func in (sp.Abs, sp.sign, sp.Ei):
        yield Hazard(node, z, one_sided=False, pole=node.func is sp.Ei)
    elif node.func is sp.tan:
        yield Hazard(node, call(sp.cos, z), one_sided=False, pole=True)
    elif node.func is sp.gamma:
        if not _is_positive(z, box):
            yield Hazard(node, call(sp.sin, times(sp.pi, z)), one_sided=False, pole=True)
    elif node.func in (sp.besselj, sp.besseli):
        if not z.is_Integer:
            yield Hazard(node, node.args[1], one_sided=True, pole=not _is_positive(z, box))
    elif function := FUNCTIONS.get(type(node).__name__):
        z, domain = node.args[function.arity - 1], function.domain
        if domain.start.is_finite:
            yield Hazard(node, minus(z, domain.start), one_sided=True, pole=bool(domain.left_open))
        if domain.end.is_finite:
            yield Hazard(node, minus(domain.end, z), one_sided=True, pole=bool(domain.right_open))
        if node.func is sp.LambertW and node.args[1:] == (-1,):
            yield Hazard(node, minus(sp.S.Zero, z), one_sided=True, pole=True)


def _is_positive(expression: sp.Expr, box: Box) -> bool:
    if expression.is_Rational:
        return bool(expression.p > 0)
    return expression.free_symbols <= box.keys() and side_throughout(expression, box) > 0
