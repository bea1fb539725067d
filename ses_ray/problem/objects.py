"""SymPy objects in a spec, printed so that they go through the one grammar and can be stored."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction

from ses_ray.problem import fields
from ses_ray.problem.errors import ProblemError
from ses_ray.problem.fields import Spec
from ses_ray.problem.printing import Printer, format_expression
from ses_ray.problem.scope import CONSTANTS


class _InputPrinter(Printer):
    def _print_AppliedUndef(self, call: sp.Expr) -> str:
        # Square brackets say that y[x + 1] is no product.
        places = self.stringify(call.args, ", ")
        return f"{call.func}({places})" if all(place.is_Atom for place in call.args) else f"{call.func}[{places}]"

    def _print_Function(self, call: sp.Expr) -> str:
        return self._print_AppliedUndef(call) if isinstance(call, AppliedUndef) else str(super()._print_Function(call))

    def _print_Equality(self, equation: sp.Eq) -> str:
        return f"{self._print(equation.lhs)} = {self._print(equation.rhs)}"

    def _print_Interval(self, interval: sp.Interval) -> str:
        return f"[{self._print(interval.start)}, {self._print(interval.end)}]"

    def _print_ImaginaryUnit(self, _: sp.Expr) -> str:
        raise ProblemError("unknowns are real, so write a complex problem as its two parts")


def _objects(value: Any) -> list[sp.Basic]:
    if isinstance(value, Mapping | list | tuple | set | sp.MatrixBase):
        return [found for item in (value.items() if isinstance(value, Mapping) else value) for found in _objects(item)]
    return [value] if isinstance(value, sp.Basic) else []


def _printed(value: Any, printer: Printer) -> Any:
    if isinstance(value, Mapping):
        return {_printed(name, printer): _printed(item, printer) for name, item in value.items()}
    if isinstance(value, list | tuple | set | sp.Tuple | sp.MatrixBase):
        return [_printed(item, printer) for item in value]
    if value is sp.true or value is sp.false:
        raise ProblemError(f"SymPy has already reduced a relation to {value}; pass left - right instead")
    return printer.doprint(value) if isinstance(value, sp.Basic | UndefinedFunction) else value


def as_text(spec: Spec) -> Spec:
    """The same spec without SymPy objects. Where it lists no unknowns, its objects say what they are."""
    relations = sp.Tuple(*_objects([spec.get(field) for field in ("equations", "conditions", "ics")]))
    calls, symbols = relations.atoms(AppliedUndef), sorted(map(str, relations.free_symbols))
    printer = _InputPrinter([*symbols, *(str(call.func) for call in calls)])
    text = {field: value if field == "data" else _printed(value, printer) for field, value in spec.items()}
    valued = {str(name) for field in ("parameters", "sweep") for name, _ in fields.pairs(text.get(field))}
    free = [name for name in symbols if name not in valued]
    if (
        "unknowns" not in spec
        and not calls
        and len(_objects(spec.get("equations"))) == len(fields.items(text.get("equations")))
    ):
        text["unknowns"] = free
    declared = " ".join([*fields.words(text.get("unknowns")), *map(format_expression, calls), str(text.get("domain"))])
    for name in free:
        if name in CONSTANTS and name not in fields.NAME.findall(declared):
            raise ProblemError(f"the symbol {name} is not declared; give it a value, or list it in unknowns")
    return text
