"""The status and the residual of a solution, as it is written."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator

import sympy as sp

from ses_ray.deadline import Deadline
from ses_ray.operators import UnsupportedError
from ses_ray.outcome import Verdict
from ses_ray.problem.model import Problem, Relation, Solution
from ses_ray.verify.grid import NotFiniteError, UnprovedError
from ses_ray.verify.identity import SURVEY_BITS, needed_bits, vanishes
from ses_ray.verify.points import ROUGH_BITS, TRUSTED_SHARE, Box, Sampler, part_of, spread
from ses_ray.verify.regularity import Regularity, approaches
from ses_ray.verify.residual import has_pole, measure, peak, table
from ses_ray.verify.signs import sign_inside
from ses_ray.verify.substitution import Substitution
from ses_ray.verify.trees import minus, put, symbols

PRINTED_DIGITS = 17
_ROUNDING_TOLERANCE = 1e-12
_PLAIN_MISS = 1e-6


def judge(problem: Problem, solution: Solution, deadline: Deadline) -> Verdict:
    """Decimals with `required_digits` can be `verified`. The verdict holds them rounded to 17 digits."""
    printed = {name: _rounded(sp.S(value)) for name, value in solution.items()}
    if fault := _misfit(problem, printed):
        return Verdict(printed, "failed", math.inf, fault)
    case = Substitution(problem, solution)
    decimals = case.decimals
    shown = Substitution(problem, printed) if decimals else case
    try:
        residual, missed = measure(shown)
        if residual == math.inf or (problem.relations and has_pole(shown)):
            return Verdict(printed, "failed", math.inf, "it is not real and finite on the whole domain")
        if problem.data:
            doubt = "it is a fit to data"
        elif any(number._prec <= ROUGH_BITS for number in decimals):
            doubt = "its decimals could not be refined to a solution at high precision"
        elif missed and (not decimals or residual > _PLAIN_MISS):
            doubt = _misses(missed)
        else:
            found = deadline.attempt(
                lambda: _doubt(Substitution(_widened(problem), solution), shown if decimals else None)
            )
            doubt = "the time ran out before it was verified; try a larger budget" if found is None else found
    except (UnsupportedError, NotFiniteError) as error:
        return Verdict(printed, "failed", math.inf, str(error))
    if doubt:
        return Verdict(printed, "approximate", residual, doubt)
    return Verdict(printed, "verified", residual) if decimals else Verdict(printed, "exact", 0.0)


def measure_residual(problem: Problem, solution: Solution) -> float:
    """The largest relative residual at sample points, or the normalised RMS error on data. It may be infinite."""
    try:
        return math.inf if _misfit(problem, solution) else measure(Substitution(problem, solution)).residual
    except UnsupportedError:
        return math.inf


def required_digits(problem: Problem, solution: Solution) -> int:
    """How far to refine a solution's decimals for `judge` to tell it from a fit."""
    case = Substitution(problem, solution)
    bits = max((needed_bits(case.residual(relation), problem.domain) for relation in problem.relations), default=0)
    return math.ceil(bits / TRUSTED_SHARE * math.log10(2))


def _rounded(value: sp.Expr) -> sp.Expr:
    long = [number for number in value.atoms(sp.Float) if number._prec > sp.Float(1, PRINTED_DIGITS)._prec]
    return value.xreplace({number: sp.Float(str(sp.Float(number, PRINTED_DIGITS)), PRINTED_DIGITS) for number in long})


def _misfit(problem: Problem, solution: Solution) -> str:
    if solution.keys() != {unknown.name for unknown in problem.unknowns}:
        return "it does not give exactly the problem's unknowns"
    for unknown in problem.unknowns:
        if strays := symbols(sp.S(solution[unknown.name])) - set(unknown.args):
            return f"{unknown.name} may not depend on {', '.join(sorted(map(str, strays)))}"
    return ""


def _misses(relation: Relation) -> str:
    text = relation.text if len(relation.text) <= 60 else relation.text[:57] + "..."
    return f"it does not satisfy {text}"


def _widened(problem: Problem) -> Problem:
    """A solution must reach a condition that lies outside the domain, with no pole on the way."""
    domain = dict(problem.domain)
    for probe in {probe for relation in problem.relations for probe in relation.probes}:
        for variable, at in zip(probe.unknown.args, probe.at, strict=True):
            low, high = domain[variable]
            if at not in (low, high) and not symbols(at):
                domain[variable] = (at if (low - at).is_positive else low, at if (at - high).is_positive else high)
    return dataclasses.replace(problem, domain=domain)


def _doubt(case: Substitution, rounded: Substitution | None) -> str:
    """Why the solution is not proved, or nothing."""
    try:
        _check_bounds(case)
        regularity = Regularity(case)
        for relation in case.problem.relations:
            if not all(map(regularity.vanishes, _residuals(case, relation, regularity))):
                return _misses(relation) + (" to the precision that its terms call for" if rounded else "")
        if rounded:
            _check_rounding(case, rounded)
            _check_sharpness(case)
    except NotFiniteError:
        raise
    except UnprovedError as error:
        return str(error)
    return ""


def _check_bounds(case: Substitution) -> None:
    for unknown in case.problem.unknowns:
        if unknown.bounds:
            value, (low, high) = case.solution[unknown.name], unknown.bounds
            margins = [minus(value, low)] * (low is not -sp.oo) + [minus(high, value)] * (high is not sp.oo)
            if any(sign_inside(margin, {}) not in (0, 1) for margin in margins):
                raise UnprovedError(f"{unknown.name} is outside its range, {low} to {high}")


def _residuals(case: Substitution, relation: Relation, regularity: Regularity) -> Iterator[sp.Expr]:
    """All that must vanish for a relation to hold. At a point where the solution may be singular, that is a limit."""
    residual = case.residual(relation)
    fixed = {probe: {v: at for v, at in case.place(probe).items() if not symbols(at)} for probe in relation.probes}
    if any(fixed.values()) and _has_value(residual, case.problem.domain):
        fixed = {probe: {v: pins[v] for v in pins if v in regularity.singular} for probe, pins in fixed.items()}
    if not any(fixed.values()):
        yield residual
        if relation.left.has(sp.sign) or relation.right.has(sp.sign):  # its value at a jump is neither side's
            seams = (
                regularity.grid.seams(symbols(residual), boundary=False) if relation in case.problem.equations else ()
            )
            yield from (put(residual, pins) for pins in seams)
        return
    paths = {probe: list(approaches(pins, case.problem.domain)) for probe, pins in fixed.items()}
    for turn in range(max(map(len, paths.values()))):
        places = {probe: {**case.place(probe), **ways[turn % len(ways)]} for probe, ways in paths.items()}
        yield case.residual(relation, {probe.symbol: put(case.field(probe), at) for probe, at in places.items()})


def _has_value(expression: sp.Expr, domain: Box) -> bool:
    box = part_of(domain, symbols(expression))
    return bool(Sampler([expression], box)(spread(len(box), 1)[0], SURVEY_BITS)[0].is_finite())


def _check_rounding(case: Substitution, rounded: Substitution) -> None:
    for name, value in case.solution.items():
        columns = table([value, minus(value, rounded.solution[name])], case)
        if columns is None or not peak(columns[1]) <= _ROUNDING_TOLERANCE * peak(columns[0]):
            raise UnprovedError(f"{PRINTED_DIGITS} digits are too few to print {name} accurately")


def _check_sharpness(case: Substitution) -> None:
    """A constant that the relations fix must be fixed to its printed digits, which a very flat root is not."""
    for unknown in case.problem.unknowns:
        value = case.solution[unknown.name]
        if not unknown.args and value.has(sp.Float):
            near, far = (_holds_with(case, unknown.name, value * (1 + sp.Rational(1, 10**k))) for k in (15, 1))
            if near and not far:
                raise UnprovedError(f"the relations are too flat to fix the digits of {unknown.name}")


def _holds_with(case: Substitution, name: str, value: sp.Expr) -> bool:
    moved = Substitution(case.problem, {**case.solution, name: value})
    return all(vanishes(moved.residual(relation), case.problem.domain) for relation in case.problem.relations)
