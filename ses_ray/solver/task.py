"""One call of the solver, as it travels to a worker."""

from __future__ import annotations

from typing import Any, NamedTuple


class Task(NamedTuple):
    spec: dict[str, Any]
    key: str = ""
    """Identifies the problem in the journal."""
    restarts: range | None = None
    budget: float | None = None
    """Seconds for this call, where they are not those of the options."""
    attempt: int = 0
    neighbour: str | None = None
    """The solution of another problem of the same sweep."""
    spare: bool = False
    """Whether it only helps another worker with the same problem."""

    @property
    def sweep(self) -> str | None:
        """`heat` for the problem `heat[k=1]`."""
        name = self.spec["name"]
        return name.partition("[")[0] if name.endswith("]") else None
