"""Solutions and problems as text that both this package and SymPy read back."""

from __future__ import annotations

from collections.abc import Collection

import sympy as sp
from mpmath.libmp import prec_to_dps, to_str
from sympy.printing.str import StrPrinter

from ses_ray.problem.errors import excerpt
from ses_ray.problem.model import Entry, Problem, Relation, Solution, Unknown
from ses_ray.problem.spelling import key


class Printer(StrPrinter):
    """Avoids the built-in names that `declared` hides. `E` and `e` are hidden so often that it never uses them."""

    def __init__(self, declared: Collection[str]) -> None:
        super().__init__()
        self._declared = {key(name) for name in declared}

    def _print_Exp1(self, _: sp.Expr) -> str:
        return "exp(1)"

    def _print_Pi(self, _: sp.Expr) -> str:
        return "acos(-1)" if "pi" in self._declared else "pi"

    def _print_gamma(self, expression: sp.Expr) -> str:
        (argument,) = expression.args
        if "gamma" in self._declared:
            return f"factorial({self._print(argument - 1)})"
        return f"gamma({self._print(argument)})"

    def _print_Float(self, number: sp.Float) -> str:
        return str(to_str(number._mpf_, min(17, max(1, prec_to_dps(number._prec))), min_fixed=-5, max_fixed=16))

    def _print_Dummy(self, symbol: sp.Dummy) -> str:
        return str(symbol.name)


def format_expression(expression: sp.Expr, declared: Collection[str] = ()) -> str:
    return str(Printer([*declared, *map(str, expression.free_symbols)]).doprint(expression))


def format_solution(solution: Solution, problem: Problem | None = None) -> str:
    """`x = 2; y = 1`. Give the problem where there is one: a parameter may be named `gamma` or `pi`."""
    declared = [*solution, *problem.parameters, *map(str, problem.variables)] if problem else [*solution]
    return "; ".join(f"{name} = {format_expression(sp.S(value), declared)}" for name, value in solution.items())


def signature(unknown: Unknown) -> str:
    return unknown.name + (f"({', '.join(map(str, unknown.args))})" if unknown.args else "")


def _relation(relation: Relation) -> str:
    return f"{format_expression(relation.left)} = {format_expression(relation.right)}"


def describe(entry: Entry) -> str:
    """How the problem was read, a line for each part."""
    problem = entry.problem
    ranges = [*problem.domain.items(), *((u.name, u.bounds) for u in problem.unknowns if u.bounds)]
    if not problem.relations:  # the ends are a table's extremes
        ranges = [(name, tuple(end if end.is_Integer else end.evalf(6) for end in ends)) for name, ends in ranges]
    lines = [
        ("unknowns", ", ".join(map(signature, problem.unknowns))),
        ("domain", ", ".join(f"{name} in [{', '.join(map(format_expression, ends))}]" for name, ends in ranges)),
        ("parameters", format_solution(problem.parameters)),
        *(("equation", _relation(relation)) for relation in problem.equations),
        *(("condition", _relation(relation)) for relation in problem.conditions),
        *(("data", f"{len(data.values):,} values of {data.unknown.name}") for data in problem.data),
        *(("ansatz", format_solution(form)) for form in problem.ansatz),
        *(("note", note) for note in entry.notes),
    ]
    return "\n".join([excerpt(entry.name, width=200), *(f"  {label:<10}  {text}" for label, text in lines if text)])
