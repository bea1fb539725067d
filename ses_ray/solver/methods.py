"""Where a method's candidates meet the verifier."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ses_ray.core.network import Network
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.outcome import SOLVED, Verdict
from ses_ray.problem.model import Solution
from ses_ray.search.auto import run_sources
from ses_ray.search.front import best_approximations
from ses_ray.search.schedule import schedule
from ses_ray.search.state import HIT, Candidate, Search, Source
from ses_ray.verify.certify import certify
from ses_ray.verify.proof import judge

_SEARCH_SHARE = 0.92
"""Of a budget; the rest is for the last verdicts."""
_VERDICT_SHARE = 0.4
_UNTIMED_VERDICT_SECONDS = 60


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


def _certified(search: Search, candidate: Candidate, deadline: Deadline) -> Result:
    trained = search.solution(candidate.network)
    # One candidate may not take the whole budget, or a good fit could starve the closed form behind it.
    limit = min(_VERDICT_SHARE * (deadline.end - deadline.start), _UNTIMED_VERDICT_SECONDS)
    verdict = certify(search.problem, trained, deadline.within(limit), functions=search.vocabulary.functions)
    return Result(candidate, trained, verdict)


def _approximation(search: Search, candidate: Candidate, deadline: Deadline) -> Result:
    trained = search.solution(candidate.network)
    if search.problem.data:
        return Result(candidate, trained, Verdict(trained, "approximate", candidate.misfit))
    return Result(candidate, trained, judge(search.problem, trained, deadline))


def search_once(search: Search, method: Method) -> list[Result]:
    """The solutions that one search finds, or else its front of approximations."""
    whole, results = search.deadline, []
    search.deadline = whole.within(_SEARCH_SHARE * whole.left)
    if search.problem.data and not search.problem.relations:
        from ses_ray.search.regression import regress

        return [_approximation(search, candidate, whole) for candidate in regress(search, method.name)]
    for candidate in run_sources(search, method.sources(search)):
        result = _certified(search, candidate, whole)
        if result.verdict.status in SOLVED:
            search.solutions.append(result.verdict.solution)
            results.append(result)
    if not results:
        results = [
            _approximation(search, candidate, whole)
            for candidate in best_approximations(search)[::-1]
            if not whole.passed
        ]
    # A number that nearly solves an algebraic problem is of no use, unless it is within rounding of doing so.
    worst = math.inf if search.problem.variables else HIT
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
            refined = _certified(search, hit, search.deadline)._replace(trained=result.trained)
            result = refined if refined.verdict.status in SOLVED else result
        outcomes.append([result] if result.verdict.status != "failed" else [])
    return outcomes


def _only(network: Network, search: Search):  # type: ignore[no-untyped-def]
    yield [fit.network for fit in search.fit([network])]
