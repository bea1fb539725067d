"""What a row says about a solution: its size, its typeset form, and its values at fixed points."""

from __future__ import annotations

import re

import numpy as np
import sympy as sp
from sympy.printing.latex import greek_letters_set

from ses_ray.operators.arrays import evaluate, to_float
from ses_ray.problem.model import Problem, Solution
from ses_ray.results.export import latex_text

_FINGERPRINT_POINTS = 8
_DISTANCE_POINTS = 256


def complexity(solution: Solution) -> int:
    return sum(1 for expression in solution.values() for _ in sp.preorder_traversal(expression))


def latex(problem: Problem, solution: Solution) -> str:
    names = {variable: _latex_name(variable.name) for variable in problem.variables}
    return r",\quad ".join(
        f"{_latex_name(unknown.name)} = {sp.latex(solution[unknown.name], symbol_names=names)}"
        for unknown in problem.unknowns
    )


def _latex_name(name: str) -> str:
    """A word is set upright, apart and as written: SymPy would read `xabs` as `|x|` and `speed` as a product."""
    match = re.fullmatch(r"([A-Za-z]+)(\d+|_[A-Za-z0-9]+)?", name)
    if match and (len(match[1]) == 1 or match[1].lower() in greek_letters_set):
        return str(sp.latex(sp.Symbol(name)))
    return rf"\,\mathrm{{{latex_text(name)}}}"


def box(problem: Problem) -> np.ndarray:
    """The domain as `[variable, (low, high)]`."""
    return np.array([[to_float(end) for end in ends] for ends in problem.domain.values()]).reshape(-1, 2)


def fingerprint(problem: Problem, solution: Solution) -> list[list[float]] | None:
    """Each unknown's values at points that depend on the domain alone. None where a value is not finite."""
    values = _values(problem, solution, _FINGERPRINT_POINTS)
    return values.tolist() if np.isfinite(values).all() else None


def distance(problem: Problem, solution: Solution, known: Solution | None) -> float | None:
    """The largest difference relative to the largest known value, for the worst unknown that `known` gives."""
    if not known:
        return None
    ours = _values(problem, {name: solution[name] for name in known}, _DISTANCE_POINTS)
    theirs = _values(problem, known, _DISTANCE_POINTS)
    defined = np.isfinite(theirs)
    if not defined.any():
        return None
    sizes = np.abs(theirs).max(axis=1, where=defined, initial=0.0)
    gaps = np.abs(np.where(defined, ours, 0.0) - np.where(defined, theirs, 0.0)).max(axis=1)
    return float((gaps / np.where(sizes > 0, sizes, 1.0)).max())


def _values(problem: Problem, solution: Solution, count: int) -> np.ndarray:
    low, high = box(problem).T
    shares = np.random.default_rng(0).random((count if len(low) else 1, len(low)))
    shares[::4] = np.abs(np.round(shares[::4]) - 1e-3 * shares[::4])  # a boundary layer shows only near an edge
    return evaluate([solution[name] for name in sorted(solution)], problem.variables, low + (high - low) * shares)
