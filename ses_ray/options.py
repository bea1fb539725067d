"""What a user may choose about a search."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ses_ray.recipe import SesRecipe

if TYPE_CHECKING:
    from ses_ray.operators import Operator

METHODS = ("auto", "ses", "morphing")
DEFAULT_BUDGET = 30.0


@dataclass(frozen=True)
class Options:
    method: str = "auto"
    budget: float | None = None
    """Seconds for each problem, or for each restart under `restarts`."""
    restarts: int | None = None
    seed: int = 0
    operators: tuple[str | Operator, ...] | None = None
    """The only functions that a solution may use beside sums and products; None allows all."""
    ses: SesRecipe = field(default_factory=SesRecipe)

    @property
    def time_limit(self) -> float | None:
        """The budget in force. Restarts and the paper's recipe have a fixed effort, so none by default."""
        if self.budget is None and self.restarts is None and self.method != "ses":
            return DEFAULT_BUDGET
        return self.budget
