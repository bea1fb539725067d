"""What the equation benchmarks share: the solver on single cores, without Ray, and plain tables."""

from __future__ import annotations

import multiprocessing
import os
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from ses_ray import deadline
from ses_ray.options import Options
from ses_ray.problem import parse_spec
from ses_ray.results.ranking import rank
from ses_ray.results.rows import outcome_rows, unsolved_row
from ses_ray.results.schema import RESULTS, Row, metadata

if TYPE_CHECKING:
    from ses_ray.solver.solver import Solver

WARM_UP = {
    "name": "warm-up",
    "unknowns": ["y(x)"],
    "domain": {"x": [0, 1]},
    "equations": ["y' = -y"],
    "conditions": ["y(0) = 3"],
}


class Solvers(ProcessPoolExecutor):
    """Processes of one thread each. They start afresh, so they share nothing with the judge, not even its precision."""

    def __init__(self, count: int, cpu_clock: bool) -> None:
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
        super().__init__(count, multiprocessing.get_context("spawn"), _start, (cpu_clock,))

    def solve(self, specs: list[dict], options: Options, without: frozenset[str] = frozenset()) -> Iterator[list[Row]]:
        """Each problem's ranked rows. Their `seconds` count parsing and ranking too."""
        return self.map(partial(_solve, options=options, without=without), specs)


def _start(cpu_clock: bool) -> None:
    if cpu_clock:
        deadline.now = time.process_time
    _solve(WARM_UP, Options(budget=10), frozenset())


@cache
def _solver(without: frozenset[str]) -> Solver:
    from ses_ray.solver.solver import Solver

    return Solver("cpu", without=without)


def _solve(spec: dict, options: Options, without: frozenset[str]) -> list[Row]:
    solver, start = _solver(without), deadline.now()
    try:
        entry = parse_spec(spec)
        rows = rank(outcome_rows(entry, solver.solve(entry.problem, options), "benchmark")[0])
    except Exception:  # one crash is a miss, and must not cost the whole benchmark
        traceback.print_exc()
        rows = [unsolved_row(spec, "failed", traceback.format_exc())]
    seconds = deadline.now() - start
    return [row | {"seconds": seconds} for row in rows]


def write_results(results: Iterable[list[Row]], options: Options, path: Path) -> None:
    rows = [row for ranked in results for row in ranked]
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows, schema=RESULTS.with_metadata(metadata(options))), path)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, for docs/benchmarks.md."""
    cells = [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
    print("", *lines, sep="\n", flush=True)
