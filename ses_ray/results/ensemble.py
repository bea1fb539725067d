"""What the independent restarts of one problem say about the chance and the cost of solving it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ses_ray.outcome import SOLVED
from ses_ray.results.columns import Row

_Z = 1.959964
"""The normal quantile of a 95% interval."""


@dataclass(frozen=True)
class Ensemble:
    restarts: int
    successes: int
    """The restarts that ended `exact` or `verified`."""
    seconds: float

    @classmethod
    def of(cls, restarts: list[Row]) -> Ensemble:
        successes = sum(row["status"] in SOLVED for row in restarts)
        return cls(len(restarts), successes, sum(row["seconds"] for row in restarts))

    @property
    def rate(self) -> float:
        return self.successes / self.restarts

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the rate."""
        centre = self.successes + _Z**2 / 2
        spread = _Z * math.sqrt(self.successes * (1 - self.rate) + _Z**2 / 4)
        total = self.restarts + _Z**2
        return max((centre - spread) / total, 0.0), min((centre + spread) / total, 1.0)

    @property
    def expected_seconds(self) -> float:
        """The worker time that one solution costs, failed restarts included."""
        return self.seconds / self.successes if self.successes else math.inf

    def __str__(self) -> str:
        low, high = self.interval
        time = f"; expected time to a solution {self.expected_seconds:.3g} s" if self.successes else ""
        return (
            f"{self.successes} of {self.restarts} restarts solved it: {self.rate:.0%} "
            f"(95% interval {low:.1%} to {high:.1%}){time}"
        )


def by_problem(rows: Iterable[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["problem"]].append(row)
    return dict(groups)
