"""Variation of constants: each weight of a face's formula becomes a series in the missing variable, then a formula."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import sympy as sp
from numpy.polynomial import Chebyshev

from ses_ray.core.builder import Builder
from ses_ray.core.levenberg import Effort
from ses_ray.core.network import IDENTITY, Network, Port, Unit
from ses_ray.operators import OPERATORS, Operator, Z
from ses_ray.operators.arrays import evaluate, to_float
from ses_ray.search.recognition import recognise
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints
from ses_ray.search.state import Search
from ses_ray.search.terms import distinct, family, variables_of

_MOST_TRACKS = 10
_MOST_SHAPES = 6
_STAGES = ((0.02, 3), (0.1, 6), (0.3, 12), (0.3, 20), (1.0, 24))
"""Shares of the domain from the face, and terms in each series."""
_FIT = Effort(steps=32, progress=0.3, patience=1, damping=1e-7, converged=1e-31)
_MARGIN = 1.02
"""The series' interval is this much wider than the stretch, since `acos` has no slope at its ends."""


class Template:
    """Formulas in the other variables, with a symbol for each weight that may vary independently."""

    def __init__(self, search: Search, axis: int, values: Sequence[sp.Expr]) -> None:
        self._search, self.axis, variables = search, axis, search.problem.variables
        self.starts: dict[sp.Symbol, float] = {}
        along, base = variables[axis], search.network(values)
        across = distinct(tuple(f for f in term if along not in variables_of((f,))) for term in search.clues.terms)
        shapes = distinct(kin for term in across if term for kin in family(term))[:_MOST_SHAPES]
        ports = [self._loosened(port, True) for port in base.outputs]
        units = [
            Unit(
                op,
                self._loosened({0: sp.S.Zero, **argument}, True)
                if op is not IDENTITY and op != OPERATORS["exp"]
                else self._loosened(argument, op is not IDENTITY or len(argument) > 1),
                gate and self._loosened(gate, len(gate) > 1),
            )
            for op, argument, gate in base.units
        ]
        formulas = Network(base.inputs, tuple(units), tuple(ports)).expressions(variables)
        self.formulas = [f + sum(self._symbol(0) * sp.Mul(*shape) for shape in [(), *shapes]) for f in formulas]
        self._drop_redundant()

    def _symbol(self, start: float) -> sp.Symbol:
        symbol = sp.Dummy(real=True)
        self.starts[symbol] = start
        return symbol

    def _loosened(self, port: Port, loose: bool) -> Port:
        return {source: self._symbol(to_float(sp.S(w))) for source, w in port.items()} if loose else port

    def _drop_redundant(self) -> None:
        """A weight stays put if the earlier ones can already do what it does."""
        search, symbols = self._search, list(self.starts)
        points = search.collocation.scatter(200, search.rng)
        at = np.hstack([points, np.tile(list(self.starts.values()), (len(points), 1))])
        slopes = [formula.diff(symbol) for symbol in symbols for formula in self.formulas]
        table = np.nan_to_num(evaluate(slopes, [*search.problem.variables, *symbols], at), posinf=0, neginf=0)
        kept: list[np.ndarray] = []
        fixed = {}
        for symbol, row in zip(symbols, table.reshape(len(symbols), -1), strict=True):
            left = row - sum((row @ other) * other for other in kept)
            if np.linalg.norm(left) > 1e-7 * np.linalg.norm(row) and len(kept) < _MOST_TRACKS:
                kept.append(left / np.linalg.norm(left))
            else:
                fixed[symbol] = sp.nsimplify(self.starts.pop(symbol), rational=True)
        self.formulas = [formula.xreplace(fixed) for formula in self.formulas]

    def network(self, series: Sequence[Chebyshev]) -> Network:
        """Its trained weights are the series' coefficients, in order."""
        builder, (offset, scale) = Builder(self._search.problem.variables), series[0].mapparms()
        angle = builder.add(Operator(sp.acos(Z)), {0: sp.Rational(offset), 1 + self.axis: sp.Rational(scale)})
        sources = [0, *(builder.add(OPERATORS["cos"], {angle: sp.Integer(k)}) for k in range(1, len(series[0])))]
        for symbol, one in zip(self.starts, series, strict=True):
            builder.name(symbol, builder.add(IDENTITY, dict(zip(sources, one.coef.tolist(), strict=True))))
        outputs = tuple(builder.port(formula) for formula in self.formulas)
        return Network(len(self._search.problem.variables), tuple(builder.units), outputs)


def _tracked(
    search: Search, template: Template, place: float, one_sided: bool
) -> tuple[list[Chebyshev], np.ndarray, float] | None:
    """The series on the longest stretch where they solve the problem, that stretch, and their relative error."""
    collocation, axis, found = search.collocation, template.axis, None
    series = [Chebyshev([start]) for start in template.starts.values()]
    known = np.array([place, place])
    for share, terms in _STAGES:
        box = collocation.box.copy()
        box[axis] = place + (share if one_sided else 1) * (box[axis] - place)
        span = box[axis].mean() + _MARGIN * (box[axis] - box[axis].mean())
        series = [Chebyshev.interpolate(_extended(one, known), terms - 1, span) for one in series]
        residual = collocation.residual(24 + 2 * terms * (len(series) + 1), search.rng, box)
        (fit,) = search.fit([template.network(series)], residual, _FIT)
        if not fit.loss < (1e-6 if one_sided and share < 0.2 else 1e-8 if terms > 15 else 1):
            break
        series, known = (
            [Chebyshev(row, span) for row in np.reshape(fit.network.trainable(), (len(series), -1))],
            box[axis],
        )
        if fit.loss < 1e-23:
            found = series, known, fit.loss**0.5
    return found


def _extended(series: Chebyshev, known: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    return lambda x: series(x.clip(*known)) + 0.3 * series.deriv()(x.clip(*known)) * (x - x.clip(*known))


def _formula(search: Search, axis: int, series: Chebyshev, ends: np.ndarray, noise: float) -> sp.Expr | None:
    along, clues = search.problem.variables[axis], search.clues
    if np.abs(series.coef[1:]).max() < 1e3 * noise:
        return sp.Float(series.coef[0]) if abs(series.coef[0]) > 1e3 * noise else sp.S.Zero
    curve = Curve(
        along, ends, lambda x: np.array([series(x), series.deriv()(x), np.full_like(x, noise), series.deriv(2)(x)])
    )
    terms = distinct(tuple(f for f in term if variables_of((f,)) == {along}) for term in clues.terms)
    hints = Hints(curve, [clues.bases[axis]], [part for part in clues.parts if part.free_symbols == {along}], terms)
    return next((found[0] for found in itertools.islice(recognise(hints), 9) if found), None)


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem, clues = search.problem, search.clues
    if len(problem.variables) < 2 or not all(unknown.args == problem.variables for unknown in problem.unknowns):
        return
    places = {
        axis: {site[axis] for form in clues.conditions for site in form.sites if site[axis].is_number}
        for axis in clues.axes
    }
    given = {(face.axis, face.place, face.unknown): face.value for face in clues.faces}
    for axis in sorted(places, key=lambda axis: len(places[axis]) or 3)[:2]:
        ends = problem.domain[problem.variables[axis]]
        options = {
            p: [given.get((axis, p, u), sp.S.Zero) for u in range(len(problem.unknowns))]
            for p in sp.ordered(places[axis] or ends)
        }
        place = max(options, key=lambda p: sum(len(value.free_symbols) for value in options[p]))
        template = Template(search, axis, options[place])
        if tracked := _tracked(search, template, to_float(place), len(places[axis]) == 1):
            series, stretch, error = tracked
            largest = max(np.abs(one.coef).sum() for one in series)
            laws = [
                _formula(search, axis, one, stretch, (error + 1e-15) * (np.abs(one.coef).sum() + 1e-2 * largest))
                for one in series
            ]
            if None not in laws:
                yield [
                    search.network(
                        [f.xreplace(dict(zip(template.starts, laws, strict=True))) for f in template.formulas]
                    )
                ]
