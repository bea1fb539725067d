"""Derivatives of a straight-line program, on balls. SymPy's own `diff` is a hundred times slower."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import sympy as sp
from flint import arb

from ses_ray.operators import Function, Program
from ses_ray.operators.balls import BALLS

_SERIALS = itertools.count()
Slopes = Callable[["Node"], Sequence["Node"]]


class Node:
    """An input, a constant, or `compute` of `args`. `slopes` gives its derivative in each argument."""

    __slots__ = ("args", "compute", "constant", "inputs", "memo", "serial", "slopes")

    def __init__(self, compute: Any = None, args: tuple[Node, ...] = (), slopes: Slopes = lambda _: ()) -> None:
        self.compute, self.args, self.slopes = compute, args, slopes
        self.constant: sp.Expr | None = None
        self.serial = next(_SERIALS)
        self.inputs: int = args[0].inputs | args[-1].inputs if args else 0
        """A bit for each input that it depends on."""
        self.memo: dict[object, Node] = {}

    def __add__(self, other: Node) -> Node:
        if self is ZERO or other is ZERO:
            return other if self is ZERO else self
        return Node(operator.add, (self, other), lambda _: (ONE, ONE))

    def __mul__(self, other: Node) -> Node:
        if self is ZERO or other is ONE:
            return self
        if other is ZERO or self is ONE:
            return other
        return Node(operator.mul, (self, other), lambda _: (other, self))

    def __pow__(self, other: Node) -> Node:
        return Node(operator.pow, (self, other), lambda node: _slopes(sp.Pow, 2)(*node.args))

    def diff(self, index: int) -> Node:
        if not self.inputs >> index & 1:
            return ZERO
        if not self.args:
            return ONE
        if index not in self.memo:
            total = ZERO
            for slope, arg in zip(self.slopes(self), self.args, strict=True):
                total += slope * arg.diff(index)
            self.memo[index] = total
        return self.memo[index]

    def once(self, key: object, compute: Any, slopes: Slopes) -> Node:
        """A function of this node, shared by all who ask for it."""
        if not self.inputs:  # constants outlive a tape, so they must not remember it
            return Node(compute, (self,), slopes)
        if key not in self.memo:
            self.memo[key] = Node(compute, (self,), slopes)
        return self.memo[key]


def _constant(value: sp.Expr) -> Node:
    node = Node()
    node.constant = value
    return node


ZERO, ONE = _constant(sp.S.Zero), _constant(sp.S.One)


class _Tracer:
    folds = False

    def number(self, constant: sp.Expr) -> Node:
        return ZERO if constant is sp.S.Zero else ONE if constant is sp.S.One else _constant(constant)

    def power(self, exponent: sp.Rational) -> Callable[[Node], Node]:
        def slopes(node: Node) -> list[Node]:
            return [self.number(exponent) * self.power(exponent - 1)(node.args[0])]

        if exponent is sp.S.One:
            return lambda base: base
        compute = _powers(exponent) if exponent.q <= 2 else lambda base: base ** BALLS.number(exponent)
        return lambda base: base.once((exponent,), compute, slopes)

    def function(self, function: Function) -> Callable[..., Node]:
        compute = BALLS.function(function)

        def slopes(node: Node) -> list[Node]:
            return _slopes(function.sympy, len(node.args))(*node.args)  # type: ignore[arg-type]

        return lambda *args: (
            args[0].once(function.name, compute, slopes) if len(args) == 1 else Node(compute, args, slopes)
        )


_TRACER = _Tracer()
_powers = cache(BALLS.power)


@cache
def _slopes(function: sp.FunctionClass, arity: int) -> Program:
    """SymPy's derivative rules. An order or a branch counts as fixed."""
    args = sp.symbols(f"_z:{arity}", real=True)
    call = function(*args)
    if function is sp.Pow:
        return Program(args, [args[1] * args[0] ** (args[1] - 1), call * sp.log(args[0])], _TRACER)
    moving = args[0 if function is sp.LambertW else -1]
    return Program(args, [call.diff(arg) if arg is moving else sp.S.Zero for arg in args], _TRACER)


def trace(symbols: Sequence[sp.Expr], expressions: Sequence[sp.Expr]) -> list[Node]:
    """The expressions as nodes, which `diff` by the position of a symbol."""
    inputs = [Node() for _ in symbols]
    for index, node in enumerate(inputs):
        node.inputs = 1 << index
    return Program(symbols, expressions, _TRACER)(*inputs)


class Tape:
    """Computes nodes from the values of their inputs, with constants at the precision of the moment."""

    def __init__(self, outputs: Sequence[Node]) -> None:
        seen, waiting = set(outputs), list(outputs)
        while waiting:
            for arg in waiting.pop().args:
                if arg not in seen:
                    seen.add(arg)
                    waiting.append(arg)
        slots = {node: slot for slot, node in enumerate(sorted(seen, key=lambda node: node.serial))}
        self._start: list[Any] = [None] * len(slots)
        self._inputs, self._steps = [], []
        for node, slot in slots.items():
            if node.constant is not None:
                self._start[slot] = BALLS.number(node.constant)
            elif not node.args:
                self._inputs.append((slot, node.inputs.bit_length() - 1))
            elif not node.inputs:
                self._start[slot] = node.compute(*(self._start[slots[arg]] for arg in node.args))
            else:
                second = slots[node.args[1]] if len(node.args) > 1 else None
                self._steps.append((slot, node.compute, slots[node.args[0]], second))
        self._outputs = [slots[node] for node in outputs]

    def __call__(self, inputs: Sequence[arb]) -> list[arb]:
        values = self._start.copy()
        for slot, index in self._inputs:
            values[slot] = inputs[index]
        for slot, compute, first, second in self._steps:
            values[slot] = compute(values[first]) if second is None else compute(values[first], values[second])
        return [values[slot] for slot in self._outputs]
