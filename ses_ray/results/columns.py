"""The columns of the two tables and their Arrow types, by name, so that a row can be made without loading Arrow."""

from typing import Any

Row = dict[str, Any]

RESULT_COLUMNS = {
    "problem": "string",
    "rank": "int32",
    "solution": "string",
    "latex": "string",
    "status": "string",
    "residual": "float64",
    "complexity": "int32",
    "weights": "int32",
    "pareto": "bool",
    "found_by": "int32",
    "error": "float64",
    "estimated_error": "float64",
    "method": "string",
    "seed": "int64",
    "restart": "int32",
    "seconds": "float64",
    "message": "string",
    "unknowns": "strings",
    "notes": "strings",
    "tags": "strings",
    "source": "string",
    "parameters": "string",
}

RESTART_COLUMNS = {
    "problem": "string",
    "restart": "int32",
    "seed": "int64",
    "status": "string",
    "residual": "float64",
    "solution": "string",
    "seconds": "float64",
    "device": "string",
    "node": "string",
}
