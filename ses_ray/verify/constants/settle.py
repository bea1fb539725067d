"""From trained decimals to decimals of the working precision, each of them determined by the relations."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp
from flint import arb, ctx

from ses_ray.operators import Program
from ses_ray.operators.balls import BALLS
from ses_ray.problem.model import Problem, Solution
from ses_ray.verify.constants.clean import clean, multiply_out, normalise
from ses_ray.verify.constants.numbers import fraction
from ses_ray.verify.constants.refine import Ending, Fit, redundant, refine
from ses_ray.verify.constants.system import System
from ses_ray.verify.constants.template import Template, ball, has_decimals
from ses_ray.verify.residual import has_pole
from ses_ray.verify.substitution import Substitution


def settle(problem: Problem, solution: Solution, *, shared: bool = False, expand: bool = True) -> Solution | Ending:
    """The refined solution, or why there is none. With `shared`, equal decimals stay equal."""
    template = Template.of(solution, shared=shared)
    system = System(problem, template)
    fit = refine(system, template.values)
    if fit.ending is not Ending.CONVERGED:
        return fit.ending
    if fit.multiplicity > 1:
        with ctx.workprec(ctx.prec * fit.multiplicity):
            sharper = refine(System(problem, template), fit.values)
        fit = sharper if sharper.ending is Ending.CONVERGED else fit
    elif spare := redundant(fit.jacobian, sorted(range(system.size), key=template.depths.__getitem__)):
        refined = template.fill(_values(system, fit))
        if shared:  # a shared parameter has lost its sign, and may hide more freedom
            return settle(problem, refined, expand=expand) if has_decimals(refined) else refined
        if expand and (expanded := multiply_out(refined)) != refined:
            expanded = clean(problem, expanded, arb((1, -ctx.prec // 2)))
            if has_decimals(expanded) and not isinstance(settled := settle(problem, expanded, expand=False), Ending):
                return settled
        fit = _pin(problem, template, system, fit, spare)
    return normalise(template.fill(_values(system, fit)))


def _values(system: System, fit: Fit) -> list[arb]:
    """With 0 for what has fallen to the working precision."""
    floor = arb((1, -ctx.prec * 3 // 4))
    return [arb(0) if abs(v) < scale * floor else v for v, scale in zip(fit.values, system.scales, strict=True)]


def _pin(problem: Problem, template: Template, system: System, fit: Fit, spare: list[int]) -> Fit:
    """Gives each parameter that the relations leave free the simplest value that the others can make up for."""
    fixed: list[int] = []
    start = template.fill(_values(system, fit))
    varying, allowed = _varying(start), _is_allowed(problem, start)
    for index in reversed(spare):
        fixed.append(index)
        for target in _targets(fit.values[index]):
            moved = refine(system, [target if i == index else v for i, v in enumerate(fit.values)], fixed)
            filled = template.fill(_values(system, moved)) if moved.ending is Ending.CONVERGED else None
            if filled is not None and _varying(filled) == varying and _is_allowed(problem, filled) >= allowed:
                fit = moved
                break
    return fit


def _varying(solution: Solution) -> list[tuple[set[sp.Symbol], bool]]:
    """What a choice of constants must keep, or `y = 0` would answer every homogeneous problem."""
    return [(expression.free_symbols, expression == 0) for expression in solution.values()]


def _is_allowed(problem: Problem, solution: Solution) -> bool:
    """Within bounds, and with no pole moved into the domain or onto its edge."""
    bounded = ((unknown.bounds, solution[unknown.name]) for unknown in problem.unknowns if unknown.bounds)
    if not all(low <= value <= high for (low, high), value in bounded):
        return False
    program = Program(problem.variables, list(solution.values()), BALLS)
    corners = zip(*(map(ball, ends) for ends in problem.domain.values()), strict=True)
    regular = all(value.is_finite() for corner in corners for value in program(*corner))
    return regular and not has_pole(Substitution(problem, solution))


def _targets(value: arb) -> Iterator[arb]:
    if (near := fraction(value, arb(1e-9), 10**4)) is not None:
        yield ball(near)
    yield arb(0)
    yield arb(1)
    if value < 0:
        yield arb(-1)
    unit = arb(10) ** (abs(value).log_base(10).mid().floor()) if not value.is_zero() else arb(1)
    for digits in (0, 1, 3, 8):
        step = unit / 10**digits
        yield ((value / step + 0.5).mid().floor() * step).mid()
