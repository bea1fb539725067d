"""SymPy expressions as straight-line programs, for any kind of number. No source text is generated."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import sympy as sp

from ses_ray.operators.functions import FUNCTIONS, Function


class UnsupportedError(ValueError):
    """An expression uses something outside the table of functions."""


class Library(Protocol):
    """Arithmetic on one kind of number. Sums and products use `+` and `*`."""

    folds: bool
    """Whether `number` takes whole constant expressions, and not only atoms."""

    def number(self, constant: sp.Expr) -> Any: ...

    def power(self, exponent: sp.Rational) -> Callable[[Any], Any]: ...

    def function(self, function: Function) -> Callable[..., Any]: ...


class Program:
    """Computes `outputs` from `inputs`, each shared part once. An input may be any subexpression."""

    def __init__(self, inputs: Sequence[sp.Expr], outputs: Sequence[sp.Expr], library: Library) -> None:
        self._library = library
        self._slots = {symbol: slot for slot, symbol in enumerate(inputs)}
        self._start: list[Any] = [None] * len(inputs)
        self._steps: list[tuple[int, Callable[..., Any], int, int | None]] = []
        self._outputs = [self._slot(sp.S(output)) for output in outputs]

    def __call__(self, *inputs: Any) -> list[Any]:
        values = [*inputs, *self._start[len(inputs) :]]
        for slot, function, first, second in self._steps:
            values[slot] = function(values[first]) if second is None else function(values[first], values[second])
        return [values[slot] for slot in self._outputs]

    def _slot(self, expression: sp.Expr) -> int:
        slot = self._slots.get(expression)
        if slot is None:
            slot = self._slots[expression] = self._compile(expression)
        return slot

    def _compile(self, expression: sp.Expr) -> int:
        if (expression.is_Atom or self._library.folds) and expression.is_number:
            self._start.append(self._library.number(expression))
            return len(self._start) - 1
        if expression.is_Add or expression.is_Mul:
            combine = operator.add if expression.is_Add else operator.mul
            slot, *others = map(self._slot, expression.args)
            for other in others:
                slot = self._step(combine, slot, other)
            return slot
        if expression.is_Pow:
            base, exponent = expression.args
            if exponent.is_Rational:
                return self._step(self._library.power(exponent), self._slot(base))
            return self._step(operator.pow, self._slot(base), self._slot(exponent))
        if isinstance(expression, sp.DiracDelta):  # the slope of `sign`, away from its jump
            return self._slot(sp.S.Zero)
        function = FUNCTIONS.get(type(expression).__name__)
        if function is None or len(expression.args) > 2:
            raise UnsupportedError(f"cannot evaluate {expression}")
        if function.definition:
            return self._slot(function.definition(*expression.args))
        return self._step(self._library.function(function), *map(self._slot, expression.args))

    def _step(self, function: Callable[..., Any], first: int, second: int | None = None) -> int:
        self._steps.append((len(self._start), function, first, second))
        self._start.append(None)
        return len(self._start) - 1
