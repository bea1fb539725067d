"""Problems without a closed form: the solver's front of approximations against SciPy's numerical solutions.

The error is the relative L2 distance on a uniform grid, for the worst unknown. The target for an ODE is 1e-4 within
80 nodes for each unknown, and for a PDE 0.5% at any size. A row that claims to be a solution is a false claim.
"""

from __future__ import annotations

import argparse
import math
import re
from pathlib import Path

import numpy as np
import sympy as sp
from harness import Solvers, print_table, write_results
from scipy_solutions import SOLUTIONS, Sampled

from ses_ray.options import METHODS, Options
from ses_ray.outcome import SOLVED
from ses_ray.problem import parse_solution, parse_spec, read_suites
from ses_ray.problem.model import Problem
from ses_ray.results.schema import Row

_NODES, _ODE_ERROR, _PDE_ERROR = 80, 1e-4, 5e-3
_HEADER = ("Problem", "Front", "Best error", "Nodes", "Its estimate", "Estimate off by", "Seconds", "Target")


def true_error(problem: Problem, text: str, truth: Sampled) -> float:
    grid, values = truth
    solution, errors = parse_solution(text, problem), []
    for unknown, expected in zip(problem.unknowns, values, strict=True):
        found = sp.lambdify(unknown.args, solution[unknown.name], ["scipy", "numpy"], dummify=True)(*grid)
        errors.append(np.linalg.norm(found - expected) / np.linalg.norm(expected))
    return float(np.nan_to_num(np.max(errors), nan=math.inf))


def judged(spec: dict, rows: list[Row], verbose: bool) -> tuple:
    """One line of the table. `Estimate off by` is the largest factor between a row's estimate and its true error."""
    problem, truth = parse_spec(spec).problem, SOLUTIONS[spec["name"]]()
    front = [row | {"error": true_error(problem, row["solution"], truth)} for row in rows if row["solution"]]
    if verbose:
        for row in sorted(front, key=lambda row: row["complexity"]):
            print("{problem} {complexity:4} nodes  {error:.1e}  {method}  {solution}".format(**row))
    is_ode = len(problem.variables) == 1
    short = [row for row in front if not is_ode or row["complexity"] <= _NODES * len(problem.unknowns)]
    best = min(short, key=lambda row: row["error"], default={"error": math.inf})
    ratios = [row["estimated_error"] / row["error"] for row in front if row["estimated_error"]]
    off_by = max((max(ratio, 1 / ratio) if ratio else math.inf for ratio in ratios), default="-")
    verdict = "met" if best["error"] <= (_ODE_ERROR if is_ode else _PDE_ERROR) else "missed"
    if any(row["status"] in SOLVED for row in rows):
        verdict = "FALSE CLAIM"
    figures = (best.get(column) or "-" for column in ("error", "complexity", "estimated_error"))
    return spec["name"], len(front), *figures, off_by, rows[0]["seconds"], verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("out/bench/approximate"))
    parser.add_argument("-v", "--verbose", action="store_true", help="print every row of each front")
    parser.add_argument("--budget", type=float, default=10.0, help="seconds for each problem")
    parser.add_argument("--method", choices=METHODS, default="auto")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="solver processes, of one core each")
    parser.add_argument("--only", default="", metavar="PATTERN", help="problems whose name matches")
    parser.add_argument("--cpu-clock", action="store_true", help="count CPU time, on a busy machine")
    args = parser.parse_args()

    suite = read_suites([str(Path(__file__).with_name("approximate.yaml"))])
    specs = [spec for spec in suite if re.search(args.only, spec["name"])]
    options = Options(method=args.method, budget=args.budget, seed=args.seed)
    with Solvers(args.jobs, args.cpu_clock) as solvers:
        results = list(solvers.solve(specs, options))
    write_results(results, options, args.output / "results.parquet")
    table = [judged(spec, rows, args.verbose) for spec, rows in zip(specs, results, strict=True)]
    print_table(_HEADER, table)
    verdicts = [line[-1] for line in table]
    print(f"\n{verdicts.count('met')} of {len(table)} meet their target.")
    return int("FALSE CLAIM" in verdicts)


if __name__ == "__main__":
    raise SystemExit(main())
