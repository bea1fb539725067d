"""How many workers a cluster takes, and what each asks for."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Resources = Mapping[str, float]
_WORKERS_A_GPU = 4
"""Much of a worker's time goes to SymPy, in which the others can use the GPU."""


@dataclass(frozen=True)
class Placement:
    device: str
    per_gpu: int = 1

    @classmethod
    def plan(cls, device: str, resources: Resources, workers: int | None, demand: int) -> Placement:
        """Ray packs shares of a GPU, so they are no smaller than they must be: few workers then spread out."""
        gpus = resources.get("GPU", 0)
        if device == "cpu" or not gpus:
            return cls(device)
        most = workers or gpus * min(_WORKERS_A_GPU, max(1, resources.get("CPU", 0) // gpus))
        return cls(device, math.ceil(min(most, demand) / gpus))

    @property
    def resource(self) -> str:
        return "CPU" if self.device == "cpu" else "GPU"

    @property
    def request(self) -> dict[str, Any]:
        return {"num_cpus": 1} if self.device == "cpu" else {"num_cpus": 0, "num_gpus": 1 / self.per_gpu}

    def capacity(self, resources: Resources) -> int:
        return int(resources.get(self.resource, 0) * self.per_gpu)
