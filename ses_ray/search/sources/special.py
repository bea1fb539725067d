"""Solutions read from the normal form `w'' + I*w = 0` of a second-order or Riccati equation: Bessel, Airy, waves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import sympy as sp

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.problem.model import Relation
from ses_ray.search.dictionary import Dictionary
from ses_ray.search.state import Search
from ses_ray.search.subproblems import given
from ses_ray.search.terms import degree, factors_of, monomials

_SYMPY_SECONDS = 1.0
_QUOTIENTS = {sp.cos: (sp.sin, [lambda z: -sp.tan(z)]), sp.cosh: (sp.sinh, [sp.tanh, sp.coth])}
"""A wave's partner, and the forms of `w'/w` for a sum `w` of the two."""


def _pair(order: sp.Expr, square: sp.Expr, argument: sp.Expr) -> list[sp.Expr]:
    """Solutions of Bessel's equation in `sqrt(square) * argument`."""
    if not (order.is_real and square.is_real):
        return []
    kinds = (sp.besselj, sp.bessely) if square > 0 else (sp.besseli, sp.besselk)
    order = sp.nsimplify(order, rational=True, tolerance=1e-11) if order.is_Float else order
    z = sp.sqrt(abs(square)) * argument
    if order.is_Rational and order.q == 2 and order < 6:  # then they are elementary
        w = sp.Dummy(positive=True)
        waves = [sp.sin(w), sp.cos(w)] if square > 0 else [sp.sinh(w), sp.cosh(w)]
        for k in range(1, int(order) + 1):
            waves = [sp.expand(k * wave / w - wave.diff(w)) for wave in waves]
        return [wave.xreplace({w: z}) / sp.sqrt(argument) for wave in waves]
    return [kind(order, z) for kind in kinds]


def _normal_solutions(invariant: sp.Expr, x: sp.Symbol, shifts: Sequence[sp.Expr]) -> list[sp.Expr]:
    invariant = sp.expand(sp.cancel(invariant) if invariant.is_rational_function(x) else invariant)
    if invariant.is_number:
        angle = sp.sqrt(abs(invariant)) * x
        if invariant == 0:
            return [sp.S.One, x]
        return [sp.cos(angle), sp.sin(angle)] if invariant > 0 else [sp.exp(angle), sp.exp(-angle)]
    if degree(invariant) == 1:
        slope = invariant.diff(x)
        argument = sp.expand_mul(-invariant / abs(slope) ** sp.Rational(2, 3))
        return [sp.airyai(argument), sp.airybi(argument)]
    level, rest = invariant.as_independent(x, as_Add=True)
    size, shape = rest.as_independent(x, as_Add=False)
    if isinstance(shape, sp.exp) and degree(shape.exp) == 1:
        half = shape.exp.diff(x) / 2
        return _pair(sp.sqrt(-level) / abs(half), size / half**2, sp.exp(shape.exp / 2))
    z = sp.Dummy(positive=True)
    for shift in shifts:
        moved = sp.expand(z**2 * invariant.xreplace({x: (z - shift.xreplace({x: 0})) / shift.diff(x)}))
        level, rest = moved.as_independent(z, as_Add=True)
        size, power = rest.as_coeff_exponent(z)
        if size.is_number and power != 0:
            pair = _pair(
                sp.sqrt(sp.Rational(1, 4) - level) / abs(power / 2), size / (power / 2) ** 2, shift ** (power / 2)
            )
            return [sp.sqrt(shift) * solution for solution in pair]
    return []


def _solutions(search: Search, p: sp.Expr, q: sp.Expr) -> list[sp.Expr]:
    """Of `y'' + p*y' + q*y = 0`."""
    (x,) = search.problem.variables
    lines = [part / part.diff(x) for part in search.clues.parts if degree(part) == 1]
    middle = {x: sp.Float(search.collocation.box.mean())}
    shifts = [
        sp.expand_mul(line * sp.sign(line.xreplace(middle))) for line in [x, *lines] if line.xreplace(middle) != 0
    ]
    normal = _normal_solutions(q - p.diff(x) / 2 - p**2 / 4, x, shifts)
    if not normal:
        return []
    factor = sp.powsimp(sp.expand_power_exp(sp.exp(sp.expand(-sp.integrate(p, x) / 2))))
    factor = factor.replace(
        lambda e: e.is_Pow and degree(e.base) == 1,
        lambda e: sp.expand_mul(e.base / abs(e.base.diff(x)) * sp.sign(e.base.xreplace(middle))) ** e.exp,
    )
    return [sp.powsimp(sp.powdenest(factor * solution, force=True)) for solution in normal]


def _coefficients(relation: Relation) -> list[sp.Expr]:
    """`p`, `q` and `g` of `y'' + p*y' + q*y = g`."""
    slopes = {probe.orders[0]: relation.residual.diff(probe.symbol) for probe in relation.probes}
    forcing = -relation.residual.xreplace({probe.symbol: sp.S.Zero for probe in relation.probes})
    return [*(sp.cancel(slopes.get(order, 0) / slopes[2]) for order in (1, 0)), forcing / slopes[2]]


def _by_variation(search: Search, p: sp.Expr, q: sp.Expr, forcing: sp.Expr) -> sp.Expr | None:
    """The general solution, with trained weights on its free part."""
    (x,) = search.problem.variables
    if not (pair := _solutions(search, p, q)):
        return None
    first, second = pair
    wronskian = sp.trigsimp(sp.expand(first * second.diff(x) - second * first.diff(x)))
    a, b = (sp.integrate(sp.powsimp(sp.expand(w * forcing / wronskian)), x, conds="none") for w in (-second, first))
    general = (a + 0.1) * first + (b + 0.1) * second
    return None if general.has(sp.Integral, sp.I) else general.replace(sp.log, lambda z: sp.log(abs(z)))


def propose_forced(search: Search) -> Iterator[Sequence[Network]]:
    """Variation of parameters, for a forced linear equation of second order."""
    problem, forms = search.problem, search.clues.equations
    if not len(problem.variables) == len(problem.unknowns) == len(forms) == len(forms[0].sites) == 1:
        return
    if forms[0].linear and search.clues.order == 2:
        p, q, forcing = _coefficients(forms[0].relation)
        work = partial(_by_variation, search, p, q, forcing)
        if forcing != 0 and (general := search.deadline.within(_SYMPY_SECONDS).attempt(work)) is not None:
            yield [search.network([general])]


def _linear(search: Search, relation: Relation) -> Iterator[Sequence[Network]]:
    p, q, _ = _coefficients(relation)
    if not (p.is_number and q.is_number) and (
        pair := search.deadline.within(_SYMPY_SECONDS).attempt(lambda: _solutions(search, p, q))
    ):
        dictionary = Dictionary(search, search.residual)
        dictionary.extend([*map(factors_of, pair), *search.clues.terms, *monomials(search.clues.bases, 3, 3)])
        yield list(dictionary.fits(5, tolerance=1e-11, promising=1e-6))


def _slopes(pair: Sequence[sp.Expr], x: sp.Symbol) -> list[sp.Expr]:
    """`w'/w` for several sums `w` of the two solutions. A sum of waves is one wave with a phase."""
    for even, odd in (pair, pair[::-1]):
        for wave in even.atoms(*_QUOTIENTS):
            partner, quotients = _QUOTIENTS[type(wave)]
            if (envelope := even / wave) == odd / partner(angle := wave.args[0]):
                steady, phases = sp.cancel(envelope.diff(x) / envelope), (-1.2, -0.4, 0.4, 1.2)
                return [steady + angle.diff(x) * quotient(angle + phase) for quotient in quotients for phase in phases]
    first, second = pair
    mixtures = [first, second, *(first + share * second for share in (0.2, -0.2, 3.0, -3.0))]
    return [w.diff(x) / w for w in mixtures]


def _riccati(search: Search, a: sp.Expr, b: sp.Expr, c: sp.Expr) -> Iterator[Sequence[Network]]:
    """`y' = a + b*y + c*y**2` has the solutions `-w'/(c*w)`, where `w'' - (b + c'/c)*w' + a*c*w = 0`."""
    (x,) = search.problem.variables
    p, q = sp.cancel(-b - c.diff(x) / c), sp.cancel(a * c)
    if pair := search.deadline.within(_SYMPY_SECONDS).attempt(lambda: _solutions(search, p, q)):
        fits = search.fit([search.network([-slope / c]) for slope in _slopes(pair, x)], effort=Effort(enough=1e-25))
        yield [min(fits, key=lambda fit: fit.loss).network]


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem = search.problem
    if (
        len(problem.variables) != 1
        or len(search.clues.equations) != 1
        or sum(bool(u.args) for u in problem.unknowns) != 1
    ):
        return
    (form,) = search.clues.equations
    if len(problem.unknowns) == 2 and form.known and search.clues.order == 2:
        yield from _eigenfunctions(search)
    elif len(problem.unknowns) == 1 and len(form.sites) == 1:
        if form.linear and search.clues.order == 2:
            yield from _linear(search, form.relation)
        elif search.clues.riccati:
            yield from _riccati(search, *search.clues.riccati)


def _eigenfunctions(search: Search) -> Iterator[Sequence[Network]]:
    unknowns = search.problem.unknowns
    index = [bool(unknown.args) for unknown in unknowns].index(False)
    for numerical in search.numerical():
        value = sp.Float(numerical.pieces[0].coefficients[index, 0])
        rest = search.about(given(search.problem, unknowns[index], value))
        networks = [network for batch in propose(rest) for network in batch]
        if not networks:
            return
        solution = {unknowns[index].name: value, **rest.solution(networks[0])}
        yield [search.network([solution[unknown.name] for unknown in unknowns])]
