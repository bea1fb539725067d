"""Products of standing waves, for an eigenvalue problem in several variables."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.search.starts import within_bounds
from ses_ray.search.state import Search

_MOST_STARTS = 100
_MOST_MODES = 8


def propose(search: Search) -> Iterator[Sequence[Network]]:
    problem, collocation = search.problem, search.collocation
    if not search.seeks_all or not 1 < len(problem.variables) < 5:
        return
    pinned = {(face.axis, face.place) for face in search.clues.faces if face.value == 0}
    choices = itertools.product(range(12 // len(problem.variables) + 4), repeat=len(problem.variables))
    networks = []
    for quarters in sorted(choices, key=lambda k: np.linalg.norm(k / collocation.widths))[:_MOST_STARTS]:
        shape = sp.S.One
        for axis, (variable, (low, _)) in enumerate(problem.domain.items()):
            angle = quarters[axis] * np.pi / (2 * collocation.widths[axis]) * sp.UnevaluatedExpr(variable - low)
            shape *= (sp.sin if (axis, low) in pinned else sp.cos)(angle.doit())
        levels = zip(problem.unknowns, collocation.amplitudes, strict=True)
        if shape != 0:
            networks.append(search.network([level * (shape if unknown.args else 1) for unknown, level in levels]))
    found: dict[tuple[str, ...], Network] = {}
    for fit in search.fit(networks, effort=Effort(steps=40, progress=0.2, patience=1)):
        constants = [(u, port[0]) for u, port in zip(problem.unknowns, fit.network.outputs, strict=True) if not u.args]
        if fit.loss < 1e-22 and all(within_bounds(unknown, float(value)) for unknown, value in constants):
            found.setdefault(tuple(f"{value:.8g}" for _, value in constants), fit.network)
    for key in sorted(found, key=lambda key: abs(float(key[0])))[:_MOST_MODES]:
        yield [found[key]]
