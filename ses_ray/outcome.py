"""What the solver hands back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ses_ray.problem.model import Solution

Status = Literal["exact", "verified", "approximate", "failed", "invalid"]
STATUSES: tuple[Status, ...] = ("exact", "verified", "approximate", "failed", "invalid")
SOLVED: tuple[Status, ...] = ("exact", "verified")


@dataclass(frozen=True)
class Verdict:
    """What the verifier says of a solution, in the form in which it is printed."""

    solution: Solution
    status: Status
    residual: float
    message: str = ""


@dataclass(frozen=True)
class Finding:
    """A verdict, and what led to it."""

    verdict: Verdict
    weights: int
    method: str
    """The method, then the source of the proposal where it has several: `auto/lift`."""
    seed: int
    restart: int = 0
    estimated_error: float | None = None
    """For an approximation, its relative distance from a numerical solution."""
    tolerance: float = 0.0
    """For data, the share of the residual that noise explains: fits within it of the best are as good."""


@dataclass(frozen=True)
class Restart:
    restart: int
    seed: int
    status: Status
    residual: float
    solution: Solution | None
    """As trained, before its constants were made exact."""
    seconds: float
    device: str


@dataclass(frozen=True)
class Outcome:
    """One call of the solver. Findings are neither merged nor ranked; `message` says why none is solved."""

    findings: tuple[Finding, ...]
    restarts: tuple[Restart, ...]
    seconds: float
    message: str = ""
