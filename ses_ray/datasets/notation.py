"""SymPy expressions as the text of a suite."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp

from ses_ray.problem.printing import format_expression


def to_text(expression: sp.Expr | int) -> str:
    return format_expression(sp.S(expression)).replace("**", "^")


def probe_text(name: str, args: Sequence[sp.Symbol], orders: Sequence[int], at: Sequence[sp.Expr]) -> str:
    """One use of an unknown: `y''`, `u_xt` or `u_x(0, t)`."""
    if len(args) == 1:
        name += "'" * orders[0]
    elif any(orders):
        name += "_" + "".join(variable.name * order for variable, order in zip(args, orders, strict=True))
    return name if tuple(at) == tuple(args) else f"{name}({', '.join(map(to_text, at))})"
