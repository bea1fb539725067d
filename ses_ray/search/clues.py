"""What a problem's own text suggests about its solution."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import sympy as sp

from ses_ray.core.collocation import Collocation, Form
from ses_ray.search.terms import Term, distinct, terms_of

_FAR = 4
"""A domain this many widths from 0 has its powers taken about its own start."""


class Face(NamedTuple):
    """A condition that gives one unknown's values where one variable is fixed."""

    form: Form
    unknown: int
    axis: int
    place: sp.Expr
    value: sp.Expr


class Clues:
    def __init__(self, collocation: Collocation) -> None:
        self._collocation, self._problem = collocation, collocation.problem
        self.equations = [form for form in collocation.forms if collocation.is_equation(form)]
        self.conditions = [form for form in collocation.forms if not collocation.is_equation(form)]
        self.order = max((sum(r.orders) for form in self.equations for r in form.readings), default=0)
        self.axes = sorted({a for f in self.equations for r in f.readings for a, order in enumerate(r.orders) if order})
        """The variables in which an equation differentiates."""

    @cached_property
    def bases(self) -> list[sp.Expr]:
        """Each variable, shifted where its range is far from 0."""
        box, widths = self._collocation.box, self._collocation.widths
        far = abs(box).min(1, initial=float("inf")) > _FAR * widths
        return [v - low if shift else v for (v, (low, _)), shift in zip(self._problem.domain.items(), far, strict=True)]

    @cached_property
    def condition_terms(self) -> list[Term]:
        return distinct(term for form in self.conditions for known in form.known for term in terms_of(known))

    @cached_property
    def equation_terms(self) -> list[Term]:
        """From the forcing and the coefficients, also over the coefficient of the highest derivative."""
        terms = []
        for form in self.equations:
            top = max(form.relation.probes, key=lambda probe: sum(probe.orders)).symbol
            leading = form.relation.residual.diff(top) if form.known else sp.S.One
            usable = not leading.is_number and leading.free_symbols <= set(self._problem.variables)
            for known in form.known:
                terms += [*terms_of(known), *(terms_of(known / sp.factor_terms(leading)) if usable else ())]
            terms += terms_of(1 / leading) if usable else ()
        return distinct(terms)

    @cached_property
    def terms(self) -> list[Term]:
        return distinct([*self.condition_terms, *self.equation_terms])

    @cached_property
    def factors(self) -> list[sp.Expr]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def parts(self) -> list[sp.Expr]:
        """Every sum, power and call in the relations that holds no unknown, the smallest first."""
        sizes: dict[sp.Expr, int] = {}

        def measure(part: sp.Expr) -> int:
            if part not in sizes:
                sizes[part] = 1 + sum(map(measure, part.args))
            return sizes[part]

        for form in self._collocation.forms:
            for known in form.known:
                measure(known)
        return sorted((p for p in sizes if p.args and not p.is_Mul and not p.is_number), key=sizes.__getitem__)

    @cached_property
    def faces(self) -> list[Face]:
        faces, variables = [], self._problem.variables
        for form in self.conditions:
            if form.linear and len(form.readings) == 1 and not any(form.readings[0].orders):
                fixed = [axis for axis, at in enumerate(form.sites[0]) if at != variables[axis]]
                if len(fixed) == 1 and form.sites[0][fixed[0]].is_number:
                    residual, symbol = form.relation.residual, form.relation.probes[0].symbol
                    value = -residual.xreplace({symbol: sp.S.Zero}) / residual.diff(symbol)
                    value = form.relation.right if form.relation.left == symbol else value
                    faces.append(Face(form, form.readings[0].unknown, fixed[0], form.sites[0][fixed[0]], value))
        return faces

    @cached_property
    def riccati(self) -> tuple[sp.Expr, sp.Expr, sp.Expr] | None:
        """`(a, b, c)` where the one equation is `y' = a + b*y + c*y**2`, and they are not all numbers."""
        if len(self.equations) != 1 or len(self._problem.unknowns) != 1 or not self.equations[0].known:
            return None
        relation = self.equations[0].relation
        symbols = {probe.orders: probe.symbol for probe in relation.probes}
        if len(relation.probes) != 2 or set(symbols) != {(0,), (1,)}:
            return None
        leading = relation.residual.diff(symbols[1,])
        slope = (-relation.residual.xreplace({symbols[1,]: 0}) / leading).as_poly(symbols[0,])
        if slope is None or slope.degree() != 2 or leading.has(*symbols.values()):
            return None
        c, b, a = slope.all_coeffs()
        return a, b, c
