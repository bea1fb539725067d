"""The one table reader: Parquet, and CSV as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import json
import re
import shutil
import tempfile
from collections import Counter, deque
from collections.abc import Collection, Sequence
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ses_ray.problem import cells, fields, storage
from ses_ray.problem.errors import ProblemError, excerpt, suggestion, within
from ses_ray.problem.storage import Location

Row = Sequence[str | None]
_SAMPLE = 200
_UNIT = re.compile(r"[(\[].*[)\]]|.*[/%°^²³].*|-|units?|[kcmµμnMG]?(m|s|g|K|V|A|N|J|W|Pa|Hz|L|l|mol)|h|min|rad|deg")
_NO_DATA = r"(?i)^\s*(#|(grand )?(totals?|sum|mean|average):?\s*$)"


def read_table(location: Location) -> pa.Table:
    """A table of data. Columns of numbers are numeric, and `table_notes` says what was left out."""
    with within(storage.shown(location)):
        if _is_parquet(location):
            return _parquet(location)
        # Only names and labels can hold other than ASCII, so an old code page does no harm to the numbers.
        grid, separator = _grid(location, errors="replace")
        return _data(grid, semicolons=separator == ";")


def table_notes(table: pa.Table) -> list[str]:
    return list(json.loads((table.schema.metadata or {}).get(b"ses_ray.notes", "[]")))


def read_rows(location: Location, known: Collection[str]) -> list[dict[str, Any]]:
    """A record for each row below the header, which is the row with the most of the `known` names."""
    if _is_parquet(location):
        table = _parquet(location)
        names, rows = table.column_names, _rows(table)
    else:
        rows = _rows(_grid(location, errors="strict")[0])
        scores = [sum((cell or "").strip().lower() in known for cell in row) for row in rows[:_SAMPLE]]
        if not any(scores):
            hint = suggestion(next((cell for row in rows[:1] for cell in row if cell), ""), known)
            raise ProblemError(f"no row is a header with fields such as 'equations'{hint}")
        header = scores.index(max(scores))
        names = [(name or f"column {number}").strip() for number, name in enumerate(rows[header], 1)]
        rows = [row for row in rows[header + 1 :] if not (row[0] or "").startswith("# ")]
    records = (fields.tidy(zip(names, map(_cell, row), strict=True)) for row in rows)
    return [record for record in records if record]


def _cell(value: Any) -> Any:
    if isinstance(value, dict):  # a Parquet struct has the keys of every row
        return {name: item for name, item in value.items() if item is not None} or None
    if isinstance(value, list) and value and isinstance(value[0], tuple):  # a Parquet map
        return dict(value)
    return fields.decoded(value)


def _rows(table: pa.Table) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _is_parquet(location: Location) -> bool:
    extension = storage.path_of(location).suffix.lower()
    if extension in (".xlsx", ".xls", ".ods"):
        raise ProblemError("save the sheet as CSV first")
    return extension in (".parquet", ".pq")


def _parquet(location: Location) -> pa.Table:
    try:
        table = pq.ParquetFile(pa.BufferReader(storage.read_bytes(location))).read()
    except (pa.ArrowException, OSError) as error:
        raise ProblemError(f"not a Parquet file: {error}") from None
    return table.drop_columns([name for name in table.column_names if name.startswith("__index_level_")])


def _layout(lines: Sequence[str]) -> tuple[str, int]:
    """The separator, and a width with a cell to spare.

    DuckDB's own guess can drop rows, or split at decimal commas.
    """
    lines = [line[:50_000] for line in lines if line.strip()]
    widths = {mark: [len(row) for row in islice(csv.reader(lines, delimiter=mark), _SAMPLE)] for mark in "\t;|,"}

    def regularity(mark: str) -> float:
        # Commas split decimals and prose too, so they win only where they are clearly the more regular.
        most = max(Counter(width for width in widths[mark] if width > 1).values(), default=0)
        return most / len(widths[mark] or [1]) + (0.0 if mark in ",|" or most < 2 else 0.2)

    separator = max(",\t;|", key=regularity)
    return separator, max(widths[separator], default=1) + 1


def _check_quotes(path: Path, separator: str) -> None:
    """DuckDB lets a quote that is never closed swallow the rest of the file."""
    with path.open(encoding="utf-8", newline="") as text:
        deque(csv.reader(text, delimiter=separator, strict=True), maxlen=0)


def _grid(location: Location, errors: str) -> tuple[pa.Table, str]:
    """Every cell as text, with short rows padded, and the separator."""
    import duckdb

    content = storage.read_bytes(location)
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        path = Path(folder, "table.csv")
        try:
            with io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content), errors) as text:
                head = list(islice(text, _SAMPLE))
                with path.open("w", encoding="utf-8", newline="") as copy:
                    copy.writelines(head)
                    shutil.copyfileobj(text, copy)
            separator, width = _layout(head)
            if content.count(b'"') % 2:
                _check_quotes(path, separator)
            columns = {f"c{number}": "VARCHAR" for number in range(width)}
            dialect: dict[str, Any] = {
                "sep": separator,
                "quotechar": '"',
                "escapechar": '"',
                "null_padding": True,
                "strict_mode": True,
            }
            rows = database.read_csv(
                str(path), auto_detect=False, header=False, columns=columns, parallel=False, **dialect
            )
            return pa.table(rows), separator
        except UnicodeError:
            raise ProblemError("the text is not Unicode; save the file as 'CSV UTF-8'") from None
        except (duckdb.Error, csv.Error, OSError) as error:
            reason = excerpt("; ".join(str(error).split("Possible")[0].strip().splitlines()), width=300)
            raise ProblemError(f"not a well-formed CSV table: {reason}") from None


def _is_worded(row: Sequence[str]) -> bool:
    return not any(map(cells.is_number, row)) and any(cell and not cell[0].isdigit() for cell in row)


def _header(rows: Sequence[Row]) -> tuple[int | None, int]:
    """The row of names, if any, and the row where the data start."""
    counts = [sum(map(cells.is_number, column)) for column in zip(*rows, strict=True)]
    numeric = [index for index, count in enumerate(counts) if count and 2 * count > max(counts)]
    if not numeric:
        raise ProblemError("no rows of numbers found; separate the columns with commas, semicolons or tabs")
    parts = [[(row[index] or "").strip() for index in numeric] for row in rows]
    first = next((at for at, part in enumerate(parts) if all(map(cells.is_number, part))), len(rows))
    worded = [at for at in range(first) if _is_worded(parts[at])]
    full = [at for at in worded if all(parts[at][1:]) and not all(map(cells.is_missing, parts[at]))]
    if not full:
        return (worded[-1], worded[-1] + 1) if worded else (None, 0)
    header = full[-1]
    if header - 1 in full and all(_UNIT.fullmatch(cell) for cell in parts[header] if cell):
        header -= 1
    return header, header + 1 + (header + 1 in worded and not all(map(cells.is_missing, parts[header + 1])))


def _data(grid: pa.Table, semicolons: bool) -> pa.Table:
    rows = _rows(grid.slice(0, _SAMPLE))
    header, first = _header(rows)
    names = [(cell or "").strip().lstrip("#").strip() for cell in rows[header or 0]]
    notes = []
    if header is None:
        names = [f"x{number}" for number in range(1, len(names) + 1)]
        notes.append("the table has no header, so its columns are named x1, x2, ...")
    skipped = [row for at, row in enumerate(rows[:first]) if at != header and any(row)]
    body = grid.slice(first)
    label = body.column(0)
    comments = pc.and_not(pc.match_substring_regex(label, _NO_DATA), pc.match_substring_regex(label, "^#[A-Z]"))
    comments = comments.fill_null(False)
    skipped += _rows(body.filter(comments))
    if skipped:
        example = excerpt(" ".join(filter(None, skipped[-1])), width=40)
        notes.append(f"lines skipped as titles, units, comments or totals: {len(skipped)}, such as '{example}'")
    filled = [pc.match_substring_regex(column, r"\S").fill_null(False) for column in body.columns]
    body = body.filter(pc.and_not(reduce(pc.or_, filled), comments))
    kept = {}
    for index, (name, column) in enumerate(zip(names, filled, strict=True)):
        if name in kept:
            raise ProblemError(f"two columns are named '{excerpt(name)}'")
        if name:
            kept[name] = body.column(index)
        elif pc.any(column).as_py() and index:
            raise ProblemError(
                f"column {index + 1} has values but no name; if they are decimals split at a comma, "
                "save the table with semicolons"
            )
        elif pc.any(column).as_py():
            notes.append("the first column has no name, and is left out as an index")
    table = cells.to_numbers(pa.table(kept), notes, semicolons)
    return table.replace_schema_metadata({"ses_ray.notes": json.dumps(notes)})
