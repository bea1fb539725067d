"""Kinks of `Abs` that cross the domain at a slant, as in `abs(x - t)**3`, where no grid can follow them."""

from __future__ import annotations

import sympy as sp

from ses_ray.verify.hazards import Hazard, hazards
from ses_ray.verify.identity import vanishes
from ses_ray.verify.intervals import side_throughout
from ses_ray.verify.points import Box
from ses_ray.verify.signs import KINKS, sign_inside
from ses_ray.verify.trees import derivative, minus, nodes, put, slope, symbols, times

_MOST_KINKS = 6


def are_slanted(touching: list[Hazard]) -> bool:
    """Whether all are flat kinks of `Abs`, and one of them is at a slant."""
    flat = all(
        hazard.node.func is sp.Abs and not any(symbols(slope(hazard.margin, v)) for v in symbols(hazard.margin))
        for hazard in touching
    )
    return flat and any(len(symbols(hazard.margin)) > 1 for hazard in touching)


def vanishes_on_each_side(expression: sp.Expr, box: Box, kinks: int = 0) -> bool:
    """Asks more than it must: that the formula of each side is analytic and zero on the whole box."""
    kink = next((node for node in nodes([expression]) if node.func in KINKS), None)
    if kink is None:
        analytic = all(side_throughout(hazard.margin, box) for hazard in hazards([expression], box))
        return analytic and vanishes(expression, box)
    z = kink.args[0]
    sides = [side] if (side := sign_inside(z, box)) else [1, -1]
    kinks += len(sides) - 1
    return kinks <= _MOST_KINKS and all(vanishes_on_each_side(_on_side(expression, z, s), box, kinks) for s in sides)


def jump(value: sp.Expr, z: sp.Expr, variables: tuple[sp.Symbol, ...], orders: tuple[int, ...]) -> sp.Expr:
    """How much a derivative changes across the plane `z = 0`, in the other variables."""
    across = next(variable for variable in variables if slope(z, variable).doit() != 0)
    plane = -z.xreplace({across: sp.S.Zero}) / slope(z, across).doit()
    above, below = (derivative(_on_side(value, z, side), variables, orders) for side in (1, -1))
    return put(minus(above, below), {across: plane})


def _on_side(expression: sp.Expr, z: sp.Expr, side: int) -> sp.Expr:
    kinks = [node for node in nodes([expression]) if node.func in KINKS and node.args[0] == z]
    return put(expression, {node: times(sp.Integer(side), z if node.func is sp.Abs else sp.S.One) for node in kinks})
