"""What passes between the driver and its workers. Each order is answered by one event."""

from __future__ import annotations

import json
from typing import NamedTuple

from ses_ray.options import Options
from ses_ray.outcome import SOLVED, STATUSES
from ses_ray.results.journal import Record, as_budget
from ses_ray.results.rows import unsolved_row
from ses_ray.results.schema import Row
from ses_ray.solver.task import Task


class Order(NamedTuple):
    tasks: list[Task]
    """To start in turn, after the one that is running."""
    period: float
    """Report within this many seconds, so that a slow task never holds up the rest of its group."""
    cancel: bool = False
    """Stop the task that is running, and report what it has found."""


class Ready(NamedTuple):
    restart_chunk: int


class Report(NamedTuple):
    """`records` answer the worker's first tasks. The next may be running; any others are handed back."""

    records: list[Record]
    running: float | None = None
    """For how many seconds the next task has run."""
    silent: float = 0.0
    """How long ago that task last asked whether it was cancelled."""
    fault: str | None = None
    """An error in the running task after which the process is not fit for more work."""


class Lost(NamedTuple):
    reason: str
    blame: bool = True
    """Whether a task may have caused it, as it cannot have when the whole node went away."""


Event = Ready | Report | Lost


def record(task: Task, options: Options, candidates: list[Row], restarts: list[Row]) -> Record:
    best = min(candidates, key=lambda row: (STATUSES.index(row["status"]), row["complexity"] or 0))
    return Record(
        key=task.key,
        restarts=(task.restarts.start, task.restarts.stop) if task.restarts else (),
        attempt=task.attempt,
        budget=0.0 if task.spare else as_budget(options.time_limit),
        status=best["status"],
        solution=best["solution"] if best["status"] in SOLVED else None,
        rows=json.dumps([candidates, restarts]),
    )


def failure(task: Task, options: Options, message: str, seconds: float) -> Record:
    lost = task.restarts or [task.attempt]
    row = {"problem": task.spec["name"], "seed": int(options.seed), "status": "failed", "seconds": seconds / len(lost)}
    restarts = [row | {"restart": restart} for restart in lost]
    return record(task, options, [unsolved_row(task.spec, "failed", message, seconds)], restarts)
