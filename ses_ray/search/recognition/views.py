"""The curve seen through links such as `1/u` or `log(u)`, with powers of the variable taken out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from ses_ray.operators import Program
from ses_ray.operators.arrays import ARRAYS
from ses_ray.search.recognition.curve import Curve
from ses_ray.search.recognition.hints import Hints, U

Inverse = Callable[[sp.Expr], list[sp.Expr]]
_STEP = 1e-40
"""Of the complex step that differentiates a link."""
_MATCH = 1e-7


class Link(NamedTuple):
    form: sp.Expr
    inverses: Inverse
    """Up to sign and an added constant."""
    cost: float = 1


def _power(exponent: sp.Rational) -> Link:
    return Link(U**exponent, lambda w: [w ** (1 / exponent), (-w) ** (1 / exponent)])


def _call(function: Callable, inverse: Callable, factor: sp.Expr = sp.S.One) -> Link:
    return Link(function(factor * U), lambda w: [inverse(w) / factor], 1.5)


_PLAIN = Link(U, lambda w: [w], 0)
_COMMON = [
    *(_power(sp.S(p)) for p in (-1, 2, -2)),
    Link(sp.log(U**2) / 2, lambda w: [sp.exp(w)]),
    *(_call(sp.exp, sp.log, sp.S(k)) for k in (1, -1)),
]
_RARE = [
    *(
        Link((U**2) ** (p / 2), _power(p).inverses)
        for p in map(sp.Rational, ("1/2", "-1/2", "1/3", "2/3", "3/2", "-1/3"))
    ),
    *(_power(sp.S(p)) for p in (3, -3, 4)),
    *(_call(sp.exp, sp.log, sp.Rational(k)) for k in ("2", "-2", "1/2", "-1/2")),
    *(_call(sp.tan, sp.atan, sp.Rational(1, k)) for k in (1, 2, 4)),
    _call(sp.sin, sp.asin),
    _call(sp.cos, sp.acos),
    _call(sp.sin, sp.asin, sp.S.Half),
    _call(sp.sinh, sp.asinh),
    _call(sp.atan, sp.tan),
    _call(sp.asin, sp.sin),
    *(Link(U * sp.exp(s * U), lambda w, s=s: [sp.LambertW(s * w), sp.LambertW(s * w, -1)], 2) for s in (1, -1)),
]


def _own_links(hints: Hints) -> list[Link]:
    """Links that undo what the equations do to the unknown."""
    links = []
    for call in hints.calls:
        base, exponent = call.as_base_exp()
        if base == U and exponent.is_Rational and exponent != 1:
            links += [_power(1 - exponent), _power(exponent), *([_power((1 - exponent) / 2)])]
        elif isinstance(call, sp.Function) and (rate := call.args[-1].diff(U)).is_number:
            if isinstance(call, sp.exp):
                links += [_call(sp.exp, sp.log, rate * k) for k in (-1, 1, -sp.S.Half)]
            elif isinstance(call, sp.sin | sp.cos | sp.tan):
                links += [_call(sp.cos, sp.acos, rate), _call(sp.sin, sp.asin, rate)]
                links += [_call(sp.tan, sp.atan, rate / k) for k in (1, 2, 4)]
    return links


class View(NamedTuple):
    """`outer * link(inner * u - offset)`."""

    link: Link
    inner: sp.Expr = sp.S.One
    outer: sp.Expr = sp.S.One
    offset: sp.Expr = sp.S.Zero

    @property
    def cost(self) -> float:
        return self.link.cost + 0.8 * ((self.inner != 1) + (self.outer != 1) + (self.offset != 0))


def view_rounds(curve: Curve, hints: Hints) -> Iterator[tuple[list[View], bool]]:
    """Groups of views, and whether each is worth the slower search for sums."""
    yield [View(_PLAIN)], True
    common = list({link.form: link for link in [*_COMMON, *_own_links(hints)]}.values())
    yield [View(link) for link in common], True
    x = hints.shifts[0]
    near = list(dict.fromkeys([x, 1 / x, *(base**p for base in hints.bases[:3] for p in (1, -1))]))
    yield [View(link, outer=m) for link in [_PLAIN, *_COMMON[:2]] for m in near], True
    rare = [link for link in _RARE if link.form not in {known.form for known in common}]
    yield [View(link) for link in rare], True
    wide = [x**2, x**-2, x**3, *(base**p for base in hints.bases for p in (1, -1, 2, -2, sp.S.Half, -sp.S.Half))]
    wide = [m for m in dict.fromkeys([*wide, *(p**s for p in hints.parts[:6] for s in (1, -1))]) if m not in near]
    yield [View(link, outer=m) for link in [_PLAIN, *_COMMON[:2]] for m in wide], False
    curved = [link for link in [*common, *rare] if not link.form.is_Pow]
    yield [View(link, inner=m) for link in curved for m in near[:2]], True
    offsets = [s * sp.Mul(*term) for term in [(x,), (x**2,), (1 / x,), (), *hints.terms[:6]] for s in (1, -1)]
    yield [View(_COMMON[0], offset=offset) for offset in dict.fromkeys(offsets)], True
    yield [View(link, outer=m) for link in [*common[2:], *rare] for m in near], False


class Views:
    """Rows `[view, point]` of values, slopes and weights; a weight is the inverse of the value's likely error."""

    def __init__(self, curve: Curve, views: Sequence[View]) -> None:
        self.curve, self.views = curve, list(views)
        values, weights = self.at(curve.x, curve.samples)
        usable = np.isfinite(values * weights).all(1) & (np.ptp(values * weights, axis=1) > 0)
        self.views = [view for view, kept in zip(views, usable, strict=True) if kept]
        del self._program
        self.values, self.weights = values[usable], weights[usable]

    @cached_property
    def _program(self) -> Program:
        forms = [sp.Mul(v.outer, v.link.form.xreplace({U: v.inner * U - v.offset}), evaluate=False) for v in self.views]
        return Program([self.curve.variable, U], forms, ARRAYS)

    def _apply(self, x: np.ndarray, u: np.ndarray) -> np.ndarray:
        return np.array([row + 0 * u for row in self._program(x, u)]).reshape(len(self.views), len(x))

    def at(self, x: np.ndarray, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = self._apply(x, samples[0])
        spoiled = self._apply(x, samples[0] + 1e4 * samples[2])
        errors = np.abs(spoiled - values) / 1e4 + 4e-16 * np.abs(values)
        return values, 1 / np.maximum(errors, 1e-3 * np.median(errors, axis=1, keepdims=True))

    @cached_property
    def slopes(self) -> np.ndarray:
        step = _STEP * np.ptp(self.curve.ends)
        try:
            return (
                self._apply(self.curve.x + 1j * step, self.curve.values + 1j * step * self.curve.samples[1]).imag / step
            )
        except TypeError:  # a function with no complex form
            return np.full_like(self.values, np.nan)


class Match(NamedTuple):
    """A view that is a known kind of function. Building its formula is put off, since most are never needed."""

    views: Views
    index: int
    constants: float
    build: Callable[[], Sequence[sp.Expr]]

    @property
    def cost(self) -> float:
        return self.constants + self.views.views[self.index].cost

    def formula(self) -> sp.Expr | None:
        """The curve itself, on whichever branch of the link agrees with it."""
        view, curve = self.views.views[self.index], self.views.curve
        inner, offset = curve.at([view.inner, view.offset])
        target = curve.values * inner - offset
        options = [option for form in self.build() for option in view.link.inverses(form / view.outer)]
        options = [option for option in options if not option.has(sp.I, sp.nan, sp.zoo, sp.oo)]
        for option, values in zip(options, curve.at(options), strict=True):
            for sign in (1, -1):
                gap, size = target - sign * values, np.abs(target).max()
                if np.ptp(gap) < _MATCH * size:
                    shift = float(np.median(gap))
                    return (sign * option + view.offset + (shift if abs(shift) > _MATCH * size else 0)) / view.inner
        return None
