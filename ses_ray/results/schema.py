"""The schemas of `results.parquet` and `restarts.parquet`."""

from __future__ import annotations

import json
from importlib.metadata import version

import pyarrow as pa

from ses_ray.options import Options
from ses_ray.results.columns import RESTART_COLUMNS, RESULT_COLUMNS
from ses_ray.results.columns import Row as Row

FORMAT_VERSION = 1
_PACKAGES = ("ses-ray", "torch", "sympy", "numpy", "scipy", "python-flint", "pyarrow", "ray")


def _schema(columns: dict[str, str]) -> pa.Schema:
    return pa.schema({name: pa.list_(pa.string()) if kind == "strings" else kind for name, kind in columns.items()})


RESULTS = _schema(RESULT_COLUMNS)
RESTARTS = _schema(RESTART_COLUMNS)


def metadata(options: Options) -> dict[str, str]:
    """The schema metadata of both tables. Each value is JSON."""
    return {
        "format_version": str(FORMAT_VERSION),
        "options": json.dumps(options.to_dict()),
        "versions": json.dumps({package: version(package) for package in _PACKAGES}),
    }
