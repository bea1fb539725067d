"""Random numbers and functions, of the sort that a textbook would print."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import sympy as sp

Item = TypeVar("Item")
EASY, MEDIUM, HARD = range(3)


@dataclass
class Draw:
    rng: random.Random
    level: int
    fineness: int
    """Added to the largest denominator. Numbers get finer and never larger, so problems stay well scaled."""

    def pick(self, *items: Item) -> Item:
        return self.rng.choice(items)

    def up_to_level(self, *tiers: Sequence[Item]) -> Item:
        """An item of this level's tier, or of the last tier where there are fewer."""
        return self.rng.choice(tiers[min(self.level, len(tiers) - 1)])

    def positive(self, largest: int = 3) -> sp.Rational:
        denominator = self.rng.randint(1, 2 + self.level + self.fineness)
        return sp.Rational(self.rng.randint(1 + denominator // 4, largest * denominator), denominator)

    def number(self, largest: int = 3) -> sp.Rational:
        """Never zero."""
        return self.pick(1, -1) * self.positive(largest)

    def distinct(self, count: int, low: int, high: int) -> list[int]:
        return self.rng.sample(range(low, high + 1), count)

    def shape(self, z: sp.Expr) -> sp.Expr:
        """A function that is smooth and moderate for `z` from 0 to 2."""
        a = self.positive(2)
        return self.up_to_level(
            (lambda: z, lambda: z**2, lambda: sp.exp(-a * z), lambda: sp.sin(a * z), lambda: sp.cos(a * z)),
            (lambda: z**3, lambda: z * sp.exp(-a * z), lambda: sp.sin(a * sp.pi * z), lambda: 1 / (z + a)),
            (lambda: sp.exp(-a * z**2), lambda: sp.log(z + a), lambda: sp.tanh(a * z), lambda: sp.sqrt(z + a)),
        )()

    def function(self, z: sp.Expr) -> sp.Expr:
        """A shape of this level, plus a constant or an easy shape."""
        easy = Draw(self.rng, EASY, self.fineness)
        first, second = self.shape(z), easy.shape(z) if self.level > EASY else sp.S.One
        return self.number(5) * first + (self.number(5) * second if second != first else 0)
