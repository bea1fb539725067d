"""What an actor does with a task: a spec goes in, rows come out. It runs as well without Ray."""

from __future__ import annotations

import socket
from collections.abc import Callable
from dataclasses import replace

import torch

from ses_ray.options import Options
from ses_ray.problem import ProblemError, parse_solution, parse_spec
from ses_ray.problem.model import Problem, Solution
from ses_ray.results.rows import outcome_rows, unsolved_row
from ses_ray.results.schema import Row
from ses_ray.solver.solver import Solver, restart_chunk
from ses_ray.solver.task import Task


class Worker:
    def __init__(self, options: Options, device: str = "cpu") -> None:
        torch.set_num_threads(1)
        self._options, self._solver, self._node = options, Solver(device), socket.gethostname()
        self.restart_chunk = restart_chunk(options, device)

    @staticmethod
    def can_use(device: str) -> bool:
        return device == "cpu" or torch.cuda.is_available()

    def solve(self, task: Task, cancelled: Callable[[], bool] = lambda: False) -> tuple[list[Row], list[Row]]:
        """Candidate rows, at least one and not yet ranked, and restart rows."""
        try:
            entry = parse_spec(task.spec)
            outcome = self._solver.solve(
                entry.problem,
                self._options if task.budget is None else replace(self._options, budget=task.budget),
                restarts=task.restarts,
                attempt=task.attempt,
                neighbour=_proposal(task.neighbour, entry.problem),
                cancelled=cancelled,
            )
        except ProblemError as error:
            return [unsolved_row(task.spec, "invalid", str(error))], []
        return outcome_rows(entry, outcome, self._node)


def _proposal(neighbour: str | None, problem: Problem) -> Solution | None:
    try:
        return parse_solution(neighbour, problem) if neighbour else None
    except ProblemError:
        return None  # named like a neighbour, but with other unknowns
