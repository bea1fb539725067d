"""Result rows as plain text. A solution comes last on its line and is never wrapped or cut, so it can be copied."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from ses_ray.outcome import STATUSES
from ses_ray.results.columns import Row
from ses_ray.results.ensemble import Ensemble

_NAMED_PROBLEMS = 3
_WIDEST_PADDING = 48


def printable(text: str) -> str:
    """One line, with control characters spelt out, so that a user's text cannot steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def table(rows: list[Row], ensembles: Mapping[str, Ensemble], *, named: bool = True) -> str:
    """The rows, then what there is to say about their problems. A column that would say nothing is left out."""
    columns = {
        "problem": [row["problem"] if named else "" for row in rows],
        "rank": [str(row["rank"]) for row in rows] if any(row["rank"] > 1 for row in rows) else [],
        "status": [row["status"] for row in rows],
        "residual": [number(row["residual"]) for row in rows],
        "error": [number(row["error"]) for row in rows],
        "est. error": [number(row["estimated_error"]) for row in rows],
        "nodes": [str(row["complexity"] or "") for row in rows],
        "found": [_found(row, ensembles.get(row["problem"])) for row in rows],
        "seconds": [f"{row['seconds']:.2f}" if row["rank"] == 1 else "" for row in rows],
        "solution": [row["solution"] or "" for row in rows],
    }
    cells = [[title, *map(printable, column)] for title, column in columns.items() if any(column)]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in cells]
    lines = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in zip(*cells, strict=True)]
    remarks = _remarks(rows, ensembles, named)
    return "\n".join(lines + ["", *remarks] if remarks else lines)


def tally(rows: list[Row]) -> str:
    """How many problems ended with each status."""
    counts = Counter(row["status"] for row in rows if row["rank"] == 1)
    parts = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    return f"{count_of(counts.total(), 'problem')}: {parts}" if parts else "0 problems"


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.1e}" if value else "0"


def _found(row: Row, ensemble: Ensemble | None) -> str:
    return f"{row['found_by']}/{ensemble.restarts}" if ensemble and row["solution"] else ""


def _remarks(rows: list[Row], ensembles: Mapping[str, Ensemble], named: bool) -> list[str]:
    """Each remark once, after the problems that it is about. A lone problem's notes come with its description."""
    about = defaultdict(list)
    for row in rows:
        if row["rank"] == 1:
            for remark in (*(row["notes"] if named else ()), row["message"], ensembles.get(row["problem"])):
                if remark:
                    about[str(remark).removeprefix(f"{row['problem']}: ")].append(row["problem"])
    return [printable(f"{_some(names)}: {remark}" if named else remark) for remark, names in about.items()]


def _some(names: list[str]) -> str:
    others = len(names) - _NAMED_PROBLEMS
    return ", ".join(names[:_NAMED_PROBLEMS]) + (f" and {others:,} more" if others > 0 else "")
