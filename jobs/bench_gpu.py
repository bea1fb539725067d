"""The trainer and the actor's own class on each device that this machine has, without Ray.

    python jobs/bench_gpu.py [SUITE ...] [--only REGEX] [--budget 10] [--baseline COMMIT]

First, Levenberg-Marquardt on random sparse networks: member-steps a second, setting up included, and the operations
and waits of one step. An operation that is not a view is at least one kernel launch on a GPU. `--baseline` trains
the same networks with the core of an earlier commit too. Then the time to solution of each problem.
"""

import argparse
import importlib
import re
import subprocess
import sys
import tempfile
import time
from functools import partialmethod
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ses_ray.core import levenberg
from ses_ray.core.network import Network, Unit
from ses_ray.operators import OPERATORS
from ses_ray.options import Options
from ses_ray.problem import parse_spec, read_suites
from ses_ray.results.ranking import rank
from ses_ray.solver.task import Task
from ses_ray.solver.worker import Worker

JOBS = Path(__file__).parent
PAPER = {spec["name"]: spec for spec in read_suites([str(JOBS / "paper.yaml")])}
OPERATOR_NAMES = ("id", "id", "square", "exp", "sin", "cos", "tanh", "reciprocal")
MEMBERS = {"cpu": (1, 4, 8, 64), "cuda": (1, 64, 512, 8192)}
STEPS, REPEATS = 16, 5


def random_network(inputs, rng):
    def port(sources):
        return {source: rng.normal(0, 0.5) for source in rng.choice(sources, rng.integers(1, 3), False).tolist()}

    sources = range(1 + inputs, 1 + inputs + rng.integers(2, 5))
    units = [
        Unit(OPERATORS[rng.choice(OPERATOR_NAMES)], port(n), port(n) if rng.random() < 0.3 else None) for n in sources
    ]
    return Network(inputs, tuple(units), ({source: rng.normal() for source in sources[-2:]},)).trimmed()


def export_core(commit, folder):
    """The name of a package that holds that commit's core."""

    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=JOBS.parent, check=True, capture_output=True, text=True).stdout

    (package := Path(folder, "baseline_core")).mkdir()
    for path in git("ls-tree", "--name-only", commit, "ses_ray/core/").split():
        (package / Path(path).name).write_text(git("show", f"{commit}:{path}").replace("ses_ray.core", package.name))
    sys.path.append(folder)
    return package.name


def training(core, device, problem):
    """A function that trains networks for a number of steps, none of which stalls."""
    parts = {name: importlib.import_module(f"{core}.{name}") for name in ("training", "collocation", "levenberg")}
    trainer, count = parts["training"].Trainer(device), 32 + 16 * len(problem.variables)
    residual = parts["collocation"].Collocation(problem).residual(count, np.random.default_rng(0)).to(trainer.device)
    return lambda networks, steps: trainer.fit(networks, residual, parts["levenberg"].Effort(steps, patience=steps))


class Operations(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.count += not function.is_view and "empty" not in str(function)
        return function(*args, **kwargs or {})


def cost_of_a_step(train, networks):
    """Operations and waits, from the difference between a longer run and a shorter one."""
    totals, fetch = [], torch.Tensor.cpu
    for steps in (4, 8):
        waits = mock.Mock(side_effect=fetch)
        with Operations() as seen, mock.patch.object(torch.Tensor, "cpu", partialmethod(waits)):
            train(networks, steps)
        totals.append([seen.count, waits.call_count])
    return np.diff(totals, axis=0)[0] / 4


def report_steps(device, cores):
    # Other work on the machine would count in the wall clock, but only the wall clock sees a GPU.
    clock = time.process_time if device == "cpu" else time.perf_counter
    for name in ("riccati-tanh", "poisson-a"):
        problem, rng = parse_spec(PAPER[name]).problem, np.random.default_rng(0)
        trains = [training(core, device, problem) for core in cores.values()]
        for members in MEMBERS[device]:
            batches = [
                [random_network(len(problem.variables), rng) for _ in range(members)]
                for _ in range(max(1, 16 // members))
            ]
            seconds = np.zeros((REPEATS, len(batches), len(trains)))
            for repeat, batch, core in np.ndindex(seconds.shape):
                start = clock()
                trains[core](batches[batch], STEPS)
                seconds[repeat, batch, core] = clock() - start
            for label, train, best in zip(cores, trains, seconds.min(0).mean(0), strict=True):
                operations, waits = np.mean([cost_of_a_step(train, batch) for batch in batches[:4]], 0)
                rate = members * STEPS / best
                print(
                    f"| {device} | {name} | {members} | {label} | {rate:,.0f} | {operations:.0f} | {waits:.2f} |",
                    flush=True,
                )


def report_solutions(device, specs, budget):
    worker, member_steps, step = Worker(Options(budget=budget), device), [], levenberg._step

    def counted(batch, *arguments):
        member_steps.append(len(batch.networks))
        tape = step(batch, *arguments)
        return SimpleNamespace(replay=lambda: (member_steps.append(len(batch.networks)), tape.replay()))

    worker.solve(Task(PAPER["riccati-tanh"]))  # loads the code and the kernels
    for spec in specs:
        member_steps.clear()
        with mock.patch.object(levenberg, "_step", counted):
            start = time.perf_counter()
            rows, _ = worker.solve(Task(spec))
            seconds = time.perf_counter() - start
        status, rate = rank(rows)[0]["status"], sum(member_steps) / seconds
        print(f"| {device} | {spec['name']} | {status} | {seconds:.2f} | {rate:,.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=[str(JOBS / "paper.yaml")])
    parser.add_argument("--only", default="", help="solve only the problems whose names match")
    parser.add_argument("--budget", type=float, default=10)
    parser.add_argument("--baseline", metavar="COMMIT")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    devices = [device for device in MEMBERS if Worker.can_use(device)]
    print(
        "| Device | Problem | Members | Core | Member-steps/s | Operations a step | Waits a step |\n" + "|---" * 7 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        cores = {arguments.baseline: export_core(arguments.baseline, folder)} if arguments.baseline else {}
        for device in devices:
            report_steps(device, cores | {"current": "ses_ray.core"})
    print("\n| Device | Problem | Status | Seconds | Member-steps/s |\n" + "|---" * 5 + "|")
    specs = [spec for spec in read_suites(arguments.suites) if re.search(arguments.only, spec["name"])]
    for device in devices:
        report_solutions(device, specs, arguments.budget)
    print(
        "\n" + (f"GPU: {torch.cuda.get_device_name()}" if "cuda" in devices else "No GPU here, so none was measured.")
    )


if __name__ == "__main__":
    main()
