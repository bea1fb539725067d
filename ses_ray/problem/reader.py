"""A formula's tree to SymPy. Where people would read it in two ways, it is refused with both."""

from __future__ import annotations

import sympy as sp
from lark import Token, Tree

from ses_ray.problem.algebra import Algebra
from ses_ray.problem.errors import NotationError, ambiguous
from ses_ray.problem.runs import Run
from ses_ray.problem.scope import Scope
from ses_ray.problem.syntax import Node, arguments, bracketed_product, end, lone_run, start


class Reader:
    """Reads the sums and products of one formula, whose offsets refer to `text`."""

    def __init__(self, scope: Scope, algebra: Algebra, text: str) -> None:
        self.scope, self.algebra, self.text = scope, algebra, text
        self.depth = 0
        self.read: dict[int, sp.Expr] = {}
        """Brackets, by offset, that were read as a place and turned out to be factors."""
        self._doubts: list[NotationError] = []

    def doubt(self, place: sp.Expr, error: NotationError) -> None:
        """`y(a + b)` is a value in a condition, but may be a product beside `y'`. `y(x + 1)` may be either anywhere."""
        if not place.is_number:
            raise error
        self._doubts.append(error)

    def span(self, first: Node, last: Node | None = None) -> str:
        return self.text[start(first) : end(first if last is None else last)].strip()

    def sides(self, relation: Tree) -> list[sp.Expr]:
        match lone_run(relation):
            case [Token(value="Eq"), Tree() as group] if "Eq" not in self.scope.declared:
                return [self.value(side) for side in arguments(group)]
        sides = [self._sum(side) for side in relation.children[::2]]
        if self._doubts and any(p.at and p.at == p.unknown.args for p in self.algebra.probes_in(sp.Tuple(*sides))):
            raise self._doubts[0]
        return sides

    def value(self, relation: Tree) -> sp.Expr:
        if len(relation.children) > 1:
            raise NotationError("unexpected '='", start(relation.children[1]))
        return self._sum(relation.children[0])

    def _sum(self, tree: Tree) -> sp.Expr:
        terms, negative = [], False
        for child in tree.children:
            if isinstance(child, Token):
                negative ^= child == "-"
            else:
                terms.append(self.algebra.multiply([sp.S.NegativeOne] * negative + self._factors(child)))
                negative = False
        return self.algebra.add(terms)

    def _factors(self, product: Tree) -> list[sp.Expr]:
        factors: list[sp.Expr] = []
        operator, previous = "*", None
        for child in product.children:
            if isinstance(child, Token):
                factors += [sp.S.NegativeOne] * (child == "-")
                operator = child if child.type == "TIMES" else operator
                continue
            run = Run(self, child)
            factors += self._below(previous, run) if operator == "/" and previous else run.factors()
            previous = run
        return factors

    def _below(self, above: Run, below: Run) -> list[sp.Expr]:
        # A bracket is inverted factor by factor, or SymPy would multiply out the 2*(x + 1) in it.
        inner = bracketed_product(below.tree)
        factors = self._factors(inner) if inner else below.factors()
        count = len(factors) if inner else 1
        self._check_division(above, below, continues=len(factors) > count)
        return [self.algebra.power(factor, sp.S.NegativeOne) for factor in factors[:count]] + factors[count:]

    def _check_division(self, above: Run, below: Run, continues: bool) -> None:
        top, bottom = self.span(above.tree), self.span(below.tree)
        typed, offset = f"{top}/{bottom}", start(above.tree)
        if above.open_at is not None:  # sin x/2, x^1/2
            head, tail = self.text[offset : above.open_at].strip(), self.text[above.open_at : end(above.tree)]
            raise ambiguous(typed, f"{head}({tail}/{bottom})", f"{head}({tail})/{bottom}", offset)
        if continues:
            divisor, rest = self.text[start(below.tree) : below.first_end], self.text[below.first_end : end(below.tree)]
            is_plain = top.isdigit() and divisor.isdigit() and rest[0] == " "  # 1/2 m v^2
            if not is_plain and not rest.lstrip().startswith("⟪"):  # 1/r d/dr(...)
                raise ambiguous(typed, f"{top}/({bottom})", f"({top}/{divisor})*{rest.strip()}", offset)
