"""SymPy's `solve`, `dsolve` and `pdsolve` on a problem, used as a patient user would use them.

It gets exact numbers, the signs of the variables, a second try with the constants fitted by `solve`, and a
simplified form of each answer. Its first answer that passes counts, and its wrong branches cost it nothing.
"""

from __future__ import annotations

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

import mpmath
import sympy as sp
from harness import WARM_UP
from sympy.core.function import AppliedUndef

from ses_ray.problem import parse_spec
from ses_ray.problem.model import Probe, Problem, Relation, Unknown

Answer = dict[sp.Expr, sp.Expr]


def warm_up() -> None:
    """Do SymPy's lazy imports here, so that no forked child is charged for them."""
    list(_texts(parse_spec(WARM_UP).problem))


def race(spec: dict, limit: float, passes: Callable[[str], bool]) -> tuple[bool, float]:
    """Whether SymPy gave an answer that passes within `limit`, and its seconds until then or until it gave up."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_send_answers, args=(parse_spec(spec).problem, sender))
    child.start()
    end = time.perf_counter() + limit
    try:
        while receiver.poll(max(0.0, end - time.perf_counter())):
            text, seconds = receiver.recv()
            if seconds > limit:
                break
            if text is None or passes(text):
                return text is not None, seconds
        return False, limit
    finally:
        child.kill()
        child.join()


def _send_answers(problem: Problem, sender: Connection) -> None:
    mpmath.mp.dps = 15  # the judge in the parent raised it
    start = time.perf_counter()
    with suppress(Exception):  # raising is how SymPy gives up
        for text in _texts(problem):
            sender.send((text, time.perf_counter() - start))
    sender.send((None, time.perf_counter() - start))


def _texts(problem: Problem) -> Iterator[str]:
    statement = _Statement(problem)
    for answer in statement.answers():
        if all(unknown in answer for unknown in statement.unknowns.values()):
            for tidy in (lambda value: value, sp.simplify, lambda value: sp.simplify(sp.expand_complex(value))):
                yield "; ".join(f"{name} = {tidy(answer[unknown])}" for name, unknown in statement.unknowns.items())


class _Statement:
    """The problem in SymPy's terms. A variable that nothing is differentiated by is a plain parameter."""

    def __init__(self, problem: Problem) -> None:
        self.signed = {x: sp.Symbol(x.name, positive=True) for x, (low, _) in problem.domain.items() if low > 0}
        probes = [probe for relation in problem.equations for probe in relation.probes]
        self.moving = {x for p in probes for x, order in zip(p.unknown.args, p.orders, strict=True) if order}
        self.unknowns = {unknown.name: self._unknown(unknown) for unknown in problem.unknowns}
        self.functions = [unknown for unknown in self.unknowns.values() if not unknown.is_Symbol]
        self.equations = [self._residual(relation) for relation in problem.equations]
        self.conditions = [self._residual(relation) for relation in problem.conditions]

    def _unknown(self, unknown: Unknown) -> sp.Expr:
        args = [self.signed.get(x, x) for x in unknown.args if x in self.moving]
        return sp.Function(unknown.name)(*args) if args else sp.Symbol(unknown.name)

    def _probe(self, probe: Probe) -> sp.Expr:
        value, place = self.unknowns[probe.unknown.name], {}
        for x, order, at in zip(probe.unknown.args, probe.orders, probe.at, strict=True):
            value = value.diff(self.signed.get(x, x), order)
            place[self.signed.get(x, x)] = at.xreplace(self.signed)
        return value.subs(place)

    def _residual(self, relation: Relation) -> sp.Expr:
        return relation.residual.xreplace(self.signed | {p.symbol: self._probe(p) for p in relation.probes})

    def answers(self) -> Iterator[Answer]:
        if not self.functions:
            yield from sp.solve(self.equations + self.conditions, list(self.unknowns.values()), dict=True)
        elif len(self.moving) == 1:
            with suppress(Exception):
                yield from self._explicit(self._dsolve(ics=self._point_values()))
            for general in self._explicit(self._dsolve()):
                yield from self._fit_constants(general)
        elif len(self.equations) == 1:
            yield from self._fit_function(sp.pdsolve(self.equations[0], self.functions[0]).rhs)

    def _point_values(self) -> Answer:
        probes = [probe for c in self.conditions for probe in c.atoms(sp.Subs) or c.atoms(AppliedUndef)]
        (values,) = sp.solve(self.conditions, probes, dict=True)
        return values

    def _dsolve(self, **options: Answer) -> list[list[sp.Eq]]:
        """Branches, each with an equation for each function."""
        if len(self.equations) > 1:
            return [sp.dsolve(self.equations, self.functions, **options)]
        found = sp.dsolve(self.equations[0], self.functions[0], **options)
        return [[branch] for branch in (found if isinstance(found, list) else [found])]

    def _explicit(self, branches: list[list[sp.Eq]]) -> Iterator[Answer]:
        for branch in branches:
            if all(part.lhs in self.functions and not part.rhs.has(*self.functions) for part in branch):
                yield {part.lhs: part.rhs for part in branch}
            else:
                yield from sp.solve(branch, self.functions, dict=True)

    def _unmet(self, general: Answer) -> list[sp.Expr]:
        functions = {function.func: sp.Lambda(function.args, value) for function, value in general.items()}
        return [condition.subs(functions).doit() for condition in self.conditions]

    def _fit_constants(self, general: Answer) -> Iterator[Answer]:
        free = {s for value in general.values() for s in value.free_symbols if s.is_real is None}
        unmet = [condition for condition in self._unmet(general) if condition != 0]
        for constants in sp.solve(unmet, sorted(free, key=str), dict=True) if free else [{}]:
            yield constants | {function: value.subs(constants) for function, value in general.items()}

    def _fit_function(self, general: sp.Expr) -> Iterator[Answer]:
        """Read the arbitrary function of a first-order PDE's solution off one of the conditions."""
        argument = sp.Dummy("argument")
        for unmet in self._unmet({self.functions[0]: general}):
            for arbitrary in unmet.atoms(AppliedUndef):
                for value in sp.solve(unmet, arbitrary):
                    for place in sp.solve(arbitrary.args[0] - argument, list(arbitrary.free_symbols), dict=True):
                        shape = sp.Lambda(argument, value.subs(place))
                        yield {self.functions[0]: general.replace(arbitrary.func, shape)}
