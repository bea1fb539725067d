"""An expression as a torch function that autograd can differentiate, also through the functions that torch lacks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import sympy as sp
import torch
from torch import Tensor

from ses_ray.core.tensors import TENSORS, Tensors
from ses_ray.operators import Function, Program


def tensor_function(variables: Sequence[sp.Symbol], expression: sp.Expr) -> Callable[..., Tensor]:
    program = Program(variables, [expression], _Differentiable())

    def function(*arguments: Any) -> Tensor:
        given = [argument for argument in arguments if isinstance(argument, Tensor)]
        kinds = [tensor.dtype for tensor in given if tensor.is_floating_point()]
        dtype = reduce(torch.promote_types, kinds) if kinds else torch.float64
        convert = partial(torch.as_tensor, dtype=dtype, device=given[0].device if given else None)
        tensors = [convert(argument) for argument in arguments]
        return convert(program(*tensors)[0]).expand(torch.broadcast_shapes(*(tensor.shape for tensor in tensors)))

    return function


class _Differentiable(Tensors):
    def function(self, function: Function) -> Callable[..., Any]:
        return super().function(function) if function.tensor else partial(_FromSciPy.apply, function)


class _FromSciPy(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, function: Function, *arguments: Tensor | float) -> Tensor:
        symbols = [sp.Dummy(real=True) if isinstance(a, Tensor) else sp.Rational(a) for a in arguments]
        context.symbols, context.form = symbols, function.sympy(*symbols)
        context.save_for_backward(*(argument for argument in arguments if isinstance(argument, Tensor)))
        return TENSORS.function(function)(*(a.detach() if isinstance(a, Tensor) else a for a in arguments))

    @staticmethod
    def backward(context: Any, *adjoints: Tensor) -> tuple[Tensor | None, ...]:
        variables = [symbol for symbol in context.symbols if symbol.is_Symbol]
        return None, *(
            adjoints[0] * tensor_function(variables, context.form.diff(symbol))(*context.saved_tensors)
            if needed
            else None
            for symbol, needed in zip(context.symbols, context.needs_input_grad[1:], strict=True)
        )
