"""Which views of a curve are worth a look."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import sympy as sp

from ses_ray.search.recognition.hints import Hints, U
from ses_ray.search.recognition.views import Link, View, Views


def _power(exponent: sp.Rational) -> Link:
    return Link(U**exponent, lambda w: [w ** (1 / exponent), (-w) ** (1 / exponent)])


def _call(function: Callable, inverse: Callable, factor: sp.Expr = sp.S.One) -> Link:
    return Link(function(factor * U), lambda w: [inverse(w) / factor], 1.5)


def _lambert(sign: int) -> Link:
    return Link(U * sp.exp(sign * U), lambda w: [sp.LambertW(sign * w), sp.LambertW(sign * w, -1)], 2)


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
    *map(_lambert, (1, -1)),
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


class ViewGroups:
    def __init__(self, hints: Hints) -> None:
        self._hints, self._x = hints, hints.shifts[0]

    def _views(self, views: Sequence[View]) -> Views:
        return Views(self._hints.curve, views)

    @cached_property
    def _common(self) -> list[Link]:
        return list({link.form: link for link in [*_COMMON, *_own_links(self._hints)]}.values())

    @cached_property
    def _rare(self) -> list[Link]:
        return [link for link in _RARE if link.form not in {known.form for known in self._common}]

    @cached_property
    def _factors(self) -> list[sp.Expr]:
        return list(dict.fromkeys(base**power for base in [self._x, *self._hints.bases[:3]] for power in (1, -1)))

    @cached_property
    def plain(self) -> Views:
        return self._views([View(_PLAIN)])

    @cached_property
    def common(self) -> Views:
        return self._views([View(link) for link in self._common])

    @cached_property
    def rare(self) -> Views:
        return self._views([View(link) for link in self._rare])

    @cached_property
    def scaled(self) -> Views:
        return self._views([View(link, outer=factor) for link in [_PLAIN, *_COMMON[:2]] for factor in self._factors])

    @cached_property
    def widely_scaled(self) -> Views:
        hints, half = self._hints, sp.S.Half
        factors = [*(self._x**p for p in (2, -2, 3)), *(b**p for b in hints.bases for p in (1, -1, 2, -2, half, -half))]
        factors += [part**sign for part in hints.parts[:6] for sign in (1, -1)]
        new = [factor for factor in dict.fromkeys(factors) if factor not in self._factors]
        return self._views([View(link, outer=factor) for link in [_PLAIN, *_COMMON[:2]] for factor in new])

    @cached_property
    def homogeneous(self) -> Views:
        """Links of `u/x` and `u*x`."""
        curved = [link for link in [*self._common, *self._rare] if not link.form.is_Pow]
        return self._views([View(link, inner=factor) for link in curved for factor in self._factors[:2]])

    @cached_property
    def offset(self) -> Views:
        """Links of the curve less a simple term, such as a Riccati equation's particular solution."""
        x, terms = self._x, [sp.Mul(*term) for term in self._hints.terms[:6]]
        offsets = dict.fromkeys(
            [*self._hints.levels, *(s * term for term in [x, x**2, 1 / x, sp.S.One, *terms] for s in (1, -1))]
        )
        views = [View(_COMMON[0], offset=offset) for offset in offsets]
        links = [_COMMON[1], _call(sp.tan, sp.atan, sp.S.Half), *_COMMON[-2:], *_RARE[-2:]]
        return self._views([*views, *(View(link, offset=sign * x) for link in links for sign in (1, -1))])

    @cached_property
    def linked_and_scaled(self) -> Views:
        return self._views([View(link, outer=f) for link in [*self._common[2:], *self._rare] for f in self._factors])
