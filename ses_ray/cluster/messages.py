"""What passes between the driver and its workers. Each order is answered by one event."""

from __future__ import annotations

from typing import NamedTuple

from ses_ray.options import Options
from ses_ray.results.journal import Record, as_budget
from ses_ray.results.rows import unsolved_row
from ses_ray.results.schema import RESTARTS, Row
from ses_ray.solver.task import Task

SLICE = 0.5
"""A worker reports at least this often, in seconds, so a slow task never holds up the rest of its group."""


class Order(NamedTuple):
    tasks: list[Task]
    """To start in turn, after the one that is running."""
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
    return Record.of(
        task.key, task.restarts, 0.0 if task.spare else as_budget(options.time_limit), candidates, restarts
    )


def failure(task: Task, options: Options, message: str, seconds: float) -> Record:
    blank = dict.fromkeys(RESTARTS.names) | {"problem": task.spec["name"], "status": "failed"}
    restarts = [blank | {"restart": restart, "seed": int(options.seed)} for restart in task.restarts or ()]
    return record(task, options, [unsolved_row(task.spec, "failed", message, seconds)], restarts)
