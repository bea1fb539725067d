"""A problem as the solver sees it: no name, tags or known solution."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import sympy as sp

if TYPE_CHECKING:
    import numpy as np

Range = tuple[sp.Expr, sp.Expr]
Solution = Mapping[str, sp.Expr]
"""An expression for each unknown, by name, in that unknown's arguments."""


@dataclass(frozen=True)
class Unknown:
    """A function of `args`, or a constant where there are none. Only a constant has `bounds`."""

    name: str
    args: tuple[sp.Symbol, ...] = ()
    bounds: Range | None = None


@dataclass(frozen=True)
class Probe:
    """One use of an unknown in a relation: `u_x(0, t)` has `orders=(1, 0)` and `at=(0, t)`."""

    symbol: sp.Symbol
    unknown: Unknown
    orders: tuple[int, ...]
    at: tuple[sp.Expr, ...]

    def of(self, expression: sp.Expr) -> sp.Expr:
        """The probe's value when the unknown is `expression`, by plain substitution."""
        for variable, order in zip(self.unknown.args, self.orders, strict=True):
            if order:
                expression = expression.diff(variable, order)
        return expression.xreplace(dict(zip(self.unknown.args, self.at, strict=True)))


@dataclass(frozen=True)
class Relation:
    """`left = right`, in the domain's variables and the probes' symbols, with parameters put in."""

    text: str
    left: sp.Expr
    right: sp.Expr
    probes: tuple[Probe, ...]
    guards: tuple[sp.Expr, ...] = ()
    """Parts as typed that must be real and finite, such as the `1/x` of `x/x`, which SymPy would cancel."""

    @property
    def residual(self) -> sp.Expr:
        return self.left - self.right


@dataclass(frozen=True, eq=False)
class Data:
    """Measured values of one unknown: `inputs` has a column for each of its arguments."""

    unknown: Unknown
    inputs: np.ndarray
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    """Variables and probes are `Symbol(name, real=True)`, and every number is exact."""

    unknowns: tuple[Unknown, ...]
    domain: Mapping[sp.Symbol, Range] = field(default_factory=dict)
    equations: tuple[Relation, ...] = ()
    conditions: tuple[Relation, ...] = ()
    ansatz: tuple[Solution, ...] = ()
    """Starting forms, for some or all unknowns. Any symbol outside `domain` is a free constant."""
    data: tuple[Data, ...] = ()
    parameters: Mapping[str, sp.Expr] = field(default_factory=dict)
    """Already put into the relations. Kept because their names hide built-in ones in a solution's text."""

    @property
    def variables(self) -> tuple[sp.Symbol, ...]:
        return tuple(self.domain)

    @property
    def relations(self) -> tuple[Relation, ...]:
        return self.equations + self.conditions


@dataclass(frozen=True, eq=False)
class Entry:
    """A problem with what a suite says about it. Only `problem` goes to the solver."""

    name: str
    problem: Problem
    reference: Solution | None = None
    tags: tuple[str, ...] = ()
    source: str | None = None
    parameters: Mapping[str, str] = field(default_factory=dict)
    """As typed."""
    notes: tuple[str, ...] = ()
    """What the user should know about how it was read: defaults taken, rows dropped, too few conditions."""
