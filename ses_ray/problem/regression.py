"""Tables as measured values of unknowns."""

from __future__ import annotations

import keyword
import os
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import sympy as sp

from ses_ray.problem import cells, limits, storage
from ses_ray.problem.errors import ProblemError, excerpt, suggestion
from ses_ray.problem.model import Data, Entry, Problem, Range, Unknown
from ses_ray.problem.scope import built_in
from ses_ray.problem.spelling import key
from ses_ray.problem.tables import read_table, table_notes

_RESERVED = {*keyword.kwlist, "Integer", "Float", "Symbol", "Function"} - {"lambda"}


def as_table(source: Any) -> pa.Table:
    """From a path, a URI, a pyarrow Table, a DataFrame or a mapping of columns."""
    if isinstance(source, str | os.PathLike):
        return read_table(source)
    try:
        return source if isinstance(source, pa.Table) else pa.table(dict(source))
    except (pa.ArrowException, TypeError, ValueError):
        raise ProblemError("expected the path of a CSV or Parquet table") from None


def _symbol_name(column: str) -> str:
    text = unicodedata.normalize("NFKC", column).strip()
    text = re.sub(r"(?<=.)(\s*[(\[].*[)\]]|\s+/\s.*|,\s.*)$", "", text)
    name = re.sub(r"[\W_]+", "_", text).strip("_")[:60]
    name = name if name.isidentifier() else "x" + re.sub("[^0-9A-Za-z_]", "", name)
    return (
        f"{name}_"
        if name in _RESERVED
        or (built_in(name) and len(name) > 2 and key(name).lower() not in ("gamma", "power", "root"))
        else name
    )


def symbol_names(columns: Sequence[str]) -> list[str]:
    """A legal and distinct name for each column: `Flow rate (m3/s)` gives `Flow_rate`."""
    names: dict[str, str] = {}
    for stem in map(_symbol_name, columns):
        name = next(name for name in (stem, *(f"{stem}_{n + 2}" for n in range(len(names)))) if key(name) not in names)
        names[key(name)] = name
    return list(names.values())


def find_column(table: pa.Table, name: str) -> str | None:
    """The column with that name, or else the only one that has it as its symbol, or in another letter case."""
    wanted = key(_symbol_name(name))
    for same in (
        lambda column: column == name,
        lambda column: key(_symbol_name(column)) == wanted,
        lambda column: key(_symbol_name(column)).lower() == wanted.lower(),
    ):
        found = list(filter(same, table.column_names))
        if len(found) > 1:
            raise ProblemError(f"'{excerpt(name)}' could be the column '{found[0]}' or '{found[1]}'")
        if found:
            return str(found[0])
    return None


def time_columns(table: pa.Table) -> list[str]:
    """A column that says what the prime in `y' = -k y` is by."""
    return [name for name in symbol_names(table.column_names) if name in ("t", "time")][:1]


def _required(table: pa.Table, name: str) -> str:
    if (column := find_column(table, name)) is None:
        listed = excerpt(", ".join(table.column_names), width=300)
        raise ProblemError(
            f"no column is named '{excerpt(name)}' (the columns: {listed}){suggestion(name, table.column_names)}"
        )
    return column


def _numbers(table: pa.Table, name: str) -> np.ndarray:
    column = table[name]
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        column = cells.to_numbers(table.select([name]), notes=[])[name]
    numeric = (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal, pa.types.is_boolean, pa.types.is_null)
    if not any(test(column.type) for test in numeric):
        raise ProblemError(f"column '{excerpt(name)}' {cells.why_text(column)}; correct it, or leave the column out")
    return np.asarray(column.cast(pa.float64(), safe=False).to_numpy())


def _complete_rows(table: pa.Table, columns: Sequence[str], notes: list[str]) -> np.ndarray:
    matrix = np.column_stack([_numbers(table, name) for name in columns])
    complete = np.isfinite(matrix).all(axis=1)
    if complete.sum() < 2:
        raise ProblemError(f"at least 2 rows need a number in each of the columns {excerpt(', '.join(columns))}")
    if not complete.all():
        notes.append(f"dropped {int((~complete).sum()):,} of {len(matrix):,} rows with missing values")
    return matrix[complete]


def span(values: np.ndarray) -> Range:
    low, high = (sp.Rational(repr(float(end))) for end in (values.min(), values.max()))
    return low, high


def data_problem(inputs: np.ndarray, values: np.ndarray, names: Sequence[str], target: str = "y") -> Problem:
    """A regression of finite `values` on the columns of `inputs`, whose extremes are the domain."""
    *names, target = symbol_names([*names, target])
    unknown = Unknown(target, tuple(sp.Symbol(name, real=True) for name in names))
    spans = (span(column) for column in inputs.T)
    domain = {v: (low, high if high > low else low + 1) for v, (low, high) in zip(unknown.args, spans, strict=True)}
    data = Data(unknown, np.ascontiguousarray(inputs, dtype=float), np.ascontiguousarray(values, dtype=float))
    return Problem((unknown,), domain, data=(data,))


def regression_entry(source: Any, target: str | None = None, inputs: Sequence[str] | None = None) -> Entry:
    """`target`, by default the last column, as a function of `inputs`, by default all the others."""
    table = as_table(source)
    notes = table_notes(table)
    if table.num_columns < 2:
        raise ProblemError("a regression needs two columns or more, separated by commas, semicolons or tabs")
    if target is None:
        notes.append(f"the last column, '{table.column_names[-1]}', is taken as the target")
    target = _required(table, table.column_names[-1] if target is None else target)
    columns = []
    for name in dict.fromkeys(_required(table, name) for name in inputs or table.column_names):
        if name != target and len(np.unique((values := _numbers(table, name))[np.isfinite(values)])) > 1:
            columns.append(name)
        elif name != target:
            notes.append(f"column '{name}' is left out, as it is empty or never changes")
    if not columns:
        raise ProblemError(f"no column other than '{target}' has two different numbers")
    limits.check(len(columns), limits.VARIABLES, "the number of input columns")
    matrix = _complete_rows(table, [*columns, target], notes)
    problem = data_problem(matrix[:, :-1], matrix[:, -1], columns, target)
    symbols = [*map(str, problem.variables), problem.unknowns[0].name]
    notes += [
        f"{symbol} is the column '{name}'"
        for symbol, name in zip(symbols, [*columns, target], strict=True)
        if symbol != name
    ]
    name = storage.path_of(source).stem if isinstance(source, str | os.PathLike) else "table"
    return Entry(name, problem, notes=tuple(notes))


def measurements(table: pa.Table, unknowns: Sequence[Unknown], notes: list[str]) -> tuple[Data, ...]:
    """The values of each unknown function that has a column."""
    functions = [unknown for unknown in unknowns if unknown.args]
    if not functions:
        raise ProblemError("data are values of an unknown function; declare one, as in y(x)")
    notes += table_notes(table)
    found = []
    for unknown in [unknown for unknown in functions if find_column(table, unknown.name)] or functions:
        names = [*map(str, unknown.args), unknown.name]
        columns = [_required(table, name) for name in names]
        if len(set(columns)) < len(columns):
            raise ProblemError(f"each of {', '.join(names)} needs a column of its own")
        # `t` must not be taken from a column that is plainly `T`'s.
        if key(_symbol_name(columns[-1])) not in {key(other.name) for other in functions if other != unknown}:
            matrix = _complete_rows(table, columns, notes)
            found.append(Data(unknown, np.ascontiguousarray(matrix[:, :-1]), matrix[:, -1].copy()))
    return tuple(found)
