"""Notation, validation, suite files and sweeps. SymPy loads only when mathematics is read."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ses_ray.problem.errors import ProblemError
from ses_ray.problem.suites import read_suites, write_suite

if TYPE_CHECKING:
    from ses_ray.problem.model import Entry
    from ses_ray.problem.printing import describe, format_expression, format_solution
    from ses_ray.problem.solutions import parse_solution
    from ses_ray.problem.spec import parse_spec

_MODULES = {
    "Entry": "model",
    "describe": "printing",
    "format_expression": "printing",
    "format_solution": "printing",
    "parse_solution": "solutions",
    "parse_spec": "spec",
}
__all__ = [
    "Entry",
    "ProblemError",
    "describe",
    "format_expression",
    "format_solution",
    "parse_solution",
    "parse_spec",
    "read_suites",
    "write_suite",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
