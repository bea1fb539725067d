"""The driver's loop: keep a pool of the right size, and pass messages between it and the scheduler. No Ray here."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Protocol

from ses_ray.cluster.messages import Event, Lost, Order, Ready
from ses_ray.cluster.scheduler import News, Scheduler

LINGER = 2.0
"""Seconds for which a worker that is not needed is kept, since it may soon join a slow problem."""
_FAILED_STARTS = 10


class Pool(Protocol):
    def limit(self, ready: int) -> int:
        """How many workers to have at most, started or starting. Raises if none is ready and none can come."""

    def start(self, name: int) -> None: ...

    def send(self, name: int, order: Order) -> None: ...

    def kill(self, name: int) -> None: ...

    def events(self) -> list[tuple[int, Event]]:
        """The answers that have come, after a short wait for the first."""


def drive(scheduler: Scheduler, pool: Pool, clock: Callable[[], float] = time.monotonic) -> Iterator[News]:
    """Yields the new records, and the problems that they finish, while the workers are already busy again."""
    crew = _Crew(pool)
    while scheduler.unfinished:
        crew.resize(scheduler, clock())
        events, now = pool.events(), clock()
        for name, event in events:
            _handle(scheduler, crew, name, event, now)
        for name, loss in scheduler.hung(now):
            _handle(scheduler, crew, name, loss, now)
        for name, order in scheduler.orders(now):
            pool.send(name, order)
        yield scheduler.collect()


def _handle(scheduler: Scheduler, crew: _Crew, name: int, event: Event, now: float) -> None:
    if isinstance(event, Ready):
        crew.welcome(name)
        scheduler.ready(name, event)
    elif isinstance(event, Lost):
        crew.bury(name, event)
        scheduler.lost(name, event, now)
    else:
        scheduler.report(name, event, now)
        if event.fault:
            _handle(scheduler, crew, name, Lost(f"of {event.fault}"), now)


class _Crew:
    """Workers that are starting count too: they are the demand that an autoscaler sees."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._starting: set[int] = set()
        self._ready: set[int] = set()
        self._hired = self._failed_starts = 0
        self._all_needed_at = 0.0

    def resize(self, scheduler: Scheduler, now: float) -> None:
        wanted = scheduler.demand(now, self._pool.limit(len(self._ready)))
        surplus = len(self._starting) + len(self._ready) - wanted
        for _ in range(-surplus):
            self._hired += 1
            self._starting.add(self._hired)
            self._pool.start(self._hired)
        if surplus <= 0:
            self._all_needed_at = now
        elif now - self._all_needed_at > LINGER:
            for name in [*sorted(self._starting, reverse=True), *scheduler.idle][:surplus]:
                self._dismiss(name)
                scheduler.lost(name, Lost("it was not needed"), now)

    def welcome(self, name: int) -> None:
        self._starting.remove(name)
        self._ready.add(name)
        self._failed_starts = 0

    def bury(self, name: int, loss: Lost) -> None:
        self._failed_starts += name in self._starting and loss.blame
        self._dismiss(name)
        if self._failed_starts >= _FAILED_STARTS + len(self._starting) and not self._ready:
            raise RuntimeError(f"{self._failed_starts} workers in a row died as they started, because {loss.reason}.")

    def _dismiss(self, name: int) -> None:
        self._starting.discard(name)
        self._ready.discard(name)
        self._pool.kill(name)
