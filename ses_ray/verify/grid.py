"""The domain cut into cells along the planes where a kink or a hole may lie.

Finding the planes is guesswork, and nothing rests on it: each cell is then proved free of them.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized

import sympy as sp

from ses_ray.verify.points import Box, part_of
from ses_ray.verify.signs import SIGN_KEEPING
from ses_ray.verify.trees import symbols

Pins = Mapping[sp.Symbol, sp.Expr]
"""A face, edge or corner of a cell: the values of the variables that are fixed on it."""

_MOST_CELLS = 64
_MOST_PINNED = 4


class UnprovedError(Exception):
    """Says what could not be shown of a solution."""


class NotFiniteError(UnprovedError):
    """A solution is infinite somewhere, or not real."""


class Grid:
    def __init__(self, domain: Box, margins: Iterable[sp.Expr]) -> None:
        self.domain = domain
        cuts: dict[sp.Symbol, set[sp.Expr]] = {variable: set() for variable in domain}
        for margin in margins:
            for variable, zero in _zeros(margin.doit(), domain):
                low, high = domain[variable]
                if (zero - low).is_positive and (high - zero).is_positive:
                    cuts[variable].add(zero)
        self._marks = {v: [low, *sorted(cuts[v], key=lambda c: c.evalf(60)), high] for v, (low, high) in domain.items()}

    def cells(self, variables: frozenset[sp.Symbol]) -> list[Box]:
        ranges = {v: list(itertools.pairwise(self._marks[v])) for v in part_of(self.domain, variables)}
        if math.prod(map(len, ranges.values())) > _MOST_CELLS:
            raise UnprovedError("it has too many pieces to check")
        return [dict(zip(ranges, cell, strict=True)) for cell in itertools.product(*ranges.values())]

    def seams(self, variables: frozenset[sp.Symbol], boundary: bool) -> Sequence[Pins]:
        """The cuts across these variables and where they meet; with `boundary`, the domain's own faces too."""
        marks = {v: self._marks[v] if boundary else self._marks[v][1:-1] for v in part_of(self.domain, variables)}
        marks = {variable: values for variable, values in marks.items() if values}
        require_few(marks)
        choices = itertools.product(*([None, *values] for values in marks.values()))
        return [{v: c for v, c in zip(marks, choice, strict=True) if c is not None} for choice in choices][1:]

    def is_inside(self, pins: Pins) -> bool:
        return all(value not in self.domain[variable] for variable, value in pins.items())


def require_few(variables: Sized) -> None:
    """The faces of a box multiply with its variables."""
    if len(variables) > _MOST_PINNED:
        raise UnprovedError(f"it is singular in more than {_MOST_PINNED} variables at once")


def factors(expression: sp.Expr) -> list[sp.Expr]:
    """The parts that make it zero or infinite."""
    if expression.is_Mul:
        return [factor for part in expression.args for factor in factors(part)]
    if expression.is_Pow or expression.func in (sp.Abs, *SIGN_KEEPING):
        return factors(expression.args[0])
    return [expression] if symbols(expression) and expression.func is not sp.exp else []


def _zeros(expression: sp.Expr, domain: Box) -> Iterator[tuple[sp.Symbol, sp.Expr]]:
    for factor in factors(expression):
        variables = symbols(factor)
        if len(variables) == 1:
            (variable,) = variables
            yield from ((variable, zero) for zero in _roots(factor, variable, domain))
        elif len(variables) <= _MOST_PINNED:
            for variable in variables:
                faces = itertools.product(*([(v, end) for end in domain[v]] for v in variables - {variable}))
                for face in faces:
                    yield from _zeros(factor.xreplace(dict(face)), domain)
        for part in factor.args if factor.is_Add else ():
            yield from _zeros(part, domain)


def _roots(factor: sp.Expr, variable: sp.Symbol, domain: Box) -> list[sp.Expr]:
    if factor.func is sp.log:
        return _roots(factor.args[0] - 1, variable, domain)
    if factor.func in (sp.sin, sp.cos, sp.tan):
        angle = factor.args[0] - (sp.pi / 2 if factor.func is sp.cos else 0)
        turns = [(angle / sp.pi).xreplace({variable: end}).evalf() for end in domain[variable]]
        if not all(turn.is_Number and turn.is_finite for turn in turns) or abs(turns[1] - turns[0]) > _MOST_CELLS:
            return []
        whole = range(math.floor(min(turns)), math.ceil(max(turns)) + 1)
        return [root for k in whole for root in _roots(angle - k * sp.pi, variable, domain)]
    polynomial = factor.as_poly(variable) if factor.is_polynomial(variable) else None
    if polynomial is None:
        return [sp.S.Zero] if factor.xreplace({variable: sp.S.Zero}) == 0 else []
    return [root for root in sp.roots(polynomial, cubics=False, quartics=False) if root.is_real]
