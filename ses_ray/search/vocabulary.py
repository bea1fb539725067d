"""Which operators a search may use."""

from __future__ import annotations

import sympy as sp

from ses_ray.core.network import Network
from ses_ray.operators import OPERATORS, Operator

_USUAL = ("id", "square", "reciprocal", "sqrt", "exp", "log", "sin", "cos", "tanh", "atan", "erf", "sech", "tan")


def _parts(form: sp.Expr) -> set[str]:
    """The functions in a form. A root or a division counts as one; a whole power is only a product."""
    names = {type(call).__name__ for call in form.atoms(sp.Function) if not call.is_number}
    for power in form.atoms(sp.Pow):
        if not power.is_number and not (power.exp.is_Integer and power.exp > 0):
            names.add("reciprocal" if power.exp.is_Integer else "sqrt")
    return names


class Vocabulary:
    def __init__(self, chosen: tuple[str | Operator, ...] | None) -> None:
        listed = _USUAL if chosen is None else ("id", *chosen)
        self.operators = [OPERATORS[item] if isinstance(item, str) else item for item in listed]
        """What random growth draws from."""
        self.functions = None if chosen is None else frozenset().union(*(_parts(op.form) for op in self.operators))
        """None where anything is allowed."""

    def allows(self, network: Network) -> bool:
        return self.functions is None or all(_parts(unit.operator.form) <= self.functions for unit in network.units)
