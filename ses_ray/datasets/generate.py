"""Suites of distinct, well-posed problems with known solutions."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import cycle

from ses_ray.datasets import algebraic, ordinary, partial  # noqa: F401 (they register their families)
from ses_ray.datasets.draft import FAMILIES, Draft, Family
from ses_ray.datasets.draw import Draw
from ses_ray.problem import ProblemError

KINDS = ("algebraic", "ode", "pde", "system")
DIFFICULTIES = ("easy", "medium", "hard")


def generate(
    n: int,
    seed: int = 0,
    *,
    kinds: Collection[str] = (),
    linear: bool | None = None,
    families: Collection[str] = (),
    difficulty: str | None = None,
) -> list[dict]:
    """`n` problems, from the chosen families in turn. A choice left out allows all; a larger `n` only adds problems."""
    if n < 1:
        raise ProblemError(f"The number of problems must be at least 1, not {n}.")
    levels = [DIFFICULTIES.index(name) for name in _chosen("difficulty", difficulty or (), DIFFICULTIES)]
    chosen = _families(kinds, linear, families)
    rng = random.Random(str(seed))  # as text, since an integer seed loses its sign
    rng.shuffle(chosen)
    specs: dict[str, dict] = {}
    repeats: Counter[tuple[str, int]] = Counter()
    for number, family in zip(range(1, n + 1), cycle(chosen)):
        level = rng.choice(levels)
        while len(specs) < number:
            draft = Draft()
            family.build(draft, Draw(rng, level, repeats[family.name, level] // 4))
            statement = {field: value for field, value in draft.spec().items() if value}
            key = repr((draft.equations, draft.conditions, draft.domain))
            if key in specs:
                repeats[family.name, level] += 1  # finer numbers keep repeats rare, and so the time linear
                continue
            tags = [*family.tags, family.name, DIFFICULTIES[level]]
            specs[key] = {"name": f"{family.name}-{seed}-{number}", **statement, "tags": tags, "source": "generated"}
    return list(specs.values())


def _families(kinds: Collection[str], linear: bool | None, names: Collection[str]) -> list[Family]:
    wanted = set(_chosen("kind", kinds, KINDS))
    named = [FAMILIES[name] for name in _chosen("family", names, sorted(FAMILIES))]
    chosen = [f for f in named if wanted & set(f.tags) and linear in (None, "linear" in f.tags)]
    if not chosen:
        raise ProblemError("None of the chosen families is of the chosen kind and linearity.")
    return chosen


def _chosen(what: str, given: Iterable[str], valid: Collection[str]) -> list[str]:
    """The given names in the order of `valid`, or all of them."""
    names = [given] if isinstance(given, str) else list(given)
    for name in names:
        if name not in valid:
            raise ProblemError(f"Unknown {what} {name!r}. Choose from {', '.join(valid)}.")
    return [name for name in valid if name in names or not names]
