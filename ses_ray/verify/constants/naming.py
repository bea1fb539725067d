"""Names for all the decimals of a refined solution: inner ones first, cheap ways before dear ones."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator

import sympy as sp
from flint import arb

from ses_ray.problem.model import Solution
from ses_ray.verify.constants.clean import multiply_out
from ses_ray.verify.constants.derive import derive
from ses_ray.verify.constants.namer import Namer
from ses_ray.verify.constants.phases import rephase
from ses_ray.verify.constants.roots import rare
from ses_ray.verify.constants.template import Template, ball, decimal, everywhere, has_decimals
from ses_ray.verify.tidy.size import nodes

Step = Callable[[Solution], Solution]
Naming = Callable[[arb], "sp.Expr | None"]
_LONGEST_NAME = 9


def snap(namer: Namer, solution: Solution) -> Solution:
    """With simple names for the decimals that have one."""
    numbers = {number for expression in solution.values() for number in expression.atoms(sp.Float)}
    names = {number: name for number in numbers if (name := namer.simple(ball(number))) is not None}
    return {unknown: expression.xreplace(names) for unknown, expression in solution.items()}


def stages(namer: Namer) -> Iterator[Step]:
    """Each stage leaves as decimals what it cannot name."""

    def compound(solution: Solution, inner: bool = False) -> Solution:
        return _coefficients(namer, _name_each(namer, solution, namer.compound, inner=inner))

    yield lambda solution: _coefficients(namer, _name_each(namer, solution, namer.simple))
    yield lambda solution: compound(solution, inner=True)
    yield lambda solution: _coefficients(namer, rephase(namer, solution))
    yield compound
    yield lambda solution: derive(namer, solution)
    yield lambda solution: _name_each(namer, solution, lambda value: rare(namer, value))
    yield lambda solution: _if_complete(derive(namer, compound(multiply_out(solution))), solution)


def derived_stages(namer: Namer) -> Iterator[Step]:
    """Without guesses at coefficients: no affordable precision tells `1/(1 - exp(-10000))` from 1."""
    yield lambda solution: _name_each(namer, solution, namer.compound, inner=True)
    yield lambda solution: derive(namer, solution)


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

    return everywhere(solution, rewrite)


def without_long_names(solution: Solution) -> Solution:
    """Beside a decimal that has no name, a long radical is only clutter."""
    numbers = (part for formula in solution.values() for part in sp.preorder_traversal(formula) if part.is_number)
    long = {number: decimal(ball(number)) for number in numbers if nodes(number) > _LONGEST_NAME}
    return {name: formula.xreplace(long) for name, formula in solution.items()}
