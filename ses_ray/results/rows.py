"""The solver's findings as plain rows.

Beside its columns, a row has three keys that only `ranking.rank` reads: `call` (which call of the solver made it),
`fingerprint` (its values at fixed points) and `tolerance` (by what share a fit may be worse and count as close).
"""

from __future__ import annotations

import json
import math
import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ses_ray.outcome import SOLVED, Outcome, Status
from ses_ray.results.columns import RESULT_COLUMNS, Row

if TYPE_CHECKING:
    from ses_ray.problem import Entry

_CLOSE = 1.0
"""Without noise to go by, a residual up to twice the smallest is close to it."""
_NOTHING_FOUND = "Nothing usable was found. Try a larger budget, or an ansatz."
_FIT_TO_DATA = "A fit to data is always approximate. For a closer or shorter one, try a larger budget or an ansatz."
_ONLY_A_FIT = "For a closed form, try a larger budget or an ansatz."


def unsolved_row(spec: Mapping[str, Any], status: Status, message: str, seconds: float = 0.0) -> Row:
    """The row of a problem without a candidate. The spec may be malformed."""
    tags, source, parameters = spec.get("tags") or [], spec.get("source"), spec.get("parameters")
    named = parameters.items() if isinstance(parameters, Mapping) else ()
    return dict.fromkeys(RESULT_COLUMNS) | {
        "problem": spec["name"],
        "rank": 1,
        "status": status,
        "pareto": False,
        "found_by": 0,
        "seconds": seconds,
        "message": message,
        "unknowns": [],
        "notes": [],
        "tags": [str(tag) for tag in (tags if isinstance(tags, list | tuple) else [tags])],
        "source": str(source) if source else None,
        "parameters": json.dumps({str(name): str(value) for name, value in named}, ensure_ascii=False),
        "call": secrets.token_hex(8),
    }


def outcome_rows(entry: Entry, outcome: Outcome, node: str) -> tuple[list[Row], list[Row]]:
    """Candidate rows, at least one and not yet ranked, and restart rows."""
    from ses_ray.problem.limits import LENGTH
    from ses_ray.problem.printing import format_solution, signature
    from ses_ray.results import measures

    problem = entry.problem
    spec = {"name": entry.name, "tags": entry.tags, "source": entry.source, "parameters": entry.parameters}
    blank = unsolved_row(spec, "failed", outcome.message or _NOTHING_FOUND, outcome.seconds)
    blank |= {"unknowns": [signature(unknown) for unknown in problem.unknowns], "notes": list(entry.notes)}
    advice = outcome.message or (_FIT_TO_DATA if problem.data else _ONLY_A_FIT)
    candidates = []
    for finding in outcome.findings:
        verdict = finding.verdict
        text = format_solution(verdict.solution, problem) if verdict.status != "failed" else ""
        # A fit that is too long to be read back is of no use.
        if not text or (len(text) > LENGTH and verdict.status not in SOLVED):
            continue
        own = {
            "solution": text,
            "latex": measures.latex(problem, verdict.solution),
            "status": verdict.status,
            "residual": _finite(verdict.residual),
            "complexity": measures.complexity(verdict.solution),
            "weights": int(finding.weights),
            "found_by": 1,
            "error": _finite(measures.distance(problem, verdict.solution, entry.reference)),
            "estimated_error": _finite(finding.estimated_error),
            "method": finding.method,
            "seed": int(finding.seed),
            "restart": int(finding.restart),
            "message": None if verdict.status in SOLVED else sentences("" if problem.data else verdict.message, advice),
            "fingerprint": measures.fingerprint(problem, verdict.solution),
            "tolerance": float(finding.tolerance) if problem.data else _CLOSE,
        }
        candidates.append(blank | own)
    restarts = [
        {
            "problem": entry.name,
            "restart": int(restart.restart),
            "seed": int(restart.seed),
            "status": restart.status,
            "residual": _finite(restart.residual),
            "solution": format_solution(restart.solution, problem) if restart.solution else None,
            "seconds": float(restart.seconds),
            "device": restart.device,
            "node": node,
        }
        for restart in outcome.restarts
    ]
    return candidates or [blank], restarts


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def sentences(*parts: str) -> str:
    return " ".join(part[0].upper() + part[1:].rstrip(".") + "." for part in dict.fromkeys(parts) if part)
