"""Symbolic regression on rows sampled from known formulas, beside Operon. Budgets and times are CPU time on one core.

    python jobs/bench_regression.py rates FORMULAS.yaml --method auto --noise 0.01 --every 4
    python jobs/bench_regression.py race FORMULAS.yaml --rows 100000 --every 4
    python jobs/bench_regression.py scaling FORMULAS.yaml --every 40 --noise 0.01

FORMULAS.yaml lists entries with a `name`, a `formula` and the `ranges` of its variables, as jobs/formulas.yaml does.
"""

from __future__ import annotations

import argparse
import json
import re
import resource
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import sympy as sp
import torch
import yaml
from threadpoolctl import threadpool_limits

from ses_ray import MorphingRegressor, deadline
from ses_ray.operators.arrays import evaluate
from ses_ray.problem import parse_solution
from ses_ray.problem.errors import ProblemError
from ses_ray.problem.regression import data_problem

TEST_ROWS = 5000
OPERON_SYMBOLS = "add,sub,mul,div,exp,log,sin,cos,sqrt,square,tanh,constant,variable"


class Table(NamedTuple):
    inputs: np.ndarray
    values: np.ndarray
    test_inputs: np.ndarray
    test_values: np.ndarray


def sampled(entry: dict[str, Any], rows: int, noise: float, seed: int) -> Table:
    """Always disguised: the columns lose their names and their order, and the target is rescaled."""
    rng = np.random.default_rng([seed, zlib.crc32(entry["name"].encode())])
    box = np.array(list(entry["ranges"].values()), float)
    inputs = rng.uniform(*box.T, (rows + TEST_ROWS, len(box)))
    problem = data_problem(box.T, np.zeros(2), list(entry["ranges"]), "target")
    symbols = {name: variable.name for name, variable in zip(entry["ranges"], problem.variables, strict=True)}
    text = re.sub(r"\w+", lambda word: symbols.get(word[0], word[0]), entry["formula"])
    formula = parse_solution(f"target = {text}", problem)["target"]
    values = evaluate([formula], problem.variables, inputs)[0] * 10 ** rng.uniform(-3, 3)
    inputs = inputs[:, rng.permutation(len(box))]
    noisy = values[:rows] + noise * np.sqrt(np.mean(values**2)) * rng.normal(size=rows)
    return Table(inputs[:rows], noisy, inputs[rows:], values[rows:])


def operon(table: Table, budget: float, seed: int) -> tuple[np.ndarray, sp.Expr | None]:
    from pyoperon.sklearn import SymbolicRegressor

    # Operon computes in single precision and draws its constants near 1, so it gets a target of that size.
    scale, unlimited = table.values.std(), 10**9
    model = SymbolicRegressor(
        allowed_symbols=OPERON_SYMBOLS,
        optimizer_iterations=5,
        max_length=50,
        population_size=500,
        generations=unlimited,
        max_evaluations=unlimited,
        max_time=max(1, round(budget)),
        n_threads=1,
        random_state=seed,
    ).fit(table.inputs, table.values / scale)
    text = model.get_model_string(model.model_, 8).replace("^", "**")
    names = [f"X{column + 1}" for column in range(table.inputs.shape[1])]
    formula = None
    with suppress(ProblemError):  # a constant may be past the parser's limits, and the size is then unknown
        formula = parse_solution(f"y = {text}", data_problem(table.inputs, table.values, names))["y"]
    return scale * model.predict(table.test_inputs).astype(float), formula


def measured(table: Table, method: str, budget: float, options: argparse.Namespace) -> dict[str, float]:
    start = deadline.now()
    if method == "operon":
        predicted, formula = operon(table, budget, options.seed)
        seconds = deadline.now() - start
    else:
        model = MorphingRegressor(method=method, budget=budget, device=options.device, random_state=options.seed)
        model.fit(table.inputs, table.values)
        seconds = deadline.now() - start
        predicted, formula = model.predict(table.test_inputs), model.sympy()
    error = np.sqrt(np.mean((predicted - table.test_values) ** 2)) / table.test_values.std()
    size = np.nan if formula is None else sum(1 for _ in sp.preorder_traversal(formula))
    return {"error": float(np.nan_to_num(error, nan=np.inf)), "nodes": size, "seconds": round(seconds, 2)}


def rates(entry: dict[str, Any], options: argparse.Namespace) -> dict[str, float]:
    row = measured(sampled(entry, options.rows, options.noise, options.seed), options.method, options.budget, options)
    return row | {"accurate": row["error"] ** 2 < 1e-3, "exact": row["error"] < 1e-10}


def race(entry: dict[str, Any], options: argparse.Namespace) -> dict[str, float]:
    """The time of the shortest run, among budgets that double, that ends at Operon's final error or below it."""
    table = sampled(entry, options.rows, options.noise, options.seed)
    rival = measured(table, "operon", options.budget, options)
    for budget in options.budget / 2.0 ** np.arange(8, -1, -1):
        own = measured(table, options.method, float(budget), options)
        if own["error"] <= rival["error"]:
            break
    share = own["seconds"] / rival["seconds"] if own["error"] <= rival["error"] else np.inf
    return own | {"operon_error": rival["error"], "operon_seconds": rival["seconds"], "share_of_operon": share}


def scaling(entry: dict[str, Any], options: argparse.Namespace) -> dict[str, float]:
    row = {}
    for rows in (10**4, 10**5, 10**6):
        result = measured(sampled(entry, rows, options.noise, options.seed), options.method, options.budget, options)
        row |= {f"seconds_{rows}": result["seconds"], f"error_{rows}": result["error"]}
    return row | {"peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20}


def main() -> None:
    measures = {"rates": rates, "race": race, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("formulas", type=Path)
    parser.add_argument("--method", choices=["auto", "morphing", "operon"], default="auto")
    parser.add_argument("--noise", type=float, default=0.0, help="as a share of the target's RMS")
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--budget", type=float, default=30.0)
    parser.add_argument("--every", type=int, default=1, help="use every Nth formula")
    parser.add_argument("--first", type=int, default=0, help="starting with this one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="cpu", help="on cuda, times are wall-clock")
    options = parser.parse_args()
    if options.device == "cpu":
        deadline.now = time.process_time
    torch.set_num_threads(1)
    entries = [entry for entry in yaml.safe_load(options.formulas.read_text()) if not entry.get("excluded")]
    results = []
    with threadpool_limits(1):
        for entry in entries[options.first :: options.every]:
            results.append(measures[options.measure](entry, options))
            print(json.dumps({"name": entry["name"], **results[-1]}), flush=True)
    print(f"{len(results)} formulas")
    for name, column in pd.DataFrame(results).items():
        print(f"{name}: {column.mean():.1%}" if column.dtype == bool else f"median {name}: {column.median():.3g}")


if __name__ == "__main__":
    main()
