"""Finished work, stored as it arrives. The tables are made from it, and a run resumes from it."""

from __future__ import annotations

import gzip
import json
import logging
import math
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ses_ray.results.folder import Folder
from ses_ray.results.ranking import rank
from ses_ray.results.schema import Row

FOLDER = "journal"
_SUFFIX = ".jsonl.gz"
_SEGMENT_BYTES = 128 * 1024


class Record(NamedTuple):
    """What one call of the solver gave."""

    key: str
    """Identifies the problem by its content, so an edited problem is a new one."""
    restarts: Sequence[int]
    """The first restart and the one after the last. Empty without `--restarts`."""
    attempt: int
    budget: float
    """The run's budget at the time, infinite for none; 0 for a spare worker, who does not complete a problem."""
    status: str
    solution: str | None
    """The solution, if the problem was solved."""
    rows: str
    """Candidate and restart rows as JSON, which takes a fifth of the memory of dicts."""


def merged_rows(records: Iterable[Record]) -> tuple[list[Row], list[Row]]:
    """One problem's ranked candidates and its restarts, whichever worker finished first."""
    candidates: list[Row] = []
    restarts: list[Row] = []
    for record in sorted(records, key=lambda record: (tuple(record.restarts), record.attempt)):
        found, trained = json.loads(record.rows)
        candidates += found
        restarts += trained
    return rank(candidates), restarts


class Journal:
    """The records by problem. The newest segment file is replaced whole until it is full, so none is ever torn."""

    def __init__(self, folder: Folder, budget: float) -> None:
        self._folder = folder
        self.records: defaultdict[str, list[Record]] = defaultdict(list)
        names = [name for name in folder.names(FOLDER) if name.endswith(_SUFFIX)]
        for name in names:
            self._remember(self._read(name))
        for key, records in self.records.items():
            self.records[key] = _in_force(records, budget)
        self._number = int(names[-1].removeprefix(f"{FOLDER}/").removesuffix(_SUFFIX)) + 1 if names else 0
        self._segment = b""

    def append(self, records: Sequence[Record]) -> None:
        if len(self._segment) > _SEGMENT_BYTES:
            self._number, self._segment = self._number + 1, b""
        segment = self._segment + pack(records)
        self._folder.write(f"{FOLDER}/{self._number:08}{_SUFFIX}", segment)
        self._segment = segment
        self._remember(records)

    def _remember(self, records: Iterable[Record]) -> None:
        for record in records:
            self.records[record.key].append(record)

    def _read(self, name: str) -> list[Record]:
        try:
            return [Record(*fields) for fields in unpack(self._folder.read(name))]
        except (gzip.BadGzipFile, EOFError, zlib.error):
            logging.getLogger(__name__).warning("%s is damaged, so its work counts as not done.", self._folder / name)
            return []


def _in_force(records: list[Record], budget: float) -> list[Record]:
    """A larger budget voids the restarts of a problem that none of them solved. `records` are oldest first."""
    if not records[0].restarts:
        return records
    kept: list[Record] = []
    for record in records:
        if kept and record.budget > kept[-1].budget and not settled(kept):
            kept = []
        kept.append(record)
    return kept if kept[-1].budget >= budget or settled(kept) else []


def settled(records: Iterable[Record]) -> bool:
    """Whether more time would change nothing."""
    return any(record.solution is not None or record.status == "invalid" for record in records)


def budget_left(records: Sequence[Record], budget: float) -> float:
    granted = max((record.budget for record in records), default=0.0)
    return 0.0 if settled(records) or granted >= budget else budget - granted


def missing_restarts(records: Iterable[Record], count: int) -> list[range]:
    gaps, first = [], 0
    for start, stop in [*sorted(tuple(record.restarts) for record in records), (count, count)]:
        if start > first:
            gaps.append(range(first, start))
        first = stop
    return gaps


def as_budget(time_limit: float | None) -> float:
    return math.inf if time_limit is None else float(time_limit)


def pack(values: Iterable[object]) -> bytes:
    """JSON Lines as one gzip member. Members can be joined, and each has a checksum."""
    return gzip.compress("".join(json.dumps(value, default=str) + "\n" for value in values).encode(), compresslevel=1)


def unpack(content: bytes) -> list[list]:
    return [json.loads(line) for line in gzip.decompress(content).splitlines()]
