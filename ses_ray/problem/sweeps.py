"""One problem for each combination of a sweep's values."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Sequence
from typing import Any

from ses_ray.problem import fields, limits
from ses_ray.problem.errors import ProblemError, within
from ses_ray.problem.fields import Spec


def _values(value: Any) -> Sequence[Any]:
    if isinstance(value, str) and (match := re.fullmatch(r"(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})", value.strip())):
        return range(int(match[1]), int(match[2]) + 1)
    if isinstance(value, range):
        return value
    return fields.words(value.tolist() if hasattr(value, "tolist") else value)


def expand(spec: Spec) -> list[Spec]:
    """The problems of a spec with a `sweep`, named like `heat[k=1,m=2]`. A swept value replaces a parameter's."""
    with within("parameters"):
        parameters = dict(fields.pairs(spec.get("parameters")))
    with within("sweep"):
        axes = {str(name): _values(values) for name, values in fields.pairs(spec["sweep"])}
        limits.check(math.prod(map(len, axes.values())), limits.SWEEP, "the number of problems")
        for name, values in axes.items():
            if not values or len(set(values)) < len(values):
                raise ProblemError(f"{name} needs a list of different values")
    common = {field: value for field, value in spec.items() if field != "sweep"}
    if not axes:
        return [common]
    points = (dict(zip(axes, map(str, values), strict=True)) for values in itertools.product(*axes.values()))
    return [
        common | {"name": f"{spec['name']}[{','.join(map('='.join, point.items()))}]", "parameters": parameters | point}
        for point in points
    ]
