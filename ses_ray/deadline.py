"""Time limits, also for code that never looks at a clock, such as SymPy."""

from __future__ import annotations

import ctypes
import math
import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
_POLL_SECONDS = 0.02
now = time.perf_counter


class _TimeUp(BaseException):
    """Not an Exception, so that a library's `except Exception` lets it through."""


class Deadline:
    """A moment `seconds` from now; None is never. It has also passed once `cancelled` says so."""

    def __init__(self, seconds: float | None = None, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._cancelled = cancelled
        self.start = now()
        self.end = math.inf if seconds is None else self.start + seconds

    @property
    def left(self) -> float:
        return self.end - now()

    @property
    def spent(self) -> float:
        return now() - self.start

    @property
    def passed(self) -> bool:
        return now() >= self.end or self._cancelled()

    def within(self, seconds: float) -> Deadline:
        """The sooner of this deadline and `seconds` from now."""
        return Deadline(min(seconds, self.left), self._cancelled)

    def attempt(self, work: Callable[[], Result]) -> Result | None:
        """The result of `work`, or None if the deadline interrupts it. Calls may nest, in any thread."""
        if self.passed:
            return None
        watch = (self, threading.get_ident())
        try:
            try:
                _WATCHDOG.add(watch)
                return work()
            finally:
                _WATCHDOG.remove(watch)
        except _TimeUp:
            _WATCHDOG.remove(watch)
            if not self.passed:
                raise
            return None


class _Watchdog:
    """Raises in a thread that is past its deadline. A signal would reach only the main thread."""

    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self._watches: set[tuple[Deadline, int]] = set()
        self._lock = threading.Lock()
        self._running = False

    def add(self, watch: tuple[Deadline, int]) -> None:
        with self._lock:
            self._watches.add(watch)
            if not self._running and watch[0].end < math.inf:
                self._running = True
                threading.Thread(target=self._patrol, name="ses-ray-deadline", daemon=True).start()

    def remove(self, watch: tuple[Deadline, int]) -> None:
        with self._lock:
            self._watches.discard(watch)

    def checkpoint(self) -> None:
        """Ends the enclosing `attempt` if it was cancelled or its time is up, without waiting for the watchdog."""
        here = threading.get_ident()
        if any(thread == here and deadline.passed for deadline, thread in tuple(self._watches)):
            raise _TimeUp

    def _patrol(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            with self._lock:
                for thread in {thread for deadline, thread in self._watches if deadline.passed}:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_TimeUp))
                if not self._watches:
                    self._running = False
                    return


_WATCHDOG = _Watchdog()
checkpoint = _WATCHDOG.checkpoint
