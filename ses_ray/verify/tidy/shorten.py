"""A greedy search for the shortest spelling, inner parts first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

import sympy as sp

from ses_ray.problem.model import Solution
from ses_ray.verify.tidy import identities
from ses_ray.verify.tidy.fractions import Fraction, factored
from ses_ray.verify.tidy.identities import growth
from ses_ray.verify.tidy.size import is_negative, length

_MARGIN = 1.5
"""What regrouping a sum must save: `x**2 + y**2 + x*y**2` reads better than `x**2 + y**2*(x + 1)`."""


def tidy(solution: Solution, functions: frozenset[str] | None = None) -> Solution:
    """`functions` are the only ones that may be brought in; None allows all."""
    if functions is not None:
        functions |= {type(call).__name__ for each in solution.values() for call in each.atoms(sp.Function)}
    return {name: _shortest(expression, functions, 2) for name, expression in solution.items()}


@lru_cache(maxsize=4096)
def _shortest(part: sp.Expr, functions: frozenset[str] | None, effort: int) -> sp.Expr:
    """`effort` is how many rewrites in a row may be tried before one pays."""
    if not part.args:
        return part
    part = _with_shortest_parts(part, functions, effort)
    while effort and part.args:
        best, bar = part, length(part)
        for form, margin, shorten in _forms(part):
            if form != part and length(form) < 2 * length(part) + 12:
                form = shorten(form, functions, effort - 1)
                if length(form) + margin < bar and _allowed(form, functions):
                    best, bar = form, length(form) + margin
        if best is part:
            break
        part = min(best, _with_shortest_parts(best, functions, effort), key=length)
    return part


def _with_shortest_parts(part: sp.Expr, functions: frozenset[str] | None, effort: int) -> sp.Expr:
    """A power in a product is rewritten with that product, which may supply what it needs."""
    args = tuple(
        (_with_shortest_parts if part.is_Mul and arg.is_Pow else _shortest)(arg, functions, effort) for arg in part.args
    )
    part = part if args == part.args else part.func(*args)
    return _merged(part) if part.is_Mul else part


def _allowed(part: sp.Expr, functions: frozenset[str] | None) -> bool:
    if part.has(sp.I, sp.nan, sp.zoo):
        return False
    return functions is None or all(
        call.is_number or type(call).__name__ in functions for call in part.atoms(sp.Function)
    )


def _merged(product: sp.Expr) -> sp.Expr:
    """With one exponential."""
    if sum(isinstance(factor, sp.exp) or factor is sp.E for factor in product.args) < 2:
        return product
    exponent, rest = growth(product)
    return sp.exp(exponent) * rest


def _forms(part: sp.Expr) -> Iterator[tuple[sp.Expr, float, Callable[..., sp.Expr]]]:
    """Other spellings, each with what it must save and how much further it is worth shortening."""
    if part.is_Add:
        yield from ((form, _MARGIN, _shortest) for form in _sum_forms(part))
        yield from ((part - old + new, 0.5, _with_shortest_parts) for old, new in identities.pair_forms(part))
    elif part.is_Function:
        yield from ((form, 0.01, _shortest) for form in identities.call_forms(part))
    else:
        yield from ((form, 0.01, _with_shortest_parts) for form in _scalings(part))
        yield from ((form, 0.01, _shortest) for form in identities.product_forms(part))


def _sum_forms(total: sp.Expr) -> Iterator[sp.Expr]:
    yield from identities.absorbed_forms(total)
    if length(total) < 7:
        return
    factors = [[factor for factor in sp.Mul.make_args(term) if not factor.is_Number] for term in total.args]
    counts = Counter(factor for each in factors for factor in each)
    for factor in sorted((f for f in counts if counts[f] > 1), key=lambda f: -(counts[f] - 1) * length(f))[:2]:
        having = [term for term, each in zip(total.args, factors, strict=True) if factor in each]
        yield total - sp.Add(*having) + factor * sp.Add(*(term / factor for term in having))
    yield from identities.square_forms(total)
    yield from identities.exponential_forms(total)
    yield from identities.radical_forms(total)
    bases = Counter(factor.as_base_exp()[0] for each in factors for factor in each)
    nested = any(base.is_Add for base in bases)
    if (nested or max(bases.values(), default=0) > 1) and (fraction := Fraction.of(total)) is not None:
        yield fraction.factored()
        if nested:
            yield fraction.expanded()
        plain = sp.Add(*(term for term in total.args if not term.atoms(sp.Function)))
        if plain != total and len(plain.args) > 2 and plain.is_Add:
            yield total - plain + factored(plain)
        yield from _completed_powers(total, [base for base, count in bases.items() if base.is_Symbol and count > 1])


def _completed_powers(total: sp.Expr, variables: list[sp.Symbol]) -> Iterator[sp.Expr]:
    """The sum about the centre of its highest power of a variable: `x**2 - 2*x + y` is `(x - 1)**2 + y - 1`."""
    completed, rest = [], total
    for variable in variables:
        levels: dict[int, sp.Expr] = {}
        for term in sp.Add.make_args(rest):
            coefficient, degree = term.as_coeff_exponent(variable)
            if degree.is_Integer and degree > 0 and not coefficient.has(variable):
                levels[int(degree)] = levels.get(int(degree), sp.S.Zero) + coefficient
        top = max(levels, default=0)
        if 1 < top <= 8 and top - 1 in levels and not levels[top].is_Add:
            centre = sp.expand_mul(levels[top - 1] / (top * levels[top]))
            power = levels[top] * (variable + centre) ** top
            if (fraction := Fraction.of(power)) is not None:
                completed.append(power)
                rest -= fraction.expanded()
    if completed:
        yield sp.Add(*completed, rest)


def _meets(factor: sp.Expr, total: sp.Expr, exponent: sp.Rational) -> bool:
    """Whether `factor` may go under this power of `total`, and would merge with a term there."""
    base = factor.as_base_exp()[0]
    alike = any(each.as_base_exp()[0] == base for term in total.args for each in sp.Mul.make_args(term))
    return alike and (exponent.is_Integer or base is sp.E)


def _scalings(product: sp.Expr) -> Iterator[sp.Expr]:
    """A factor moved into or out of one of the sums in a product, and radicals joined."""
    factors = sp.Mul.make_args(product)
    radicals = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp.q == 2 and abs(f.exp.p) == 1]
    if len(radicals) > 1:
        yield product / sp.Mul(*radicals) * sp.sqrt(sp.Mul(*(f.base ** (2 * f.exp) for f in radicals)))
    for factor in factors:
        total, exponent = factor.as_base_exp()
        if not total.is_Add or not exponent.is_Rational:
            continue
        others = [other for other in factors if other is not factor]
        for scale in dict.fromkeys(_scales(total, others, whole=exponent.is_Integer, flip=is_negative(product))):
            if scale != 1:
                yield sp.Mul(*others, scale**-exponent, _times(scale, total) ** exponent)
        constants = [other for other in others if other.is_number]
        if abs(exponent.p) == 1 or not (exponent.is_Integer or all(each.is_Rational for each in constants)):
            for moved in (constants, *([other] for other in others if _meets(other, total, exponent))):
                weight = sp.Mul(*moved)
                side = 1 if exponent.is_Integer or not weight.is_number else sp.sign(weight)
                if side * weight != 1 and side in (1, -1):
                    kept = (other for other in others if other not in moved)
                    yield sp.Mul(side, *kept, _times((side * weight) ** (1 / exponent), total) ** exponent)


def _times(scale: sp.Expr, total: sp.Expr) -> sp.Expr:
    return sp.Add(*(scale * term for term in total.args))


def _scales(total: sp.Expr, others: list[sp.Expr], *, whole: bool, flip: bool) -> Iterator[sp.Expr]:
    """Multipliers that clear a sum of fractions, signs or an exponential. Under a radical they must be positive."""
    content = total.primitive()[0]
    yield 1 / content
    if whole and (flip or 2 * sum(map(is_negative, total.args)) > len(total.args)):
        yield -1 / content
    if others:
        yield from (sp.exp(-growth(term)[0]) for term in total.args[:2])
    powers = (factor for term in total.args for factor in sp.Mul.make_args(term) if factor.is_Pow)
    yield sp.Mul(*{1 / f for f in powers if f.exp.is_Integer and f.exp < 0 and (whole or f.exp.is_even)})
