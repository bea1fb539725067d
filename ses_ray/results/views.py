"""The numbers behind the plots of a solution, for the report and for Matplotlib alike."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import starmap

import numpy as np
import sympy as sp

from ses_ray.operators.arrays import evaluate
from ses_ray.problem.model import Data, Problem, Relation, Solution
from ses_ray.problem.printing import signature
from ses_ray.results.measures import box
from ses_ray.verify.trees import derivative, put

_POINTS_ALONG = {1: 400, 2: 40}
_MOST_DOTS = 300
_MOST_OF_A_KIND = 6


@dataclass(frozen=True, eq=False)
class View:
    """A curve `values[x]` or a heat map `values[y, x]`, at the centres of even cells, and any `dots[(x, y), :]`."""

    title: str
    labels: tuple[str, ...]
    ranges: np.ndarray | None = None
    values: np.ndarray | None = None
    dots: np.ndarray | None = None


def views(problem: Problem, solution: Solution) -> list[View]:
    """Each unknown function, then what is left of each equation and each table. Constants alone have no view."""
    shown = []
    for unknown in [unknown for unknown in problem.unknowns if unknown.args][:_MOST_OF_A_KIND]:
        plane = _Plane(problem, unknown.args)
        (values,) = evaluate([solution[unknown.name]], problem.variables, plane.points)
        tables = [data for data in problem.data if data.unknown == unknown and len(unknown.args) == 1]
        dots = np.stack([_thinned(tables[0].inputs)[:, 0], _thinned(tables[0].values)]) if tables else None
        shown.append(plane.view(signature(unknown), values, dots))
    if problem.variables:
        plane = _Plane(problem, problem.variables)
        for equation in problem.equations[:_MOST_OF_A_KIND]:
            shown.append(plane.view(f"Residual of {equation.text}", _residual(equation, solution, problem, plane)))
    return shown + [_misfit(data, solution) for data in problem.data]


class _Plane:
    """A grid over the first two of `variables`, with the others in the middle of their ranges."""

    def __init__(self, problem: Problem, variables: tuple[sp.Symbol, ...]) -> None:
        ends = box(problem)
        middle = ends.mean(axis=1)
        places = [problem.variables.index(variable) for variable in variables]
        self.labels = tuple(variable.name for variable in variables[:2])
        self.ranges = ends[places[:2]]
        count = _POINTS_ALONG[len(self.ranges)]
        grids = np.meshgrid(*(low + (high - low) * (np.arange(count) + 0.5) / count for low, high in self.ranges))
        self.shape = grids[0].shape
        self.points = np.tile(middle, (grids[0].size, 1))
        self.points[:, places[:2]] = np.stack([grid.ravel() for grid in grids], axis=1)
        self.fixed = [(problem.variables[place].name, middle[place]) for place in places[2:]]

    def view(self, title: str, values: np.ndarray, dots: np.ndarray | None = None) -> View:
        if self.fixed:
            title += " at " + ", ".join(starmap("{} = {:.3g}".format, self.fixed))
        return View(title, self.labels, self.ranges, values.reshape(self.shape), dots)


def _residual(equation: Relation, solution: Solution, problem: Problem, plane: _Plane) -> np.ndarray:
    """The left side less the right, in double precision: an exact solution leaves rounding."""
    uses = []
    for probe in equation.probes:
        slope = derivative(solution[probe.unknown.name], probe.unknown.args, probe.orders)
        uses.append(put(slope, dict(zip(probe.unknown.args, probe.at, strict=True))))
    inputs = np.hstack([plane.points, evaluate(uses, problem.variables, plane.points).T])
    symbols = [*problem.variables, *(probe.symbol for probe in equation.probes)]
    return np.asarray(evaluate([equation.residual], symbols, inputs)[0])


def _misfit(data: Data, solution: Solution) -> View:
    name = data.unknown.name
    (fitted,) = evaluate([solution[name]], data.unknown.args, _thinned(data.inputs))
    return View("Residual of the data", (f"fitted {name}",), dots=np.stack([fitted, _thinned(data.values) - fitted]))


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_DOTS)).astype(int)]
