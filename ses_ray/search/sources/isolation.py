"""An algebraic equation with parameters, undone from the outside in."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import sympy as sp

from ses_ray.core.collocation import isolate_known
from ses_ray.core.network import Network
from ses_ray.search.state import Search

_INVERSES = {
    sp.exp: lambda w: [sp.log(w)],
    sp.log: lambda w: [sp.exp(w)],
    sp.sin: lambda w: [sp.asin(w), sp.pi - sp.asin(w)],
    sp.cos: lambda w: [sp.acos(w), -sp.acos(w)],
    sp.tan: lambda w: [sp.atan(w)],
    sp.sinh: lambda w: [sp.asinh(w)],
    sp.cosh: lambda w: [sp.acosh(w), -sp.acosh(w)],
    sp.tanh: lambda w: [sp.atanh(w)],
    sp.asin: lambda w: [sp.sin(w)],
    sp.acos: lambda w: [sp.cos(w)],
    sp.atan: lambda w: [sp.tan(w)],
}
_MOST = 12


def _polynomial_roots(coefficients: Sequence[sp.Expr]) -> list[sp.Expr]:
    if len(coefficients) == 2:
        return [-coefficients[1] / coefficients[0]]
    if len(coefficients) == 3:
        a, b, c = coefficients
        halves = [(sign * sp.sqrt(sp.factor(b**2 - 4 * a * c)) - b) / 2 for sign in (1, -1)]
        # The second spelling has no hole where `a` is 0.
        return [half / a for half in halves] + [c / half for half in halves if a.free_symbols and b != 0 and c != 0]
    if len(coefficients) == 4:
        b, c, d = (coefficient / coefficients[0] for coefficient in coefficients[1:])
        p, q = c - b**2 / 3, d + 2 * b**3 / 27 - b * c / 3
        up, down = sp.sqrt(p / 3), sp.sqrt(-p / 3)
        roots = [2 * up * sp.sinh(sp.asinh(-q / (2 * up**3)) / 3)]
        roots += [2 * s * down * sp.cosh(sp.acosh(-s * q / (2 * down**3)) / 3) for s in (1, -1)]
        roots += [2 * down * sp.cos((sp.acos(-q / (2 * down**3)) - 2 * sp.pi * k) / 3) for k in range(3)]
        return [root - b / 3 for root in roots] if p != 0 else []
    return []


def _undone(kernel: sp.Expr, value: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """Equations, one call shorter, that follow from `kernel = value`."""
    if kernel.is_Pow and not kernel.exp.has(unknown):
        return [kernel.base - sign * (inner * value) ** (1 / kernel.exp) for sign, inner in ((1, 1), (-1, 1), (-1, -1))]
    if kernel.is_Pow:
        return [] if kernel.base.has(unknown) else [kernel.exp - sp.log(value) / sp.log(kernel.base)]
    return [kernel.args[0] - inverse for inverse in _INVERSES.get(type(kernel), lambda _: [])(value)]


def _lambert_roots(zero: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """Where the unknown stands in one exponential or logarithm, and to the first power beside it."""
    zero = zero.replace(
        lambda e: e.is_Pow and e.exp.has(unknown), lambda e: sp.exp(e.exp * sp.log(e.base), evaluate=False)
    )
    calls, stand_in = [call for call in zero.atoms(sp.exp, sp.log) if call.has(unknown)], sp.Dummy(real=True)
    if len(calls) != 1 or (rate := calls[0].args[0].diff(unknown)).has(unknown):
        return []
    start = calls[0].args[0].xreplace({unknown: 0})
    if isinstance(calls[0], sp.log):
        back = (sp.exp(stand_in) - start) / rate
        roots = _lambert_roots(zero.xreplace({calls[0]: stand_in, unknown: back}), stand_in)
        return [found for root in roots for found in isolated(zero.xreplace({calls[0]: root}), unknown)]
    top = sp.together(zero.xreplace({calls[0]: stand_in})).as_numer_denom()[0].as_poly(stand_in, unknown)
    if top is None or top.degree_list() != (1, 1):
        return []
    a, b, c, d = map(top.coeff_monomial, (stand_in * unknown, stand_in, unknown, 1))
    if a == 0:  # dividing by the exponential gives the other case
        a, b, c, d, rate, start = c, d, a, b, -rate, -start
    argument = -d * rate / a * sp.exp(sp.expand(rate * b / a - start))
    return [(sp.LambertW(argument, branch)) / rate - b / a for branch in (0, -1)] if c == 0 else []


def isolated(zero: sp.Expr, unknown: sp.Symbol) -> Iterator[sp.Expr]:
    """Finds a part through which alone the unknown enters, and in which the equation is a low polynomial."""
    parts = [part for part in sp.preorder_traversal(zero) if (part.is_Pow or part.is_Function) and part.has(unknown)]
    stand_in = sp.Dummy(real=True)
    for kernel in dict.fromkeys([*parts, unknown]):
        rest = zero.xreplace({kernel: stand_in})
        known: dict[sp.Expr, sp.Symbol] = {}
        top = sp.together(isolate_known(rest, {stand_in}, known)).as_numer_denom()[0]
        polynomial = None if rest.has(unknown) else top.as_poly(stand_in)
        if polynomial is not None and (roots := _polynomial_roots(polynomial.all_coeffs())):
            for root in (root.xreplace({symbol: part for part, symbol in known.items()}) for root in roots):
                if kernel == unknown:
                    yield root
                else:
                    yield from (
                        found for shorter in _undone(kernel, root, unknown) for found in isolated(shorter, unknown)
                    )
            return
    yield from _lambert_roots(zero, unknown)


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem = search.problem
    if problem.variables and len(problem.unknowns) == len(problem.equations) == len(problem.equations[0].probes) == 1:
        (probe,) = problem.equations[0].probes
        if not any(probe.orders):
            formulas = itertools.islice(isolated(problem.equations[0].residual, probe.symbol), _MOST)
            yield [search.network([formula]) for formula in formulas if not formula.has(sp.I, sp.zoo, sp.nan)]
