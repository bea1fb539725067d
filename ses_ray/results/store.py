"""Read a run from its folder, finished or in progress."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ses_ray.options import OptionError
from ses_ray.problem.storage import Location
from ses_ray.results.folder import Folder
from ses_ray.results.journal import Journal, as_budget, budget_left, merged_rows, missing_restarts, unpack
from ses_ray.results.schema import FORMAT_VERSION, RESTARTS, RESULTS

Spec = dict[str, Any]
MANIFEST = "run.json"
SPECS = "specs.jsonl.gz"
TABLES = {"results.parquet": RESULTS, "restarts.parquet": RESTARTS}
_PROBLEMS_A_BATCH = 5_000


def read_results(location: Location) -> pa.Table:
    return _read_table(Folder(location), "results.parquet")


def read_restarts(location: Location) -> pa.Table:
    return _read_table(Folder(location), "restarts.parquet")


def read_specs(location: Location) -> list[Spec]:
    return list(stored_specs(Folder(location)).values())


def read_options(location: Location) -> dict[str, Any]:
    """The run's options, as `Options.to_dict` gave them."""
    return json.loads(read_manifest(Folder(location))["metadata"]["options"])


def read_progress(location: Location) -> tuple[int, int] | None:
    """How many problems are done, and of how many; None once the run has finished."""
    folder = Folder(location)
    if not _in_progress(folder):
        return None
    budget, restarts = as_budget(read_manifest(folder)["time_limit"]), read_options(location)["restarts"]
    records, keys = Journal(folder, budget).records, stored_specs(folder)
    left = [missing_restarts(records[key], restarts) if restarts else budget_left(records[key], budget) for key in keys]
    return sum(not work for work in left), len(keys)


def read_manifest(folder: Folder) -> dict[str, Any]:
    _require(folder, MANIFEST)
    try:
        manifest = json.loads(folder.read(MANIFEST))
        version = manifest["metadata"]["format_version"]
    except (ValueError, KeyError, TypeError):
        raise OptionError(f"{folder / MANIFEST} is damaged, or was not written by ses-ray.") from None
    _require_version(folder, version)
    return manifest


def stored_specs(folder: Folder) -> dict[str, Spec]:
    _require(folder, SPECS)
    return dict(unpack(folder.read(SPECS)))


def batches(journal: Journal, specs: dict[str, Spec]) -> Iterator[list[pa.Table]]:
    """A part of each of `TABLES` at a time, in the order of the suite, so that memory stays small."""
    problems = (merged_rows(journal.records[key]) for key in specs if journal.records[key])
    while batch := list(islice(problems, _PROBLEMS_A_BATCH)):
        yield [
            pa.Table.from_pylist([row for problem in batch for row in problem[place]], schema)
            for place, schema in enumerate(TABLES.values())
        ]


def _read_table(folder: Folder, name: str) -> pa.Table:
    if _in_progress(folder):
        manifest, place = read_manifest(folder), list(TABLES).index(name)
        journal = Journal(folder, as_budget(manifest["time_limit"]))
        parts = [batch[place] for batch in batches(journal, stored_specs(folder))]
        return pa.concat_tables([TABLES[name].empty_table(), *parts]).replace_schema_metadata(manifest["metadata"])
    _require(folder, name)
    try:
        with pq.ParquetFile(folder / name, filesystem=folder.files) as file:
            table = file.read()
    except pa.ArrowInvalid:
        raise OptionError(f"{folder / name} is damaged. The command that made it will write it again.") from None
    _require_version(folder, (table.schema.metadata or {}).get(b"format_version", b"none").decode())
    return table


def _in_progress(folder: Folder) -> bool:
    return folder.has(MANIFEST) and not read_manifest(folder)["finished"]


def _require(folder: Folder, name: str) -> None:
    if not folder.has(name):
        raise OptionError(f"{folder} holds no run: it has no {name}. Give the folder that `ses-ray run -o` wrote.")


def _require_version(folder: Folder, version: str) -> None:
    if version != str(FORMAT_VERSION):
        raise OptionError(f"{folder} has format version {version}, and this ses-ray knows version {FORMAT_VERSION}.")
