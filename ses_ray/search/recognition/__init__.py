"""Formulas for a function of one variable, from its values at nearly full precision."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from ses_ray.search.recognition import exponential, rational, sums
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.views import Match, Views, view_rounds

_PER_ROUND = 3


def recognise(curve: Curve, hints: Hints) -> Iterator[list[sp.Expr]]:
    """Round by round, the cheapest first: the few formulas with the fewest constants that match the curve."""
    atoms = sums.Atoms(curve, hints)
    for forms, with_sums in view_rounds(curve, hints):
        views = Views(curve, forms)
        plain = [*rational.matches(views, hints), *exponential.matches(views, hints)]
        yield _formulas(plain)
        if with_sums:
            yield _formulas(list(sums.matches(views, atoms)))


def _formulas(matches: list[Match]) -> list[sp.Expr]:
    formulas = (match.formula() for match in sorted(matches, key=lambda match: match.cost)[: 4 * _PER_ROUND])
    found: list[sp.Expr] = []
    for formula in formulas:
        if formula is not None and len(found) < _PER_ROUND:
            found.append(formula)
            if len(found) == _PER_ROUND:
                break
    return found
