"""A spec's raw fields to an Entry."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import sympy as sp

from ses_ray.problem import fields
from ses_ray.problem.errors import within
from ses_ray.problem.formulas import read_expression, read_relations
from ses_ray.problem.model import Entry, Problem, Unknown
from ses_ray.problem.scope import Scope
from ses_ray.problem.solutions import parse_solution


def parse_spec(raw: Mapping[str, Any]) -> Entry:
    spec = fields.tidy(raw.items())
    name = str(spec.get("name", "problem"))
    with within(name):
        fields.check_fields(spec)
        typed = {k: str(v) for k, v in fields.pairs(spec.get("parameters"))}
        parameters: dict[str, sp.Expr] = {}
        for k, v in typed.items():
            parameters[k] = read_expression(v, Scope(parameters))
        ranges = {
            k: tuple(read_expression(str(e), Scope(parameters)) for e in fields.ends(v))
            for k, v in fields.pairs(spec.get("domain"))
        }
        unknowns = []
        for text in fields.words(spec.get("unknowns")):
            head, *args = re.findall(r"\w+", text)
            unknowns.append(Unknown(head, tuple(sp.Symbol(a, real=True) for a in args), ranges.get(head)))
        domain = {a: ranges[a.name] for u in unknowns for a in u.args}
        scope = Scope(parameters, domain, unknowns)
        equations, conditions = (
            tuple(r for text in fields.items(spec.get(field)) for r in read_relations(text, scope))
            for field in ("equations", "conditions")
        )
        problem = Problem(tuple(unknowns), domain, equations, conditions, parameters=parameters)
        reference = parse_solution(spec["reference"], problem, exact=True) if "reference" in spec else None
        return Entry(name, problem, reference, tuple(fields.tags(spec.get("tags"))), spec.get("source"), typed)
