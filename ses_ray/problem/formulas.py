"""One formula, as text or as a SymPy object, read in a scope."""

from __future__ import annotations

from itertools import pairwise

import sympy as sp

from ses_ray.problem.algebra import Algebra
from ses_ray.problem.errors import ProblemError, excerpt
from ses_ray.problem.model import Relation
from ses_ray.problem.reader import Reader
from ses_ray.problem.scope import Scope
from ses_ray.problem.syntax import parsed


def read_expression(text: str, scope: Scope, floats: bool = False) -> sp.Expr:
    with parsed(text, scope.declared) as (tree, plain):
        return Reader(scope, Algebra(floats), plain).value(tree)


def read_relations(text: str, scope: Scope) -> list[Relation]:
    """One relation, or those of a chain: in `a = b = 0`, each of a and b is 0."""
    algebra = Algebra()
    with parsed(text, scope.declared) as (tree, plain):
        sides = Reader(scope, algebra, plain).sides(tree)
    if len(sides) == 1:
        sides.append(sp.S.Zero)
    known = [side for side in sides if not algebra.probes_in(side)]
    pairs = list(pairwise(sides))
    if len(sides) > 2 and len(known) == 1:
        pairs = [(side, known[0]) for side in sides if side is not known[0]]
    relations = [algebra.relation(text, left, right) for left, right in pairs]
    if not all(relation.probes for relation in relations):
        raise ProblemError(f'"{excerpt(text)}" does not involve an unknown')
    return relations
