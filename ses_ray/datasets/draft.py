"""A problem built backwards from its solution."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import sympy as sp

from ses_ray.datasets.draw import Draw
from ses_ray.datasets.notation import probe_text, to_text
from ses_ray.verify import trees

x, y, z, t = sp.symbols("x y z t")
Number: TypeAlias = sp.Expr | int


class Draft:
    def __init__(self) -> None:
        self.fields: list[Field] = []
        self.domain: dict[str, tuple[Number, Number]] = {}
        self.equations: list[str] = []
        self.conditions: list[str] = []
        self.values: dict[sp.Symbol, Callable[[], sp.Expr]] = {}
        """What each use of an unknown is, for the known solution. Most are never needed."""

    def function(self, name: str, solution: sp.Expr, box: dict[sp.Symbol, tuple[Number, Number]]) -> Field:
        self.domain |= {variable.name: ends for variable, ends in box.items()}
        self.fields.append(Field(self, name, solution, box))
        return self.fields[-1]

    def constant(self, name: str, solution: sp.Expr, bounds: tuple[Number, Number] | None = None) -> sp.Symbol:
        if bounds:
            self.domain[name] = bounds
        return self.function(name, solution, {})()

    def equation(self, left: sp.Expr, right: Number | None = None) -> None:
        """Without a right side, it gets the forcing that makes the solution fit."""
        self.equations.append(self._relation(left, right))

    def condition(self, *lefts: sp.Expr) -> None:
        self.conditions += [self._relation(left, None) for left in lefts]

    def _relation(self, left: sp.Expr, right: Number | None) -> str:
        if right is None:
            right = left.xreplace({use: self.values[use]() for use in left.free_symbols & self.values.keys()})
        terms = sorted(left.as_ordered_terms(), key=self._place)
        return f"{' + '.join(map(to_text, terms)).replace('+ -', '- ')} = {to_text(right)}"

    def _place(self, term: sp.Expr) -> tuple[bool, int, str]:
        """Terms print as in a textbook: time derivatives first, then higher derivatives."""
        uses = [use.name for use in term.free_symbols & self.values.keys()]
        places = (("_t" not in use, -use.count("'") - len(use.partition("_")[2]), use) for use in uses)
        return min(places, default=(True, 1, ""))

    def spec(self) -> dict:
        return {
            "unknowns": [field.signature for field in self.fields],
            "domain": {name: [to_text(end) for end in ends] for name, ends in self.domain.items()},
            "equations": self.equations,
            "conditions": self.conditions,
            "reference": {field.name: to_text(field.solution) for field in self.fields},
        }


@dataclass
class Field:
    """An unknown. `u()`, `u(x, x)` and `u(x, t=0)` are the symbols `u`, `u_xx` and `u_x(x, 0)`."""

    draft: Draft
    name: str
    solution: sp.Expr
    box: dict[sp.Symbol, tuple[Number, Number]]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(variable.name for variable in self.box)})" if self.box else self.name

    def __call__(self, *by: sp.Symbol, **at: Number) -> sp.Symbol:
        place = {variable: sp.S(at.get(variable.name, variable)) for variable in self.box}
        use = sp.Symbol(probe_text(self.name, list(place), [by.count(v) for v in place], list(place.values())))
        self.draft.values[use] = lambda: reduce(trees.slope, by, self.solution).doit().xreplace(place)
        return use

    def start(self, variable: sp.Symbol, order: int = 1) -> None:
        """The initial conditions of an equation of this order in `variable`."""
        at = {variable.name: self.box[variable][0]}
        self.draft.condition(*(self(*[variable] * n, **at) for n in range(order)))

    def edges(self, *variables: sp.Symbol, slope: bool = False) -> None:
        """Dirichlet conditions at both ends of each variable, or Neumann ones."""
        self.draft.condition(*(self(*[v] * slope, **{v.name: end}) for v in variables for end in self.box[v]))


@dataclass(frozen=True)
class Family:
    name: str
    tags: tuple[str, ...]
    build: Callable[[Draft, Draw], None]


FAMILIES: dict[str, Family] = {}


def family(*tags: str) -> Callable[[Callable[[Draft, Draw], None]], None]:
    """Register a builder under its own name. Its docstring says why the solution is unique."""

    def register(build: Callable[[Draft, Draw], None]) -> None:
        name = build.__name__.replace("_", "-")
        FAMILIES[name] = Family(name, tags, build)

    return register
