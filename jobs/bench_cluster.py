"""Benchmarks of the driver and its workers, on an embedded Ray: python jobs/bench_cluster.py [NAME...]"""

from __future__ import annotations

import argparse
import multiprocessing
import random
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ses_ray.cluster.driver import run_suite
from ses_ray.cluster.scheduler import report_period
from ses_ray.options import Options
from ses_ray.problem import read_suites
from ses_ray.results import store
from ses_ray.results.rows import unsolved_row

JOBS = Path(__file__).parent


class InstantWorker:
    """Answers at once, with rows of the usual size."""

    restart_chunk = 1

    def __init__(self, options, device):
        self.rng = random.Random(0)

    @staticmethod
    def can_use(device):
        return True

    def solve(self, task, cancelled):
        time.sleep(task.spec.get("seconds", 0))
        solution = f"y = exp(-{task.spec['parameters']['k']}*x)"
        found = {"solution": solution, "status": "exact", "residual": 0.0, "seed": 0, "restart": 0, "seconds": 0.0}
        sizes = {"complexity": 5, "weights": 2, "found_by": 1, "fingerprint": [[self.rng.random() for _ in range(8)]]}
        row = unsolved_row(task.spec, "exact", "") | found | sizes | {"latex": solution, "method": "auto"}
        return [row], [found | {"problem": task.spec["name"], "device": "cpu", "node": "local"}]


@dataclass
class Measured:
    seconds: float
    working: float
    """Seconds from the first result to the last."""
    busy: float
    """The actors' CPU seconds in that span."""
    best: list[dict]
    driver_mb: float
    driver_cpu: float
    actor_mb: float

    @property
    def exact(self) -> int:
        return sum(row["status"] == "exact" for row in self.best)


def family(pid: int | None = None) -> list[psutil.Process]:
    return psutil.Process(pid).children(recursive=True)


def actors(pid: int | None = None) -> list[psutil.Process]:
    found = []
    for process in family(pid):
        with suppress(psutil.Error):
            found += [process] * "".join(process.cmdline()).startswith("ray::Actor")
    return found


def measure(specs: list[dict], options: Options | None = None, **settings) -> Measured:
    """The driver's memory is that of this process and of the child that drives, together."""
    stop, peaks, ends = threading.Event(), Counter(), []

    def watch() -> None:
        while not stop.wait(0.25):
            with suppress(psutil.Error, ValueError):
                driver = max(psutil.Process().children(), key=psutil.Process.create_time)
                now = {
                    "driver": driver.memory_info().rss + psutil.Process().memory_info().rss,
                    "cpu": sum(driver.cpu_times()[:2]),
                    "actor": max((actor.memory_info().rss for actor in actors()), default=0),
                }
                peaks.update(Counter(now) - peaks)

    def progress(done: int, total: int, rows: list[dict]) -> None:
        if done in (1, total):
            ends.append((time.perf_counter(), {actor.pid: sum(actor.cpu_times()[:2]) for actor in actors()}))

    with tempfile.TemporaryDirectory() as output:
        threading.Thread(target=watch, daemon=True).start()
        start = time.perf_counter()
        run_suite(specs, output, options or Options(), progress=progress, device="cpu", **settings)
        seconds = time.perf_counter() - start
        stop.set()
        best = best_rows(output)
    (first, before), (last, after) = ends
    working, busy = last - first, sum(spent - before.get(pid, 0) for pid, spent in after.items())
    return Measured(seconds, working, busy, best, peaks["driver"] / 1e6, peaks["cpu"], peaks["actor"] / 1e6)


def best_rows(output: str) -> list[dict]:
    rows = store.read_results(output).select(["problem", "rank", "status", "solution"]).to_pylist()
    return [row for row in rows if row["rank"] == 1]


def decays(count: int) -> list[dict]:
    ode = {"unknowns": ["y(x)"], "domain": {"x": [0, 1]}, "equations": ["y' = -k*y/500"], "conditions": ["y(0) = 1"]}
    return read_suites({"name": "decay", **ode, "sweep": {"k": list(range(1, count + 1))}})


def sweep(scale: float) -> None:
    """2,000 easy ODEs on two workers."""
    specs = decays(round(2000 * scale))
    run = measure(specs, workers=2)
    print(f"sweep: {run.exact} of {len(specs)} exact in {run.seconds:.1f} s;", end=" ")
    print(f"workers on a core {run.busy / run.working / 2:.0%} of the time after start-up")


def scaling(scale: float) -> None:
    """Throughput after start-up, on one worker and on two."""
    specs = decays(round(600 * scale))
    one, two = (len(specs) / measure(specs, workers=workers).working for workers in (1, 2))
    print(f"scaling: {one:.1f} problems/s on one worker, {two:.1f} on two: {two / one:.2f} times")


def driver(scale: float) -> None:
    """Workers that answer at once, for growing suites; then the cost of a report, from workers that sleep."""
    for count in (round(size * scale) for size in (25_000, 50_000, 100_000)):
        run = measure(decays(count), workers=2, worker=InstantWorker)
        print(f"driver: {run.exact} of {count} in {run.seconds:.1f} s, start-up and tables included:", end=" ")
        print(f"{count / run.seconds:.0f}/s ({count / run.working:.0f}/s while solving), {run.driver_mb:.0f} MB")
    workers, each, spans = 8, 0.5, (5, 5 + 40 * scale)
    suites = [[spec | {"seconds": each} for spec in decays(round(workers * span / each))] for span in spans]
    short, long = (measure(suite, workers=workers, worker=InstantWorker) for suite in suites)
    a_report = (long.driver_cpu - short.driver_cpu) / (len(suites[1]) - len(suites[0]))
    a_problem = run.working / count
    print(f"driver: {a_problem * 1e3:.2f} ms a problem and {a_report * 1e3:.1f} ms a report, so by extrapolation")
    for seconds in (0.1, 1, 10):
        fed = max(n for n in range(1, 10_000) if n * (a_problem / seconds + a_report / report_period(n)) < 1)
        print(f"  it can feed {fed} workers whose problems take {seconds} s")


def kills(scale: float) -> None:
    """SIGKILL to a worker, the driver or the command, at random moments while results are arriving."""
    import sympy as sp

    specs, rng, killed = decays(round(3000 * scale)), random.Random(0), Counter()
    with tempfile.TemporaryDirectory() as output:
        command = None
        while command is None or command.exitcode != 0:
            if command is None or not command.is_alive():
                command = multiprocessing.get_context("spawn").Process(
                    target=run_suite, args=(specs, output, Options())
                )
                command.start()
                stored = _stored(output)
            time.sleep(rng.uniform(0, 1))
            if killed.total() < 20 and _stored(output) > stored:
                victim = rng.choice(["worker", "worker", "driver", "command"])
                with suppress(psutil.Error, IndexError):
                    process = psutil.Process(command.pid)
                    pool = {"worker": actors(command.pid), "driver": process.children(), "command": [process]}
                    rng.choice(pool[victim]).kill()
                    killed[victim] += 1
                    command.join(0 if victim == "worker" else None)
                stored = _stored(output)
        best, restarts = best_rows(output), store.read_restarts(output).select(["problem", "restart"]).to_pylist()
    answers = [f"y = {sp.exp(-sp.Rational(k, 500) * sp.Symbol('x'))}" for k in range(1, len(specs) + 1)]
    once = [row["problem"] for row in best] == [spec["name"] for spec in specs]
    once &= len({tuple(row.values()) for row in restarts}) == len(restarts)
    right = sum(row["solution"] == answer for row, answer in zip(best, answers, strict=False))
    print(f"kills: {killed.total()} {dict(killed)}; each problem once: {once}; right: {right} of {len(specs)}")


def _stored(output: str) -> int:
    return sum(path.stat().st_size for path in Path(output).glob("journal/*.gz"))


def memory(scale: float) -> None:
    """The peak of one CPU actor over a suite with hard problems."""
    specs = read_suites([JOBS / "literature.yaml", JOBS / "field.yaml"])[:: max(1, round(1 / scale))]
    run = measure(specs, Options(budget=5), workers=1)
    print(f"memory: an actor peaked at {run.actor_mb:.0f} MB over {len(specs)} problems")


BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (sweep, scaling, driver, kills, memory)}

if __name__ == "__main__":
    described = "\n".join(f"  {name:8} {benchmark.__doc__}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=described, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of them by default")
    parser.add_argument("--scale", type=float, default=1.0, help="a factor on the sizes, for a quick look")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - BENCHMARKS.keys():
        parser.error(f"unknown benchmark {unknown.pop()}")
    for name in arguments.names or BENCHMARKS:
        BENCHMARKS[name](arguments.scale)
