"""Columns of text to numbers. A decimal mark is taken from evidence, and refused where there is none."""

from __future__ import annotations

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ses_ray.problem.errors import ProblemError, excerpt

_MISSING = r"(?i)^(|-+|\?|n/?a|<na>|null|none|[-+]?(nan|inf|infinity|∞)|#(n/a|div/0!|value!|num!|ref!|name\?))$"
_SPACES = "[ \u00a0\u202f']"


def _style(point: str, thousands: str) -> str:
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}(({thousands}|{_SPACES})[0-9]{{3}})+)"
    return rf"^[-+−]?({whole}({point}[0-9]*)?|{point}[0-9]+)([eE][-+−]?[0-9]+)?$"


_STYLES = {".": _style(r"\.", ","), ",": _style(",", r"\.")}


def is_missing(cell: str | None) -> bool:
    return cell is None or bool(re.match(_MISSING, cell.strip()))


def is_number(cell: str | None) -> bool:
    return cell is not None and any(re.match(style, cell.strip()) for style in _STYLES.values())


def _present(column: pa.ChunkedArray) -> pa.ChunkedArray:
    column = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.match_substring_regex(column, _MISSING), None, column)


def _marks(column: pa.ChunkedArray) -> set[str]:
    """The decimal marks under which every cell is a number."""
    return {
        mark for mark, style in _STYLES.items() if pc.all(pc.match_substring_regex(column, style), min_count=0).as_py()
    }


def _converted(column: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    column = pc.replace_substring_regex(column, _SPACES + ("|," if mark == "." else r"|\."), "")
    return pc.replace_substring(pc.replace_substring(column, ",", "."), "−", "-").cast(pa.float64())


def to_numbers(names: Sequence[str], columns: Sequence[pa.ChunkedArray], likely: str = "") -> list[pa.ChunkedArray]:
    """Each column as float64 where it can be. `likely` is the decimal mark that the file's separator suggests."""
    try:
        return [column.cast(pa.float64()) for column in columns]
    except pa.ArrowInvalid:
        columns = [_present(column) for column in columns]
    marks = [_marks(column) for column in columns]
    proven = {mark for choices in marks if len(choices) == 1 for mark in choices}
    converted = []
    for name, column, choices in zip(names, columns, marks, strict=True):
        if len(choices) == 2:
            choices = {_settled(name, column, proven, likely)}
        converted.append(_converted(column, *choices) if choices else column)
    return converted


def _settled(name: str, column: pa.ChunkedArray, proven: set[str], likely: str) -> str:
    """The mark of a column that reads either way, such as one of `1,234` and `5,678`."""
    doubtful = column.filter(pc.match_substring_regex(column, "[.,]"))
    used = {mark for mark in ".," if pc.any(pc.match_substring(doubtful, mark)).as_py()}
    if not used or (used == {"."} and "," not in proven):
        return "."
    if used == {","} and len(proven) == 1 and likely in ("", *proven):
        return min(proven)
    if used == {","} and not proven and likely:
        return likely
    raise ProblemError(
        f"column '{excerpt(name)}': {doubtful[0]} is ambiguous, as its mark may be decimal or for thousands; "
        "save the table with decimal points and no thousands separators"
    )


def why_text(column: pa.ChunkedArray) -> str:
    """Why a column was not read as numbers."""
    for row, cell in enumerate(column.to_pylist(), 1):
        if cell is not None and not is_number(str(cell)) and not is_missing(str(cell)):
            return f"holds text, such as '{excerpt(str(cell))}' in data row {row:,}"
    return "mixes decimal points and decimal commas"
