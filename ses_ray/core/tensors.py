"""Evaluation of SymPy expressions on torch tensors."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp
import torch
from torch import Tensor

from ses_ray.operators import Function, Operator, Program, Z
from ses_ray.operators.arrays import ARRAYS, Arrays


class Tensors(Arrays):
    def function(self, function: Function) -> Callable[..., Any]:
        if function.tensor:
            return getattr(torch, function.tensor)
        compute = ARRAYS.function(function)

        def on_host(*arguments: Tensor | float) -> Tensor:
            # torch lacks these functions, or is good to only 1e-7 in them.
            like = next(argument for argument in arguments if isinstance(argument, Tensor))
            values = compute(*(a.cpu().numpy() if isinstance(a, Tensor) else a for a in arguments))
            return torch.as_tensor(values, dtype=like.dtype, device=like.device)

        return on_host


TENSORS = Tensors()


@lru_cache(maxsize=1024)
def taylor_program(operator: Operator, order: int) -> Program:
    return Program([Z], operator.taylor(order), TENSORS)
