"""How long an expression is."""

from __future__ import annotations

from functools import lru_cache

import sympy as sp


@lru_cache(maxsize=8192)
def nodes(part: sp.Expr) -> int:
    return 1 + sum(map(nodes, part.args))


@lru_cache(maxsize=8192)
def length(part: sp.Expr) -> float:
    """Nodes, and a little more for long numbers and for fractions."""
    if part.is_Rational:
        return 1 + (part.p.bit_length() + part.q.bit_length()) / 60 + (part.q > 1) / 3
    return 1 + sum(map(length, part.args))
