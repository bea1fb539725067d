"""One problem in this process: from what the user typed to ranked candidates."""

from __future__ import annotations

import socket
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ses_ray.candidate import Candidates
from ses_ray.cluster.request import DEVICES
from ses_ray.deadline import Deadline
from ses_ray.options import DEFAULT_BUDGET, KEYWORDS, OptionError, Options, require_choice
from ses_ray.outcome import SOLVED, Finding, Outcome, Verdict
from ses_ray.problem import Entry, ProblemError, format_solution, parse_solution, parse_spec, read_suites
from ses_ray.problem.errors import within
from ses_ray.problem.fields import FIELDS, items
from ses_ray.problem.model import Problem
from ses_ray.problem.solutions import parse_ansatz
from ses_ray.problem.storage import Location
from ses_ray.results.columns import Row
from ses_ray.results.ranking import rank
from ses_ray.results.rows import outcome_rows, sentences


def request(relations: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[Entry, Options]:
    """The arguments of `solve`, as a problem and the options of its search."""
    for keyword in keywords:
        require_choice("keyword", keyword, (*FIELDS, *KEYWORDS))
    fields = {name: value for name, value in keywords.items() if name in FIELDS and value is not None}
    if len(relations) == 1 and isinstance(relations[0], Mapping):
        fields = {**relations[0], **fields}
    elif relations:
        fields["equations"] = [relation for given in (*relations, fields.get("equations")) for relation in items(given)]
    spec, *others = read_suites({"name": "problem"} | fields)
    if others:
        raise ProblemError("a sweep is several problems: give it to `run`")
    return parse_spec(spec), Options.from_keywords(
        **{name: value for name, value in keywords.items() if name in KEYWORDS}
    )


def regression(table: Any, target: str, inputs: Sequence[str], ansatz: Sequence[Any]) -> Entry:
    from ses_ray.problem.regression import regression_entry

    entry = regression_entry(table, target, inputs)
    with within("ansatz"):
        forms = tuple(parse_ansatz(form, entry.problem) for form in ansatz)
    return replace(entry, problem=replace(entry.problem, ansatz=forms))


def search(entry: Entry, options: Options, device: str | None, restart: int | None = None) -> Candidates:
    """All that the options ask for, or that one restart of it."""
    from ses_ray.solver.solver import Solver

    restarts = None if restart is None else range(restart, restart + 1)
    outcome = Solver(_device(device)).solve(entry.problem, options, restarts=restarts, attempt=restart or 0)
    return _candidates(entry, outcome, options.restarts is not None)


def judge(entry: Entry, proposal: Any, options: Options) -> Candidates:
    """The verdict on the user's own solution, as one row."""
    deadline = Deadline(options.budget or DEFAULT_BUDGET)
    verdict = _verdict(entry.problem, proposal, deadline)
    finding = Finding(replace(verdict, message=""), weights=0, method="proposed", seed=options.seed)
    message = sentences(f"the proposed solution is not confirmed: {verdict.message}")
    return _candidates(entry, Outcome((finding,), (), deadline.spent, message), independent=False)


def _verdict(problem: Problem, proposal: Any, deadline: Deadline) -> Verdict:
    """A decimal is first taken exactly, as in a problem, and then as a rounded constant."""
    from ses_ray.verify import proof
    from ses_ray.verify.certify import certify

    exact, rounded = (parse_solution(proposal, problem, exact=exactly) for exactly in (True, False))
    verdict = proof.judge(problem, exact, deadline)
    if verdict.status in SOLVED or rounded == exact:
        return verdict
    verdict, refined = proof.judge(problem, rounded, deadline), certify(problem, rounded, deadline)
    if refined.status not in SOLVED:
        return verdict
    text = format_solution(refined.solution, problem)
    if text == format_solution(verdict.solution, problem):
        return refined
    return replace(verdict, message=f"it misses as typed, but refining its decimals gives {text} ({refined.status})")


def stored(directory: Location, problem: str) -> Candidates:
    from ses_ray.results import store

    entry = _stored_entry(directory, problem)
    rows, restarts = _rows_of(store.read_results(directory), problem), _rows_of(store.read_restarts(directory), problem)
    return Candidates(entry, rows, restarts, independent=store.read_options(directory)["restarts"] is not None)


def replay(directory: Location, problem: str, restart: int, device: str | None, changes: dict[str, Any]) -> Candidates:
    from ses_ray.results import store

    entry = _stored_entry(directory, problem)
    rows = {row["restart"]: row for row in _rows_of(store.read_restarts(directory), problem)}
    if restart not in rows:
        known = f"its restarts go from {min(rows)} to {max(rows)}" if rows else "it has none"
        raise OptionError(f"{problem} has no restart {restart}: {known}")
    options = store.read_options(directory)
    recipe = {f"ses_{name}": value for name, value in options.pop("ses").items()}
    options = options | recipe | {"seed": rows[restart]["seed"]} | changes
    return search(entry, Options.from_keywords(**options), device or rows[restart]["device"].partition(":")[0], restart)


def _stored_entry(directory: Location, problem: str) -> Entry:
    from ses_ray.results import store

    specs = {spec["name"]: spec for spec in store.read_specs(directory)}
    require_choice("problem", problem, specs)
    return parse_spec(specs[problem])


def _rows_of(table: Any, problem: str) -> list[Row]:
    import pyarrow.compute as pc

    return list(table.filter(pc.field("problem") == problem).to_pylist())


def _candidates(entry: Entry, outcome: Outcome, independent: bool) -> Candidates:
    rows, restarts = outcome_rows(entry, outcome, socket.gethostname())
    return Candidates(entry, rank(rows), restarts, independent=independent)


def _device(device: str | None) -> str:
    import torch

    if device is not None:
        require_choice("device", device, DEVICES)
    if device != "cpu" and torch.cuda.is_available():
        return "cuda"
    if device not in (None, "cpu"):
        raise OptionError("torch finds no GPU on this machine. Use the device cpu.")
    return "cpu"
