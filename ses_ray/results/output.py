"""A run's folder, opened for writing: a new one, or an earlier one to resume."""

from __future__ import annotations

import hashlib
import io
import json
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import pyarrow.parquet as pq

from ses_ray.options import OptionError, Options
from ses_ray.problem import ProblemError
from ses_ray.problem.fields import INVALID
from ses_ray.problem.storage import Location, read_bytes
from ses_ray.results import journal, store
from ses_ray.results.folder import Folder
from ses_ray.results.journal import Journal, Record, as_budget
from ses_ray.results.lock import Check, lock
from ses_ray.results.schema import metadata
from ses_ray.results.store import MANIFEST, SPECS, TABLES, Spec


@contextmanager
def open_output(location: Location, specs: Sequence[Spec], options: Options) -> Iterator[Output]:
    folder = Folder(location)
    with ExitStack() as stack:
        try:
            if not folder.has(MANIFEST) and (foreign := next(filter(folder.has, TABLES), None)):
                raise OptionError(f"{folder / foreign} is not from a run that can be resumed. Choose another folder.")
            folder.files.create_dir(folder / journal.FOLDER)
            check_lock = stack.enter_context(lock(folder))
        except OSError as error:
            raise OptionError(f"cannot write to {folder}: {error}") from None
        yield Output(folder, _by_key([_with_saved_table(spec, folder) for spec in specs]), options, check_lock)


class Output:
    def __init__(self, folder: Folder, specs: dict[str, Spec], options: Options, check_lock: Check) -> None:
        self.specs = specs
        self.journal = Journal(folder, as_budget(options.time_limit))
        self._folder, self._check_lock = folder, check_lock
        self._manifest: dict[str, Any] = {"metadata": metadata(options), "time_limit": options.time_limit}
        if folder.has(MANIFEST) or self.journal.records:
            earlier = store.read_manifest(folder)
        if self.journal.records:
            _require_continuation(folder, earlier, options)
            self._warn_of_absent_problems()
        with self._writing():
            folder.write(SPECS, journal.pack((key, _without_password(spec)) for key, spec in specs.items()))
            self._write_manifest(finished=False)

    def add(self, records: Sequence[Record]) -> None:
        with self._writing():
            self.journal.append(records)

    def finish(self) -> None:
        with self._writing():
            self._write_tables()
            self._write_manifest(finished=True)

    def _write_tables(self) -> None:
        with ExitStack() as stack:
            writers = []
            for name, schema in TABLES.items():
                stream = stack.enter_context(self._folder.writing(name))
                described = schema.with_metadata(self._manifest["metadata"])
                writers.append(stack.enter_context(pq.ParquetWriter(stream, described, compression="zstd")))
            for batch in store.batches(self.journal, self.specs):
                for writer, table in zip(writers, batch, strict=True):
                    writer.write_table(table)

    def _write_manifest(self, finished: bool) -> None:
        self._folder.write(MANIFEST, json.dumps(self._manifest | {"finished": finished}, indent=2).encode())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._check_lock()
        try:
            yield
        except OSError as error:
            advice = "What was stored is safe, and the same command resumes."
            raise OSError(f"cannot write to {self._folder}: {error}. {advice}") from error

    def _warn_of_absent_problems(self) -> None:
        names = {spec["name"] for spec in self.specs.values()}
        absent = [spec["name"] for spec in store.stored_specs(self._folder).values() if spec["name"] not in names]
        if absent:
            logging.getLogger(__name__).warning(
                f"The last run in {self._folder} had {len(absent)} problem(s) that this one lacks, such as "
                f"{absent[0]!r}. They leave the tables, but their results are kept: name them again to get them back."
            )


def _require_continuation(folder: Folder, manifest: dict[str, Any], options: Options) -> None:
    old = json.loads(manifest["metadata"]["options"]) | {"budget": manifest["time_limit"]}
    new: dict[str, Any] = options.to_dict() | {"budget": options.time_limit}
    grown = {
        "budget": as_budget(new["budget"]) > as_budget(old["budget"]),
        "restarts": bool(old["restarts"] and new["restarts"] and new["restarts"] > old["restarts"]),
    }
    for settings in (old, new):
        recipe = settings.pop("ses")
        if options.method == "ses":
            settings.update({f"ses_{name}": value for name, value in recipe.items()})
    changes = [f"{k} {old.get(k)} (now {v})" for k, v in new.items() if v != old.get(k) and not grown.get(k)]
    if changes:
        raise OptionError(
            f"{folder} holds results for other options: {', '.join(changes)}. "
            "Only the budget and the number of restarts may grow. Give the same options, or another folder."
        )


def _with_saved_table(spec: Spec, folder: Folder) -> Spec:
    """A table given in memory is saved with the run, where a report will find it."""
    if isinstance(spec.get("data", ""), str):
        return spec
    from ses_ray.problem.regression import as_table

    try:
        pq.write_table(as_table(spec["data"]), content := io.BytesIO())
    except ProblemError as error:
        return {"name": spec["name"], INVALID: f"data: {error}"}
    name = f"{journal.FOLDER}/{hashlib.sha256(content.getvalue()).hexdigest()}.parquet"
    folder.write(name, content.getvalue())
    return spec | {"data": folder.location_of(name)}


def _by_key(specs: Sequence[Spec]) -> dict[str, Spec]:
    """A table counts by its content: it may be edited in place, and a Ray job sees it at a new path each time."""
    table_digest = cache(_file_digest)

    def key(spec: Spec) -> str:
        if isinstance(spec.get("data"), str):
            spec = spec | {"data": table_digest(spec["data"])}
        fields = sorted(spec.items(), key=lambda field: str(field[0]))
        return hashlib.sha256(json.dumps(fields, default=str).encode()).hexdigest()[:32]

    return {key(spec): spec for spec in specs}


def _without_password(spec: Spec) -> Spec:
    """Output folders get shared."""
    path = spec.get("data")
    return spec | {"data": re.sub(r"://[^/]*@", "://", path)} if isinstance(path, str) else spec


def _file_digest(location: str) -> str:
    try:
        return hashlib.sha256(read_bytes(location)).hexdigest()
    except ProblemError:
        return f"unreadable {location}"  # an invalid problem, which is tried again once the table is there
