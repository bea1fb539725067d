"""The main job: solve a suite on Ray, into a folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ses_ray.cluster.isolation import run_isolated
from ses_ray.cluster.request import Request
from ses_ray.options import Options

Progress = Callable[[int, int, list[dict[str, Any]]], None]
"""Takes how many problems are stored, how many there are, and the ranked rows of the latest (none at the start)."""


def run_suite(
    specs: Iterable[dict[str, Any]],
    output: str | os.PathLike[str],
    options: Options,
    *,
    workers: int | None = None,
    device: str | None = None,
    address: str | None = None,
    progress: Progress | None = None,
    worker: type | None = None,
) -> None:
    """Solve what `output` does not hold yet, and write its tables.

    Without an address, this uses the Ray that the caller has started, else that of the enclosing job, else an
    embedded one. `worker` stands in for `solver.worker.Worker`, in tests and benchmarks.
    """
    request = Request(list(specs), os.fspath(output), options, workers, device, address, worker)
    progress = progress or (lambda *_: None)
    if address is None and "ray" in sys.modules and sys.modules["ray"].is_initialized():
        _run(request, None, progress)
    else:
        run_isolated(partial(_run_as_child, request), progress)


class _NoPandas:
    """Where it can, pyarrow loads pandas to build any table, which is half a second for nothing."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the driver does without pandas", name=name)


def _run_as_child(request: Request, scratch: Path, progress: Progress) -> None:
    sys.meta_path.insert(0, _NoPandas())
    _run(request, scratch, progress)


def _run(request: Request, scratch: Path | None, progress: Progress) -> None:
    from ses_ray.cluster.run import run  # a caller that only waits for its child need not load pyarrow

    run(request, scratch, progress)
