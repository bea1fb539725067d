"""One spelling for a trained expression: no debris, no repeated terms, no scale that two decimals share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial

import sympy as sp
from flint import arb

from ses_ray.operators import Program
from ses_ray.operators.balls import BALLS
from ses_ray.problem.model import Problem, Solution
from ses_ray.verify.constants.numbers import fraction
from ses_ray.verify.constants.template import Template, ball, decimal, everywhere, sample
from ses_ray.verify.tidy.size import nodes

_MAX_TERMS = 120


def clean(problem: Problem, solution: Solution, tolerance: arb) -> Solution:
    """Takes differences below `tolerance` for noise. That is a guess, which refinement then tests."""
    for _ in range(4):
        pruned = _prune(problem, everywhere(solution, partial(_rounded, tolerance)), tolerance)
        solution = _tie(normalise(pruned), tolerance)
        if sum(map(nodes, solution.values())) == sum(map(nodes, pruned.values())):
            break
    return solution


def normalise(solution: Solution) -> Solution:
    return everywhere(solution, _normal)


def _rounded(tolerance: arb, part: sp.Expr) -> sp.Expr:
    """Exponents, since a negative base has no decimal power; and quarter turns, so that like waves look alike."""
    if part.is_Pow and part.exp.is_Float and (exact := fraction(ball(part.exp), tolerance, 200)) is not None:
        return part.base**exact
    if isinstance(part, (sp.sin, sp.cos)):
        phase, angle = part.args[0].as_coeff_Add()
        if phase.is_Float and (turns := fraction(2 * ball(phase) / arb.pi(), tolerance, 16)) and turns.is_Integer:
            return part.func(angle + turns * sp.pi / 2)
    return part


def _prune(problem: Problem, solution: Solution, tolerance: arb) -> Solution:
    """Sets to 0 each decimal without which no unknown changes."""
    template = Template.of(solution)
    program = Program([*template.symbols, *problem.variables], list(template.forms.values()), BALLS)
    values, points = list(template.values), sample(problem, 5)
    table = [program(*values, *point) for point in points]
    peaks = [
        max((abs(v.mid()) for v in column if v.is_finite()), default=arb(0)) for column in zip(*table, strict=True)
    ]
    limits = [peak * tolerance for peak in peaks]

    def unchanged(point: list[arb], before: list[arb]) -> bool:
        after = program(*values, *point)
        return all(
            not old.is_finite() or abs(new - old) <= limit
            for new, old, limit in zip(after, before, limits, strict=True)
        )

    for index in sorted(range(len(values)), key=template.depths.__getitem__):
        values[index] = arb(0)
        if not all(map(unchanged, points, table)):
            values[index] = template.values[index]
    return template.fill(values) if any(value.is_zero() for value in values) else solution


def _tie(solution: Solution, tolerance: arb) -> Solution:
    """Makes nearly equal decimals equal, so that like terms merge."""
    numbers = {number for expression in solution.values() for number in expression.atoms(sp.Float)}
    ties, leader, level = {}, sp.S.One, arb(0)
    for size, number in sorted(((abs(ball(number)).mid(), number) for number in numbers), key=lambda pair: pair[0]):
        if not size - level <= tolerance * size:
            leader, level = abs(number), size
        elif abs(number) != leader:
            ties[number] = leader if number > 0 else -leader
    return {name: expression.xreplace(ties) for name, expression in solution.items()} if ties else solution


def _normal(part: sp.Expr) -> sp.Expr:
    if part.is_number:
        return decimal(ball(part)) if part.has(sp.Float) else part
    if part.is_Mul and (len(part.args) > 2 or not part.args[0].is_Number or part.args[1].is_number):
        return _product(part.args)
    if part.is_Pow and part.base.is_number:
        return sp.exp(decimal(ball(part.base).log()) * part.exp)
    if part.is_Pow and part.exp.is_Number:
        return _power(*part.args)
    if isinstance(part, sp.exp) and part.has(sp.log):
        return _exponential(part.exp)
    if isinstance(part, (sp.log, sp.Abs)):
        scale, exponent, rest = _monic(part.args[0], signed=False)
        if scale is not sp.S.One or exponent is not sp.S.Zero:
            inner = part.func(rest)
            return sp.log(scale) + exponent + inner if isinstance(part, sp.log) else scale * sp.exp(exponent) * inner
    return part


def _exponential(argument: sp.Expr) -> sp.Expr:
    """`exp(argument)`, with each `c*log(z)` in it as a power."""
    powers, rest = [], []
    for term in sp.Add.make_args(argument):
        coefficient, factor = term.as_coeff_Mul()
        if isinstance(factor, sp.log) and not factor.is_number:
            powers.append(_power(factor.args[0], coefficient))
        else:
            rest.append(term)
    return sp.Mul(*powers, sp.exp(sp.Add(*rest)))


def _power(base: sp.Expr, exponent: sp.Number) -> sp.Expr:
    scale, growth, rest = _monic(base, signed=exponent.is_Integer)
    return scale**exponent * sp.exp(growth * exponent) * rest**exponent


def _product(factors: Sequence[sp.Expr]) -> sp.Expr:
    """One coefficient and one exponential for the whole product."""
    scales, exponents, others = [], [], []
    for factor in factors:
        if factor.is_number:
            scales.append(factor)
            continue
        scale, exponent, rest = _monic(factor, signed=True)
        scales.append(scale)
        exponents.append(exponent)
        others.append(rest)
    scale = sp.Mul(*scales)
    return sp.Mul(decimal(ball(scale)) if scale.has(sp.Float) else scale, sp.exp(sp.Add(*exponents)), *others)


def _growth(term: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """`term` as `exp(exponent) * rest`. A decimal power counts as an exponential."""
    factors = sp.Mul.make_args(term)
    growing = [f for f in factors if (isinstance(f, sp.exp) or (f.is_Pow and f.exp.is_Float)) and not f.is_number]
    if not growing:
        return sp.S.Zero, term
    return sp.Add(*(f.exp * sp.log(f.base) if f.is_Pow else f.exp for f in growing)), sp.Mul(
        *(f for f in factors if f not in growing)
    )


def _monic(part: sp.Expr, *, signed: bool) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """`part` as `scale * exp(exponent) * rest`, where one term of `rest` has neither."""
    weighted = (term.as_coeff_Mul() for term in sp.Add.make_args(part))
    terms = [(weight, *_growth(factor)) for weight, factor in weighted]
    (weight, exponent, factor), *others = sorted(
        terms, key=lambda t: (t[1] != 0, t[0].is_Float, t[2] == 1, _order(t[2]))
    )
    if not weight.is_Float and exponent == 0:
        return sp.S.One, exponent, part
    lead = weight if not weight.is_Float else sp.S.One if signed else sp.sign(weight)
    scale = weight / lead
    return scale, exponent, sp.Add(lead * factor, *(w / scale * sp.exp(e - exponent) * f for w, e, f in others))


@lru_cache(maxsize=1024)
def _order(factor: sp.Expr) -> tuple:
    """The leading term of a sum is the same whatever its decimals are, and is of high degree."""
    return -nodes(factor), sorted((symbol.name for symbol in factor.free_symbols), reverse=True)


def multiply_out(solution: Solution) -> Solution:
    """Products and whole powers of sums as plain sums, whose coefficients are independent."""
    return normalise(everywhere({name: _without_phases(value) for name, value in solution.items()}, _multiplied))


def _without_phases(expression: sp.Expr) -> sp.Expr:
    """Waves of one frequency as multiples of one sine and one cosine."""
    waves = {wave: wave.args[0].as_coeff_Add() for wave in expression.atoms(sp.sin, sp.cos)}
    counts = Counter(sp.N(angle, 8) for _, angle in waves.values())
    shifted = {wave: pair for wave, pair in waves.items() if pair[0].is_Float and counts[sp.N(pair[1], 8)] > 1}
    return expression.xreplace({wave: split_wave(wave.func, *pair) for wave, pair in shifted.items()})


def split_wave(wave: type[sp.Function], phase: sp.Expr, angle: sp.Expr) -> sp.Expr:
    """`wave(phase + angle)` by the sine and the cosine of `angle`, for a decimal phase."""
    return wave(phase) * sp.cos(angle) + wave(phase + decimal(arb.pi() / 2)) * sp.sin(angle)


def _multiplied(part: sp.Expr) -> sp.Expr:
    if part.is_Pow and part.base.is_Add and part.exp.is_Integer and 1 < part.exp <= 12:
        factors = [part.base] * int(part.exp)
    elif part.is_Mul:
        factors = list(part.args)
    else:
        return part
    total = sp.S.One
    for factor in factors:
        pairs = [(a, b) for a in sp.Add.make_args(total) for b in sp.Add.make_args(factor)]
        if len(pairs) > _MAX_TERMS:
            return part
        total = sp.Add(*(a * b for a, b in pairs))
    return total
