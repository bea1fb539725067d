"""What the sources of proposals know about one problem."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.core.builder import network_of
from ses_ray.core.collocation import Collocation
from ses_ray.core.levenberg import Effort, Fit
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.operators import Operator
from ses_ray.problem.model import Problem, Solution
from ses_ray.search.clues import Clues
from ses_ray.search.numerical import Numerical, solve_numerically
from ses_ray.search.terms import Term
from ses_ray.search.vocabulary import Vocabulary

HIT = 1e-10
"""A misfit below this may be a closed form. Only the verifier can tell."""


class Candidate(NamedTuple):
    """A trained network that is worth a verdict."""

    network: Network
    misfit: float
    """Relative to the terms' size; for data, the normalised RMS error on held-out rows."""
    source: str
    estimated_error: float | None = None
    tolerance: float = 0.0
    """For data, the part of the misfit that noise explains."""


@dataclass
class Search:
    problem: Problem
    trainer: Trainer
    rng: np.random.Generator
    deadline: Deadline
    operators: tuple[str | Operator, ...] | None = None
    neighbour: Solution | None = None
    endless: bool = True
    """Whether to go on until the deadline. A restart has a fixed effort instead."""
    fits: list[Candidate] = field(default_factory=list)
    """The best networks so far, smallest first, each with a lower misfit than the one before."""
    solutions: list[Solution] = field(default_factory=list)
    """What the verifier has accepted."""

    approximations: list[Network] = field(default_factory=list)
    """Fits to `benchmark`."""
    stretch: tuple[float, float] | None = None
    """How far the solution of an ODE could be followed, if that is not the whole domain."""

    def __post_init__(self) -> None:
        self._end = self.deadline

    @property
    def seeks_all(self) -> bool:
        """An algebraic or eigenvalue problem may have several solutions, and each is wanted."""
        return any(not unknown.args for unknown in self.problem.unknowns)

    @cached_property
    def clues(self) -> Clues:
        return Clues(self.collocation)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.operators)

    @cached_property
    def collocation(self) -> Collocation:
        return Collocation(self.problem)

    @cached_property
    def residual(self) -> Residual:
        """The relations at a few points: enough to train a small network."""
        return self.collocation.residual(32 + 16 * min(len(self.problem.variables), 5), self.rng)

    @cached_property
    def fine_residual(self) -> Residual:
        """At more, and other, points: enough to choose among many terms and to check a fit."""
        return self.collocation.residual(32 + 64 * min(len(self.problem.variables), 4), self.rng)

    @cached_property
    def _numerical(self) -> Iterator[Numerical]:
        return itertools.tee(solve_numerically(self.collocation, self.rng, self._end), 1)[0]

    def numerical(self) -> Iterator[Numerical]:
        """Distinct numerical solutions of a problem in one or two variables, each computed when first asked for."""
        return copy.copy(self._numerical)

    @cached_property
    def benchmark(self) -> Numerical | None:
        """The first numerical solution, if it covers the domain."""
        found = next(self.numerical(), None)
        if found is None:
            return None
        gap = (np.abs(found.box - self.collocation.box) / self.collocation.widths[:, None]).max()
        if gap > 1e-12 and len(found.box) == 1:
            self.stretch = tuple(found.box[0].tolist())
        return found if gap <= 2e-3 else None

    def even_points(self, count: int) -> np.ndarray:
        """A grid over the domain, ends included."""
        box = self.collocation.box
        axes = [np.linspace(low, high, round(count ** (1 / len(box)))) for low, high in box]
        return np.stack(np.meshgrid(*axes), -1).reshape(-1, len(axes))

    @cached_property
    def modes(self) -> list[Term]:
        from ses_ray.search.modes import modes

        return modes(self)

    def network(self, expressions: Sequence[sp.Expr]) -> Network:
        return network_of(expressions, self.problem.variables)

    def solution(self, network: Network) -> Solution:
        names = [unknown.name for unknown in self.problem.unknowns]
        return dict(zip(names, network.expressions(self.problem.variables), strict=True))

    def fit(
        self,
        networks: Sequence[Network],
        residual: Residual | None = None,
        effort: Effort = Effort(),  # noqa: B008
    ) -> list[Fit]:
        return self.trainer.fit(networks, residual or self.residual, effort, self.deadline)

    def remember(self, candidates: Sequence[Candidate]) -> None:
        ordered, self.fits = sorted([*self.fits, *candidates], key=lambda c: (c.network.size, c.misfit)), []
        for candidate in ordered:
            if candidate.misfit < (0.8 * self.fits[-1].misfit if self.fits else np.inf):
                self.fits.append(candidate)

    def about(self, problem: Problem, deadline: Deadline | None = None) -> Search:
        """A search for a part or a special case of this problem."""
        return Search(problem, self.trainer, self.rng, deadline or self.deadline, self.operators, endless=False)


Source = Callable[[Search], Iterator[Sequence[Network] | Candidate]]
"""Yields batches of networks, the likeliest first. The caller trains them on the residual.

A solution at which floating point cannot evaluate the residual is yielded as a finished `Candidate`.
"""
