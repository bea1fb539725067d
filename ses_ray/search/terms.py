"""Products of factors, taken from expressions, and their kin under differentiation and integration."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import sympy as sp

Term = tuple[sp.Expr, ...]
"""Factors that are not numbers. The empty term is the constant."""
_MOST_TERMS = 120
_MOST_KIN = 64
_LARGEST_EXPONENT = 300
_PARTNERS = {sp.sin: sp.cos, sp.cos: sp.sin, sp.sinh: sp.cosh, sp.cosh: sp.sinh}
_OVER = {sp.sec: sp.cos, sp.csc: sp.sin, sp.sech: sp.cosh, sp.csch: sp.sinh}
_SLOPES = {sp.tan: sp.cos, sp.cot: sp.sin, sp.tanh: sp.cosh, sp.coth: sp.sinh}
_TANGENTS = {value: key for key, value in _SLOPES.items()}


def distinct(items: Iterable[Term]) -> list[Term]:
    return list({frozenset((f, term.count(f)) for f in term): term for term in items}.values())


def variables_of(term: Term) -> frozenset[sp.Symbol]:
    return frozenset().union(*map(_symbols, term))


@lru_cache(maxsize=8192)
def _symbols(factor: sp.Expr) -> frozenset[sp.Symbol]:
    return frozenset(factor.free_symbols)


def factors_of(product: sp.Expr) -> Term:
    return tuple(factor for factor in sp.Mul.make_args(product) if not factor.is_number)


def _summands(expression: sp.Expr) -> list[sp.Expr]:
    """Products are multiplied out, and powers are left alone."""
    if expression.is_Add:
        return [part for term in expression.args for part in _summands(term)]
    if expression.is_Mul:
        return [sp.Mul(*parts) for parts in itertools.product(*map(_summands, expression.args))]
    return [expression]


def _split_exponential(argument: sp.Expr) -> Term:
    groups: dict[frozenset[sp.Symbol], sp.Expr] = {}
    for part in _summands(argument):
        groups[_symbols(part)] = groups.get(_symbols(part), sp.S.Zero) + part
    if abs(groups.pop(frozenset(), sp.S.Zero)) > _LARGEST_EXPONENT:  # alone, each factor would overflow
        return (sp.exp(argument),)
    return tuple(sp.exp(part) for part in groups.values() if part != 0)


@lru_cache(maxsize=4096)
def terms_of(expression: sp.Expr) -> tuple[Term, ...]:
    """The terms of `expression` multiplied out, as far as they stay few."""
    if expression.is_number:
        return ((),)
    if expression.is_Add:
        return tuple(distinct(term for part in expression.args for term in terms_of(part)))
    base, exponent = expression.as_base_exp()
    if isinstance(expression, sp.exp):
        return (_split_exponential(exponent),)
    if expression.is_Mul:
        parts = list(expression.args)
    elif base.is_Add and exponent.is_Integer and 1 < exponent < 5 and degree(base) != 1:
        parts = [base] * int(exponent)
    elif type(base) in _OVER:
        return ((_OVER[type(base)](*base.args) ** -exponent,),)
    else:
        return ((expression,),)
    choices = [terms_of(part) for part in parts]
    if math.prod(map(len, choices)) > _MOST_TERMS:
        return (factors_of(expression),)
    return tuple(distinct(factors_of(sp.Mul(*itertools.chain(*terms))) for terms in itertools.product(*choices)))


@lru_cache(maxsize=8192)
def degree(expression: sp.Expr) -> float:
    """The total degree of a polynomial; infinite for anything else."""
    if expression.is_Symbol or expression.is_number:
        return int(expression.is_Symbol)
    if expression.is_Add or expression.is_Mul:
        return (max if expression.is_Add else sum)(map(degree, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return degree(expression.base) * int(expression.exp)
    return math.inf


def wave_kin(factor: sp.Expr) -> list[Term]:
    """What the derivatives of `factor` are made of, where that is a small closed family."""
    base, exponent = factor.as_base_exp()
    if exponent.is_Integer and 0 < exponent < 9:
        if type(base) in _PARTNERS:
            pair = (type(base), _PARTNERS[type(base)])
            return [factors_of(wave(k * base.args[0])) for k in range(exponent, -1, -2) for wave in pair]
        if degree(base) == 1:
            return [factors_of(base**k) for k in range(exponent, -1, -1)]
    return [(factor,)]


@lru_cache(maxsize=4096)
def integral_kin(factor: sp.Expr, order: int) -> tuple[Term, ...]:
    """What its integrals, up to `order` of them, tend to be made of."""
    kin = wave_kin(factor)
    if isinstance(factor, sp.exp):
        if degree(factor.exp) == 2 and len(factor.free_symbols) == 1:
            (x,) = factor.free_symbols
            a, b, _ = factor.exp.as_poly(x).all_coeffs()
            kin += [((sp.erf if a < 0 else sp.erfi)(sp.sqrt(abs(a)) * (x + b / (2 * a))),), ()]
        return tuple(kin)
    base, exponent = factor.as_base_exp()
    if type(base) in _PARTNERS and exponent.is_positive:
        return tuple(kin)
    if exponent.is_number and (base.is_Add or base.is_Symbol or exponent != 1):
        kin += [factors_of(base ** (exponent + k)) for k in range(1, order + 2)]
    if exponent.is_negative and exponent.is_Integer:
        kin += [(), (sp.log(base),), (sp.log(-base),)]
    if exponent.is_negative and type(base) in _TANGENTS:
        tangent = _TANGENTS[type(base)](*base.args)
        kin += [(tangent,), (tangent, 1 / base), (sp.log(1 / base + tangent),), (sp.atan(sp.exp(*base.args)),)]
    if type(base) in _SLOPES:
        under = _SLOPES[type(base)](*base.args)
        kin += [(base,), (), (sp.log(under),), (sp.log(-under),), (sp.log(1 / under + base),)]
    elif isinstance(base, sp.Function) and exponent.is_positive:
        kin += [(), (base,), *terms_of(base.fdiff(len(base.args)))]
        kin += [(base ** (exponent + 1),)] if isinstance(base, sp.log) else []
    if exponent.is_number and degree(base) == 2 and len(base.free_symbols) == 1:
        kin += _arcs(base, bool(exponent.is_Integer))
    return tuple(distinct(kin))


def _arcs(quadratic: sp.Expr, whole_power: bool) -> list[Term]:
    (x,) = quadratic.free_symbols
    a, b, c = quadratic.as_poly(x).all_coeffs()
    gap = 4 * a * c - b**2
    if gap == 0:
        return []
    z = (2 * a * x + b) / sp.sqrt(abs(gap))
    if whole_power:
        return [(sp.atan(z),)] if gap > 0 else [(sp.log(1 + s * z),) for s in (1, -1)] + [(sp.log(z - 1),)]
    return [factors_of(sp.asinh(z) if gap > 0 else sp.asin(z) if a < 0 else sp.acosh(z))]


def products(*families: Sequence[Term]) -> Iterator[Term]:
    return (tuple(itertools.chain(*terms)) for terms in itertools.product(*families))


def family(term: Term, order: int | None = None) -> list[Term]:
    """Every product of its factors' kin: under differentiation, or with `order` under integration too."""
    kin = [wave_kin(factor) if order is None else integral_kin(factor, order) for factor in term]
    return distinct(itertools.islice(products(*kin), _MOST_KIN))


def monomials(bases: Sequence[sp.Expr], total: int, mixed: int) -> list[Term]:
    """Powers of one base up to `total`, and products of several up to degree `mixed`."""
    terms: list[Term] = [()]
    for power in range(1, total + 1):
        if power <= mixed and math.comb(len(bases) + power - 1, power) <= _MOST_TERMS:
            choices = itertools.combinations_with_replacement(bases, power)
            terms += [tuple(base ** choice.count(base) for base in dict.fromkeys(choice)) for choice in choices]
        else:
            terms += [(base**power,) for base in bases]
    return terms
