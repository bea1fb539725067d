"""Values and derivatives of a run's solutions at points, as one wide Parquet table."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations_with_replacement, groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import sympy as sp

from ses_ray.operators.arrays import evaluate, to_float
from ses_ray.problem import ProblemError, parse_solution, parse_spec
from ses_ray.problem.model import Problem
from ses_ray.problem.storage import Location, beside, path_of
from ses_ray.problem.tables import read_table
from ses_ray.results.folder import Folder
from ses_ray.results.store import TABLES, read_results, read_specs
from ses_ray.verify.trees import slope

_LABELS = {"problem": pa.string(), "rank": pa.int32(), "status": pa.string()}
_CELLS_A_GROUP = 4_000_000


def sample(
    directory: Location,
    output: Location,
    *,
    points: int = 100,
    order: int = 2,
    seed: int = 0,
    grid: bool = False,
    at: Location | None = None,
    all_ranks: bool = False,
) -> int:
    """Write each problem's best solution, and its derivatives up to `order`, at points. Returns the number of rows.

    The points are uniformly random in the domain, or a `grid` of about as many, or the rows of the table `at`.
    """
    if points < 1 or order < 0 or seed < 0:
        raise ProblemError("The number of points must be at least 1, and the order and the seed at least 0.")
    name = path_of(output).name
    if not name.endswith(".parquet") or name in TABLES:
        raise ProblemError(f"Samples go to a .parquet file other than a run's own tables, not to {name!r}.")
    wanted = pc.field("solution").is_valid() & (pc.scalar(all_ranks) | (pc.field("rank") == 1))
    rows = read_results(directory).filter(wanted).select([*_LABELS, "solution", "unknowns"]).to_pylist()
    if not rows:
        raise ProblemError(f"{Folder(directory)} holds no solution to sample.")
    specs = {spec["name"]: spec for spec in read_specs(directory)}
    given = None if at is None else read_table(at)

    def place(problem: Problem, name: str) -> np.ndarray:
        if not problem.domain:
            return np.empty((1, 0))
        if given is not None:
            return _given_points(problem, given)
        low, high = np.array([[to_float(end) for end in ends] for ends in problem.domain.values()]).T
        if grid:
            return low + (high - low) * _unit_grid(len(low), points)
        return np.random.default_rng([seed, zlib.crc32(name.encode())]).uniform(low, high, (points, len(low)))

    schema, count = _schema(rows, order), 0
    folder = Folder(beside(output, "."))
    folder.files.create_dir(folder.path)
    with folder.writing(name) as stream, pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for group in _row_groups(_tables(rows, specs, place, order), schema):
            writer.write_table(group)
            count += len(group)
    return count


def _column(name: str) -> str:
    return f"{name}_" if name in _LABELS else name


def _derivatives(unknown: str, variables: Sequence[str], order: int) -> dict[tuple[str, ...], str]:
    """The column of each derivative, lower orders first: `u`, `u_x`, `u_t`, `u_xx`, `u_xt`, `u_tt`."""
    return {
        by: f"{unknown}_{''.join(by)}" if by else _column(unknown)
        for n in range(order + 1)
        for by in combinations_with_replacement(variables, n)
    }


def _schema(rows: list[dict], order: int) -> pa.Schema:
    signatures = [
        re.split(r"[(), ]+", text.rstrip(")")) for text in dict.fromkeys(s for r in rows for s in r["unknowns"])
    ]
    names = [_column(variable) for _, *variables in signatures for variable in variables]
    names += [name for unknown, *variables in signatures for name in _derivatives(unknown, variables, order).values()]
    return pa.schema(_LABELS | dict.fromkeys(names, pa.float64()))


def _unit_grid(dimensions: int, points: int) -> np.ndarray:
    side = round(points ** (1 / dimensions))
    if side < 2:
        raise ProblemError(f"A grid in {dimensions} variable(s) needs at least {2**dimensions} points.")
    return np.indices([side] * dimensions).reshape(dimensions, -1).T / (side - 1)


def _given_points(problem: Problem, table: pa.Table) -> np.ndarray:
    """Only those inside the domain: nothing is promised of a solution beyond it."""
    names = [variable.name for variable in problem.domain]
    try:
        points = np.column_stack([table[name].cast(pa.float64(), safe=False).to_numpy() for name in names])
    except (KeyError, pa.ArrowException):
        raise ProblemError(f"The table of points needs a column of numbers for each of {', '.join(names)}.") from None
    low, high = np.array([[to_float(end) for end in ends] for ends in problem.domain.values()]).T
    return points[((low <= points) & (points <= high)).all(axis=1)]


def _tables(
    rows: list[dict], specs: dict, place: Callable[[Problem, str], np.ndarray], order: int
) -> Iterator[pa.Table]:
    for name, candidates in groupby(rows, key=lambda row: row["problem"]):
        problem = parse_spec(specs[name]).problem
        points = place(problem, name)
        for row in candidates:
            columns: dict[str, Any] = {
                k: pa.repeat(pa.scalar(row[k], kind), len(points)) for k, kind in _LABELS.items()
            }
            columns |= {_column(variable.name): points[:, i] for i, variable in enumerate(problem.variables)}
            expressions = _expressions(problem, row["solution"], order)
            values = _values(list(expressions.values()), problem.variables, points)
            yield pa.table(columns | dict(zip(expressions, values, strict=True)))


def _expressions(problem: Problem, text: str, order: int) -> dict[str, sp.Expr]:
    solution, expressions = parse_solution(text, problem), {}
    for unknown in problem.unknowns:
        variables = {variable.name: variable for variable in unknown.args}
        for by, column in _derivatives(unknown.name, list(variables), order).items():
            expressions[column] = reduce(slope, map(variables.get, by), solution[unknown.name])
    return expressions


def _values(expressions: list[sp.Expr], variables: Sequence[sp.Symbol], points: np.ndarray) -> np.ndarray:
    values = evaluate(expressions, variables, points)
    for row, point in np.argwhere(~np.isfinite(values)):  # exp(900*x)/exp(900) overflows on the way only
        place = {variable: sp.Float(value, 30) for variable, value in zip(variables, points[point], strict=True)}
        values[row, point] = to_float(expressions[row].xreplace(place))
    return values


def _row_groups(tables: Iterator[pa.Table], schema: pa.Schema) -> Iterator[pa.Table]:
    """Tables joined under the whole schema, few enough at a time to keep memory small."""

    def joined(parts: list[pa.Table]) -> pa.Table:
        return pa.concat_tables([schema.empty_table(), *parts], promote_options="default")

    parts, cells = [], 0
    for table in tables:
        parts.append(table)
        cells += (len(table) + 100) * len(schema)  # each part costs some memory a column, however short
        if cells >= _CELLS_A_GROUP:
            yield joined(parts)
            parts, cells = [], 0
    yield joined(parts)
