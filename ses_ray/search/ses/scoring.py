"""How well trained networks do on points and rows that they were not trained on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ses_ray.core.collocation import Collocation
from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.core.training import Trainer
from ses_ray.problem.model import Data, Problem
from ses_ray.search.ses.points import table_block

_CHECK_POINTS = 256
_MOST_HELD_OUT = 10_000


def hold_out(problem: Problem) -> tuple[Problem, Problem]:
    """The problem to train on, and the one to check on, with a fifth of each table. A tiny table serves both."""

    def split(table: Data) -> list[Data]:
        rows = np.random.default_rng(0).permutation(len(table.values))
        count = min(len(rows) // 5, _MOST_HELD_OUT)
        parts = (rows[count:], rows[:count] if count else rows)
        return [Data(table.unknown, table.inputs[part], table.values[part]) for part in parts]

    pairs = [split(table) for table in problem.data]
    training, checking = (replace(problem, data=tuple(pair[side] for pair in pairs)) for side in (0, 1))
    return training, checking


def misfits(networks: Sequence[Network], problem: Problem, trainer: Trainer) -> list[float]:
    """As `Candidate.misfit`: with tables, the largest of their normalised RMS errors."""
    if not problem.data:
        return trainer.misfits(networks, Collocation(problem).residual(_CHECK_POINTS, np.random.default_rng(0)))
    errors = []
    for table in problem.data:
        fits = trainer.fit(networks, Residual([table_block(problem, table, slice(None))]), Effort(steps=0))
        errors.append(np.sqrt([fit.loss for fit in fits]) / (table.values.std() or abs(table.values[0]) or 1.0))
    return np.max(errors, 0).tolist()
