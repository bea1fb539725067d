"""The function that one unit of a network applies."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import sympy as sp

from ses_ray.operators.functions import FUNCTIONS

Z = sp.Symbol("_z", real=True)


@dataclass(frozen=True)
class Operator:
    """A SymPy expression in `Z`, such as `Operator(log(1 + exp(Z)), "softplus")`."""

    form: sp.Expr
    name: str = field(default="", compare=False)

    def __call__(self, argument: sp.Expr) -> sp.Expr:
        return self.form.xreplace({Z: argument})

    def taylor(self, order: int) -> tuple[sp.Expr, ...]:
        """Its Taylor coefficients about `Z`, up to `order`."""
        return _taylor(self.form, order)

    @property
    def cost(self) -> int:
        return sum(FUNCTIONS[type(call).__name__].cost for call in self.form.atoms(sp.Function)) or 1


@lru_cache(maxsize=1024)
def _taylor(form: sp.Expr, order: int) -> tuple[sp.Expr, ...]:
    if order == 0:
        return (form,)
    lower = _taylor(form, order - 1)
    slope = lower[-1].diff(Z).replace(sp.DiracDelta, lambda *_: sp.S.Zero)
    return (*lower, sp.expand_mul(slope / order))


_POWERS = {"id": Z, "square": Z**2, "cube": Z**3, "reciprocal": 1 / Z, "sqrt": sp.sqrt(Z)}
_ORDERED = {f"{f.name}{order}": f.sympy(order, Z) for f in FUNCTIONS.values() if f.arity == 2 for order in (0, 1)}
_PLAIN = {f.name: f.sympy(Z) for f in FUNCTIONS.values() if f.arity == 1}
OPERATORS: dict[str, Operator] = {name: Operator(form, name) for name, form in (_POWERS | _PLAIN | _ORDERED).items()}
