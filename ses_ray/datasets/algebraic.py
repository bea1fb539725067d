"""Families of equations without derivatives."""

from __future__ import annotations

import sympy as sp

from ses_ray.datasets.draft import Draft, family, x
from ses_ray.datasets.draw import EASY, HARD, Draw


@family("algebraic", "system", "linear")
def linear_system(draft: Draft, draw: Draw) -> None:
    """The diagonal dominates, so the matrix is regular."""
    unknowns = [draft.constant(name, draw.number(9)) for name in "xyzw"[: 2 + draw.level]]
    for own in unknowns:
        others = {other: draw.number() for other in unknowns if other != own}
        diagonal = sp.floor(sum(map(abs, others.values()))) + draw.pick(1, 2, 3)
        draft.equation(draw.pick(1, -1) * diagonal * own + sum(a * other for other, a in others.items()))


@family("algebraic", "nonlinear")
def polynomial_root(draft: Draft, draw: Draw) -> None:
    """A quadratic times a factor without real roots. The bounds hold the quadratic's larger root only."""
    centre, square = draw.number(5), draw.positive(9)
    root = draft.constant("x", centre + sp.sqrt(square), (centre, sp.ceiling(centre) + 4))
    cofactor = 1 if draw.level == EASY else root ** (2 * draw.level) + draw.positive()
    draft.equation(sp.Poly(((root - centre) ** 2 - square) * cofactor).clear_denoms()[1].as_expr(), 0)


@family("algebraic", "nonlinear")
def transcendental_root(draft: Draft, draw: Draw) -> None:
    """The left side increases between the bounds."""
    a, b, c = draw.positive(), draw.positive(), 1 + draw.positive(9)
    left, right, root = draw.up_to_level(
        ((b * sp.exp(a * x), b * c, sp.log(c) / a), (sp.log(a * x + 1), b, (sp.exp(b) - 1) / a)),
        (
            (sp.exp(2 * a * x) + b * sp.exp(a * x), c + b, sp.log((sp.sqrt(b**2 + 4 * (b + c)) - b) / 2) / a),
            (sp.sinh(a * x), c, sp.asinh(c) / a),
        ),
        ((x * sp.exp(a * x), c, sp.LambertW(a * c) / a), (x + a * sp.log(x), b, a * sp.LambertW(sp.exp(b / a) / a))),
    )
    draft.constant("x", root, (0, int(root.evalf()) + draw.pick(2, 3, 5)))
    draft.equation(left, right)


@family("algebraic", "system", "nonlinear")
def monotone_system(draft: Draft, draw: Draw) -> None:
    """Increasing functions with a skew coupling: a strictly monotone map has one root."""
    unknowns = [draft.constant(name, draw.number(2)) for name in "xyz"[: 2 + (draw.level == HARD)]]
    lefts = [draw.positive() * u + draw.up_to_level((u**3,), (u**3, u**5, sp.exp(u))) for u in unknowns]
    for i in range(len(unknowns) - 1):
        coupling = draw.number()
        lefts[i] += coupling * unknowns[i + 1]
        lefts[i + 1] -= coupling * unknowns[i]
    for left in lefts:
        draft.equation(left)


@family("algebraic", "nonlinear", "parametric")
def inverse_function(draft: Draft, draw: Draw) -> None:
    """The left side increases with the unknown."""
    a, b, u = draw.positive(), draw.positive(), sp.Symbol("u")
    given = draw.positive() * draw.up_to_level((x,), (x, x**2, 1 / x)) + b
    left, solution = draw.up_to_level(
        ((sp.exp(a * u), sp.log(given) / a), (a * u**3, sp.cbrt(given / a))),
        ((sp.log(u + a), sp.exp(given) - a), (sp.sinh(a * u), sp.asinh(given) / a)),
        (
            (u * sp.exp(a * u), sp.LambertW(a * given) / a),
            (u + a * sp.sqrt(u), (sp.sqrt(a**2 / 4 + given) - a / 2) ** 2),
        ),
    )
    draft.function("u", solution, {x: (1, 2)})
    draft.equation(left, given)
