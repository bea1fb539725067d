"""From a trained expression to a verdict: clean, refine, name the constants, tidy, and judge what is printed."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterator
from functools import partial

import sympy as sp
from flint import arb, ctx

from ses_ray.deadline import Deadline, Result
from ses_ray.outcome import SOLVED, Verdict
from ses_ray.problem.model import Problem, Solution
from ses_ray.verify.constants.clean import clean, multiply_out, normalise
from ses_ray.verify.constants.faint import span, with_faint_terms
from ses_ray.verify.constants.namer import Namer
from ses_ray.verify.constants.naming import Step, derived_stages, snap, stages, without_long_names
from ses_ray.verify.constants.phases import without_rival_phases
from ses_ray.verify.constants.refine import Ending
from ses_ray.verify.constants.settle import settle
from ses_ray.verify.constants.template import Template, has_decimals
from ses_ray.verify.proof import judge, measure_residual, required_digits
from ses_ray.verify.signs import unfolded
from ses_ray.verify.tidy.shorten import tidy
from ses_ray.verify.tidy.size import nodes

_LOG = logging.getLogger(__name__)
_STEP_SECONDS = 5.0
_BITS, _MOST_BITS = 640, 1 << 16
_BOLD_NOISE, _CAUTIOUS_NOISE = 1e-5, 1e-10
_SNAPS = ((37, 10**6), (17, 500), (38, 10**9))
"""How many bits of a trained decimal to trust, and how long a fraction that justifies."""
_HIDING_BITS, _HIDDEN_RESIDUAL = 20, 1e-8


def certify(
    problem: Problem, trained: Solution, deadline: Deadline, functions: frozenset[str] | None = None
) -> Verdict:
    """The best verdict that `trained` leads to in time. Tidying brings in only `functions`; None allows all."""
    trained = {name: sp.S(value) for name, value in trained.items()}

    def first_solved(start: Solution) -> Verdict | None:
        judged: list[Solution] = []
        for proposal in _Proposals(problem, start, deadline):
            # A proof may go through in one spelling only.
            for form in (_in_time(partial(_printed, problem, functions), proposal, deadline), proposal):
                if form in judged:
                    break
                judged.append(form)
                verdict = judge(problem, form, deadline)
                if verdict.status in SOLVED:
                    return verdict
                if _HIDDEN_RESIDUAL < verdict.residual < math.inf:
                    break
        return None

    def plainer(verdict: Verdict) -> Verdict:
        start = without_rival_phases(verdict.solution)
        other = start and first_solved(start)
        rivals = [verdict, other] if other and other.status == "exact" else [verdict]
        return min(rivals, key=lambda rival: sum(map(nodes, rival.solution.values())))

    with ctx.workprec(_BITS):
        solved = None if problem.data else _attempt(partial(first_solved, trained), deadline)
        solved = solved and (_attempt(partial(plainer, solved), deadline, deadline.left / 3) or solved)
    return solved or judge(problem, trained, deadline)


def _printed(problem: Problem, functions: frozenset[str] | None, solution: Solution) -> Solution:
    """Tidy, and without an `Abs` whose argument keeps one sign on the domain."""
    short = tidy(solution, functions)
    if has_decimals(short):  # decimals that met may have left a plain number
        short = snap(Namer.for_refined(problem), short)
    if not any(value.has(sp.Abs) for value in short.values()):
        return short
    plain = {name: unfolded(value, problem.domain) or value for name, value in short.items()}
    return tidy({name: value.doit() for name, value in plain.items()}, functions)


def _attempt(work: Callable[[], Result], deadline: Deadline, seconds: float = math.inf) -> Result | None:
    """None if time runs out, or if SymPy trips over the expression: that costs one proposal, not the search."""
    try:
        with ctx.workprec(ctx.prec):
            return deadline.within(seconds).attempt(work)
    except Exception:
        _LOG.debug("a step of certification failed", exc_info=True)
        return None


def _in_time(step: Step, solution: Solution, deadline: Deadline) -> Solution:
    """A step that only improves a solution leaves most of the time for judging it."""
    return _attempt(partial(step, solution), deadline, min(deadline.left / 3, _STEP_SECONDS)) or solution


class _Proposals:
    """Solutions for the judge, the likeliest and cheapest first."""

    def __init__(self, problem: Problem, trained: Solution, deadline: Deadline) -> None:
        self._problem, self._trained, self._deadline = problem, trained, deadline
        self._tried: list[object] = []
        self._ending: Ending | None = None

    def __iter__(self) -> Iterator[Solution]:
        problem, trained = self._problem, self._trained
        bold = clean(problem, trained, arb(_BOLD_NOISE))
        yield from self._from(snap(Namer(problem, *_SNAPS[0]), bold), shared=True)
        yield from self._from(bold, shared=True)
        yield from self._from(normalise(trained))
        # Where that stalled with every decimal free, fewer free decimals will stall too.
        refine = self._ending is not Ending.STALLED
        for cleaned in (bold, clean(problem, trained, arb(_CAUTIOUS_NOISE))) if refine else (bold,):
            for accuracy in _SNAPS:
                yield from self._from(snap(Namer(problem, *accuracy), cleaned), shared=True, refine=refine)
            if refine:
                yield from self._from(cleaned, shared=True)
                yield from self._from(clean(problem, multiply_out(cleaned), arb(_CAUTIOUS_NOISE)))
        bits = span(problem, bold)
        if _HIDING_BITS < bits < _MOST_BITS / 3 and measure_residual(problem, trained) < _HIDDEN_RESIDUAL:
            ctx.prec = _BITS + int(3 * bits)
            yield from self._from(with_faint_terms(problem, bold))

    def _from(self, start: Solution, *, shared: bool = False, refine: bool = True) -> Iterator[Solution]:
        decimals = len(Template.of(start, shared=shared).symbols)
        if (start, decimals) in self._tried or (decimals and not refine):
            return
        self._tried.append((start, decimals))
        refined = settle(self._problem, start, shared=shared) if decimals else start
        if isinstance(refined, Ending):
            self._ending = refined
            return
        self._ending = None
        named = self._named(refined, stages)
        yield without_long_names(named) if has_decimals(named) else named
        if has_decimals(named):
            needed = math.ceil(required_digits(self._problem, named) * math.log2(10))
            with ctx.workprec(needed + 128):
                sharper = settle(self._problem, named) if _BITS < needed < _MOST_BITS else Ending.LOST
            if not isinstance(sharper, Ending):
                yield sharper
        elif decimals and not has_decimals(derived := self._named(refined, derived_stages)):
            yield derived

    def _named(self, solution: Solution, steps: Callable[[Namer], Iterator[Step]]) -> Solution:
        for step in steps(Namer.for_refined(self._problem)):
            if has_decimals(solution):
                solution = _in_time(step, solution, self._deadline)
        return solution
