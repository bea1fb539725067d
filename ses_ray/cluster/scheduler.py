"""Who solves what. A state machine with no Ray, clock or storage: events go in, orders and records come out."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from ses_ray.cluster.messages import Lost, Order, Ready, Report, failure
from ses_ray.options import Options
from ses_ray.results.journal import Record
from ses_ray.solver.task import Task

News = tuple[list[Record], list[str]]
"""New records, and the keys of the problems that they finish."""
TRIES = 3
"""How often a task may kill its worker. Ten losses of its whole node count as one such try."""
_LOSSES_A_TRY = 10
_LARGEST_GROUP = 1024
GRACE = 30.0
"""A task hangs once it has run for twice its time limit and this many seconds more."""
_SILENCE = 3600.0
"""Without a time limit, a task hangs if it has not looked for a cancellation in this many seconds."""
_JOIN_AFTER = 1.0
_LONGEST_SHARE = 60.0


@dataclass
class _Worker:
    restart_chunk: int
    held: list[Task] = field(default_factory=list)
    """The task that is running, then those that wait behind it."""
    started: float = 0.0
    heard: float = 0.0
    group: int = 1
    awaited: bool = False
    """Whether its last order is still unanswered."""


@dataclass
class _Help:
    """What spare workers did for one problem."""

    joined: int = 0
    spent: float = 0.0
    solved: bool = False


class Scheduler:
    def __init__(self, tasks: Iterable[Task], options: Options, solutions: dict[str, str]) -> None:
        """`solutions` has one for each sweep that has any."""
        self._queue = deque(tasks)
        self._options, self._solutions = options, solutions
        self._open = Counter(task.key for task in self._queue)
        self._workers: dict[int, _Worker] = {}
        self._losses: dict[tuple[str, range | None], int] = {}
        self._help: dict[str, _Help] = {}
        self._chunk = 1
        self._records: list[Record] = []
        self._finished: list[str] = []

    @property
    def unfinished(self) -> Collection[str]:
        return self._open.keys()

    @property
    def idle(self) -> list[int]:
        return [name for name, worker in self._workers.items() if not worker.held]

    def demand(self, now: float, most: int) -> int:
        """How many workers could be kept busy, up to `most`."""
        wanted = sum(len(worker.held) for worker in self._workers.values())
        for task in self._queue:
            if wanted >= most:
                return most
            wanted += math.ceil(len(task.restarts) / self._chunk) if task.restarts else 1
        return min(most, wanted + sum(places for _, places in self._joinable(now)))

    def collect(self) -> News:
        news, self._records, self._finished = (self._records, self._finished), [], []
        return news

    def ready(self, name: int, ready: Ready) -> None:
        self._workers[name] = _Worker(ready.restart_chunk)
        self._chunk = ready.restart_chunk

    def orders(self, now: float) -> list[tuple[int, Order]]:
        """The next order for each worker that has answered its last and has something to do."""
        orders = []
        free = [(name, worker) for name, worker in self._workers.items() if not worker.awaited]
        spares, period = self._spare_tasks(now), report_period(len(self._workers))
        for name, worker in sorted(free, key=lambda pair: len(pair[1].held)):
            if worker.held:
                cancel = self._is_over(worker, now)
                brief = now - worker.started < period and not self._is_suspect(worker.held[0])
                tasks = self._take_group(worker) if brief else []
            else:
                cancel, worker.started, worker.heard = False, now, now
                tasks = self._take_group(worker)
                if not tasks and (spare := next(spares, None)):
                    tasks = [spare]
            worker.held += tasks
            if worker.held:
                worker.awaited = True
                orders.append((name, Order(tasks, period, cancel)))
        return orders

    def report(self, name: int, report: Report, now: float) -> None:
        worker = self._workers[name]
        finished = len(report.records)
        for task, record in zip(worker.held, report.records, strict=False):
            self._account(task, record, now - worker.started)
        kept = finished + (report.running is not None)
        self._queue.extendleft(reversed(worker.held[kept:]))
        worker.held, worker.awaited = worker.held[finished:kept], False
        worker.started, worker.heard = now - (report.running or 0.0), now - report.silent
        worker.group = min(2 * finished + 1, _LARGEST_GROUP)

    def lost(self, name: int, loss: Lost, now: float) -> None:
        """Requeue the worker's tasks. Any of them may be to blame, so from now on each runs alone."""
        worker = self._workers.pop(name, None)
        if worker is None:
            return
        weight = 0 if len(worker.held) > 1 else _LOSSES_A_TRY if loss.blame else 1
        for task in reversed(worker.held):
            losses = self._losses[task.key, task.restarts] = self._losses.get((task.key, task.restarts), 0) + weight
            if task.spare or self._help.get(task.key, _Help()).solved:
                self._close(task)
            elif losses < TRIES * _LOSSES_A_TRY:
                self._queue.appendleft(task)
            else:
                message = f"It stopped its worker {TRIES} times, the last time because {loss.reason}."
                self._account(task, failure(task, self._options, message, now - worker.started), 0.0)

    def hung(self, now: float) -> list[tuple[int, Lost]]:
        """The workers to kill."""
        hung = []
        for name, worker in self._workers.items():
            if not worker.held:
                continue
            task, limit = worker.held[0], self._time_limit(worker.held[0])
            if limit is None:
                overdue = now - worker.heard > _SILENCE
            else:
                overdue = now - worker.started > 2 * limit * len(task.restarts or [0]) + GRACE
            if overdue:
                hung.append((name, Lost(f"it hung, and was killed after {now - worker.started:.0f} s")))
        return hung

    def _time_limit(self, task: Task) -> float | None:
        return task.budget or self._options.time_limit

    def _is_suspect(self, task: Task) -> bool:
        return task.spare or (task.key, task.restarts) in self._losses

    def _take_group(self, worker: _Worker) -> list[Task]:
        group: list[Task] = []
        size = min(worker.group, len(self._queue) // len(self._workers) + 1)
        while self._queue and len(group) < size:
            suspect = self._is_suspect(self._queue[0])
            if suspect and (group or worker.held):
                break
            task = self._first_chunk(self._queue.popleft(), worker.restart_chunk)
            if task.restarts is None and task.sweep in self._solutions:
                task = task._replace(neighbour=self._solutions[task.sweep])
            group.append(task)
            if suspect:
                break
        return group

    def _first_chunk(self, task: Task, chunk: int) -> Task:
        """Chunks are aligned, so that a restart has the same companions however many workers there are."""
        if task.restarts is None:
            return task
        cut = chunk - task.restarts.start % chunk
        if rest := task.restarts[cut:]:
            self._queue.appendleft(task._replace(restarts=rest))
            self._open[task.key] += 1
        return task._replace(restarts=task.restarts[:cut])

    def _account(self, task: Task, record: Record, seconds: float) -> None:
        self._records.append(record)
        if record.solution and task.sweep:
            self._solutions[task.sweep] = record.solution
        if shared := self._help.get(task.key):
            shared.solved |= record.solution is not None
            shared.spent += seconds
        self._close(task)

    def _close(self, task: Task) -> None:
        self._open[task.key] -= 1
        if not self._open[task.key]:
            del self._open[task.key]
            self._help.pop(task.key, None)
            self._finished.append(task.key)

    def _joinable(self, now: float) -> Iterator[tuple[Task, int]]:
        """The unsolved problems with room for spare workers, who share at most half of the budget."""
        if self._options.restarts or self._options.method == "ses":
            return
        for worker in self._workers.values():
            if not worker.held or worker.held[0].spare or now - worker.started < _JOIN_AFTER:
                continue
            task = worker.held[0]
            budget, shared = self._time_limit(task) or 0.0, self._help.get(task.key, _Help())
            share = _share(budget)
            promised = shared.joined * share
            # The first worker goes on spending meanwhile, so not all that is left can be given away.
            places = math.floor(min(budget / 2 - promised, (budget - promised - now + worker.started) / 1.5) / share)
            if places > 0 and share >= _JOIN_AFTER and not shared.solved:
                yield task, places

    def _spare_tasks(self, now: float) -> Iterator[Task]:
        """One for each joinable problem, the least helped first."""
        joinable = [task for task, _ in self._joinable(now)]
        for task in sorted(joinable, key=lambda task: self._help.get(task.key, _Help()).joined):
            shared = self._help.setdefault(task.key, _Help())
            shared.joined += 1
            self._open[task.key] += 1
            attempt = task.attempt + shared.joined
            yield task._replace(spare=True, attempt=attempt, budget=_share(self._time_limit(task) or 0.0))

    def _is_over(self, worker: _Worker, now: float) -> bool:
        """Whether another worker solved its problem, or together they have spent the budget."""
        task = worker.held[0]
        if (shared := self._help.get(task.key)) is None:
            return False
        if shared.solved or task.spare:
            return shared.solved
        peers = [peer for peer in self._workers.values() if peer.held and peer.held[0].key == task.key]
        return shared.spent + sum(now - peer.started for peer in peers) >= (self._time_limit(task) or math.inf)


def report_period(workers: int) -> float:
    """A report costs the driver milliseconds, so more workers report less often."""
    return min(max(0.5, workers / 100), 5.0)


def _share(budget: float) -> float:
    return min(budget / 4, _LONGEST_SHARE)
