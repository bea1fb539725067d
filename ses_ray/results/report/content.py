"""What the page holds about one problem, as compact JSON values."""

from __future__ import annotations

import base64
import html
import textwrap
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from latex2mathml.converter import convert_to_element

from ses_ray.operators import UnsupportedError
from ses_ray.problem import ProblemError, describe, parse_solution, parse_spec
from ses_ray.results.columns import Row
from ses_ray.results.ensemble import Ensemble
from ses_ray.results.views import View, views

_MOST_CANDIDATES = 50
_MOST_RESTARTS = 200
_CANDIDATE = ("rank", "status", "solution", "residual", "complexity", "pareto", "found_by", "error", "estimated_error")
_RESTART = ("restart", "seed", "status", "residual", "seconds", "solution")
_MATH_ATTRIBUTES = ("mathvariant", "width", "stretchy", "form")
_LEVELS = 254
"""A plotted value takes one byte, which is as fine as the plot's pixels. The last byte means "not finite"."""


def problem_content(spec: dict[str, Any], rows: list[Row], restarts: list[Row], independent: bool) -> dict[str, Any]:
    best = rows[0]
    content = {name: best[name] for name in ("problem", "seconds", "message", "method", "tags", "source")}
    content |= {
        "candidates": [
            {name: row[name] for name in _CANDIDATE}
            | {"math": row["latex"] and _math(convert_to_element(row["latex"]))}
            for row in rows[:_MOST_CANDIDATES]
        ],
        "candidateCount": len(rows),
        "restarts": [{name: row[name] for name in _RESTART} for row in restarts[:_MOST_RESTARTS]],
        "restartCount": len(restarts),
        "ensemble": str(Ensemble.of(restarts)) if independent and restarts else None,
        "views": [],
    }
    if best["status"] == "invalid":
        return content
    try:
        entry = parse_spec(spec)
        content["reading"] = textwrap.dedent(describe(entry)[len(entry.name) + 1 :])
        if best["solution"]:
            content["views"] = list(map(_view, views(entry.problem, parse_solution(best["solution"], entry.problem))))
    except (ProblemError, UnsupportedError) as error:  # such as a table that has moved since the run
        content["reading"] = f"No plots: {error}"
    return content


def _math(element: Element) -> list[Any]:
    """MathML as `[tag, attributes, text or children...]`."""
    if element.tag == "mrow" and len(element) == 1:
        return _math(element[0])
    text = html.unescape(element.text or "")
    if len(text) > 1 and text.isalpha() and not element.attrib:  # a function's name, which TeX sets a little apart
        return ["mo", {"lspace": "0.17em", "rspace": "0"}, text]
    attributes = {name: value for name, value in element.attrib.items() if name in _MATH_ATTRIBUTES}
    return [element.tag, attributes, *map(_math, element)] if len(element) else [element.tag, attributes, text]


def _view(view: View) -> dict[str, Any]:
    return {
        "title": view.title,
        "labels": view.labels,
        "ranges": None if view.ranges is None else view.ranges.tolist(),
        "values": None if view.values is None else _packed(view.values),
        "dots": None if view.dots is None else list(map(_packed, view.dots)),
    }


def _packed(values: np.ndarray) -> dict[str, Any]:
    finite = np.abs(values) < 1e300
    low, high = (float(values[finite].min()), float(values[finite].max())) if finite.any() else (0.0, 0.0)
    levels = np.rint((np.where(finite, values, low) - low) / ((high - low) or 1.0) * _LEVELS)
    return {
        "low": low,
        "high": high,
        "bytes": base64.b64encode(np.where(finite, levels, 255).astype("u1").tobytes()).decode(),
    }
