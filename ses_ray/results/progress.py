"""A run's progress on standard error: a live bar in a terminal, and a line now and then in a log."""

from __future__ import annotations

import sys
import time
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from typing import TYPE_CHECKING

from ses_ray.outcome import STATUSES
from ses_ray.results.columns import Row
from ses_ray.results.terminal import count_of, printable

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_SECONDS_BETWEEN_LINES = 10.0
_MOST_WARNINGS = 20


class Progress(ExitStack):
    """The driver's callback. Problems that cannot be read are warned of even where progress is not `shown`."""

    def __init__(self, shown: bool = True) -> None:
        super().__init__()
        self._shown = shown
        self._counts: Counter[str] = Counter()
        self._start = self._last_line = time.monotonic()
        self._bar: Bar | None = None

    def __call__(self, done: int, total: int, rows: list[Row]) -> None:
        if rows:
            self._count(rows[0])
        elif self._shown:
            self._begin(done, total)
        tally = ", ".join(f"{self._counts[status]:,} {status}" for status in STATUSES if self._counts[status])
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, description=tally)
        elif self._shown and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            elapsed = timedelta(seconds=round(self._last_line - self._start))
            print(f"{elapsed}  {done:,}/{total:,}  {tally}", file=sys.stderr)

    def _count(self, best: Row) -> None:
        self._counts[best["status"]] += 1
        if best["status"] != "invalid" or self._counts["invalid"] > _MOST_WARNINGS:
            return
        print(f"warning: {printable(best['message'])}", file=sys.stderr)
        if self._counts["invalid"] == _MOST_WARNINGS:
            print("warning: `ses-ray show --status invalid` lists any further invalid problems", file=sys.stderr)

    def _begin(self, done: int, total: int) -> None:
        print(f"Solving {count_of(total, 'problem')}" + (f"; {done:,} already done" if done else ""), file=sys.stderr)
        if self._bar or not sys.stderr.isatty():
            return
        from rich import progress
        from rich.console import Console

        columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn(), "left")
        remaining = progress.TimeRemainingColumn()
        bar = progress.Progress(*columns, remaining, "{task.description}", console=Console(stderr=True), transient=True)
        self._bar = self.enter_context(bar)
        bar.add_task("", total=total, completed=done)
