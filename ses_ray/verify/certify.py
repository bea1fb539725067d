"""From a trained expression to a verdict: clean, refine, name the constants, tidy, and judge what is printed."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp
from flint import arb, ctx

from ses_ray.deadline import Deadline
from ses_ray.outcome import SOLVED, Verdict
from ses_ray.problem.model import Problem, Solution
from ses_ray.verify.constants.clean import clean
from ses_ray.verify.constants.namer import Namer
from ses_ray.verify.constants.naming import snap, stages
from ses_ray.verify.constants.settle import settle
from ses_ray.verify.constants.template import has_decimals
from ses_ray.verify.proof import judge, measure_residual
from ses_ray.verify.tidy.shorten import tidy

_PRECISION = 640
_TRAINED_BITS, _TRAINED_HEIGHT = 33, 10**6
_NOISE_LEVELS = (1e-5, 1e-10, 0)


def certify(
    problem: Problem, trained: Solution, deadline: Deadline, functions: frozenset[str] | None = None
) -> Verdict:
    """The best verdict that `trained` leads to in time. Tidying brings in only `functions`; None allows all."""
    verdicts: list[Verdict] = []

    def search() -> None:
        for candidate in _candidates(problem, trained, deadline):
            short = deadline.within(deadline.left / 3).attempt(lambda c=candidate: tidy(c, functions)) or candidate
            verdict = judge(problem, short, deadline)
            if verdict.status in SOLVED:
                verdicts.append(verdict)
            if verdict.status == "exact":
                return

    before = ctx.prec
    if not problem.data:
        deadline.attempt(search)
    ctx.prec = before
    return verdicts[-1] if verdicts else judge(problem, trained, deadline)


def _candidates(problem: Problem, trained: Solution, deadline: Deadline) -> Iterator[Solution]:
    ctx.prec = _PRECISION
    tried: list[Solution] = []
    for noise in _NOISE_LEVELS:
        cleaned = clean(problem, trained, arb(noise))
        if cleaned in tried:
            continue
        tried.append(cleaned)
        if (snapped := snap(Namer(problem, _TRAINED_BITS, _TRAINED_HEIGHT), cleaned)) is not None:
            yield snapped
        settled = settle(problem, cleaned, shared=noise > 0)
        if settled.converged:
            bits = ctx.prec * 2 // 3
            solution = settled.solution
            for stage in stages(Namer(problem, bits, 1 << bits - 60)):
                if has_decimals(solution):
                    solution = deadline.within(deadline.left / 3).attempt(lambda: stage(solution)) or solution
            yield solution
