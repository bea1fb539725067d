"""That a solution, and each relation with it put in, is real, finite and smooth enough on the whole domain."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

import sympy as sp
from flint import arb

from ses_ray.problem.model import Unknown
from ses_ray.verify.grid import Grid, NotFiniteError, Pins, UnprovedError, factors, require_few
from ses_ray.verify.hazards import Hazard, hazards
from ses_ray.verify.identity import vanishes
from ses_ray.verify.intervals import is_bounded, side_throughout
from ses_ray.verify.kinks import are_slanted, jump, vanishes_on_each_side
from ses_ray.verify.points import GAP, Box, Sampler, part_of, spread
from ses_ray.verify.signs import KINKS, sign_inside, unfolded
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

        self._slanted = are_slanted(in_solution + in_equations) and all(h.node.func in KINKS for h in in_conditions)
        if self._slanted:
            self.singular = frozenset()
            for unknown, found in own.items():
                self._check_kinks(unknown, found)
            return
        for hazard in in_solution + in_equations + in_conditions:
            self._check_cells(hazard)
        for hazard in in_equations:
            if hazard.pole:
                self._check_cuts(hazard)
        for unknown, found in own.items():
            for hazard in found:
                self._check_faces(hazard.margin)
            poles = {factor for hazard in found if hazard.pole for factor in factors(hazard.margin)}
            for argument, pole in itertools.product(steep[unknown], poles):
                self._check_faces(argument, pole)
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
            if not self._is_nonzero(put(hazard.margin, pins)):
                raise _unproved(hazard)

    def _is_nonzero(self, expression: sp.Expr) -> bool:
        return all(sign_inside(expression, cell) for cell in self.grid.cells(symbols(expression)))

    def _check_faces(self, expression: sp.Expr, margin: sp.Expr | None = None) -> None:
        """Where `margin`, or else the factor itself, touches zero, no factor has a zero part of the way along a face.

        Else one point could not speak for the face: at `t = 0`, `sqrt(t + x**2)` has a kink and
        `exp(-x**2/t)/sqrt(t)` a spike.
        """
        for factor in factors(expression):
            cause = factor if margin is None else margin
            variables = symbols(factor) | symbols(cause)
            if len(variables) < 2 or side_throughout(factor, self._domain):
                continue
            require_few(variables)
            for cell in self.grid.cells(variables):
                if not _keeps_sign(unfolded(factor, cell), cause, cell):
                    raise UnprovedError(f"it could not be shown to be finite and smooth where {_text(cause)} is 0")

    def _check_seams(self, unknown: Unknown, found: list[Hazard], steep: list[sp.Expr]) -> None:
        value = self._case.solution[unknown.name]
        jumps = value.has(sp.sign)
        may_escape = jumps or any(hazard.pole for hazard in found)
        bounded = may_escape and all(is_bounded(value, cell) for cell in self.grid.cells(symbols(value)))
        watched = [hazard.margin for hazard in found] + steep
        for variables in _linked(map(symbols, watched)):
            for pins in self.grid.seams(variables, boundary=may_escape):
                if all(self._is_nonzero(put(hazard.margin, pins)) for hazard in found):
                    continue
                if bounded and len(pins) > 1 and not self.grid.is_inside(pins):
                    continue  # a corner may have a different limit on each path
                where = ", ".join(f"{variable} = {at}" for variable, at in pins.items())
                paths = list(approaches(pins, self._domain, _balances(watched)))
                for path in paths:
                    if not self._same_limit(value, path, _faster(path)):
                        if not bounded and _grows(put(value, path), self._domain):
                            raise NotFiniteError(f"{unknown.name} is infinite at {where}")
                        raise UnprovedError(f"{unknown.name} could not be shown to have a limit at {where}")
                if jumps and not self._same_limit(value, paths[0], pins):
                    raise UnprovedError(f"{unknown.name} jumps at {where}")
                for orders in self._case.orders(unknown) if self.grid.is_inside(pins) else ():
                    rate = derivative(value, unknown.args, orders)
                    if not all(self._same_limit(rate, path, _faster(paths[0])) for path in paths):
                        raise UnprovedError(f"{unknown.name} is not smooth enough for the equations at {where}")

    def _check_kinks(self, unknown: Unknown, found: list[Hazard]) -> None:
        value = self._case.solution[unknown.name]
        for margin in {hazard.margin for hazard in found if sign_inside(hazard.margin, self._domain) is None}:
            if not all(self.vanishes(jump(value, margin, unknown.args, k)) for k in self._case.orders(unknown)):
                raise UnprovedError(f"{unknown.name} is not smooth enough for the equations where {_text(margin)} is 0")

    def _same_limit(self, expression: sp.Expr, one: Pins, other: Pins) -> bool:
        return self.vanishes(minus(put(expression, one), put(expression, other)))

    def vanishes(self, expression: sp.Expr) -> bool:
        test = vanishes_on_each_side if self._slanted else vanishes
        return all(test(expression, cell) for cell in self.grid.cells(symbols(expression)))


def approaches(pins: Pins, domain: Box, balances: Iterable[sp.Expr] = (sp.S(2),)) -> Iterator[Pins]:
    """Paths to a pinned place from every side within the domain: straight, and along each face that meets there."""
    sides = [[s for s, end in zip((-1, 1), domain[v], strict=True) if at != end] for v, at in pins.items()]
    powers = [[1] * len(pins)]
    if len(pins) > 1:
        powers += [[power if v == flat else 1 for v in pins] for flat in pins for power in balances]
    for directions, exponents in itertools.product(itertools.product(*sides), powers):
        yield {
            v: add(at, times(side * (domain[v][1] - domain[v][0]) / (place + 1), GAP**exponent))
            for place, ((v, at), side, exponent) in enumerate(zip(pins.items(), directions, exponents, strict=True))
        }


def _linked(groups: Iterable[frozenset[sp.Symbol]]) -> list[frozenset[sp.Symbol]]:
    """Joins the groups that share a variable: `x/((x + y)*(x + z))` is infinite only where all three are 0."""
    joined: list[frozenset[sp.Symbol]] = []
    for group in groups:
        touching = [other for other in joined if other & group]
        joined = [other for other in joined if other not in touching] + [group.union(*touching)]
    return joined


def _balances(expressions: list[sp.Expr]) -> set[sp.Expr]:
    """The powers of the curves on which terms may balance: `x**2 + y**10` does so on `x = y**5`."""
    powers = {sp.S.One} | {abs(n.exp) for n in nodes(expressions) if n.is_Pow and n.exp.is_Rational and symbols(n)}
    return {sp.S(2), sp.S(3)} | {a / b for a in powers for b in powers if a > b}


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


def _keeps_sign(factor: sp.Expr | None, margin: sp.Expr, cell: Box) -> bool:
    """Whether `margin` is zero only on whole faces, edges or corners, and `factor` has one sign inside each."""
    if factor is None:
        return False
    if not symbols(factor) or side_throughout(factor, cell) or side_throughout(margin, cell):
        return True
    sign = sign_inside(margin, cell)
    if sign is None or (sign == 0 and not sign_inside(factor, cell)):
        return False
    for variable, ends in part_of(cell, symbols(factor) | symbols(margin)).items():
        face = {other: span for other, span in cell.items() if other != variable}
        for end in ends:
            if not _keeps_sign(_leading(factor, variable, end, face), put(margin, {variable: end}), face):
                return False
    return True


def _leading(factor: sp.Expr, variable: sp.Symbol, end: sp.Expr, face: Box) -> sp.Expr | None:
    """Its first derivative across a face that is not zero on it."""
    for _ in range(_MOST_FLATNESS):
        there = put(factor, {variable: end})
        if sign_inside(there, face) != 0:
            return there
        factor = slope(factor, variable)
    return None


def _grows(expression: sp.Expr, domain: Box) -> bool:
    sample = Sampler([expression], domain)
    near, nearer = (abs(sample(spread(len(domain), 1)[0], 2048, arb((1, -depth)))[0]) for depth in (100, 200))
    return bool(nearer > 1.5 * near)


def _text(expression: sp.Expr) -> str:
    text = str(expression.doit().xreplace({number: sp.Float(number, 6) for number in expression.atoms(sp.Float)}))
    return text if len(text) <= 60 else text[:57] + "..."


def _unproved(hazard: Hazard) -> UnprovedError:
    fault = "a pole" if hazard.pole else "a change of branch"
    return UnprovedError(f"{fault} in the domain could not be excluded: {_text(hazard.margin)} may reach 0")
