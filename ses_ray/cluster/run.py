"""One run, as the driver sees it: find what is left to do, have it solved, store it."""

from __future__ import annotations

import logging
import math
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ses_ray.cluster.connect import connect
from ses_ray.cluster.loop import drive
from ses_ray.cluster.placement import Placement
from ses_ray.cluster.request import Request
from ses_ray.cluster.scheduler import News, Scheduler
from ses_ray.options import Options
from ses_ray.results.journal import as_budget, budget_left, merged_rows, missing_restarts
from ses_ray.results.output import Output, open_output
from ses_ray.solver.task import Task

if TYPE_CHECKING:
    from ses_ray.cluster.driver import Progress


def run(request: Request, scratch: Path | None, progress: Progress) -> None:
    """`scratch` is a private folder for a Ray of our own. Without one, the process is already connected."""
    with open_output(request.output, request.specs, request.options) as output:
        scheduler = plan(output, request.options)
        records, total = output.journal.records, len(output.specs)
        done = total - len(scheduler.unfinished)
        progress(done, total, [])
        for key in output.specs:
            if key not in scheduler.unfinished and records[key][-1].status == "invalid":
                progress(done, total, merged_rows(records[key])[0])
        if scheduler.unfinished:
            with closing(_solve(request, scheduler, scratch)) as news:
                for new, finished in news:
                    if new:
                        output.add(new)
                    for key in finished:
                        done += 1
                        progress(done, total, merged_rows(records[key])[0])
        output.finish()


def plan(output: Output, options: Options) -> Scheduler:
    """A scheduler for the work that the folder lacks."""
    tasks, solutions = [], {}
    for key, spec in output.specs.items():
        task, records = Task(spec, key), output.journal.records[key]
        if options.restarts:
            tasks += [task._replace(restarts=gap) for gap in missing_restarts(records, options.restarts)]
        elif left := budget_left(records, as_budget(options.time_limit)):
            attempt = max((record.attempt + 1 for record in records), default=0)
            tasks.append(task._replace(budget=left if left < math.inf else None, attempt=attempt))
        for record in records:
            if task.sweep and record.solution:
                solutions[task.sweep] = record.solution
    return Scheduler(tasks, options, solutions)


def _solve(request: Request, scheduler: Scheduler, scratch: Path | None) -> Generator[News, None, None]:
    embedded = scratch is not None and connect(request, scratch)
    import ray  # only now, since it reads the environment that `connect` has set

    from ses_ray.cluster.pool import RayPool, UnusableGpuError, largest_cluster

    def on(device: str) -> Iterator[News]:
        placement = Placement.plan(device, resources, request.workers, scheduler.demand(0.0, sys.maxsize))
        with closing(RayPool(request, placement, embedded)) as pool:
            yield from drive(scheduler, pool)

    resources = largest_cluster()
    try:
        yield from on("cpu" if request.device == "cpu" or not (request.device or resources["GPU"]) else "cuda")
    except UnusableGpuError:
        if request.device:
            raise
        logging.getLogger(__name__).warning("Ray has a GPU, but torch cannot use it, so the run uses the CPU.")
        yield from on("cpu")
    if scratch and not embedded:
        ray.shutdown()  # an embedded Ray ends with this process, which is quicker
