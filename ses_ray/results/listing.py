"""The chosen rows of a stored run, as a table for the terminal or as an export."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ses_ray.options import require_choice, require_integer
from ses_ray.outcome import SOLVED, STATUSES
from ses_ray.results import store, terminal
from ses_ray.results.columns import Row
from ses_ray.results.ensemble import Ensemble, by_problem
from ses_ray.results.export import EXPORTS
from ses_ray.results.folder import Location

EXTENSIONS = {".txt": "table", ".csv": "csv", ".json": "json", ".tex": "latex"}


@dataclass(frozen=True)
class Filters:
    """A row must pass every filter, with any one of that filter's values."""

    problems: Sequence[str] = ()
    statuses: Sequence[str] = ()
    tags: Sequence[str] = ()
    all_ranks: bool = False
    limit: int | None = None

    def apply(self, rows: list[Row]) -> list[Row]:
        """Each problem's best row and its other solutions, or every rank of a problem that was asked for."""
        for status in self.statuses:
            require_choice("status", status, STATUSES)
        for tag in self.tags:
            require_choice("tag", tag, sorted({known for row in rows for known in row["tags"]}))
        if self.problems:
            names = list(by_problem(rows))
            wanted = {name for pattern in self.problems for name in _matching(pattern, names)}
            rows = [row for row in rows if row["problem"] in wanted]
        elif not self.all_ranks:
            rows = [row for row in rows if row["rank"] == 1 or row["status"] in SOLVED]
        rows = [row for row in rows if not self.statuses or row["status"] in self.statuses]
        return [row for row in rows if not self.tags or not set(self.tags).isdisjoint(row["tags"])]


def render(directory: Location, filters: Filters, format: str) -> str:
    require_choice("format", format, ("table", *EXPORTS))
    if filters.limit is not None:
        require_integer("limit", filters.limit, 0)
    results = store.read_results(directory)
    rows = results.to_pylist()
    chosen = filters.apply(rows)
    shown = chosen[: filters.limit]
    if format != "table":
        return EXPORTS[format](shown)
    closing = [terminal.tally(rows)]
    if len(shown) < len(chosen):
        closing.insert(0, f"{terminal.count_of(len(chosen) - len(shown), 'more row')}: `ses-ray show` lists them all.")
    if progress := store.read_progress(directory):
        closing.append("The run has not finished: {:,} of {:,} problems are done.".format(*progress))
    independent = json.loads(results.schema.metadata[b"options"])["restarts"] is not None
    body = terminal.table(shown, _ensembles(directory) if independent else {}) if shown else "No rows to show."
    return "\n".join([body, "", *closing, ""])


def _ensembles(directory: Location) -> dict[str, Ensemble]:
    restarts = store.read_restarts(directory).select(["problem", "status", "seconds"]).to_pylist()
    return {name: Ensemble.of(rows) for name, rows in by_problem(restarts).items()}


def _matching(pattern: str, names: list[str]) -> list[str]:
    """`*` is any text, and a sweep's name stands for its members. Brackets are literal, as in `heat[k=1]`."""
    expression = re.compile(".*".join(map(re.escape, re.split(r"\*+", pattern))) + r"(\[.*\])?", re.DOTALL)
    found = [name for name in names if expression.fullmatch(name)]
    if not found:
        require_choice("problem", pattern, names)
    return found
