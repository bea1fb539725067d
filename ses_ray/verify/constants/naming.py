"""Names for all the decimals of a refined solution: inner ones first, cheap ways before dear ones."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator

import sympy as sp
from flint import arb

from ses_ray.problem.model import Solution
from ses_ray.verify.constants.clean import multiply_out, normalise
from ses_ray.verify.constants.derive import derive
from ses_ray.verify.constants.namer import Namer
from ses_ray.verify.constants.roots import rare
from ses_ray.verify.constants.template import Template, ball, decimal, has_decimals

_WAVES = (sp.sin, sp.cos, sp.sinh, sp.cosh)
Naming = Callable[[arb], "sp.Expr | None"]


def snap(namer: Namer, solution: Solution) -> Solution | None:
    """Simple names for every decimal, or None."""
    names = {}
    for number in {number for expression in solution.values() for number in expression.atoms(sp.Float)}:
        if (name := namer.simple(ball(number))) is None:
            return None
        names[number] = name
    return {unknown: expression.xreplace(names) for unknown, expression in solution.items()}


def stages(namer: Namer) -> Iterator[Callable[[Solution], Solution]]:
    """Each stage leaves as decimals what it cannot name."""
    yield lambda solution: _name_each(namer, solution, namer.simple)
    yield lambda solution: _name_each(namer, _coefficients(namer, solution), namer.compound, inner=True)
    yield lambda solution: _coefficients(namer, _rephase(namer, solution))
    yield lambda solution: _name_each(namer, solution, namer.compound)
    yield lambda solution: derive(namer, solution)
    yield lambda solution: _name_each(namer, solution, lambda value: namer.compound(value) or rare(namer, value))
    yield lambda solution: _if_complete(
        derive(namer, _name_each(namer, multiply_out(solution), namer.compound)), solution
    )


def _if_complete(attempt: Solution, otherwise: Solution) -> Solution:
    return otherwise if has_decimals(attempt) else attempt


def _name_each(namer: Namer, solution: Solution, naming: Naming, *, inner: bool = False) -> Solution:
    template = Template.of(solution, shared=True)
    names: list[arb | sp.Expr] = list(template.values)
    failed: list[arb] = []
    for index in sorted(range(len(names)), key=lambda index: -template.depths[index]):
        value = template.values[index]
        if inner and not template.depths[index]:
            break
        if any(namer.rational(value / other) is not None for other in failed):
            continue
        if (name := naming(value)) is None:
            failed.append(value)
        else:
            names[index] = name
            namer.learn(name)
    for index, value in enumerate(names):  # a later name may explain an earlier failure
        if isinstance(value, arb) and failed:
            names[index] = namer.simple(value) or value
    return solution if all(isinstance(name, arb) for name in names) else template.fill(names)


def _everywhere(solution: Solution, rewrite: Callable[[sp.Expr], sp.Expr]) -> Solution:
    """Applies `rewrite` to each part that holds a decimal, inner parts first."""

    def visit(part: sp.Expr) -> sp.Expr:
        if not part.args or not part.has(sp.Float):
            return part
        args = tuple(map(visit, part.args))
        return rewrite(part if args == part.args else part.func(*args))

    return {name: visit(expression) for name, expression in solution.items()}


def _coefficients(namer: Namer, solution: Solution) -> Solution:
    """A coefficient is often simple once divided by what its factors are worth at a condition: `1/sinh(pi/2)`."""

    def rewrite(part: sp.Expr) -> sp.Expr:
        coefficient, rest = part.as_coeff_Mul()
        if not coefficient.is_Float:
            return part
        factors = [factor for factor in sp.Mul.make_args(rest) if not factor.has(sp.Float)]
        worths = [
            [sp.S.One, *(v for v in namer.at_anchors(f) if not v.is_Rational and 0 not in namer.value(v))]
            for f in factors
        ]
        for chosen in itertools.islice(itertools.product(*worths), 40):
            name = namer.simple(math.prod(map(namer.value, chosen), start=ball(coefficient)))
            if name is not None:
                return name / sp.Mul(*chosen) * rest
        return part

    return _everywhere(solution, rewrite)


def _rephase(namer: Namer, solution: Solution) -> Solution:
    """Each wave with a phase that has a name, or else as a sine and a cosine about a condition's point."""

    def rewrite(part: sp.Expr) -> sp.Expr:
        if not isinstance(part, _WAVES):
            return part
        phase, angle = part.args[0].as_coeff_Add()
        if not phase.is_Float or angle.has(sp.Float):
            return part
        origins = namer.at_anchors(angle) or [sp.S.Zero]
        if (name := namer.combination(ball(phase), origins)) is not None:
            return part.func(angle + name)
        odd, even = (sp.sin, sp.cos) if isinstance(part, (sp.sin, sp.cos)) else (sp.sinh, sp.cosh)

        def weights(origin: sp.Expr) -> tuple[arb, arb]:
            shifted = ball(phase) + namer.value(origin)
            first, second = getattr(shifted, even.__name__)(), getattr(shifted, odd.__name__)()
            return (first, second) if part.func is odd else (-second if odd is sp.sin else second, first)

        def ratio(origin: sp.Expr) -> sp.Expr | None:
            first, second = weights(origin)
            return namer.compound(second / first)

        origin, name = next(((o, r) for o in origins if (r := ratio(o)) is not None), (origins[0], None))
        first, second = weights(origin)
        return decimal(first) * (
            odd(angle - origin) + (decimal(second / first) if name is None else name) * even(angle - origin)
        )

    merged = _everywhere(solution, _merge_waves)
    while (again := _everywhere(merged := _everywhere(merged, rewrite), _merge_waves)) != merged and _count(
        again
    ) < _count(merged) - 1:
        merged = again
    return solution if merged == solution else normalise(merged)


def _count(solution: Solution) -> int:
    return sum(len(expression.atoms(sp.Float)) for expression in solution.values())


def _merge_waves(part: sp.Expr) -> sp.Expr:
    """`a*sin(z) + b*cos(z)` as one sine with a phase, unless both weights are exact."""
    if not part.is_Add:
        return part
    groups: dict[tuple[sp.Expr, sp.Expr], dict[type, tuple[sp.Expr, sp.Expr]]] = defaultdict(dict)
    for term in part.args:
        weight, rest = term.as_independent(*term.free_symbols, as_Add=False)
        for wave in sp.Mul.make_args(rest):
            if isinstance(wave, (sp.sin, sp.cos)) and not wave.has(sp.Float):
                groups[wave.args[0], rest / wave][wave.func] = weight, term
    terms = list(part.args)
    for (angle, rest), pair in groups.items():
        if len(pair) == 2 and all(term in terms for _, term in pair.values()):
            (a, sine), (b, cosine) = pair[sp.sin], pair[sp.cos]
            if a.has(sp.Float) or b.has(sp.Float):
                phase = (ball(b) / ball(a)).atan()
                terms = [term for term in terms if term not in (sine, cosine)]
                terms.append(decimal(ball(a) / phase.cos()) * rest * sp.sin(angle + decimal(phase)))
    return sp.Add(*terms)
