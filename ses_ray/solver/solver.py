"""Runs a method on one problem, in restarts, and has its candidates verified."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import torch

from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.outcome import SOLVED, STATUSES, Finding, Outcome, Restart
from ses_ray.problem.model import Problem, Solution
from ses_ray.search.state import Search
from ses_ray.solver.methods import Method, Result, paper_restarts, search_once


def restart_chunk(options: Options, device: str) -> int:
    """Restarts are handed out in aligned chunks of this size, so that results do not depend on the workers."""
    if options.method != "ses":
        return 1
    from ses_ray.search.ses import chunk

    return chunk(torch.device(device))


def _summary(restart: int, seed: int, results: list[Result], seconds: float, device: str) -> Restart:
    if not results:
        return Restart(restart, seed, "failed", float("nan"), None, seconds, device)
    best = min(results, key=lambda result: (STATUSES.index(result.verdict.status), result.verdict.residual))
    return Restart(restart, seed, best.verdict.status, best.verdict.residual, best.trained, seconds, device)


def _advice(problem: Problem, options: Options, findings: list[Finding], stretch: tuple[float, float] | None) -> str:
    if problem.data or any(finding.verdict.status in SOLVED for finding in findings):
        return ""
    if not problem.variables:
        return "No real solution was found. Check the equations, or give each unknown a range to search."
    if stretch and not any(finding.estimated_error for finding in findings):
        (variable,), (low, high) = problem.variables, stretch
        return (
            f"The solution could be followed only for {variable} from {low:.4g} to {high:.4g}. "
            "It may blow up or stop being real there; try a smaller domain."
        )
    more = "more --restarts" if options.restarts or options.method == "ses" else "a larger --budget"
    return f"No closed form was found, and there may be none. Check the conditions, or try {more} or an ansatz."


class Solver:
    """`without` names sources of proposals to leave out, to measure what they add."""

    def __init__(self, device: str = "cpu", without: frozenset[str] = frozenset()) -> None:
        self._trainer, self._without = Trainer(device), without

    def solve(
        self,
        problem: Problem,
        options: Options,
        *,
        restarts: range | None = None,
        attempt: int = 0,
        neighbour: Solution | None = None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> Outcome:
        """Restart i depends only on the seed and i. Without restarts, `attempt` numbers the one search."""
        clock, findings, summaries = Deadline(), [], []
        latest: Search | None = None
        if options.restarts is None:
            restarts = range(attempt, attempt + 1)
        else:
            restarts, neighbour = range(options.restarts) if restarts is None else restarts, None

        def start(restart: int) -> Search:
            nonlocal latest
            rng = np.random.default_rng([options.seed, restart])
            deadline = Deadline(options.time_limit, cancelled)
            latest = Search(problem, self._trainer, rng, deadline, options.operators, neighbour, not options.restarts)
            return latest

        with np.errstate(all="ignore"):
            for restart, results, seconds in self._restarts(options, restarts, start):
                for result in results:
                    candidate = result.candidate
                    method = "/".join(dict.fromkeys([options.method, candidate.source]))
                    finding = Finding(result.verdict, candidate.network.weights, method, options.seed, restart)
                    findings.append(
                        replace(finding, estimated_error=candidate.estimated_error, tolerance=candidate.tolerance)
                    )
                summaries.append(_summary(restart, options.seed, results, seconds, str(self._trainer.device)))
        advice = _advice(problem, options, findings, latest.stretch if latest else None)
        return Outcome(tuple(findings), tuple(summaries), clock.spent, advice)

    def _restarts(
        self, options: Options, restarts: range, start: Callable[[int], Search]
    ) -> Iterator[tuple[int, list[Result], float]]:
        size = restart_chunk(options, str(self._trainer.device))
        for first in range(restarts.start - restarts.start % size, restarts.stop, size):
            chunk, clock = range(max(first, restarts.start), min(first + size, restarts.stop)), Deadline()
            if options.method == "ses":
                outcomes = paper_restarts(options, chunk, start)
            else:
                outcomes = [search_once(start(chunk.start), Method(options.method, self._without))]
            for restart, results in zip(chunk, outcomes, strict=True):
                yield restart, results, clock.spent / len(chunk)
