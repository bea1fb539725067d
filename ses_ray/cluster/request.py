"""What a run is asked to do, checked before anything starts."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ses_ray.options import OptionError, Options, require_choice, require_integer

DEVICES = ("cpu", "cuda", "gpu")
JOB_CONFIG = "RAY_JOB_CONFIG_JSON_ENV_VAR"
"""Set by Ray in the driver of a job."""


@dataclass(frozen=True)
class Request:
    specs: list[dict[str, Any]]
    output: str
    options: Options
    workers: int | None = None
    device: str | None = None
    address: str | None = None
    worker: type | None = None
    """A stand-in for `solver.worker.Worker`."""

    def __post_init__(self) -> None:
        if self.workers is not None:
            require_integer("workers", self.workers, 1)
        if self.device is not None:
            require_choice("device", self.device, DEVICES)
        for name, count in Counter(spec["name"] for spec in self.specs).most_common(1):
            if count > 1:
                raise OptionError(f"{count} problems are named {name!r}, and names must be unique in a run.")
        if JOB_CONFIG in os.environ and "://" not in self.output:
            _refuse_temporary(Path(self.output).expanduser().resolve())


def _refuse_temporary(output: Path) -> None:
    if "runtime_resources" in output.parts:
        raise OptionError(
            f"the output would be in Ray's temporary copy of the job's working directory, {output}, and be deleted "
            "with it. Give an absolute path or a URI."
        )
