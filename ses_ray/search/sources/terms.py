"""Sums of the problem's own terms, their kin and the equations' modes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

import sympy as sp

from ses_ray.core.network import Network
from ses_ray.search.dictionary import Dictionary, weighed_fit
from ses_ray.search.sparse import SparseFit, sparse_fit
from ses_ray.search.state import Search
from ses_ray.search.terms import Term, degree, distinct, family, monomials, products, variables_of

_MOST_NEW = 1200


def _near(search: Search) -> Iterator[Iterable[Term]]:
    clues = search.clues
    kin = distinct(term for own in clues.terms for term in family(own))
    powers = [sum(map(degree, term)) for term in clues.terms]
    top = int(min(clues.order + max((power for power in powers if power < 12), default=0), 12))
    low = monomials(clues.bases, min(top, 2), 1)
    if len(clues.bases) > 1:
        yield [(), *clues.condition_terms, *kin, *low]
    yield [(), *search.modes, *kin, *low]
    yield [*monomials(clues.bases, top, top), *_crossed(search, clues.condition_terms)]
    yield products(monomials(clues.bases, 2 if len(clues.bases) < 4 else 1, 1), distinct([*search.modes, *kin]))
    yield (term for own in clues.terms for term in family(own, clues.order))


def _far(search: Search) -> Iterator[Iterable[Term]]:
    clues = search.clues
    waves = search.modes
    pieces = distinct(kin for factor in clues.factors for kin in family((factor,), clues.order))
    integrals = distinct(term for own in clues.terms for term in family(own, clues.order))
    yield [(), *waves, *clues.terms, *integrals, *pieces, *monomials(clues.bases, clues.order + 2, 3)]
    kin = distinct(term for own in [*clues.terms, *waves] for term in family(own))
    yield _crossed(search, kin)
    under = dict.fromkeys(factor.base for factor in clues.factors if factor.is_Pow and factor.exp.is_negative)
    yield products([(base**-power,) for power in (1, 2, 3, 4) for base in under], [(), *kin])
    yield products([*waves, *monomials(clues.bases, 2, 1)], [*pieces, *integrals])


def _crossed(search: Search, terms: Sequence[Term]) -> Iterator[Term]:
    """Each term with one variable's factors swapped for those that another term has in that variable."""
    for variable in search.problem.variables if len(search.problem.variables) > 1 else ():
        own = distinct(tuple(f for f in term if variables_of((f,)) == {variable}) for term in terms)
        rest = distinct(tuple(f for f in term if variables_of((f,)) != {variable}) for term in terms)
        base = search.clues.bases[search.problem.variables.index(variable)]
        yield from itertools.islice(products(rest, [*own, (base,), (sp.Pow(base, 2),)]), _MOST_NEW // 2)


def _pursue(
    search: Search, tiers: Iterator[Iterable[Term]], choose: Callable[..., SparseFit] = sparse_fit
) -> Iterator[Sequence[Network]]:
    dictionary = Dictionary(search, search.fine_residual, choose)
    most = 10 + min(2 * len(search.clues.terms), 24) * len(search.problem.unknowns) + len(search.problem.variables)
    for tier in tiers:
        if dictionary.extend(itertools.islice(tier, _MOST_NEW)):
            yield from ([network] for network in dictionary.fits(most))


def propose(search: Search) -> Iterator[Sequence[Network]]:
    if search.problem.variables:
        yield from _pursue(search, _near(search))


def propose_products(search: Search) -> Iterator[Sequence[Network]]:
    """A wider and slower dictionary."""
    if search.problem.variables:
        yield from _pursue(search, _far(search))


def propose_together(search: Search) -> Iterator[Sequence[Network]]:
    """The near terms again, where a greedy choice goes astray: in coupled systems and under nonlinear forcing."""
    if search.problem.variables:
        yield from _pursue(search, _near(search), weighed_fit)
