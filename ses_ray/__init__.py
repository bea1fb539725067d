"""Closed-form solutions of equations, from symbolic networks trained on Ray. A name is loaded at its first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ses_ray.api import candidates, check, fit, generate, load, replay, report, run, sample, show, solve
    from ses_ray.candidate import Candidate, Candidates
    from ses_ray.operators import Operator, Z
    from ses_ray.options import OptionError
    from ses_ray.problem import ProblemError
    from ses_ray.regressor import MorphingRegressor

__all__ = [
    "Candidate",
    "Candidates",
    "MorphingRegressor",
    "Operator",
    "OptionError",
    "ProblemError",
    "Z",
    "candidates",
    "check",
    "fit",
    "generate",
    "load",
    "replay",
    "report",
    "run",
    "sample",
    "show",
    "solve",
]
_OUTSIDE_API = {
    "Candidate": "candidate",
    "Candidates": "candidate",
    "MorphingRegressor": "regressor",
    "Operator": "operators",
    "OptionError": "options",
    "ProblemError": "problem",
    "Z": "operators",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("ses-ray")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_OUTSIDE_API.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
