"""Tensor operations, recorded once and repeated on the same memory.

On small tensors, slicing and allocating cost more than the arithmetic. A replay does neither.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")


class Tape:
    """What is computed beside the tape, such as a view or a constant, is computed only once."""

    def __init__(self) -> None:
        self._steps: list[Callable[[], object]] = []

    def __call__(self, function: Callable[..., Result], *arguments: Any, **keywords: Any) -> Result:
        """Runs a torch function that takes `out`. A replay writes to the same result."""
        result = keywords["out"] = function(*arguments, **keywords)
        self._steps.append(partial(function, *arguments, **keywords))
        return result

    def do(self, action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
        """Runs an action that works in place."""
        self._steps.append(partial(action, *arguments, **keywords))
        self._steps[-1]()

    def replay(self) -> None:
        for step in self._steps:
            step()
