"""Formulas for a function of one variable, from its values at nearly full precision."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

import sympy as sp

from ses_ray.search.recognition import exponential, lambert, rational, ratios, sums
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.recognition.links import ViewGroups
from ses_ray.search.recognition.slopes import Slopes
from ses_ray.search.recognition.views import Match, Views

Matcher = Callable[[Views, Hints], Iterator[Match]]
_QUICK: Sequence[Matcher] = (rational.matches, exponential.matches)
_SUMS: Sequence[Matcher] = (sums.matches,)
_PER_ROUND = 3
_SUSPECT = 9
"""With more constants than this a match is more often a good fit than the formula, so it waits till the end."""


def _rounds(hints: Hints) -> Iterator[tuple[Views, Sequence[Matcher], Slopes | None]]:
    groups = ViewGroups(hints)
    for views in (groups.plain, groups.common):
        yield from ((views, matchers, None) for matchers in (_QUICK, _SUMS))
    yield groups.plain, (lambert.matches, ratios.matches), None
    slopes = Slopes.of(hints)
    yield from ((ViewGroups(slope.hints).plain, _QUICK, slope) for slope in slopes)
    for name in ("scaled", "rare"):
        yield from ((getattr(groups, name), matchers, None) for matchers in (_QUICK, _SUMS))
    yield groups.common, (lambert.matches, ratios.matches), None
    for slope in slopes:
        yield ViewGroups(slope.hints).plain, (sums.matches, ratios.matches), slope
        yield ViewGroups(slope.hints).common, _QUICK, slope
    yield groups.widely_scaled, _QUICK, None
    for name in ("homogeneous", "offset"):
        yield from ((getattr(groups, name), matchers, None) for matchers in (_QUICK, _SUMS))
    yield groups.linked_and_scaled, _QUICK, None


def recognise(hints: Hints) -> Iterator[list[sp.Expr]]:
    """Round by round, the cheapest first: the few formulas with the fewest constants that match the curve."""
    if hints.curve.is_constant:
        yield [sp.Float(hints.curve.values.mean())]
        return
    suspects: list[Match] = []
    for views, matchers, slope in _rounds(hints):
        matches = [
            match for matcher in matchers if views.views for match in matcher(views, slope.hints if slope else hints)
        ]
        formulas = _formulas([match for match in matches if match.cost <= _SUSPECT])
        if slope:
            formulas = (found for formula in itertools.islice(formulas, 2) for found in slope.integrals(formula))
        else:
            suspects += [match for match in matches if match.cost > _SUSPECT]
        # The first is nearly always right, and building the others takes longer than checking it.
        yield list(itertools.islice(formulas, 1))
        if others := list(formulas):
            yield others
    yield list(_formulas(suspects))


def _formulas(matches: list[Match]) -> Iterator[sp.Expr]:
    formulas = (match.formula() for match in sorted(matches, key=lambda match: match.cost)[: 4 * _PER_ROUND])
    return itertools.islice((formula for formula in formulas if formula is not None), _PER_ROUND)
