"""Suite files to specs and back. One bad problem stays in the list, for `parse_spec` to refuse."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ses_ray.problem import fields, storage, sweeps
from ses_ray.problem.documents import load_json, load_yaml
from ses_ray.problem.errors import ProblemError, excerpt, within
from ses_ray.problem.fields import FIELDS, INVALID, Spec
from ses_ray.problem.storage import Location

_YAML, _JSON, _TABLES = (".yaml", ".yml"), (".json", ".jsonl", ".ndjson"), (".csv", ".tsv", ".parquet")


def read_suites(sources: Location | Mapping[str, Any] | Iterable[Location | Mapping[str, Any]]) -> list[Spec]:
    """Named specs, with sweeps expanded and data paths resolved. A mapping among the sources is one problem."""
    specs: list[Spec] = []
    for number, source in enumerate([sources] if isinstance(sources, str | os.PathLike | Mapping) else sources, 1):
        if isinstance(source, Mapping):
            specs += _prepared(source, f"problem-{number}", None)
            continue
        with within(storage.shown(source)):
            records, stem = _records(source), storage.path_of(source).stem
        for position, record in enumerate(records, 1):
            specs += _prepared(record, f"{stem}-{position}", source)
    for name, count in Counter(spec["name"] for spec in specs).items():
        if count > 1:
            raise ProblemError(f"{count} problems are named '{excerpt(name)}'; names must be unique in a run")
    return specs


def _extension(location: Location) -> str:
    extension, known = storage.path_of(location).suffix.lower(), (*_YAML, *_JSON, *_TABLES)
    if extension not in known:
        raise ProblemError(f"a suite is a file ending in {', '.join(known)}")
    return extension


def _records(location: Location) -> list[Any]:
    extension = _extension(location)
    if extension in _TABLES:
        from ses_ray.problem.tables import read_rows

        records: list[Any] = read_rows(location, FIELDS)
    else:
        documents = (load_yaml if extension in _YAML else load_json)(storage.read_bytes(location))
        records = [record for document in documents for record in _listed(document) if record is not None]
    if not any(isinstance(record, dict) for record in records):
        raise ProblemError("no problems found: a suite is a list of problems, each with fields such as 'equations'")
    return records


def _listed(document: Any) -> list[Any]:
    if isinstance(document, dict) and list(document) == ["problems"]:
        document = document["problems"]
    return document if isinstance(document, list) else [document]


def _prepared(record: Any, default_name: str, location: Location | None) -> list[Spec]:
    if not isinstance(record, Mapping):
        return [{"name": default_name, INVALID: "a problem is a mapping of fields, such as 'equations'"}]
    spec = fields.tidy(record.items())
    name, spec["name"] = spec.get("name", default_name), default_name
    try:
        spec["name"] = fields.text_of(name)
        spec = fields.textual(spec) if location is None else spec
        if "tags" in spec:
            spec["tags"] = fields.tags(spec.pop("tags"))
        if isinstance(spec.get("data"), str | os.PathLike):
            spec["data"] = storage.beside(location or "suite", str(spec["data"]).strip())
        return sweeps.expand(spec) if "sweep" in spec else [spec]
    except ProblemError as error:
        return [{"name": spec["name"], "tags": spec.get("tags", []), INVALID: str(error)}]


def write_suite(specs: Sequence[Mapping[str, Any]], location: Location) -> None:
    """In the format of the extension. In a table, lists and mappings are JSON."""
    with within(storage.shown(location)):
        storage.write_bytes(location, _encoded([dict(spec) for spec in specs], _extension(location)))


def _encoded(specs: list[Spec], extension: str) -> bytes:
    if extension in _YAML:
        # A JSON value is YAML too, and is written thirty times faster.
        entries = ("\n  ".join(f"{field}: {_json(value)}" for field, value in spec.items()) for spec in specs)
        text = "".join(f"- {entry}\n" for entry in entries)
        return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda char: f"\\u{ord(char[0]):04x}", text).encode()
    if extension in _JSON:
        lines = [_json(spec) for spec in specs]
        return ("[\n" + ",\n".join(lines) + "\n]\n" if extension == ".json" else "\n".join(lines) + "\n").encode()
    names = list(dict.fromkeys(field for spec in specs for field in spec))
    columns = {name: [_cell(spec.get(name)) for spec in specs] for name in names}
    if extension == ".parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.table(columns), content := io.BytesIO())
        return content.getvalue()
    writer = csv.writer(sheet := io.StringIO(), delimiter="," if extension == ".csv" else "\t")
    writer.writerows([names, *zip(*columns.values(), strict=True)])
    return sheet.getvalue().encode()


_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _cell(value: Any) -> str | None:
    """Text that a spreadsheet would run, or that looks like JSON, is written as a JSON string."""
    plain = isinstance(value, str) and not value.lstrip().startswith((*'=+-@[{"',))
    return value if plain or value is None else _json(value)
