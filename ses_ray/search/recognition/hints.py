"""What the problem suggests to the recogniser."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy as sp

from ses_ray.operators import Program
from ses_ray.operators.arrays import ARRAYS
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.terms import Term, degree

U = sp.Symbol("_u", real=True)
_MOST = 6
_EVEN = 112


@dataclass(eq=False)
class Hints:
    curve: Curve
    origins: Sequence[sp.Expr] = ()
    """The variable, less places that matter: where conditions stand, and where the domain starts."""
    parts: Sequence[sp.Expr] = ()
    """Sums, powers and calls in the variable alone."""
    terms: Sequence[Term] = ()
    calls: Sequence[sp.Expr] = ()
    """What the equations do to the unknown, in `U`."""
    levels: Sequence[sp.Expr] = ()
    """Curves from which the unknown's distance may be simple."""

    @cached_property
    def lines(self) -> list[sp.Expr]:
        """Linear forms in the variable: the problem's own first."""
        x = self.curve.variable
        inner = [argument for part in self.parts for argument in (part, *part.args) if degree(argument) == 1]
        return list(dict.fromkeys([*inner[:3], *self.origins] if inner else [*self.origins] or [x]))

    @cached_property
    def shifts(self) -> list[sp.Expr]:
        """The same with slope 1."""
        return list(dict.fromkeys(sp.expand_mul(line / line.diff(self.curve.variable)) for line in self.lines))

    def signed(self, expressions: Sequence[sp.Expr]) -> list[sp.Expr]:
        """Those that keep their sign on the curve, made positive."""
        pairs = zip(expressions, np.sign(self.curve.at(expressions)), strict=True)
        return [int(signs[0]) * e for e, signs in pairs if (signs == signs[0]).all() and signs[0]]

    @cached_property
    def bases(self) -> list[sp.Expr]:
        """Positive things that the solution may hold powers or logarithms of."""
        inner = [part.as_base_exp()[0] for part in self.parts if not isinstance(part, sp.exp)]
        small = [part for part in inner if part.count_ops() < 8]
        return self.signed(list(dict.fromkeys([*self.shifts[:2], *small])))[:_MOST]

    @cached_property
    def coordinates(self) -> list[sp.Expr]:
        """Monotone functions of the variable in which the solution may be simple."""
        x, positive = self.shifts[0], self.signed(self.shifts[:2])
        found = [x, *(h for z in positive for h in (sp.log(z), z**2, sp.sqrt(z), 1 / z)), *(z**3 for z in positive[:1])]
        for call in [part for part in self.parts if isinstance(part, sp.Function) and part.count_ops() < 6][:3]:
            if isinstance(call, sp.exp):
                found += [call, sp.exp(call.exp / 2)]
            elif call.is_Function and isinstance(call, sp.functions.elementary.trigonometric.TrigonometricFunction):
                found += [sp.sin(*call.args), sp.cos(*call.args), sp.tan(*call.args)]
        for base in self.bases:
            found += [sp.log(base), sp.sqrt(base)] if degree(base) > 1 else []
            found += [sp.atan(x), sp.asinh(x), sp.asin(x)] if degree(base) == 2 else []
        found = list(dict.fromkeys(found))
        steps = np.diff(self.curve.at(found))
        return [h for h, step in zip(found, steps, strict=True) if (step > 0).all() or (step < 0).all()][:14]

    @cached_property
    def _coordinate_slopes(self) -> list[sp.Expr]:
        return [h.diff(self.curve.variable) for h in self.coordinates]

    @cached_property
    def coordinate_values(self) -> tuple[np.ndarray, np.ndarray]:
        """Each coordinate and its slope, at the curve's points."""
        return self.curve.at(self.coordinates), self.curve.at(self._coordinate_slopes)

    @cached_property
    def even_samples(self) -> list[tuple[np.ndarray, np.ndarray, float, int]]:
        """For each coordinate: even points in it, the curve there, the spacing, and a stride short of a swing."""
        curve, found = self.curve, []
        for h, slope, known in zip(self.coordinates, self._coordinate_slopes, self.coordinate_values[0], strict=True):
            wanted, spacing = np.linspace(known[0], known[-1], _EVEN, retstep=True)
            order = np.argsort(known)
            x, program = np.interp(wanted, known[order], curve.x[order]), Program([curve.variable], [h, slope], ARRAYS)
            for _ in range(8):
                value, pace = program(x)
                x = np.clip(x - (value - wanted) / pace, curve.x[0], curve.x[-1])
            samples = curve.sample(x)
            turns = np.count_nonzero(np.diff(np.sign(np.diff(samples[1]))))
            found.append((x, samples, float(spacing), int(np.clip(_EVEN // (2 * turns + 2), 1, _EVEN // 14))))
        return found
