"""The six results of the SES paper, by its own recipe at full length: a Markdown row for each restart.

    python jobs/reproduce_paper.py [--restarts 4] [--seed 0] [PROBLEM ...]

An expression is printed as training left it, before any polishing. Its error is the largest distance from the known
solution on 1,000 points of the domain.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import sympy as sp
import torch

from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.operators.arrays import evaluate
from ses_ray.options import Options
from ses_ray.problem import parse_spec, read_suites
from ses_ray.search.ses import train_restarts


def largest_error(entry, expressions):
    problem = entry.problem
    low, high = np.array(list(problem.domain.values()), float).reshape(-1, 2).T
    points = np.random.default_rng(0).uniform(low, high, (1000, len(low)))
    misses = [found - entry.reference[u.name] for u, found in zip(problem.unknowns, expressions, strict=True)]
    return np.abs(evaluate(misses, problem.variables, points)).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*")
    parser.add_argument("--restarts", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    options = Options("ses", restarts=arguments.restarts, seed=arguments.seed)
    print("| Problem | Restart | Error | As trained |\n|---|---|---|---|")
    for spec in read_suites([str(Path(__file__).with_name("paper.yaml"))]):
        if arguments.problems and spec["name"] not in arguments.problems:
            continue
        entry, start = parse_spec(spec), time.process_time()
        candidates = train_restarts(entry.problem, options, range(arguments.restarts), Trainer(), Deadline())
        for restart, candidate in enumerate(candidates):
            expressions = candidate.network.expressions(entry.problem.variables)
            text = "; ".join(str(sp.N(expression, 6)) for expression in expressions)
            print(f"| {spec['name']} | {restart} | {largest_error(entry, expressions):.0e} | `{text}` |")
        print(f"| {spec['name']} | all | | {time.process_time() - start:.0f} s of CPU |", flush=True)


if __name__ == "__main__":
    main()
