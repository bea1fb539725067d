"""A run as one HTML page that needs no network. The page's script draws everything from data, never from markup."""

from __future__ import annotations

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

from joblib import Parallel, delayed

from ses_ray.results import store
from ses_ray.results.ensemble import by_problem
from ses_ray.results.folder import Location
from ses_ray.results.report.content import problem_content

_PARALLEL_FROM = 500
"""Fewer problems are drawn sooner than other processes start."""


def render(directory: Location) -> str:
    results = store.read_results(directory)
    rows = by_problem(results.to_pylist())
    restarts = by_problem(store.read_restarts(directory).to_pylist())
    specs = {spec["name"]: spec for spec in store.read_specs(directory)}
    options = store.read_options(directory)
    problems = Parallel(n_jobs=-1 if len(rows) >= _PARALLEL_FROM else 1)(
        delayed(problem_content)(specs[name], own, restarts.get(name, []), options["restarts"] is not None)
        for name, own in rows.items()
    )
    return page({"total": len(specs), "options": options, "problems": problems})


def page(run: dict[str, Any]) -> str:
    template, style, script = (
        files(__name__).joinpath(f"page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps(run, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    return Template(template).substitute(style=style, script=script, digest=digest, data=data)
