"""Columns of text to numbers. A decimal mark is taken from evidence, and refused where there is none."""

from __future__ import annotations

import re
from contextlib import suppress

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


def to_numbers(table: pa.Table, notes: list[str], semicolons: bool = False) -> pa.Table:
    """Each column as float64 where it can be. Semicolons between the columns speak for decimal commas."""
    with suppress(pa.ArrowInvalid):
        if not semicolons:
            return pa.table([column.cast(pa.float64()) for column in table.columns], names=table.column_names)
    columns = {name: _present(table[name]) for name in table.column_names}
    marks = {name: _marks(column) for name, column in columns.items()}
    proven = {mark for choices in marks.values() if len(choices) == 1 for mark in choices}
    for name, column in columns.items():
        mark = min(marks[name], default="")
        doubtful = column.filter(pc.match_substring_regex(column, "[.,]")) if len(marks[name]) == 2 else []
        if len(doubtful):
            mark = _settled(name, doubtful, proven, semicolons)
            if semicolons and not proven:
                notes.append(f"in column '{name}', the '{mark}' of {doubtful[0]} is read as a decimal mark")
        columns[name] = _converted(column, mark) if mark else column
    return pa.table(columns)


def _settled(name: str, doubtful: pa.ChunkedArray, proven: set[str], semicolons: bool) -> str:
    """The decimal mark of cells that read either way, such as `1,234` and `5,678`."""
    used = {mark for mark in ".," if pc.any(pc.match_substring(doubtful, mark)).as_py()}
    if used == {"."} and "," not in proven:
        return "."
    if used == {","} and (proven == {","} or (semicolons and not proven)):
        return ","
    if used == {","} and proven == {"."} and not semicolons:
        return "."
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
