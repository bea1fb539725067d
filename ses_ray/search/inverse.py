"""Data beside equations: the constants that fit the measurements best, then a formula for the solution they give."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import sympy as sp
import torch

from ses_ray.core.network import Network
from ses_ray.core.residual import Block, Residual, value_block
from ses_ray.problem.model import Problem
from ses_ray.search.auto import run_sources
from ses_ray.search.front import best_approximations
from ses_ray.search.numerical import guesses
from ses_ray.search.population import evolve
from ses_ray.search.schedule import schedule
from ses_ray.search.spectral import Piece, Spectral
from ses_ray.search.state import Candidate, Search
from ses_ray.search.subproblems import given, pinned

_HELD_OUT = 0.2
_MOST_ROWS = 2000
_SIZES = {1: (24, 48, 96), 2: (12, 18)}
_PULLS = (30, 1, 0.03, 1e-3, 3e-5)
"""The data's weight against the equations. It leads at first, and in the end only chooses among their solutions."""
_GENERATIONS = 40


def _split(search: Search) -> tuple[list[Block], list[Block]]:
    fitted: list[Block] = []
    held: list[Block] = []
    for table in search.problem.data:
        points = np.tile(search.collocation.box.mean(1), (len(table.values), 1))
        points[:, [search.problem.variables.index(argument) for argument in table.unknown.args]] = table.inputs
        order, cut = search.rng.permutation(len(points)), int(_HELD_OUT * len(points))
        unknown, scale = search.problem.unknowns.index(table.unknown), float(table.values.std()) or 1.0
        # With a handful of rows none can be spared.
        for blocks, rows in ((fitted, order[cut * (cut > 2) :]), (held, order[: cut if cut > 2 else None])):
            at, values = (
                torch.tensor(array[rows[:_MOST_ROWS]], dtype=torch.float64) for array in (points, table.values)
            )
            blocks.append(value_block(unknown, at, values, scale))
    return fitted, held


def _estimate(search: Search, data: list[Block]) -> Piece | None:
    """The numerical solution, constants included, that is closest to the data."""
    collocation, best, best_distance = search.collocation, None, np.inf
    constants = [index for index, unknown in enumerate(search.problem.unknowns) if not unknown.args]
    for guess in itertools.islice(guesses(collocation, search.rng), 4):
        for size in _SIZES.get(len(collocation.box), ()):
            spectral, start = Spectral(collocation, collocation.box, size, data=data), guess
            for pull in _PULLS:
                piece = spectral.solve(start, constants if pull == _PULLS[0] else (), pull)
                start = piece.values
            if piece.error < 1e-6:
                break
        else:
            if len(collocation.box) not in _SIZES or not piece.error < 1e-3:
                continue
        gaps = (
            (piece.values(b.sites[0].numpy())[b.readings[0].unknown] + b.offset.numpy()) * b.weight.numpy()
            for b in data
        )
        distance = sum(np.square(gap).sum() for gap in gaps)
        if abs(distance - best_distance) < 1e-3 * distance + 1e-16:
            break
        best, best_distance = (piece, distance) if distance < best_distance else (best, best_distance)
    return best


def _forward(problem: Problem, piece: Piece) -> tuple[Problem, dict[str, sp.Expr]]:
    """The problem with the estimate's constants put in, and with its initial values where conditions were missing."""
    constants = {u.name: sp.Float(piece.coefficients[i, 0]) for i, u in enumerate(problem.unknowns) if not u.args}
    orders = [
        max((sum(p.orders) for r in problem.equations for p in r.probes if p.unknown == unknown), default=0)
        for unknown in problem.unknowns
    ]
    if len(problem.variables) == 1 and len(problem.conditions) < sum(orders):
        ((low, _),) = problem.domain.values()
        starts = [
            pinned(unknown, (k,), (low,), sp.Float(piece.values(piece.box[:, :1], [k])[index, 0]))
            for index, unknown in enumerate(problem.unknowns)
            for k in range(orders[index])
        ]
        problem = replace(problem, conditions=tuple(starts))
    for unknown in [unknown for unknown in problem.unknowns if not unknown.args]:
        problem = given(problem, unknown, constants[unknown.name])
    return replace(problem, data=()), constants


def _networks(search: Search, data: list[Block]) -> Iterator[Network]:
    piece = search.deadline.within(search.deadline.left / 2).attempt(lambda: _estimate(search, data))
    if piece is None:
        generations = itertools.islice(evolve(search, Residual([*search.residual.blocks, *data])), _GENERATIONS)
        joined = search.deadline.attempt(lambda: [fit for fits in generations for fit in fits]) or []
        yield from (fit.network for fit in sorted(joined, key=lambda fit: fit.loss)[:1])
        return
    problem, constants = _forward(search.problem, piece)
    forward = search.about(problem)
    sources = {name: source for name, source in schedule(forward).items() if name != "evolution"}
    for candidate in list(itertools.islice(run_sources(forward, sources), 1)) or best_approximations(forward)[-4:]:
        solution = {**constants, **forward.solution(candidate.network)}
        yield search.network([solution[unknown.name] for unknown in search.problem.unknowns])


def fit_with_equations(search: Search) -> Iterator[Candidate]:
    fitted, held = _split(search)
    networks, check = list(_networks(search, fitted)), Residual(held)
    if networks:
        errors = (check.evaluate(search.trainer.jets(networks, check))[0].square().sum(1) / len(held)).sqrt()
        yield from (
            Candidate(network, error, "inverse") for network, error in zip(networks, errors.tolist(), strict=True)
        )
