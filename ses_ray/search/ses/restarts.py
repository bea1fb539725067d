"""The three phases of the recipe, for a chunk of restarts at a time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from ses_ray.core.network import Network
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.problem.model import Problem
from ses_ray.recipe import SesRecipe
from ses_ray.search.ses.epoch import Epochs
from ses_ray.search.ses.model import Model
from ses_ray.search.ses.points import Points
from ses_ray.search.ses.scoring import hold_out, misfits
from ses_ray.search.state import Candidate

_CPU_CHUNK, _GPU_CHUNK = 8, 256
_PRUNING_SHARE = 1 / 16
"""Of the time left, for measuring the weights' contributions once."""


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
    counts = [weights]
    while counts[-1] > floor and recipe.prune_share and recipe.prune_epochs:
        counts.append(max(floor, counts[-1] - math.ceil(recipe.prune_share * counts[-1])))
    period = min(recipe.prune_period, recipe.prune_epochs // len(counts))
    yield Stage(recipe.fit_epochs, recipe.learning_rate)
    yield from (Stage(period, recipe.learning_rate, recipe.l1, count) for count in counts[1:])
    yield Stage(recipe.prune_epochs - period * (len(counts) - 1), recipe.learning_rate, recipe.l1)
    yield Stage(recipe.tune_epochs, recipe.tune_rate)


def weight_floor(problem: Problem, recipe: SesRecipe) -> int:
    """For each unknown. More conditions take more weights to meet."""
    functions = max(1, sum(bool(unknown.args) for unknown in problem.unknowns))
    return max(recipe.min_weights, recipe.weights_per_condition * len(problem.conditions) // functions)


@torch.inference_mode()
def train(
    problem: Problem, options: Options, restarts: range, device: torch.device, deadline: Deadline
) -> list[Network]:
    """One batch. Its restarts differ in their first weights, and share each epoch's points."""
    recipe = options.ses
    model = Model(problem, recipe, options.operators)
    points = Points(problem, recipe, np.random.default_rng([options.seed, 0]), device)
    first = np.stack([model.initial(np.random.default_rng([options.seed, 1, restart])) for restart in restarts])
    state = points.coordinates.new_zeros(3, len(restarts), first.shape[1] + 1)
    state[0, :, :-1] = torch.as_tensor(first, dtype=state.dtype, device=device)
    plan = list(stages(recipe, max(own.stop - own.start for own in model.owners), weight_floor(problem, recipe)))
    networks, left = [model.dense] * len(restarts), sum(stage.epochs for stage in plan)
    start = partial(Epochs, state=state, points=points, clip=recipe.clip, protected=options.operators is not None)
    epochs = start(networks, steps=0)
    for stage in plan:
        if stage.epochs:
            epochs.run(stage.epochs, stage.rate, stage.l1, deadline.within(deadline.left * stage.epochs / left))
        left -= stage.epochs
        if stage.keep is not None:
            contributions = epochs.contributions(deadline.within(_PRUNING_SHARE * deadline.left))
            networks = [model.pruned(row, stage.keep) for row in contributions]
            epochs = start(networks, steps=epochs.adam.steps)
    return [model.extract(network, values) for network, values in zip(networks, state[0].tolist(), strict=True)]


def train_restarts(
    problem: Problem, options: Options, restarts: range, trainer: Trainer, deadline: Deadline
) -> list[Candidate]:
    """A candidate for each restart. If `deadline` leaves too little time, every stage shrinks in proportion."""
    training, checking = hold_out(problem)
    size, networks = chunk(trainer.device), []
    starts = range(restarts.start - restarts.start % size, restarts.stop, size)
    # Rounding depends on the batch, so a restart trains beside the same others whichever of them are asked for.
    trained = range(options.restarts) if options.restarts and deadline.left == math.inf else restarts
    for done, start in enumerate(starts):
        together = range(max(start, trained.start), min(start + size, max(trained.stop, restarts.stop)))
        batch = train(
            training, options, together, trainer.device, deadline.within(deadline.left / (len(starts) - done))
        )
        networks += [network for restart, network in zip(together, batch, strict=True) if restart in restarts]
    return [Candidate(*pair, "ses") for pair in zip(networks, misfits(networks, checking, trainer), strict=True)]
