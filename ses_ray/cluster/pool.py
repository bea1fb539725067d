"""Workers as Ray actors."""

from __future__ import annotations

import logging
import time
from functools import lru_cache
from typing import Any

import ray
from ray.exceptions import ActorDiedError, ActorUnavailableError, OutOfMemoryError, RayError, RayTaskError

from ses_ray.cluster.actor import NO_DEVICE, Actor, table_path
from ses_ray.cluster.messages import Event, Lost, Order
from ses_ray.cluster.placement import Placement, Resources
from ses_ray.cluster.request import Request
from ses_ray.options import OptionError

PATIENCE = 45.0
"""Seconds to go without any worker where the cluster has no node for one, and no autoscaler that could add one."""
_LONG_PATIENCE = 1800.0
_POLL_SECONDS = 0.1
_SURVEY_SECONDS = 1.0
_TABLES_KEPT = 64
_log = logging.getLogger(__name__)


class UnusableGpuError(OptionError):
    """Ray sees a GPU that the worker's torch cannot use."""


def largest_cluster() -> Resources:
    """The resources that the cluster has, or that its autoscaler may add."""
    possible, present = ray._private.state.state.get_max_resources_from_cluster_config() or {}, ray.cluster_resources()
    return {name: max(possible.get(name, 0), present.get(name, 0)) for name in ("CPU", "GPU")}


class RayPool:
    def __init__(self, request: Request, placement: Placement, embedded: bool) -> None:
        self._request, self._placement, self._embedded = request, placement, embedded
        self._class = ray.remote(max_restarts=0, **placement.request)(Actor)
        self._actors: dict[int, Any] = {}
        self._calls: dict[ray.ObjectRef, int] = {}
        self._table = lru_cache(_TABLES_KEPT)(_share_table)
        self._capacity, self._surveyed = 0, -_SURVEY_SECONDS
        self._staffed, self._warned, self._proven = time.monotonic(), False, False

    def limit(self, ready: int) -> int:
        now = time.monotonic()
        if ready:
            self._staffed, self._warned = now, False
        if now - self._surveyed >= _SURVEY_SECONDS:
            self._capacity, self._surveyed = self._placement.capacity(ray.cluster_resources()), now
            if not ready:
                self._require_hope(now - self._staffed)
        ahead = 0 if self._embedded else max(2, ready)  # left pending, so that an autoscaler doubles the cluster
        return self._request.workers or self._capacity + ahead

    def start(self, name: int) -> None:
        actor: Any = self._class.remote()
        self._actors[name] = actor
        self._calls[actor.start.remote(self._request.options, self._placement.device, self._request.worker)] = name

    def send(self, name: int, order: Order) -> None:
        paths = tuple({path for task in order.tasks if (path := table_path(task))})
        self._calls[self._actors[name].exchange.remote(order, paths, *map(self._table, paths))] = name

    def kill(self, name: int) -> None:
        ray.kill(self._actors.pop(name))
        self._calls = {call: owner for call, owner in self._calls.items() if owner != name}

    def close(self) -> None:
        while self._actors:
            ray.kill(self._actors.popitem()[1])

    def events(self) -> list[tuple[int, Event]]:
        calls = list(self._calls)
        if not ray.wait(calls, timeout=_POLL_SECONDS)[0]:
            return []
        answered, _ = ray.wait(calls, num_returns=len(calls), timeout=0)
        return [(self._calls.pop(call), self._event(call)) for call in answered]

    def _event(self, call: ray.ObjectRef) -> Event:
        """A worker that cannot start ends the run only if none has yet: otherwise it is one bad node."""
        try:
            event: Event = ray.get(call)
        except RayError as error:
            if isinstance(error, RayTaskError) and not self._proven:
                raise RuntimeError(f"a worker could not start: {error.cause!r}") from error
            return _loss(error)
        if event == NO_DEVICE and not self._proven:
            raise UnusableGpuError("Ray has a GPU, but torch cannot use it. Install a CUDA build, or use --device cpu.")
        self._proven = True
        return event

    def _require_hope(self, waited: float) -> None:
        resource = self._placement.resource
        if self._capacity or largest_cluster()[resource]:
            if waited > _LONG_PATIENCE:
                raise RuntimeError(f"no {resource} became free in {waited / 60:.0f} minutes. The same command resumes.")
            if waited > PATIENCE and not self._warned:
                _log.warning(f"No worker is running: waiting for the cluster to provide a {resource}.")
                self._warned = True
        elif self._embedded or waited > PATIENCE:
            where = "this machine has none" if self._embedded else f"the cluster has had none for {waited:.0f} s"
            advice = "Use --device cpu" if resource == "GPU" else "Add a node"
            raise OptionError(f"the workers need a {resource}, and {where}. {advice}, and the run resumes.")


def _loss(error: RayError) -> Lost:
    if isinstance(error, OutOfMemoryError):
        return Lost("its node ran out of memory")
    if isinstance(error, ActorUnavailableError):
        return Lost("its node could not be reached", blame=False)
    if not isinstance(error, ActorDiedError):
        return Lost(f"of {getattr(error, 'cause', error)!r}")
    if error.preempted or "node has died" in str(error) or "node was terminated" in str(error):
        return Lost("its node was lost", blame=False)
    return Lost("the process crashed or was killed, perhaps for want of memory")


def _share_table(path: str) -> ray.ObjectRef:
    """Workers need no shared disk. A table that cannot be read travels as its error, for an `invalid` row."""
    from ses_ray.problem import ProblemError
    from ses_ray.problem.tables import read_table

    try:
        return ray.put(read_table(path))
    except ProblemError as error:
        return ray.put(ValueError(str(error)))
