"""Result rows as Python objects: SymPy, LaTeX, NumPy and torch functions, and plots."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from ses_ray.options import OptionError, require_choice
from ses_ray.problem import Entry, describe, parse_solution
from ses_ray.problem.model import Problem, Solution, Unknown
from ses_ray.results import terminal
from ses_ray.results.columns import RESULT_COLUMNS, Row
from ses_ray.results.ensemble import Ensemble

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(eq=False, repr=False)
class Candidate:
    """One row of the results, `row`. Its columns are attributes too: `status`, `residual`, `latex` and so on."""

    row: Row
    problem: Problem
    symbols: dict[str, sp.Symbol] = field(default_factory=dict)
    """The caller's own symbols, by name. Any other variable is a plain `Symbol(name)`."""

    def __getattr__(self, column: str) -> Any:
        if column not in RESULT_COLUMNS:
            raise AttributeError(f"a candidate has no attribute {column!r}")
        return self.row[column]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *RESULT_COLUMNS})

    @property
    def solution(self) -> dict[str, sp.Expr]:
        """A SymPy expression for each unknown, by name. Empty where nothing was found."""
        own = {symbol: self.symbols.get(symbol.name, sp.Symbol(symbol.name)) for symbol in self.problem.variables}
        return {name: expression.xreplace(own) for name, expression in self._solution.items()}

    def sympy(self, unknown: str | None = None) -> sp.Expr:
        """The expression of `unknown`, which may be left out where there is only one."""
        return self.solution[self._unknown(unknown).name]

    def numpy(self, unknown: str | None = None) -> Callable[..., Any]:
        """A function of the unknown's arguments, in their declared order, on arrays that broadcast."""
        import numpy as np

        from ses_ray.operators.arrays import evaluate

        chosen = self._unknown(unknown)

        def function(*arguments: Any) -> Any:
            _require_arguments(chosen, arguments)
            grids = np.broadcast_arrays(*arguments)
            points = np.stack(grids, axis=-1, dtype=float) if grids else np.empty(0)
            flat = points.reshape(-1, len(grids)) if grids else points[None]
            return evaluate([self._solution[chosen.name]], chosen.args, flat).reshape(points.shape[:-1])[()]

        return function

    def torch(self, unknown: str | None = None) -> Callable[..., Any]:
        """The same on tensors, on their device, and differentiable by autograd."""
        from ses_ray.differentiable import tensor_function

        chosen = self._unknown(unknown)
        compute = tensor_function(chosen.args, self._solution[chosen.name])

        def function(*arguments: Any) -> Any:
            _require_arguments(chosen, arguments)
            return compute(*arguments)

        return function

    def plot(self) -> Figure:
        """A Matplotlib figure of each unknown function, and of the residuals."""
        from ses_ray.results.figure import figure
        from ses_ray.results.views import views

        self._require_solution()
        if not self.problem.variables:
            raise OptionError("the unknowns are constants, so there is nothing to plot")
        return figure(views(self.problem, self._solution))

    @cached_property
    def _solution(self) -> Solution:
        return parse_solution(self.row["solution"], self.problem) if self.row["solution"] else {}

    def _require_solution(self) -> None:
        if not self.row["solution"]:
            raise OptionError(f"this row holds no solution: {self.message}")

    def _unknown(self, name: str | None) -> Unknown:
        self._require_solution()
        unknowns = {unknown.name: unknown for unknown in self.problem.unknowns}
        if name is None and len(unknowns) > 1:
            raise OptionError(f"name one of the unknowns: {', '.join(unknowns)}")
        name = next(iter(unknowns)) if name is None else str(name)
        require_choice("name", name, unknowns)
        return unknowns[name]

    def __repr__(self) -> str:
        return f"<{self.status}: {self.row['solution'] or self.message}>"

    def _repr_latex_(self) -> str | None:
        return self.latex and rf"$\displaystyle {self.latex} \qquad \text{{({self.status})}}$"


class Candidates(list[Candidate]):
    """The candidates of one problem, best first. Where nothing was found, one `failed` row says why."""

    def __init__(self, entry: Entry, rows: list[Row], restarts: list[Row], *, independent: bool) -> None:
        super().__init__(Candidate({name: row[name] for name in RESULT_COLUMNS}, entry.problem) for row in rows)
        self.entry = entry
        self.restarts = restarts
        self.ensemble = Ensemble.of(restarts) if independent and restarts else None

    @property
    def best(self) -> Candidate:
        return self[0]

    @property
    def rows(self) -> list[Row]:
        return [candidate.row for candidate in self]

    def to_pandas(self) -> pd.DataFrame:
        import pyarrow as pa

        from ses_ray.results.schema import RESULTS

        return pa.Table.from_pylist(self.rows, RESULTS).to_pandas()

    def in_symbols_of(self, source: Any) -> Candidates:
        """Use the SymPy symbols found in `source`, so that `subs` and `diff` with them work on the solutions."""
        symbols = {symbol.name: symbol for symbol in _symbols(source)}
        for candidate in self:
            candidate.symbols = symbols
        return self

    def table(self) -> str:
        return terminal.table(self.rows, {self.entry.name: self.ensemble} if self.ensemble else {}, named=False)

    def __repr__(self) -> str:
        return f"{terminal.printable_lines(describe(self.entry))}\n\n{self.table()}"

    def _repr_latex_(self) -> str | None:
        lines = [rf"\text{{{c.status}}} & \text{{{terminal.number(c.residual)}}} & {c.latex}" for c in self if c.latex]
        return r"$\begin{array}{lll}" + r" \\ ".join(lines) + r"\end{array}$" if lines else None


def _require_arguments(unknown: Unknown, arguments: tuple[Any, ...]) -> None:
    if len(arguments) != len(unknown.args):
        raise TypeError(f"{unknown.name} takes ({', '.join(map(str, unknown.args))}), and {len(arguments)} were given")


def _symbols(source: Any) -> Iterator[sp.Symbol]:
    if isinstance(source, sp.Basic):
        yield from source.free_symbols
    elif isinstance(source, Mapping | list | tuple):
        for part in source.items() if isinstance(source, Mapping) else source:
            yield from _symbols(part)
