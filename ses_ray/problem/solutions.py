"""Solutions as text: read back from a table, given as a reference, or proposed by a user."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ses_ray.problem import fields
from ses_ray.problem.errors import ProblemError, excerpt, suggestion, within
from ses_ray.problem.formulas import read_expression
from ses_ray.problem.model import Problem, Solution, Unknown
from ses_ray.problem.scope import Scope, legal_name
from ses_ray.problem.spelling import key


def parse_solution(text: str | Mapping[str, Any], problem: Problem, *, exact: bool = False) -> Solution:
    """`x = 2; y = 1`, or the bare expression of an only unknown. A decimal stays a Float, unless `exact`."""
    typed = by_unknown(text, problem)
    solution = {}
    for unknown in problem.unknowns:
        if unknown not in typed:
            raise ProblemError(f"no expression is given for {unknown.name}")
        with within(unknown.name):
            scope = Scope(problem.parameters, unknown.args)
            solution[unknown.name] = read_expression(fields.text_of(typed[unknown]), scope, floats=not exact)
    return solution


def by_unknown(value: Any, problem: Problem) -> dict[Unknown, Any]:
    if not isinstance(value, Mapping | list | tuple) and not re.search("=|:|->", fields.text_of(value)):
        if len(problem.unknowns) > 1:
            raise ProblemError(f"say which unknown this is, as in {problem.unknowns[0].name} = ...")
        return {problem.unknowns[0]: value}
    unknowns = {key(unknown.name): unknown for unknown in problem.unknowns}
    found: dict[Unknown, Any] = {}
    for head, expression in fields.pairs(value):
        name, *args = map(legal_name, re.split(r"[(\[,]", str(head).rstrip(")] ")))
        if (unknown := unknowns.get(key(name))) is None:
            raise ProblemError(f"'{name}' is not an unknown{suggestion(name, unknowns)}")
        if unknown in found:
            raise ProblemError(f"'{name}' is given twice")
        if args and [*map(key, args)] != [key(variable.name) for variable in unknown.args]:
            raise ProblemError(f"'{excerpt(str(head))}' does not have the arguments of the unknown {name}")
        found[unknown] = expression
    return found
