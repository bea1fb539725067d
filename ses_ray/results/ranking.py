"""Merge the equivalent candidates of one problem and put them in order. Plain rows only: no SymPy."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import groupby

from ses_ray.outcome import SOLVED, STATUSES
from ses_ray.results.columns import Row

_SAME_FUNCTION = 1e-12
_SAME_FIT = 1e-5
"""Two fits of one size that agree this well are the same minimum, reached twice."""
_ROUNDING = 1e-14
"""Residuals below this differ by rounding alone."""
_OUTRANKED = "A fit only: the candidates ranked above it solve the problem."


def rank(rows: Iterable[Row]) -> list[Row]:
    """The distinct candidates, best first, whatever the order of `rows`. Ranked rows may be ranked again with more."""
    rows = list(rows)
    calls = {row.get("call"): row["seconds"] or 0.0 for row in rows}
    candidates = [row for row in rows if row["solution"] is not None]
    ranked = _ordered(_merged(candidates)) if candidates else [dict(rows[-1])]
    _mark_front(ranked)
    for place, row in enumerate(ranked, 1):
        row.update(rank=place, seconds=sum(calls.values()), call=rows[0].get("call"))
        if ranked[0]["status"] in SOLVED and row["status"] == "approximate":
            row["message"] = _OUTRANKED
    return ranked


def _residual(row: Row) -> float:
    return math.inf if row["residual"] is None or math.isnan(row["residual"]) else row["residual"]


def _preference(row: Row) -> tuple[int, int, float, int, str, int]:
    text = row["solution"]
    return STATUSES.index(row["status"]), row["complexity"], _residual(row), len(text), text, row["restart"] or 0


def _merged(rows: list[Row]) -> list[Row]:
    """The preferred form of each function, with the number of restarts that reached any of its forms."""
    classes: dict[str, list[Row]] = {}
    sums: list[float] = []  # sorted, so that a row is compared only with those near it
    near: list[list[Row]] = []
    for row in sorted(rows, key=_preference):
        values = [value for unknown in row.get("fingerprint") or () for value in unknown]
        total, reach = sum(values), _SAME_FIT * len(values) * max(map(abs, values), default=0.0)
        window = near[bisect_left(sums, total - reach) : bisect_right(sums, total + reach)]
        members = classes.get(row["solution"]) or next((m for m in window if _equivalent(m[0], row)), None)
        if members is None:
            members = classes[row["solution"]] = []
            place = bisect_left(sums, total)
            sums.insert(place, total)
            near.insert(place, members)
        members.append(row)
    return [members[0] | {"found_by": _found_by(members)} for members in classes.values()]


def _equivalent(first: Row, second: Row) -> bool:
    if not first.get("fingerprint") or not second.get("fingerprint"):
        return False
    fits = first["status"] == second["status"] == "approximate" and first["complexity"] == second["complexity"]
    tolerance = _SAME_FIT if fits else _SAME_FUNCTION
    return all(
        math.dist(ours, theirs) <= tolerance * math.hypot(*ours)
        for ours, theirs in zip(first["fingerprint"], second["fingerprint"], strict=True)
    )


def _found_by(members: list[Row]) -> int:
    """A restart counts once, and for a solution only if it proved it."""
    solved = members[0]["status"] in SOLVED
    counts = {(r.get("call"), r["restart"]): r["found_by"] for r in members if (r["status"] in SOLVED) == solved}
    return sum(counts.values())


def _ordered(rows: list[Row]) -> list[Row]:
    """By status, then sparsest first. Fits go by residual, after the sparsest that is about as good as the best."""
    ordered: list[Row] = []
    for status, group in groupby(rows, key=lambda row: row["status"]):
        peers = list(group)
        if status not in SOLVED:
            best = min(peers, key=_residual)
            bound = max(_residual(best) * (1 + best.get("tolerance", 0.0)), _ROUNDING)
            chosen = next(row for row in peers if _residual(row) <= bound)
            peers.sort(key=lambda row: (row is not chosen, _residual(row)))
        ordered += peers
    return ordered


def _mark_front(rows: list[Row]) -> None:
    front = (0, math.inf)
    for row in sorted(rows, key=lambda row: (row["complexity"] or 0, _residual(row))):
        point = (row["complexity"], _residual(row))
        row["pareto"] = row["solution"] is not None and (point[1] < front[1] or point == front)
        if row["pareto"]:
            front = point
