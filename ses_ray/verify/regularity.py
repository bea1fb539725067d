"""That a solution, and each relation with it put in, is real, finite and smooth enough on the whole domain."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import sympy as sp

from ses_ray.problem.model import Unknown
from ses_ray.verify.grid import Grid, Pins, UnprovedError, factors
from ses_ray.verify.hazards import Hazard, hazards
from ses_ray.verify.identity import vanishes
from ses_ray.verify.intervals import side_throughout
from ses_ray.verify.points import GAP, Box
from ses_ray.verify.signs import sign_inside, unfolded
from ses_ray.verify.substitution import Substitution
from ses_ray.verify.trees import add, call, derivative, minus, nodes, put, slope, symbols, times

_MOST_FLATNESS = 6


class Regularity:
    """Raises UnprovedError unless everything is analytic inside each cell of `grid`, and the cells join up.

    Most hazards are far from zero on the closed domain. The others are said to touch.
    """

    def __init__(self, case: Substitution) -> None:
        self._case, self._domain = case, case.problem.domain
        self._sides: dict[sp.Expr, int] = {}
        own = {u: self._touching(hazards([case.solution[u.name]], self._domain)) for u in case.problem.unknowns}
        in_equations = self._touching(case.hazards(case.problem.equations))
        in_conditions = self._touching(case.hazards(case.problem.conditions))
        in_solution = [hazard for found in own.values() for hazard in found]
        steep = {unknown: _steep_arguments(case.solution[unknown.name], found) for unknown, found in own.items()}
        watched = [hazard.margin for hazard in in_solution] + [z for found in steep.values() for z in found]
        self.grid = Grid(self._domain, watched + [hazard.margin for hazard in in_equations + in_conditions])
        self.singular = frozenset().union(*map(symbols, watched))
        """The variables in which the solution may have only a limit somewhere."""

        for hazard in in_solution + in_equations + in_conditions:
            self._check_cells(hazard)
        for hazard in in_equations:
            if hazard.pole:
                self._check_cuts(hazard)
        for unknown, found in own.items():
            for hazard in found:
                self._check_faces(hazard.margin, hazard.margin)
            for argument in steep[unknown]:
                for hazard in found:
                    if hazard.pole:
                        self._check_faces(argument, hazard.margin)
            self._check_seams(unknown, found, steep[unknown])

    def _touching(self, found: list[Hazard]) -> list[Hazard]:
        touching = []
        for hazard in found:
            if hazard.margin not in self._sides:
                self._sides[hazard.margin] = side_throughout(hazard.margin, self._domain)
            side = self._sides[hazard.margin]
            if side < 0 and hazard.one_sided:
                raise _unproved(hazard)
            if side == 0:
                touching.append(hazard)
        return touching

    def _check_cells(self, hazard: Hazard) -> None:
        for cell in self.grid.cells(symbols(hazard.margin)):
            sign = sign_inside(hazard.margin, cell)
            if sign is None or (sign == 0 and hazard.pole) or (sign < 0 and hazard.one_sided):
                raise _unproved(hazard)

    def _check_cuts(self, hazard: Hazard) -> None:
        """An equation must be defined at every inner point, even where the solution has a limit."""
        for pins in self.grid.seams(symbols(hazard.margin), boundary=False):
            margin = put(hazard.margin, pins)
            if not all(sign_inside(margin, cell) for cell in self.grid.cells(symbols(margin))):
                raise _unproved(hazard)

    def _check_faces(self, expression: sp.Expr, margin: sp.Expr) -> None:
        """Where `margin` touches zero, no factor has a zero part of the way along a face.

        Else one point could not speak for the face: at `t = 0`, `sqrt(t + x**2)` has a kink and
        `exp(-x**2/t)/sqrt(t)` a spike.
        """
        for factor in factors(expression):
            variables = symbols(factor)
            if len(variables) < 2 or side_throughout(factor, self._domain):
                continue
            for cell in self.grid.cells(variables | symbols(margin)):
                if not _is_even_on_faces(factor, margin, cell):
                    raise UnprovedError(f"it could not be shown to be finite and smooth where {_text(margin)} is 0")

    def _check_seams(self, unknown: Unknown, found: list[Hazard], steep: list[sp.Expr]) -> None:
        value = self._case.solution[unknown.name]
        jumps = value.has(sp.sign)
        may_escape = jumps or any(hazard.pole for hazard in found)
        for variables in {symbols(z) for z in [hazard.margin for hazard in found] + steep}:
            for pins in self.grid.seams(variables, boundary=may_escape):
                if all(side_throughout(put(hazard.margin, pins), self._domain) for hazard in found):
                    continue
                where = ", ".join(f"{variable} = {at}" for variable, at in pins.items())
                paths = list(approaches(pins, self._domain))
                if not all(self._same_limit(value, path, _faster(path)) for path in paths):
                    raise UnprovedError(f"{unknown.name} has no finite limit at {where}")
                if jumps and not self._same_limit(value, paths[0], pins):
                    raise UnprovedError(f"{unknown.name} jumps at {where}")
                for orders in self._case.orders(unknown) if self.grid.is_inside(pins) else ():
                    rate = derivative(value, unknown.args, orders)
                    if not all(self._same_limit(rate, path, _faster(paths[0])) for path in paths):
                        raise UnprovedError(f"{unknown.name} is not smooth enough for the equations at {where}")

    def _same_limit(self, expression: sp.Expr, one: Pins, other: Pins) -> bool:
        return self.vanishes(minus(put(expression, one), put(expression, other)))

    def vanishes(self, expression: sp.Expr) -> bool:
        return all(vanishes(expression, cell) for cell in self.grid.cells(symbols(expression)))


def approaches(pins: Pins, domain: Box) -> Iterator[Pins]:
    """Paths to a pinned place from every side within the domain: straight, and along each face that meets there."""
    sides = [[s for s, end in zip((-1, 1), domain[v], strict=True) if at != end] for v, at in pins.items()]
    powers = [[1] * len(pins)]
    if len(pins) > 1:
        powers += [[power if v == flat else 1 for v in pins] for flat in pins for power in (2, 3)]
    for directions, exponents in itertools.product(itertools.product(*sides), powers):
        yield {
            v: add(at, times(side * (domain[v][1] - domain[v][0]) / (place + 1), GAP**exponent))
            for place, ((v, at), side, exponent) in enumerate(zip(pins.items(), directions, exponents, strict=True))
        }


def _faster(path: Pins) -> Pins:
    return {variable: put(value, {GAP: call(sp.Pow, GAP, sp.Rational(3, 2))}) for variable, value in path.items()}


def _steep_arguments(value: sp.Expr, touching: list[Hazard]) -> list[sp.Expr]:
    """Arguments in several variables that a touching pole may make infinite, each as one quotient."""
    poles = {hazard.node for hazard in touching if hazard.pole}
    found = []
    for node in nodes([value]) if poles else ():
        if node.is_Pow and symbols(node.args[1]):
            found.append((times(node.args[1], call(sp.log, node.args[0])), node))
        elif node.is_Function or (node.is_Pow and not (node.args[1].is_Integer and node.args[1].p > 0)):
            found += [(argument, argument) for argument in node.args]
    return [sp.together(z.doit()) for z, holder in found if len(symbols(z)) > 1 and poles & set(nodes([holder]))]


def _is_even_on_faces(factor: sp.Expr, margin: sp.Expr, cell: Box) -> bool:
    """Whether it keeps one sign, at its leading order, inside each face where `margin` may be zero."""
    if len(symbols(factor) & cell.keys()) < 2:
        return True
    smooth = unfolded(factor, cell)
    if smooth is None:
        return False
    for variable, end in ((variable, end) for variable, ends in cell.items() for end in ends):
        face = {other: ends for other, ends in cell.items() if other != variable}
        margin_there = put(margin, {variable: end})
        if variable not in symbols(factor) or side_throughout(margin_there, face):
            continue
        leading = smooth
        for _ in range(_MOST_FLATNESS):
            there = put(leading, {variable: end})
            sign = sign_inside(there, face)
            if sign != 0:
                break
            leading = slope(leading, variable)
        whole_face = vanishes(margin_there, face) or sign is not None
        if whole_face and not (sign and _is_even_on_faces(there, margin_there, face)):
            return False
        if sign is None and not sign_inside(margin_there, face):
            return False
    return True


def _text(expression: sp.Expr) -> str:
    text = str(expression.doit().xreplace({number: sp.Float(number, 6) for number in expression.atoms(sp.Float)}))
    return text if len(text) <= 60 else text[:57] + "..."


def _unproved(hazard: Hazard) -> UnprovedError:
    fault = "a pole" if hazard.pole else "a change of branch"
    return UnprovedError(f"{fault} in the domain could not be excluded: {_text(hazard.margin)} may reach 0")
