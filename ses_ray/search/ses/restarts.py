"""The three phases of the recipe, for a chunk of restarts at a time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from ses_ray.core.collocation import Collocation
from ses_ray.core.network import Network
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.problem.model import Problem
from ses_ray.recipe import SesRecipe
from ses_ray.search.ses.epoch import Epochs
from ses_ray.search.ses.model import Model
from ses_ray.search.ses.points import Points
from ses_ray.search.state import Candidate

_CPU_CHUNK, _GPU_CHUNK = 8, 256


class Stage(NamedTuple):
    epochs: int
    rate: float
    l1: float = 0.0
    keep: int | None = None
    """How many weights of each unknown outlast the stage, if it ends in pruning."""


def chunk(device: str | torch.device) -> int:
    """How many restarts train together."""
    return _CPU_CHUNK if torch.device(device).type == "cpu" else _GPU_CHUNK


def stages(recipe: SesRecipe, weights: int, floor: int) -> Iterator[Stage]:
    """For a network that starts with `weights` and ends with `floor` of them."""
    yield Stage(recipe.fit_epochs, recipe.learning_rate)
    left = recipe.prune_epochs
    while left >= recipe.prune_period and weights > floor and recipe.prune_share:
        left, weights = left - recipe.prune_period, max(floor, weights - math.ceil(recipe.prune_share * weights))
        yield Stage(recipe.prune_period, recipe.learning_rate, recipe.l1, weights)
    yield Stage(left, recipe.learning_rate, recipe.l1)
    yield Stage(recipe.tune_epochs, recipe.tune_rate)


@torch.inference_mode()
def train(
    collocation: Collocation, options: Options, restarts: range, device: torch.device, deadline: Deadline
) -> list[Network]:
    """One batch. Its restarts differ in their first weights, and share each epoch's points."""
    problem, recipe = collocation.problem, options.ses
    model = Model(problem, recipe, options.operators)
    points = Points(collocation, recipe, np.random.default_rng([options.seed, 0]), device)
    first = np.stack([model.initial(np.random.default_rng([options.seed, 1, restart])) for restart in restarts])
    state = points.coordinates.new_zeros(3, len(restarts), first.shape[1] + 1)
    state[0, :, :-1] = torch.as_tensor(first, dtype=state.dtype, device=device)
    functions = max(1, sum(bool(unknown.args) for unknown in problem.unknowns))
    floor = max(recipe.min_weights, recipe.weights_per_condition * len(problem.conditions) // functions)
    plan = list(stages(recipe, max(own.stop - own.start for own in model.owners), floor))
    networks, left = [model.dense] * len(restarts), sum(stage.epochs for stage in plan)
    epochs = Epochs(networks, state, 0, points, recipe.clip)
    for stage in plan:
        if stage.epochs:
            epochs.run(stage.epochs, stage.rate, stage.l1, deadline.within(deadline.left * stage.epochs / left))
        left -= stage.epochs
        if stage.keep is not None:
            contributions = epochs.contributions(deadline.within(deadline.left / 8))
            networks = [model.pruned(_best(row, model.owners, stage.keep)) for row in contributions]
            epochs = Epochs(networks, state, epochs.adam.steps, points, recipe.clip)
    return [
        model.extract(network.map_weights(lambda number, values=values: values[int(number)]))  # type: ignore[misc]
        for network, values in zip(networks, state[0].tolist(), strict=True)
    ]


def _best(contributions: np.ndarray, owners: list[slice], keep: int) -> np.ndarray:
    active = np.zeros(len(contributions), bool)
    for own in owners:
        active[own][np.argsort(-contributions[own], kind="stable")[:keep]] = True
    return active & (contributions > -np.inf)


def train_restarts(
    problem: Problem, options: Options, restarts: range, trainer: Trainer, deadline: Deadline
) -> list[Candidate]:
    """A candidate for each restart. If `deadline` leaves too little time, every stage shrinks in proportion."""
    collocation, size = Collocation(problem), chunk(trainer.device)
    starts = range(restarts.start - restarts.start % size, restarts.stop, size)
    networks: list[Network] = []
    for done, start in enumerate(starts):
        # Rounding depends on the batch, so a restart always trains beside the same others.
        together = range(start, min(start + size, max(options.restarts or 0, restarts.stop)))
        trained = train(
            collocation, options, together, trainer.device, deadline.within(deadline.left / (len(starts) - done))
        )
        networks += [network for restart, network in zip(together, trained, strict=True) if restart in restarts]
    check = Points(collocation, replace(options.ses, precision=64), np.random.default_rng(0), trainer.device).residual
    return [Candidate(*pair, "ses") for pair in zip(networks, trainer.misfits(networks, check), strict=True)]
