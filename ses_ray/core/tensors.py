"""Evaluation of SymPy expressions on torch tensors."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import sympy as sp
import torch
from torch import Tensor

from ses_ray.core.tape import Tape
from ses_ray.operators import Function, Operator, Program, Z
from ses_ray.operators.arrays import ARRAYS, Arrays

_ARITHMETIC: dict[Any, Callable[..., Tensor]] = {
    operator.add: torch.add,
    operator.mul: torch.mul,
    operator.pow: torch.pow,
}
_QUICK_POWERS = (2, 3, -1, -2, sp.S.Half, -sp.S.Half)
"""torch takes any other through logarithms, ten times as slowly."""


def _power(exponent: sp.Rational) -> Callable[..., Tensor]:
    if exponent in _QUICK_POWERS or exponent.q > 2 or abs(exponent) > 32:
        return partial(torch.pow, exponent=float(exponent))
    first = sp.Rational(sp.sign(exponent), exponent.q) if exponent < 0 or exponent.q == 2 else sp.S.One
    if first != 1:
        inner, outer = _power(first), _power(exponent / first)
        return lambda base, out=None: outer(inner(base), out=out)
    if exponent.p % 2:
        even = _power(exponent - 1)
        return lambda base, out=None: torch.mul(even(base), base, out=out)
    half = _power(exponent / 2)
    return lambda base, out=None: torch.square(half(base), out=out)


class Tensors(Arrays):
    """Every function takes `out`, as torch's do."""

    def power(self, exponent: sp.Rational) -> Callable[..., Any]:
        return _power(exponent)

    def function(self, function: Function) -> Callable[..., Any]:
        if function.tensor:
            return getattr(torch, function.tensor)
        compute = ARRAYS.function(function)

        def on_host(*arguments: Tensor | float, out: Tensor | None = None) -> Tensor:
            # torch lacks these functions, or is good to only 1e-7 in them.
            like = next(argument for argument in reversed(arguments) if isinstance(argument, Tensor))
            values = compute(*(a.cpu().numpy() if isinstance(a, Tensor) else a for a in arguments))
            result = torch.as_tensor(values, dtype=like.dtype, device=like.device)
            return result if out is None else out.copy_(result)

        return on_host


TENSORS = Tensors()


class _TaylorProgram(Program):
    """Knows `polygamma` too, which no problem may use, but which the slopes of `gamma` do."""

    def _compile(self, expression: sp.Expr) -> int:
        if isinstance(expression, sp.polygamma) and not expression.is_number:
            return self._step(TENSORS.function(Function(sp.polygamma, "polygamma")), *map(self._slot, expression.args))
        return super()._compile(expression)


@lru_cache(maxsize=1024)
def taylor_program(operator: Operator, order: int) -> Program:
    return _TaylorProgram([Z], operator.taylor(order), TENSORS)


@lru_cache(maxsize=1024)
def _scalar(value: float, dtype: torch.dtype, device: torch.device) -> Tensor:
    """torch would make a tensor of a float at each call."""
    with torch.inference_mode(False):
        return torch.full((), value, dtype=dtype, device=device)


def record(program: Program, inputs: Sequence[Tensor], results: Sequence[Tensor], tape: Tape) -> None:
    """Runs a program of `TENSORS` on the tape, into `results`. One that is a constant is written only once."""
    values, like = [*inputs, *program._start[len(inputs) :]], results[0]
    for slot, function, first, second in program._steps:
        arguments = [values[first]] if second is None else [values[first], values[second]]
        if function in _ARITHMETIC:
            function = _ARITHMETIC[function]
            arguments = [a if isinstance(a, Tensor) else _scalar(a, like.dtype, like.device) for a in arguments]
        out = results[program._outputs.index(slot)] if slot in program._outputs else None
        if out is not None and not any(isinstance(a, Tensor) and a.shape == out.shape for a in arguments):
            out = None
        values[slot] = tape(function, *arguments, out=out)
    for slot, result in zip(program._outputs, results, strict=True):
        if not isinstance(values[slot], Tensor):
            result.fill_(values[slot])
        elif values[slot] is not result:
            tape.do(result.copy_, values[slot])
