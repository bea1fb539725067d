"""`A*sin(z + phase)` or `a*sin(z) + b*cos(z)`: whichever has the constants that can be named."""

from __future__ import annotations

from collections import defaultdict
from functools import partial

import sympy as sp
from flint import arb

from ses_ray.problem.model import Solution
from ses_ray.verify.constants.clean import multiply_out, normalise, split_wave
from ses_ray.verify.constants.namer import Namer
from ses_ray.verify.constants.template import ball, decimal, everywhere
from ses_ray.verify.tidy.identities import linearised

_PAIRS = {function: pair for pair in ((sp.sin, sp.cos), (sp.sinh, sp.cosh)) for function in pair}


def rephase(namer: Namer, solution: Solution) -> Solution:
    """A product of waves in several variables comes together one variable at a time."""
    for _ in namer.problem.variables[:3]:
        before, solution = solution, everywhere(everywhere(solution, _merge_waves), partial(_name_phase, namer))
        if solution == before:
            break
        solution = normalise(solution)
    return solution


def without_rival_phases(solution: Solution) -> Solution | None:
    """A sum of single waves with decimal weights, if constants such as `tan(1)` may only undo rival phases."""
    calls = set().union(*(value.atoms(sp.sin, sp.cos, sp.tan) for value in solution.values()))
    constants = {call: decimal(ball(call)) for call in calls if call.is_number}
    angles = {call.args[0] for call in calls if call not in constants}
    parts = [part for angle in angles for part in sp.Add.make_args(angle) if not part.is_number]
    if not constants or len(parts) == len(set(parts)):
        return None
    sums = multiply_out({name: value.xreplace(constants) for name, value in solution.items()})
    singles = {name: sp.Add(*map(linearised, sp.Add.make_args(value))) for name, value in sums.items()}
    return multiply_out({name: value.replace(_is_wave, _unphased) for name, value in singles.items()})


def _is_wave(part: sp.Expr) -> bool:
    return isinstance(part, (sp.sin, sp.cos)) and not part.is_number


def _unphased(wave: sp.Expr) -> sp.Expr:
    phase, angle = wave.args[0].as_independent(*wave.free_symbols, as_Add=True)
    return wave if phase == 0 else split_wave(wave.func, decimal(ball(phase)), angle)


def _name_phase(namer: Namer, call: sp.Expr) -> sp.Expr:
    """A phase often only undoes what the rest of the argument is worth at a condition."""
    if not call.is_Function:
        return call
    phase, angle = call.args[-1].as_coeff_Add()
    if not phase.is_Float or angle.has(sp.Float):
        return call
    origins = namer.at_anchors(angle) or [sp.S.Zero]
    if (name := namer.combination(ball(phase), origins)) is not None:
        return call.func(*call.args[:-1], angle + name)
    if call.func not in _PAIRS:
        return call
    odd, even = _PAIRS[call.func]
    splits = []
    for origin in origins:
        first, second = _weights(call.func, ball(phase) + namer.value(origin))
        ratio = namer.compound(second / first)
        splits.append(
            decimal(first) * (odd(angle - origin) + (ratio or decimal(second / first)) * even(angle - origin))
        )
        if ratio:
            return splits[-1]
    return splits[0]


def _weights(wave: type[sp.Function], phase: arb) -> tuple[arb, arb]:
    """Of the odd and the even wave of `z`, in `wave(z + phase)`."""
    odd, even = (getattr(phase, function.__name__)() for function in _PAIRS[wave])
    return (-odd, even) if wave is sp.cos else (odd, even) if wave is sp.cosh else (even, odd)


def _merge_waves(part: sp.Expr) -> sp.Expr:
    """`a*sin(z) + b*cos(z)` as one sine with a phase, unless both weights are exact."""
    if not part.is_Add:
        return part
    groups: dict[tuple[sp.Expr, sp.Expr], dict[type, tuple[sp.Expr, sp.Expr]]] = defaultdict(dict)
    for term in part.args:
        weight, rest = term.as_independent(*term.free_symbols, as_Add=False)
        for wave in sp.Mul.make_args(rest):
            if isinstance(wave, (sp.sin, sp.cos)) and not wave.has(sp.Float):
                groups[wave.args[0], rest / wave][wave.func] = weight, term
    terms = list(part.args)
    for (angle, rest), pair in groups.items():
        if len(pair) == 2 and all(term in terms for _, term in pair.values()):
            (a, sine), (b, cosine) = pair[sp.sin], pair[sp.cos]
            if a.has(sp.Float) or b.has(sp.Float):
                phase = (ball(b) / ball(a)).atan()
                terms = [term for term in terms if term not in (sine, cosine)]
                terms.append(decimal(ball(a) / phase.cos()) * rest * sp.sin(angle + decimal(phase)))
    return sp.Add(*terms)
