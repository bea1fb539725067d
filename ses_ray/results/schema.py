"""The columns of `results.parquet` and `restarts.parquet`."""

from __future__ import annotations

import json
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from ses_ray.options import Options

FORMAT_VERSION = 1
Row = dict[str, Any]
_PACKAGES = ("ses-ray", "torch", "sympy", "numpy", "scipy", "python-flint", "pyarrow", "ray")

RESULTS = pa.schema(
    {
        "problem": pa.string(),
        "rank": pa.int32(),
        "solution": pa.string(),
        "latex": pa.string(),
        "status": pa.string(),
        "residual": pa.float64(),
        "complexity": pa.int32(),
        "weights": pa.int32(),
        "pareto": pa.bool_(),
        "found_by": pa.int32(),
        "error": pa.float64(),
        "estimated_error": pa.float64(),
        "method": pa.string(),
        "seed": pa.int64(),
        "restart": pa.int32(),
        "seconds": pa.float64(),
        "message": pa.string(),
        "unknowns": pa.list_(pa.string()),
        "notes": pa.list_(pa.string()),
        "tags": pa.list_(pa.string()),
        "source": pa.string(),
        "parameters": pa.string(),
    }
)

RESTARTS = pa.schema(
    {
        "problem": pa.string(),
        "restart": pa.int32(),
        "seed": pa.int64(),
        "status": pa.string(),
        "residual": pa.float64(),
        "solution": pa.string(),
        "seconds": pa.float64(),
        "device": pa.string(),
        "node": pa.string(),
    }
)


def metadata(options: Options) -> dict[str, str]:
    """The schema metadata of both tables. Each value is JSON."""
    return {
        "format_version": str(FORMAT_VERSION),
        "options": json.dumps(options.to_dict()),
        "versions": json.dumps({package: version(package) for package in _PACKAGES}),
    }
