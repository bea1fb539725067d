"""A condition's own formula, with the variable that it fixes wired into its weights."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.operators.arrays import evaluate, to_float
from ses_ray.search.lifts import Lift, jitter, plain_lifts, richer_lifts
from ses_ray.search.state import Search

_HORIZONS = (0.004, 0.04, 0.25, 1.0)
"""Shares of the domain, from the face. Close to it the new weights act linearly, so no wrong minimum holds them."""
_STAGE = Effort(steps=32, progress=0.25, patience=1, enough=1e-24, converged=1e-27)
_MOST_SIDES = 3
_MOST_FEATURES = 8


class Side:
    """The formulas that every unknown has where one variable is fixed."""

    def __init__(self, search: Search, axis: int, place: sp.Expr, values: Sequence[sp.Expr]) -> None:
        self._search, self._axis, self._place, self._values = search, axis, place, values
        self._variable = search.problem.variables[axis]
        self._base = search.network(values)
        ends = search.collocation.box[axis] - to_float(place)
        self._reach = float(ends[np.abs(ends).argmax()])
        self._rates = [k / self._reach for k in (0.7, 8, -0.3)]
        if to_float(place) and self._reach / to_float(place) > -1:
            self._rates.insert(0, 1 / to_float(place))

    def _make(self, size: float) -> Lift:
        gap = self._variable - self._place
        return Lift(self._base, self._search.problem.variables, gap, abs(self._reach), jitter(self._search.rng, size))

    def plain(self) -> list[Network]:
        return plain_lifts(partial(self._make, 1e-2), self._rates)

    def richer(self) -> list[Network]:
        own = [part for part in self._search.clues.parts if part.free_symbols == {self._variable}]
        own = [part for part in own if not part.is_Add]
        features = [part - part.xreplace({self._variable: self._place}) for part in own[:_MOST_FEATURES]]
        features = [feature for feature in features if not feature.has(sp.zoo, sp.oo, sp.nan, sp.I)]
        again = plain_lifts(partial(self._make, 0.5), self._rates[:2])
        return [
            *richer_lifts(partial(self._make, 1e-2), self._rates[:2], features, self._variable - self._place),
            *again,
        ]

    def _residual(self, share: float) -> Residual:
        """Half of the equations' points go where the formula varies, or a steep front would fall between them."""
        collocation, rng = self._search.collocation, self._search.rng
        box, place = collocation.box.copy(), to_float(self._place)
        box[self._axis] = place + share * (box[self._axis] - place)
        pool = collocation.scatter(1000, rng, box)
        nudged = pool + 1e-3 * collocation.widths * rng.choice([-1, 1], pool.shape)
        here, there = (evaluate(self._values, self._search.problem.variables, at) for at in (pool, nudged))
        change = np.nan_to_num(np.abs(here - there).sum(0), posinf=0)
        odds = change / (change.sum() or 1) + 1 / len(pool)
        blocks = collocation.residual(48, rng, box).blocks
        busy = pool[rng.choice(len(pool), 24, replace=False, p=odds / odds.sum())]
        return Residual([*blocks, *(collocation.block(form, busy) for form in self._search.clues.equations)])

    def continued(self, networks: list[Network]) -> list[Network]:
        """Trained on more and more of the domain; those that fall far behind are dropped on the way."""
        for share in _HORIZONS:
            fits = sorted(self._search.fit(networks, self._residual(share), _STAGE), key=lambda fit: fit.loss)
            exact = [fit for fit in fits if fit.loss < 1e-24]
            # An exact fit this near the face may still be only a good one, so the rest go on too.
            kept = exact if exact and share > 0.1 else fits[: len(fits) if share < 0.01 else 2 + len(fits) // 2]
            networks = [fit.network for fit in kept]
        return networks[:3]


def _sides(search: Search) -> list[Side]:
    groups: dict[tuple[int, sp.Expr], dict[int, sp.Expr]] = {}
    for face in search.clues.faces if len(search.problem.variables) > 1 else ():
        groups.setdefault((face.axis, face.place), {})[face.unknown] = face.value
    unknowns = search.problem.unknowns
    chosen: dict[tuple[int, sp.Expr], tuple[tuple[int, int, bool], list[sp.Expr]]] = {}
    for (axis, place), values in groups.items():
        if all(index in values or not unknown.args for index, unknown in enumerate(unknowns)):
            formulas = [
                values.get(index, sp.Float(search.collocation.amplitudes[index])) for index in range(len(unknowns))
            ]
            used = set().union(*(formula.free_symbols for formula in formulas))
            if used:
                siblings = sum(other == axis for other, _ in groups)
                chosen[axis, place] = (-len(used), siblings, any(a == axis for a, _ in chosen)), formulas
    order = sorted(chosen, key=lambda key: (chosen[key][0][2], chosen[key][0]))[:_MOST_SIDES]
    return [Side(search, axis, place, chosen[axis, place][1]) for axis, place in order]


def propose(search: Search) -> Iterator[Sequence[Network]]:
    for side in _sides(search)[:2]:
        yield side.continued(side.plain())


def propose_richer(search: Search) -> Iterator[Sequence[Network]]:
    for rank, side in enumerate(_sides(search)):
        yield side.continued([*side.richer(), *(side.plain() if rank > 1 else ())])
