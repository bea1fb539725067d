"""Constants too ugly to guess, such as `1/(exp(200) - 1)`, by elimination from the relations they must satisfy.

Every step is checked against the refined values, which also choose the branch of each root.
"""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp
from flint import arb

from ses_ray.operators import Program
from ses_ray.operators.balls import BALLS
from ses_ray.problem.model import Relation, Solution
from ses_ray.verify.constants.namer import Namer, sign
from ses_ray.verify.constants.roots import invert
from ses_ray.verify.constants.template import Template
from ses_ray.verify.tidy.fractions import Fraction, factored
from ses_ray.verify.tidy.size import nodes

_MAX_NODES = 600


def derive(namer: Namer, solution: Solution) -> Solution:
    """The solution with as many of its decimals made exact as the relations allow."""
    template = Template.of(solution, evaluate=True)
    elimination = _Elimination(namer, dict(zip(template.symbols, template.values, strict=True)))
    problem = namer.problem
    for relation in problem.conditions + problem.equations:
        elimination.add(list(_equations(namer, relation, template)), cautious=True)
        if len(elimination.exact()) == len(template.symbols):
            break
    elimination.add([], cautious=False)
    exact = elimination.exact()
    return template.fill([exact.get(symbol, value) for symbol, value in elimination.values.items()])


def _equations(namer: Namer, relation: Relation, template: Template) -> Iterator[sp.Expr]:
    """Expressions in the parameters that may vanish: coefficients of like terms, and values at exact points."""
    residual = relation.residual.xreplace({p.symbol: p.of(template.forms[p.unknown.name]) for p in relation.probes})
    variables = residual.free_symbols - set(template.symbols)
    if not variables:
        yield residual
    elif residual.has(*template.symbols) and nodes(residual) < 4 * _MAX_NODES:
        if (fraction := Fraction.of(residual)) is not None:
            yield from fraction.coefficients(variables)
        for side in (0, -1):
            places = {v: (namer.anchors[v] or namer.problem.domain[v])[side] for v in variables}
            yield residual.xreplace(places)


class _Elimination:
    def __init__(self, namer: Namer, values: dict[sp.Symbol, arb]) -> None:
        self._namer, self.values = namer, values
        self._found: dict[sp.Symbol, sp.Expr] = {}
        self._waiting: list[sp.Expr] = []

    def exact(self) -> dict[sp.Symbol, sp.Expr]:
        return {symbol: name for symbol, name in self._found.items() if name.is_number}

    def add(self, equations: list[sp.Expr], *, cautious: bool) -> None:
        """While `cautious`, no root or logarithm of another unknown is brought in, as it would spoil later steps."""
        waiting = [equation.xreplace(self._found) for equation in self._waiting + equations]
        self._waiting = []
        while waiting := [equation for equation in waiting if equation.free_symbols and nodes(equation) < _MAX_NODES]:
            equation = min(waiting, key=lambda each: (len(each.free_symbols), nodes(each)))
            waiting.remove(equation)
            if (step := self._solve(equation, cautious)) is None:
                self._waiting.append(equation)
                continue
            self._found = {symbol: _reduced(name.xreplace(step)) for symbol, name in self._found.items()} | step
            waiting = [each.xreplace(step) for each in waiting + self._waiting]
            self._waiting = []

    def _value(self, part: sp.Expr, nudged: sp.Symbol | None = None) -> arb:
        """With a radius that covers the parameters' own error."""
        error = arb(0, (1, -self._namer.bits))
        inputs = [value * (1 + error + (arb((1, -30)) if s is nudged else 0)) for s, value in self.values.items()]
        return Program(list(self.values), [part], BALLS)(*inputs)[0]

    def _solve(self, equation: sp.Expr, cautious: bool) -> dict[sp.Symbol, sp.Expr] | None:
        level = self._value(equation)
        if not level.is_finite() or 0 not in level:
            return None
        symbols = [s for s in self.values if equation.has(s) and 0 not in self._value(equation, s)]
        for symbol in sorted(symbols, key=lambda s: (equation.diff(s).has(s), equation.count(s))):
            name = self._isolate(equation, sp.S.Zero, symbol)
            if name is None or (cautious and not name.is_rational_function(*self.values)):
                continue
            if self._value(name).is_finite() and self._value(name).overlaps(self._value(symbol)):
                return {symbol: _reduced(name)}
        return None

    def _isolate(self, part: sp.Expr, target: sp.Expr, symbol: sp.Symbol) -> sp.Expr | None:
        """Peels `part = target` down to the symbol."""
        if part is symbol:
            return target
        inner, *others = [arg for arg in part.args if arg.has(symbol)]
        rest = [arg for arg in part.args if not arg.has(symbol)]
        if others:
            return self._polynomial(part - target, symbol) if part.is_Add or part.is_Mul else None
        if part.is_Add:
            target = target - sp.Add(*rest)
        elif part.is_Mul:
            target = target / sp.Mul(*rest)
        elif part.is_Pow and inner is part.base:
            target = sign(self._value(inner)) * (sign(self._value(part)) * target) ** (1 / part.exp)
        elif part.is_Pow:
            target = sp.log(target) / sp.log(part.base)
        elif rest or (target := invert(self._namer, part.func, target, self._value(inner))) is None:
            return None
        return self._isolate(inner, target, symbol)

    def _polynomial(self, equation: sp.Expr, symbol: sp.Symbol) -> sp.Expr | None:
        """Where the symbol stands in one kernel only, and the factor that vanishes is at most quadratic in it."""
        fraction = Fraction.of(equation)
        for kernel, (c, b, *higher) in fraction.factors_in(symbol) if fraction else ():
            if len(higher) > 1:
                continue
            roots = (
                [-c / b]
                if not higher
                else [(side * sp.sqrt(_reduced(b * b - 4 * higher[0] * c)) - b) / (2 * higher[0]) for side in (1, -1)]
            )
            for root in roots:
                if self._value(root).is_finite() and self._value(root).overlaps(self._value(kernel)):
                    return self._isolate(kernel, root, symbol)
        return None


def _reduced(part: sp.Expr) -> sp.Expr:
    return min(part, factored(part), key=nodes)
