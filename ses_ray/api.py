"""The verbs of ses-ray. Each loads only what it needs, so that the light ones start at once."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ses_ray.options import OptionError, Options, require_choice

if TYPE_CHECKING:
    import pandas as pd

    from ses_ray.candidate import Candidates

Location = str | os.PathLike[str]
Suites = Location | Mapping[str, Any] | Iterable[Location | Mapping[str, Any]]
Names = str | Iterable[str]


class Checked(NamedTuple):
    name: str
    valid: bool
    text: str
    """How the problem was read, or why it cannot be."""


def solve(*relations: Any, verify: Any = None, device: str | None = None, **keywords: Any) -> Candidates:
    """Solve one problem in this process, or with `verify`, judge that solution of it.

    `relations` are equations and conditions, as text or SymPy objects, or one problem of a suite as a dict.
    Keywords are a problem's other fields (`unknowns`, `domain`, `conditions`, `ics`, `parameters`, `ansatz`, `data`,
    `reference`) and the options (`method`, `budget`, `restarts`, `seed`, `operators`, `ses_FIELD`).
    """
    from ses_ray import local

    entry, options = local.request(relations, keywords)
    found = local.search(entry, options, device) if verify is None else local.judge(entry, verify, options)
    return found.in_symbols_of([relations, keywords])


def fit(
    table: Any, target: str, *, inputs: Names = (), ansatz: Names = (), device: str | None = None, **options: Any
) -> Candidates:
    """Formulas for the column `target` of a CSV or Parquet file, a DataFrame or a dict of columns."""
    from ses_ray import local

    chosen = Options.from_keywords(**options)
    return local.search(local.regression(table, target, _listed(inputs), _listed(ansatz)), chosen, device)


def run(
    suites: Suites,
    output: Location,
    *,
    workers: int | None = None,
    device: str | None = None,
    address: str | None = None,
    progress: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Solve suites (files, or problems as dicts) on Ray, or resume doing so, and give the table of results."""
    run_into(suites, output, workers=workers, device=device, address=address, progress=progress, **options)
    return load(output)


def run_into(
    suites: Suites,
    output: Location,
    *,
    workers: int | None = None,
    device: str | None = None,
    address: str | None = None,
    progress: bool = True,
    **options: Any,
) -> None:
    """`run`, without loading the table."""
    from ses_ray.cluster.driver import run_suite
    from ses_ray.problem import read_suites
    from ses_ray.results.progress import Progress

    chosen, specs = Options.from_keywords(**options), read_suites(suites)
    with Progress(shown=progress) as display:
        run_suite(specs, output, chosen, workers=workers, device=device, address=address, progress=display)


def load(directory: Location, *, restarts: bool = False) -> pd.DataFrame:
    """The results of a run, finished or in progress, or its restarts."""
    from ses_ray.results import store

    return (store.read_restarts if restarts else store.read_results)(directory).to_pandas()


def candidates(directory: Location, problem: str) -> Candidates:
    """One problem's rows of a run, as `solve` would give them."""
    from ses_ray import local

    return local.stored(directory, problem)


def replay(directory: Location, problem: str, restart: int, *, device: str | None = None, **options: Any) -> Candidates:
    """Run one row of `restarts.parquet` again in this process, with the run's options unless others are given."""
    from ses_ray import local

    return local.replay(directory, problem, restart, device, options)


def check(suites: Suites) -> list[Checked]:
    """Read every problem without solving it."""
    from ses_ray.problem import ProblemError, describe, parse_spec, read_suites

    checked = []
    for spec in read_suites(suites):
        try:
            checked.append(Checked(spec["name"], True, describe(parse_spec(spec))))
        except ProblemError as error:
            checked.append(Checked(spec["name"], False, str(error)))
    return checked


def show(
    directory: Location,
    *,
    problems: Names = (),
    statuses: Names = (),
    tags: Names = (),
    all_ranks: bool = False,
    limit: int | None = None,
    format: str | None = None,
    output: Location | None = None,
) -> None:
    """Print the chosen rows of a run as a `table`, `csv`, `json` or `latex`, or write them to `output`."""
    from ses_ray.results import listing

    filters = listing.Filters(_listed(problems), _listed(statuses), _listed(tags), all_ranks, limit)
    if output is None:
        print(listing.render(directory, filters, format or "table"), end="")
        return
    from ses_ray.problem.storage import path_of, write_bytes
    from ses_ray.results.store import MANIFEST

    if path_of(output).name == MANIFEST:
        raise OptionError(f"{MANIFEST} is the name of a run's own record; choose another")
    require_choice("extension", path_of(output).suffix.lower(), listing.EXTENSIONS)
    format = format or listing.EXTENSIONS[path_of(output).suffix.lower()]
    write_bytes(output, listing.render(directory, filters, format).encode())


def report(directory: Location, output: Location) -> None:
    """Write a run as one HTML page that works offline."""
    from ses_ray.problem.storage import path_of, write_bytes
    from ses_ray.results.report import render

    require_choice("extension", path_of(output).suffix.lower(), (".html", ".htm"))
    write_bytes(output, render(directory).encode())


def generate(
    n: int,
    seed: int = 0,
    output: Location | None = None,
    *,
    kinds: Names = (),
    families: Names = (),
    linear: bool | None = None,
    difficulty: str | None = None,
) -> list[dict[str, Any]]:
    """Problems with known solutions, also written to `output` in the format of its extension."""
    from ses_ray.datasets import generate as generator
    from ses_ray.problem import write_suite

    specs = generator.generate(
        n, seed, kinds=_listed(kinds), families=_listed(families), linear=linear, difficulty=difficulty
    )
    if output is not None:
        write_suite(specs, output)
    return specs


def sample(directory: Location, output: Location, **choices: Any) -> int:
    """Write the solutions' values and derivatives at points as Parquet, and give the number of rows.

    The choices are `points=100`, `order=2`, `seed=0`, `grid=False`, `at=None` and `all_ranks=False`.
    """
    from ses_ray.datasets import sample as sampler

    return sampler.sample(directory, output, **choices)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
