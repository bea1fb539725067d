"""A pool in simulated time. A spec's `needs` is the seconds after which it is solved."""

import math
from dataclasses import dataclass, field

from scripted import rows

from ses_ray.cluster import messages
from ses_ray.cluster.loop import drive
from ses_ray.cluster.messages import Lost, Ready, Report

TICK = 0.05


@dataclass
class SimulatedWorker:
    ready_at: float
    ready: bool = False
    tasks: list = field(default_factory=list)
    records: list = field(default_factory=list)
    ran: float = 0.0
    due: float | None = None
    cancel: bool = False


class SimulatedPool:
    def __init__(self, options, size=2, chunk=4, mishap=lambda pool, worker: None):
        self.options, self.size, self.chunk, self.mishap = options, size, chunk, mishap
        self.now = 0.0
        self.workers, self.sizes, self.orders, self.calls = {}, [], [], []

    def run(self, scheduler):
        """All records, and when each problem finished."""
        records, finished = [], {}
        for new, keys in drive(scheduler, self, lambda: self.now):
            records += new
            assert not finished.keys() & keys
            finished |= dict.fromkeys(keys, self.now)
            assert self.now < 20_000
        return records, finished

    def limit(self, ready):
        return self.size

    def start(self, name):
        self.workers[name] = SimulatedWorker(self.now + 1)

    def send(self, name, order):
        worker = self.workers[name]
        assert worker.due is None
        worker.tasks += order.tasks
        worker.due, worker.cancel = self.now + order.period, order.cancel
        self.orders.append(order)

    def kill(self, name):
        del self.workers[name]

    def events(self):
        self.now += TICK
        self.sizes.append(len(self.workers))
        events = [(name, self.mishap(self, worker) or self._step(worker)) for name, worker in self.workers.items()]
        return [(name, event) for name, event in events if event]

    def _step(self, worker):
        if not worker.ready:
            worker.ready = self.now >= worker.ready_at
            return Ready(self.chunk) if worker.ready else None
        worker.ran += TICK
        while worker.tasks:
            task = worker.tasks[0]
            if task.spec["script"] == "crash":
                return Lost("it crashed")
            needs = task.spec.get("spare_needs" if task.spare else "needs", math.inf)
            seconds = min(
                needs, task.budget or self.options.time_limit or math.inf, worker.ran if worker.cancel else math.inf
            )
            if task.spec["script"] == "hang" or worker.ran < seconds:
                break
            worker.records.append(messages.record(task, self.options, *rows(task, needs <= seconds, seconds)))
            self.calls.append(worker.tasks.pop(0))
            worker.ran, worker.cancel = worker.ran - seconds, False
        if not worker.tasks:
            worker.ran = 0.0
        if worker.due is None or (worker.tasks and self.now < worker.due):
            return None
        silent = worker.ran if worker.tasks and worker.tasks[0].spec["script"] == "hang" else 0.0
        report = Report(worker.records, worker.ran if worker.tasks else None, silent)
        worker.tasks, worker.records, worker.due = worker.tasks[:1], [], None
        return report
