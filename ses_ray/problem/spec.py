"""A spec's raw fields to an Entry."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from ses_ray.problem import declarations, fields, limits, review
from ses_ray.problem.errors import ProblemError, ambiguous, excerpt, suggestion, within
from ses_ray.problem.fields import Spec
from ses_ray.problem.formulas import read_relations
from ses_ray.problem.inference import Inferred, Signatures, infer
from ses_ray.problem.model import Data, Entry, Problem, Range, Relation, Unknown
from ses_ray.problem.printing import format_expression
from ses_ray.problem.scope import Scope, legal_name
from ses_ray.problem.solutions import parse_ansatz, parse_solution
from ses_ray.problem.spelling import key


def parse_spec(raw: Mapping[str, Any]) -> Entry:
    """Raises ProblemError, naming the problem, the field and the place."""
    spec = fields.tidy(raw.items())
    name = str(spec.get("name", "problem"))
    with within(excerpt(name)):
        fields.check_fields(spec)
        spec = fields.textual(spec)
        if "sweep" in spec:
            raise ProblemError("sweep: this is several problems; run it as a suite")
        notes: list[str] = []
        with within("parameters"):
            typed = [
                (legal_name(label), fields.text_of(value)) for label, value in fields.pairs(spec.get("parameters"))
            ]
            declarations.check_distinct(label for label, _ in typed)
            parameters = declarations.read_parameters(dict(typed))
        problem = _problem(spec, parameters, notes)
        with within("ansatz"):
            forms = tuple(parse_ansatz(form, problem) for form in fields.items(spec.get("ansatz")))
        with within("reference"):
            known = parse_solution(spec["reference"], problem, exact=True) if spec.get("reference", {}) != {} else None
        with within("tags"):
            tags = tuple(fields.tags(spec.get("tags")))
        source = str(spec["source"]) if "source" in spec else None
        return Entry(
            name, replace(problem, ansatz=forms), known, tags, source, dict(typed), tuple(dict.fromkeys(notes))
        )


def _problem(spec: Spec, parameters: dict[str, sp.Expr], notes: list[str]) -> Problem:
    with within("domain"):
        ranges = declarations.read_ranges(spec.get("domain"), parameters)
    with within("unknowns"):
        listed = declarations.read_signatures(spec.get("unknowns"))
    texts = {}
    for field in ("equations", "conditions", "ics"):
        with within(field):
            texts[field] = fields.relations(spec.get(field))
    if not any(texts.values()) and "data" not in spec:
        raise ProblemError("equations: none given; a problem needs equations, data or both")
    if not any(texts.values()) and not any(listed.values()):
        notes += ["without the arguments of an unknown, the table's range replaces the domain"] if ranges else []
        return _regression(spec["data"], listed, notes)

    table = None
    if "data" in spec:
        from ses_ray.problem import regression

        with within("data"):
            table = regression.as_table(spec["data"])
    ranged = [name for name in ranges if name] or ([] if table is None else regression.time_columns(table))
    inferred = _inferred(texts, listed, parameters, ranged)
    with within("domain"):
        unknowns, domain = _declared(inferred.signatures, parameters, ranges)
    scope = Scope(parameters, domain, unknowns)
    equations, conditions = _relations(texts, scope, notes)
    data: tuple[Data, ...] = ()
    if table is not None:
        with within("data"):
            data = regression.measurements(table, unknowns, notes)
    box = {v: ends or _default_range(v, equations + conditions, data, notes) for v, ends in domain.items()}
    problem = Problem(unknowns, box, equations, conditions, data=data, parameters=parameters)
    _check_unknowns(problem, inferred, declared=bool(listed))
    notes += [f"{name} has no value, so it is taken as an unknown constant" for name in inferred.undeclared]
    notes += review.remarks(problem)
    return problem


def _regression(table: Any, listed: Signatures, notes: list[str]) -> Problem:
    from ses_ray.problem.regression import regression_entry

    with within("data"):
        if len(listed) > 1:
            raise ProblemError("give the arguments of each unknown, as in y(x)")
        entry = regression_entry(table, next(iter(listed), None))
    notes += entry.notes
    return entry.problem


def _inferred(
    texts: Mapping[str, list[str]], listed: Signatures, parameters: Mapping[str, sp.Expr], ranged: list[str]
) -> Inferred:
    if any(listed.values()):
        return Inferred(listed)
    with within("equations" if not texts["conditions"] else "equations and conditions"):
        return infer([text for group in texts.values() for text in group], listed, parameters, ranged)


def _declared(
    signatures: Signatures, parameters: Mapping[str, sp.Expr], ranges: Mapping[str, Range]
) -> tuple[tuple[Unknown, ...], dict[sp.Symbol, Range | None]]:
    """The unknowns, and each variable with its range if it has one."""
    symbols = {key(name): sp.Symbol(name, real=True) for args in signatures.values() for name in args}
    limits.check(len(symbols), limits.VARIABLES, "the number of variables")
    limits.check(len(signatures), limits.UNKNOWNS, "the number of unknowns")
    declarations.check_distinct([*parameters, *signatures, *symbols])
    ranges = {key(name): ends for name, ends in ranges.items()}
    constants = [key(name) for name, args in signatures.items() if not args]
    if declarations.ANY_VARIABLE in ranges:
        if len(names := list(symbols) or constants) != 1:
            raise ProblemError("say what the range is for, as in x = 0..1")
        ranges = {names[0]: ranges[declarations.ANY_VARIABLE]}
    for name in ranges:
        if name not in symbols and name not in constants:
            hint = suggestion(name, [*symbols, *constants]) or f"; they are {', '.join([*symbols, *constants])}"
            raise ProblemError(f"'{name}' is neither an argument of an unknown nor an unknown constant{hint}")
    unknowns = tuple(
        Unknown(name, tuple(symbols[key(arg)] for arg in args), ranges.get(key(name)))
        for name, args in signatures.items()
    )
    return unknowns, {symbol: ranges.get(name) for name, symbol in symbols.items()}


def _relations(
    texts: Mapping[str, list[str]], scope: Scope, notes: list[str]
) -> tuple[tuple[Relation, ...], tuple[Relation, ...]]:
    """Equations and conditions, told apart by what they are, whichever field they came in."""
    equations: list[Relation] = []
    conditions: list[Relation] = []
    for field, group in texts.items():
        with within(field):
            for relation in (relation for text in group for relation in read_relations(text, scope)):
                review.check_relation(relation)
                _check_names(relation, scope, notes)
                everywhere = any(probe.at and probe.at == probe.unknown.args for probe in relation.probes)
                if field != "equations" and everywhere and texts["equations"]:
                    raise ProblemError(f'"{excerpt(relation.text)}" names no place, as y(0) does; is it an equation?')
                is_condition = review.is_condition(relation) or (field != "equations" and not everywhere)
                (conditions if is_condition else equations).append(relation)
    return tuple(equations), tuple(conditions)


def _check_names(relation: Relation, scope: Scope, notes: list[str]) -> None:
    if "a" in scope.declared and (match := re.search(r"(?<![A-Za-z])a(sin|cos|tan)h?\b", relation.text)):
        notes.append(f"{match[0]} is the inverse function; for the product, write a*{match[0][1:]}")
    # SymPy and Mathematica write Euler's number as physicists write an energy or a modulus.
    if "E" in scope.declared or not re.search(r"(?<![\w.])E(?!\w| ?(\^|\*\*))", relation.text):
        return
    if any(any(probe.orders) for probe in relation.probes) and not review.is_condition(relation):
        raise ambiguous("'E'", "e for Euler's number", "E among the unknowns or parameters")
    notes.append("E is not declared, so it is Euler's number")


def _default_range(variable: sp.Symbol, relations: Sequence[Relation], data: Sequence[Data], notes: list[str]) -> Range:
    """From the first to the last place that the conditions or the data mention, or else of length 1."""
    places = review.fixed_places(relations, variable)
    for table in data:
        if variable in table.unknown.args:
            from ses_ray.problem.regression import span

            places += span(table.inputs[:, table.unknown.args.index(variable)])
    low, high = min(places or [sp.S.Zero], key=sp.N), max(places or [sp.S.Zero], key=sp.N)
    high = high if high != low else low + 1
    if relations:
        ends = ", ".join(format_expression(end.evalf(6) if data else end) for end in (low, high))
        notes.append(f"no domain is given for {variable}, so [{ends}] is used")
    return low, high


def _check_unknowns(problem: Problem, inferred: Inferred, declared: bool) -> None:
    used = {probe.unknown for relation in problem.relations for probe in relation.probes}
    for unknown in problem.unknowns:
        if unknown not in used and all(data.unknown != unknown for data in problem.data):
            raise ProblemError(f"unknowns: {unknown.name} is in no relation")
    if not problem.equations and not problem.data:
        raise ProblemError("equations: there are only conditions")
    functions = [unknown.name for unknown in problem.unknowns if unknown.args]
    if not declared and not problem.data and len(functions) > len(problem.equations):
        names = ", ".join(functions)
        raise ProblemError(f"unknowns: {names} would be more unknown functions than equations; if so, list them")
    if inferred.undeclared and not problem.data and not review.determines_constants(problem):
        raise ProblemError(f"equations: {Scope(problem.parameters, problem.domain).complaint(inferred.undeclared[0])}")
