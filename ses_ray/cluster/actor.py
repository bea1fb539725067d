"""The actor: it solves in a thread of its own, so that it can report and be cancelled meanwhile. No Ray here."""

from __future__ import annotations

import gc
import threading
import time
import traceback
from collections import deque
from typing import TYPE_CHECKING, Any

from ses_ray.cluster import messages
from ses_ray.cluster.messages import Lost, Order, Ready, Report
from ses_ray.options import Options
from ses_ray.results.journal import Record
from ses_ray.results.rows import unsolved_row
from ses_ray.solver.task import Task

if TYPE_CHECKING:
    from ses_ray.solver.worker import Worker

NO_DEVICE = Lost("its torch cannot use the GPU")


class Actor:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: deque[Task] = deque()
        self._records: list[Record] = []
        self._solutions: dict[str | None, str] = {}
        self._started: float | None = None
        self._polled = 0.0
        self._cancel = False
        self._fault: str | None = None

    def start(self, options: Options, device: str, worker: type[Worker] | None = None) -> Ready | Lost:
        worker = worker or _real_worker()
        if not worker.can_use(device):
            return NO_DEVICE
        self._options, self._device, self._worker = options, device, worker(options, device)
        threading.Thread(target=self._work, name="ses-ray-solver", daemon=True).start()
        return Ready(self._worker.restart_chunk)

    def exchange(self, order: Order, paths: tuple[str, ...] = (), *tables: Any) -> Report:
        """Take an order, and report when it is done or its period is over. `tables` are those at `paths`."""
        loaded = dict(zip(paths, tables, strict=True))
        with self._changed:
            self._waiting.extend(_with_table(task, loaded) for task in order.tasks)
            self._cancel = order.cancel and self._started is not None
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._fault or (self._started is None and not self._waiting), order.period)
            records, self._records = self._records, []
            self._waiting.clear()
            self._solutions.clear()
            now = time.monotonic()
            running = None if self._started is None else now - self._started
            return Report(records, running, now - self._polled, self._fault)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                task = self._waiting.popleft()
                self._started = self._polled = started = time.monotonic()
                if task.sweep and task.restarts is None:  # one of this group is nearer than any the driver knew
                    task = task._replace(neighbour=self._solutions.get(task.sweep, task.neighbour))
            try:
                record = self._solve(task)
            except BaseException as error:
                reason = traceback.format_exception_only(error)[-1].strip()
                if self._device != "cpu" or isinstance(error, MemoryError):
                    return self._give_up(reason)
                message = f"The solver stopped with an error ({reason}). Try another seed or method."
                record = messages.failure(task, self._options, message, time.monotonic() - started)
            self._finish(task, record)

    def _solve(self, task: Task) -> Record:
        table = task.spec.get("data")
        if isinstance(table, Exception):
            return messages.record(task, self._options, [unsolved_row(task.spec, "invalid", str(table))], [])
        return messages.record(task, self._options, *self._worker.solve(task, self._cancelled))

    def _cancelled(self) -> bool:
        self._polled = time.monotonic()
        return self._cancel

    def _finish(self, task: Task, record: Record) -> None:
        with self._changed:
            self._records.append(record)
            self._started, self._cancel = None, False
            if record.solution:
                self._solutions[task.sweep] = record.solution
            if not self._waiting:
                self._changed.notify_all()

    def _give_up(self, reason: str) -> None:
        """After an error on a GPU, or with memory exhausted, only a new process can be trusted."""
        with self._changed:
            self._fault = reason
            self._changed.notify_all()


def _real_worker() -> type[Worker]:
    """Loads torch, which the driver never does. Modules last for good, so collecting among them only costs time."""
    gc.disable()
    from ses_ray.solver.worker import Worker

    gc.freeze()
    gc.enable()
    return Worker


def table_path(task: Task) -> str | None:
    path = task.spec.get("data")
    return path if isinstance(path, str) else None


def _with_table(task: Task, tables: dict[str, Any]) -> Task:
    path = table_path(task)
    return task._replace(spec=task.spec | {"data": tables[path]}) if path in tables else task
