"""A first-order equation `M + N*y' = 0` with an integrating factor: its first integral, undone for the unknown."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.core.network import Network
from ses_ray.operators.arrays import evaluate
from ses_ray.search.sources.isolation import isolated
from ses_ray.search.state import Search

_SYMPY_SECONDS = 1.0
_MOST = 8


class _Plane:
    """The variable and the unknown, about the point where the condition stands."""

    def __init__(self, search: Search, y: sp.Symbol) -> None:
        (face,), collocation = search.clues.faces, search.collocation
        self.x, self.y, self._symbols = search.problem.variables[face.axis], y, [*search.problem.variables, y]
        self.start = {self.x: face.place, y: face.value}
        points = np.tile(collocation.box @ [0.55, 0.45], (3, 1))
        (level,) = evaluate([face.value], search.problem.variables, points)
        self._points = np.column_stack([points, level + collocation.amplitudes[0] * np.array([0.013, 0.013, 0.031])])
        self._points[1, face.axis] += 0.1 * collocation.widths[face.axis]

    def ignores(self, expression: sp.Expr, symbol: sp.Symbol) -> bool:
        ((here, along_x, along_y),) = evaluate([expression], self._symbols, self._points)
        return bool(np.isclose(here, along_x if symbol == self.x else along_y, rtol=1e-8, atol=1e-11))

    def integral(self, integrand: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
        """From the start. Each logarithm is taken relative to its value there, which keeps it real."""
        found = sp.integrate(sp.factor_terms(sp.expand_power_exp(integrand)), symbol, conds="none")
        if found.has(sp.Integral):
            found = sp.integrate(integrand.rewrite(sp.exp).cancel(), symbol, conds="none")
        if found.has(sp.Integral):
            return sp.nan
        found = found.replace(sp.li, lambda z: sp.Ei(sp.log(z)))
        origin = {symbol: self.start[symbol]}
        logs = [call for call in found.atoms(sp.log) if call.has(symbol) and not found.coeff(call).has(symbol)]
        plain = sp.expand_mul(found)
        moved = {call: sp.log(call.args[0] / call.args[0].xreplace(origin)) for call in logs if plain.coeff(call) != 0}
        found = found.xreplace({call: new for call, new in moved.items() if not new.has(sp.zoo, sp.nan)})
        return found - found.xreplace(origin)


def _multipliers(plane: _Plane, m: sp.Expr, n: sp.Expr) -> Iterator[sp.Expr]:
    """Those that suit linear, exact, separable, Bernoulli and homogeneous equations."""
    yield from (1 / n, sp.S.One)
    if parts := sp.separatevars(m / n, [plane.x, plane.y], dict=True):
        yield 1 / (n * parts[plane.y])
    powers = {term.as_coeff_exponent(plane.y)[1] for term in sp.Add.make_args(sp.expand(m / n))}
    if len(others := powers - {1}) == 1:
        yield plane.y ** -others.pop() / n
    yield 1 / sp.factor(plane.x * m + plane.y * n)


def _first_integral(plane: _Plane, m: sp.Expr, n: sp.Expr) -> sp.Expr | None:
    x, y = plane.x, plane.y
    curl = m.diff(y) - n.diff(x)
    for rate, along, other in ((curl / n, x, y), (-curl / m, y, x)):
        if plane.ignores(rate, other):
            rate = sp.cancel(sp.cancel(rate).xreplace({other: plane.start[other]}))
            factor = sp.powsimp(sp.expand_power_exp(sp.exp(sp.expand_mul(plane.integral(rate, along)))))
            level = sp.cancel(sp.cancel(factor * m).xreplace({y: plane.start[y]}))
            return plane.integral(sp.cancel(factor * n), y) + plane.integral(level, x)
    return None


def _without_logarithms(zero: sp.Expr, y: sp.Symbol) -> sp.Expr:
    """`a*log(p) + b*log(q) + rest` as a product of whole powers of `p` and `q`, less an exponential."""
    rest, own = sp.expand_mul(zero).as_independent(y, as_Add=True)
    pairs = [term.as_independent(y, as_Add=False) for term in sp.Add.make_args(own)]
    ratios = [sp.cancel(weight / pairs[0][0]) for weight, _ in pairs]
    if len(pairs) < 2 or not all(
        isinstance(c, sp.log) and r.is_Rational for (_, c), r in zip(pairs, ratios, strict=True)
    ):
        return zero
    scale = sp.ilcm(*(ratio.q for ratio in ratios))
    product = sp.Mul(*(call.args[0] ** (ratio * scale) for (_, call), ratio in zip(pairs, ratios, strict=True)))
    return product - sp.exp(-rest * scale / pairs[0][0])


def _formulas(plane: _Plane, m: sp.Expr, n: sp.Expr) -> list[sp.Expr]:
    zero = _first_integral(plane, m, n)
    if zero is None or zero.has(sp.nan, sp.zoo):
        return []
    found = itertools.islice(isolated(_without_logarithms(zero, plane.y), plane.y), _MOST)
    return [formula for formula in found if not formula.has(sp.I, sp.zoo, sp.nan)]


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem, clues = search.problem, search.clues
    if not len(problem.unknowns) == len(clues.equations) == len(clues.faces) == len(clues.axes) == clues.order == 1:
        return
    relation = clues.equations[0].relation
    symbols = {sum(probe.orders): probe.symbol for probe in relation.probes}
    m, n = relation.residual.xreplace({symbols[1]: sp.S.Zero}), relation.residual.diff(symbols[1])
    if len(symbols) < len(relation.probes) or n.has(symbols[1]):
        return
    plane = _Plane(search, symbols.get(0, sp.Dummy(real=True)))
    for multiplier in _multipliers(plane, m, n):
        work = partial(_formulas, plane, m * multiplier, n * multiplier)
        yield [search.network([formula]) for formula in search.deadline.within(_SYMPY_SECONDS).attempt(work) or ()]
