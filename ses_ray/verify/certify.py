"""From a trained expression to a verdict: clean, refine, name the constants, tidy, and judge what is printed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial

import sympy as sp
from flint import arb, ctx

from ses_ray.deadline import Deadline
from ses_ray.operators import UnsupportedError
from ses_ray.outcome import SOLVED, Verdict
from ses_ray.problem.model import Problem, Solution
from ses_ray.verify.constants.clean import clean
from ses_ray.verify.constants.faint import span, with_faint_terms
from ses_ray.verify.constants.namer import Namer
from ses_ray.verify.constants.naming import snap, stages
from ses_ray.verify.constants.settle import settle
from ses_ray.verify.constants.template import has_decimals
from ses_ray.verify.proof import judge, measure_residual, required_digits
from ses_ray.verify.tidy.shorten import tidy

_BITS, _MOST_BITS = 640, 1 << 14
_TRAINED_BITS, _TRAINED_HEIGHT = 33, 10**6
_NOISE_LEVELS = (1e-5, 1e-10, 0)
"""The boldest cleaning comes first. Only the last can keep a term that is small but real."""
_HIDING_BITS, _HIDDEN_RESIDUAL = 20, 1e-6


def certify(
    problem: Problem, trained: Solution, deadline: Deadline, functions: frozenset[str] | None = None
) -> Verdict:
    """The best verdict that `trained` leads to in time. Tidying brings in only `functions`; None allows all."""
    trained = {name: sp.S(value) for name, value in trained.items()}

    def first_solved() -> Verdict | None:
        for candidate in _candidates(problem, trained, deadline):
            short = _in_time(partial(tidy, functions=functions), candidate, deadline)
            verdict = judge(problem, short, deadline)
            if verdict.status not in SOLVED and short != candidate and verdict.residual < 1e-14:
                verdict = judge(problem, candidate, deadline)  # a proof may go through in one spelling only
            if verdict.status in SOLVED:
                return verdict
        return None

    try:
        with ctx.workprec(_BITS):
            solved = None if problem.data else deadline.attempt(first_solved)
    except UnsupportedError:
        solved = None
    return solved or judge(problem, trained, deadline)


def _in_time(step: Callable[[Solution], Solution], solution: Solution, deadline: Deadline) -> Solution:
    """A step that only improves a solution leaves most of the time for judging it."""
    with ctx.workprec(ctx.prec):
        return deadline.within(deadline.left / 3).attempt(lambda: step(solution)) or solution


def _candidates(problem: Problem, trained: Solution, deadline: Deadline) -> Iterator[Solution]:
    """Proposals for the judge, the likeliest and cheapest first."""
    starts: list[Solution] = []
    for noise in _NOISE_LEVELS:
        cleaned = clean(problem, trained, arb(noise))
        if cleaned in starts:
            continue
        starts.append(cleaned)
        if (snapped := snap(Namer(problem, _TRAINED_BITS, _TRAINED_HEIGHT), cleaned)) is not None:
            yield snapped
        yield from _refined(problem, cleaned, deadline, shared=noise > 0)
    bits = span(problem, starts[0])
    if _HIDING_BITS < bits < _MOST_BITS / 3 and measure_residual(problem, trained) < _HIDDEN_RESIDUAL:
        ctx.prec = _BITS + int(3 * bits)
        yield from _refined(problem, with_faint_terms(problem, starts[0]), deadline, shared=False)


def _refined(problem: Problem, start: Solution, deadline: Deadline, *, shared: bool) -> Iterator[Solution]:
    refined = settle(problem, start, shared=shared)
    if refined is None:
        return
    bits, named = ctx.prec * 2 // 3, refined
    for stage in stages(Namer(problem, bits, 1 << min(bits - 60, 400))):
        if has_decimals(named):
            named = _in_time(stage, named, deadline)
    yield named
    if has_decimals(named):
        needed = math.ceil(required_digits(problem, named) * math.log2(10))
        with ctx.workprec(needed + 128):
            sharper = settle(problem, named, shared=False) if _BITS < needed < _MOST_BITS else None
        if sharper is not None:
            yield sharper
