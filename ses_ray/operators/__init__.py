"""Functions, the operators of a network's units, and their evaluation."""

from ses_ray.operators.functions import FUNCTIONS, Function
from ses_ray.operators.program import Library, Program, UnsupportedError
from ses_ray.operators.unit import OPERATORS, Operator, Z

__all__ = ["FUNCTIONS", "OPERATORS", "Function", "Library", "Operator", "Program", "UnsupportedError", "Z"]
