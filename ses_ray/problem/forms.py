"""The ways to write a derivative or a call: primes, subscripts, `diff`, `D`, `laplacian`, `subs`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import sympy as sp
from lark import Tree

from ses_ray.problem import limits
from ses_ray.problem.algebra import Algebra
from ses_ray.problem.errors import NotationError
from ses_ray.problem.scope import built_in
from ses_ray.problem.syntax import Node, arguments, kind, lone_item, start

if TYPE_CHECKING:
    from ses_ray.problem.reader import Reader

TIMES = ("t", "tau", "τ", "time")


def differentiate(algebra: Algebra, value: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr:
    limits.check(len(variables), limits.ORDER, "the order of a derivative")
    for variable in variables:
        value = algebra.differentiate(value, variable)
    return value


def _arguments_of(algebra: Algebra, value: sp.Expr) -> list[sp.Symbol]:
    return list(dict.fromkeys(variable for probe in algebra.probes_in(value) for variable in probe.unknown.args))


def primed(reader: Reader, value: sp.Expr, order: int) -> list[sp.Symbol]:
    variables = _arguments_of(reader.algebra, value)
    if not variables and not value.is_Atom:
        variables = [variable for variable in reader.scope.variables.values() if value.has(variable)]
    if not variables:
        raise NotationError("only an unknown function has a derivative; declare it with its argument, as in y(x)")
    if len(variables) > 1:
        choices = " or ".join(f"{value if value.is_Symbol else '(...)'}_{str(v) * order}" for v in variables[:3])
        raise NotationError(f"a prime is ambiguous with several variables: write {choices}")
    return variables * order


def marked(reader: Reader, value: sp.Expr, mark: Node) -> list[sp.Symbol]:
    """The variables that primes, a subscript or a Leibniz denominator stand for."""
    if kind(mark) == "PRIMES":
        return primed(reader, value, len(str(mark)))
    variables = []
    for word in str(mark).strip("_⟨⟩⟪⟫").split():
        if not (listed := reader.scope.subscript(word)):
            known = ", ".join(reader.scope.variables) or "none"
            raise NotationError(f"'{word}' is not a variable (the variables: {known})", start(mark))
        variables += listed
    return variables


def _listed(reader: Reader, trees: Sequence[Tree]) -> list[sp.Symbol]:
    """The variables of `x, 2, y`, where `(x, 2)` and `{x, 2}` may stand for `x, 2`."""
    variables: list[sp.Symbol] = []
    for tree in trees:
        if isinstance(item := lone_item(tree), Tree):
            variables += _listed(reader, arguments(item))
        elif (value := reader.value(tree)) in reader.scope.variables.values():
            variables.append(value)
        elif variables and value.is_Integer and value > 0:
            limits.check(value, limits.ORDER, "the order of a derivative")
            variables += variables[-1:] * (value.p - 1)
        else:
            raise NotationError("expected a variable, or an order after one", start(tree))
    return variables


def laplacian(algebra: Algebra, value: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr:
    if not variables:
        variables = [variable for variable in _arguments_of(algebra, value) if variable.name not in TIMES]
        if not variables or not all(re.fullmatch(r"[xyzXYZ]_?\d*", variable.name) for variable in variables):
            raise NotationError("name the Cartesian variables, as in laplacian(u, x, y), or write the derivatives out")
    return algebra.add([differentiate(algebra, value, [variable] * 2) for variable in variables])


def method(reader: Reader, value: sp.Expr, name: str, group: Tree, first_guard: int) -> sp.Expr:
    if name == ".diff":
        return differentiate(reader.algebra, value, _listed(reader, arguments(group)))
    return _substituted(reader, value, arguments(group), first_guard)


def _substituted(reader: Reader, value: sp.Expr, trees: Sequence[Tree], first_guard: int) -> sp.Expr:
    """The guards from `first_guard` on belong to `value`, and move with it."""
    if len(trees) != 2:
        raise NotationError("a substitution takes a variable and its value")
    algebra, guards = reader.algebra, reader.algebra.guards[first_guard:]
    del algebra.guards[first_guard:]
    variable, place = _listed(reader, trees[:1])[0], reader.value(trees[1])
    for guard in guards:
        algebra.substitute(guard, variable, place)
    return algebra.substitute(value, variable, place)


def group_count(name: str, first: Tree) -> int:
    """How many brackets in a row a call takes: two for `frac{a}{b}`, `sqrt[3]{x}` and `Derivative[1][y]`."""
    opening = first.children[0]
    if name == "sqrt" and opening == "[":
        return 1 + (kind(lone_item(arguments(first)[0])) == "NUMBER")
    return 2 if (name, opening) in (("frac", "{"), ("Derivative", "[")) else 1


def call(reader: Reader, word: str, groups: Sequence[Tree], base: sp.Expr | None) -> sp.Expr:
    algebra, name = reader.algebra, built_in(word) or ""
    trees = [tree for group in groups for tree in arguments(group)]
    if name == "Derivative" and len(groups) == 2:
        *orders, value = map(reader.value, trees)
        variables = _arguments_of(algebra, value)
        if len(orders) != len(variables) or not all(n.is_Integer and 0 <= n <= limits.ORDER for n in orders):
            raise NotationError("Derivative[...] takes an order for each argument of the function")
        return differentiate(algebra, value, [v for v, n in zip(variables, orders, strict=True) for _ in range(n)])
    if name in ("diff", "Derivative", "D", "laplacian", "Subs"):
        first_guard = len(algebra.guards)
        value = reader.value(trees[0])
        if name == "Subs":
            return _substituted(reader, value, trees[1:], first_guard)
        if name == "laplacian":
            return laplacian(algebra, value, _listed(reader, trees[1:]))
        if name == "D" and len(trees) == 1 and value not in algebra.probes:
            raise NotationError("'D' is not declared; as a derivative, it needs a variable, as in D[u, x]")
        if len(trees) == 2 and kind(lone_item(trees[1])) == "NUMBER":
            raise NotationError(f"name the variable before the order, as in {word}(y, x, 2)")
        return differentiate(algebra, value, _listed(reader, trees[1:]) or primed(reader, value, 1))
    values = [reader.value(tree) for tree in trees] + ([] if base is None else [base])
    if word == "Log" and base is None and groups[0].children[0] == "[":  # Mathematica puts the base first
        values.reverse()
    if name == "sqrt" and len(groups) == 2:
        if groups[1].children[0] != "{":
            return algebra.multiply([algebra.call(name, values[:1]), algebra.call("pow", [*values[1:], sp.S.One])])
        return algebra.call("root", values[::-1])
    return algebra.call(name, values)
