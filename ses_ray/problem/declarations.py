"""The fields that declare names: parameters, unknowns and the domain."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp

from ses_ray.problem import fields, limits
from ses_ray.problem.errors import ProblemError, excerpt, within
from ses_ray.problem.formulas import read_expression
from ses_ray.problem.inference import Signatures
from ses_ray.problem.model import Range
from ses_ray.problem.scope import Scope, divisions, legal_name
from ses_ray.problem.spelling import key
from ses_ray.problem.uses import uses

ANY_VARIABLE = ""
"""The name of a range that was given without one, for a problem with a single variable."""


def check_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if key(name) in seen:
            raise ProblemError(f"'{name}' is declared twice")
        seen.add(key(name))


def read_parameters(typed: Mapping[str, str]) -> dict[str, sp.Expr]:
    """They may use each other, in any order."""
    names = {key(name): name for name in typed}
    limits.check(len(names), limits.RELATIONS, "the number of parameters")
    declared = frozenset(names)
    values: dict[str, sp.Expr] = {}

    def resolve(name: str, path: tuple[str, ...]) -> None:
        if name in path:
            raise ProblemError(f"{name} is defined in terms of itself")
        limits.check(len(path), limits.NESTING, "the depth of parameters defined by others")
        for use in uses(typed[name], declared):
            pieces = [use.word] if key(use.word) in declared else next(iter(divisions(use.word, declared)), [])
            for other in (names[key(piece)] for piece in pieces if key(piece) in declared):
                if other not in values:
                    resolve(other, (*path, name))
        values[name] = read_expression(typed[name], Scope(values))

    for name in typed:
        with within(name):
            if key(name) == key(typed[name]) and name not in values:  # pi: pi
                values[name] = read_expression(typed[name], Scope({}))
            elif name not in values:
                resolve(name, ())
    return {name: values[name] for name in typed}


def read_signatures(value: Any) -> Signatures:
    signatures = []
    for text in fields.words(value):
        if not (match := re.fullmatch(r"([^()\[\]]+)(?:[(\[]([^()\[\]]+)[)\]])?", text)):
            raise ProblemError(f"expected a name such as x, or a function such as u(x, t), not '{excerpt(text)}'")
        signatures.append((legal_name(match[1]), tuple(map(legal_name, match[2].split(","))) if match[2] else ()))
        check_distinct(signatures[-1][1])
    check_distinct(name for name, _ in signatures)
    return dict(signatures)


def read_ranges(value: Any, parameters: Mapping[str, sp.Expr]) -> dict[str, Range]:
    ranges = {}
    typed = _typed_ranges(value)
    check_distinct(name for name, _ in typed)
    for name, ends in typed:
        with within(name or "range"):
            low, high = (read_expression(fields.text_of(end), Scope(parameters)) for end in fields.ends(ends))
            if not (high - low).evalf(30) > 0:
                raise ProblemError("a range runs from its lower end to its higher one")
        ranges[name] = (low, high)
    return ranges


def _typed_ranges(value: Any) -> list[tuple[str, Any]]:
    items = fields.items(value)
    if items and not any(isinstance(item, Mapping) or re.search(r"[=:<≤∈]|\bin\b", str(item)) for item in items):
        return [(ANY_VARIABLE, value)]
    between = re.compile(r"([^<≤,;]+)(?:<=?|≤)([^<≤,;]+)(?:<=?|≤)([^<≤,;]+)")  # 0 < x < 1
    items = [between.sub(r"\2 = [\1, \3]", item) if isinstance(item, str) else item for item in items]
    return [(legal_name(name), ends) for name, ends in fields.pairs(items)]
