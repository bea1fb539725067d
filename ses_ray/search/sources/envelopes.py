"""Singular solutions, along which a root in the equation vanishes. Training cannot reach that edge of its domain."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from ses_ray.problem.model import Relation
from ses_ray.search.auto import run_sources
from ses_ray.search.sources import values
from ses_ray.search.state import Candidate, Search


def propose(search: Search) -> Iterator[Candidate]:
    problem = search.problem
    if len(problem.equations) != 1:
        return
    (equation,) = problem.equations
    for root in sp.ordered(equation.residual.atoms(sp.Pow)):
        probes = tuple(probe for probe in equation.probes if root.base.has(probe.symbol))
        if probes and root.exp.is_positive and not root.exp.is_integer:
            edge = replace(problem, equations=(Relation(equation.text, root.base, sp.S.Zero, probes),))
            yield from itertools.islice(run_sources(search.about(edge), {"values": values.propose}), 1)
