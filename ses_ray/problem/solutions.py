"""Solutions as text: read back from a table, given as a reference, or proposed by a user."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import sympy as sp

from ses_ray.problem import fields
from ses_ray.problem.errors import ProblemError, excerpt, suggestion, within
from ses_ray.problem.formulas import read_expression
from ses_ray.problem.inference import free_constants
from ses_ray.problem.model import Problem, Solution, Unknown
from ses_ray.problem.scope import Scope, legal_name
from ses_ray.problem.spelling import key


def parse_solution(text: str | Mapping[str, Any], problem: Problem, *, exact: bool = False) -> Solution:
    """`x = 2; y = 1`, or the bare expression of an only unknown. A decimal stays a Float, unless `exact`."""
    typed = _by_unknown(fields.textual({"solution": text})["solution"], problem)
    solution = {}
    for unknown in problem.unknowns:
        if unknown not in typed:
            raise ProblemError(f"no expression is given for {unknown.name}")
        with within(unknown.name):
            scope = Scope(problem.parameters, unknown.args)
            solution[unknown.name] = read_expression(fields.text_of(typed[unknown]), scope, floats=not exact)
    return solution


def parse_ansatz(value: Any, problem: Problem) -> Solution:
    """One starting form. Every name that the problem does not declare is a free constant."""
    form = {}
    hidden = {key(variable.name) for variable in problem.variables} | {key(u.name) for u in problem.unknowns if u.args}
    for unknown, typed in _by_unknown(value, problem).items():
        text, scope = fields.text_of(typed), Scope(problem.parameters, unknown.args)
        names = [name for name in free_constants(text, scope.declared) if key(name) not in hidden]
        symbols = [*unknown.args, *(sp.Symbol(name, real=True) for name in names)]
        form[unknown.name] = read_expression(text, Scope(problem.parameters, symbols))
    return form


def _by_unknown(value: Any, problem: Problem) -> dict[Unknown, Any]:
    if not isinstance(value, Mapping | list | tuple) and not re.search("=|:|->", fields.text_of(value)):
        first, *others = [unknown for unknown in problem.unknowns if unknown.args] or problem.unknowns
        if others:
            raise ProblemError(f"say which unknown this is, as in {first.name} = ...")
        return {first: value}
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
