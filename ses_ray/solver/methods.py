"""Where a method's candidates meet the verifier."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import sympy as sp

from ses_ray.core.network import Network
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.outcome import SOLVED, Verdict
from ses_ray.problem.model import Problem, Solution
from ses_ray.search.auto import run_sources
from ses_ray.search.front import best_approximations
from ses_ray.search.inverse import fit_with_equations
from ses_ray.search.schedule import schedule
from ses_ray.search.state import HIT, Candidate, Search, Source
from ses_ray.search.subproblems import normalised
from ses_ray.verify.certify import certify
from ses_ray.verify.proof import judge

_SEARCH_SHARE = 0.92
"""Of a budget; the rest is for the last verdicts."""
_VERDICT_SHARE = 0.3
_UNTIMED_VERDICT_SECONDS = 60
_LAST_SECONDS = 0.1
"""For reporting the approximations in hand, even after a cancel."""


class Method(NamedTuple):
    name: str
    without: frozenset[str] = frozenset()

    def sources(self, search: Search) -> dict[str, Source]:
        if self.name == "morphing":
            from ses_ray.search.morphing import propose

            return {"morphing": propose}
        return {name: source for name, source in schedule(search).items() if name not in self.without}


class Result(NamedTuple):
    candidate: Candidate
    trained: Solution
    verdict: Verdict


def _certified(problem: Problem, search: Search, candidate: Candidate, deadline: Deadline) -> Result:
    trained = search.solution(candidate.network)
    # One candidate may not take the whole budget, or a good fit could starve the closed form behind it.
    limit = min(_VERDICT_SHARE * (deadline.end - deadline.start), _UNTIMED_VERDICT_SECONDS)
    verdict = certify(problem, trained, deadline.within(limit), functions=search.vocabulary.functions)
    return Result(candidate, trained, verdict)


def _approximation(search: Search, candidate: Candidate, deadline: Deadline) -> Result:
    trained = search.solution(candidate.network)
    if search.problem.data:
        return Result(candidate, trained, Verdict(trained, "approximate", candidate.misfit))
    return Result(candidate, trained, judge(search.problem, trained, deadline))


def _solutions(problem: Problem, search: Search, sources: dict[str, Source], deadline: Deadline) -> list[Result]:
    results = []
    for candidate in run_sources(search, sources):
        result = _certified(problem, search, candidate, deadline)
        if result.verdict.status in SOLVED:
            search.solutions.append(result.verdict.solution)
            results.append(result)
    return results


def _fits(search: Search, method: Method) -> Iterator[Candidate]:
    if search.problem.relations:
        return fit_with_equations(search)
    from ses_ray.search.regression import regress

    return regress(search, method.name)


def search_once(search: Search, method: Method) -> list[Result]:
    """The solutions that one search finds, or else its front of approximations."""
    problem, whole = search.problem, search.deadline
    search.deadline = whole.within(_SEARCH_SHARE * whole.left)
    if problem.data:
        return [_approximation(search, candidate, whole) for candidate in _fits(search, method)]
    if nonzero := normalised(problem):
        search = replace(search, problem=nonzero, endless=False)
    sources = method.sources(search)
    if nonzero and not search.seeks_all:  # here 0 may well be the only solution
        sources = {name: source for name, source in sources.items() if name not in ("approximations", "evolution")}
    if results := _solutions(problem, search, sources, whole):
        return results
    if nonzero and not search.seeks_all:
        zero = Candidate(search.network([sp.S.Zero] * len(problem.unknowns)), 0, "zero")
        return [_certified(problem, search, zero, whole)]
    front = Deadline(max(whole.left / 2, _LAST_SECONDS)).attempt(partial(best_approximations, search)) or []
    last = Deadline(max(whole.left, _LAST_SECONDS))
    results = [_approximation(search, candidate, last) for candidate in front[::-1] if not last.passed]
    # A number that nearly solves an algebraic problem is of no use, unless it is within rounding of doing so.
    worst = math.inf if problem.variables else HIT
    return [result for result in results if result.verdict.status != "failed" and result.verdict.residual < worst]


def paper_restarts(options: Options, restarts: range, start: Callable[[int], Search]) -> list[list[Result]]:
    """The paper's recipe trains its restarts together. Its networks' constants are then refined, never their form."""
    from ses_ray.search.ses import train_restarts

    first = start(restarts.start)
    whole = first.deadline
    candidates = train_restarts(first.problem, options, restarts, first.trainer, whole.within(0.8 * whole.left))
    outcomes = []
    for restart, candidate in zip(restarts, candidates, strict=True):
        search = replace(start(restart), deadline=whole.within(whole.left / (restarts.stop - restart)))
        result = _approximation(search, candidate, Deadline(1))
        for hit in run_sources(search, {candidate.source: partial(_only, candidate.network)}):
            refined = _certified(search.problem, search, hit, search.deadline)._replace(trained=result.trained)
            result = refined if refined.verdict.status in SOLVED else result
        outcomes.append([result] if result.verdict.status != "failed" else [])
    return outcomes


def _only(network: Network, search: Search) -> Iterator[Sequence[Network]]:
    yield [fit.network for fit in search.fit([network])]
