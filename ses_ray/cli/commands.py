"""Each command calls its Python form and prints. Results go to standard output, and the rest to standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ses_ray import api
from ses_ray.options import OptionError, Options
from ses_ray.results.export import to_json
from ses_ray.results.terminal import count_of, printable, printable_lines

if TYPE_CHECKING:
    from ses_ray.candidate import Candidates
    from ses_ray.problem import Entry

_CLOSING_ROWS = 40


def complain(text: str) -> None:
    print(printable_lines(text), file=sys.stderr)


def solve(
    relations: list[str], json: bool = False, verify: str | None = None, device: str | None = None, **keywords: Any
) -> None:
    from ses_ray import local

    if relations[0].endswith((".yaml", ".yml", ".json", ".jsonl", ".csv", ".parquet")):
        raise OptionError(f"solve takes equations. For {relations[0]}, use `ses-ray run` (a suite) or `fit` (a table).")
    entry, options = local.request(relations, keywords)
    _announced(entry, json)
    _print(local.search(entry, options, device) if verify is None else local.judge(entry, verify, options), json)


def fit(
    table: str,
    target: str,
    inputs: Sequence[str] = (),
    ansatz: Sequence[str] = (),
    json: bool = False,
    device: str | None = None,
    **options: Any,
) -> None:
    from ses_ray import local

    chosen = Options.from_keywords(**options)
    entry = _announced(local.regression(table, target, inputs, ansatz), json)
    _print(local.search(entry, chosen, device), json)


def run(suites: list[str], output: str, quiet: bool = False, **options: Any) -> None:
    api.run_into(suites, output, progress=not quiet, **options)
    if not quiet:
        from ses_ray.problem.storage import shown

        api.show(output, limit=_CLOSING_ROWS)
        print(f"The results are in {printable(shown(output))}.")


def report(directory: str, output: str) -> None:
    api.report(directory, output)
    _wrote("the report", output)


def replay(json: bool = False, **where: Any) -> None:
    found = api.replay(**where)
    _announced(found.entry, json)
    found.ensemble = None  # one restart is none
    _print(found, json)
    if not json:
        print(f"\nAs trained: {found.restarts[0]['solution']}")


def check(suites: list[str], quiet: bool = False) -> int:
    checked = api.check(suites)
    faults = [problem.text for problem in checked if not problem.valid]
    for problem in checked:
        if problem.valid and not quiet:
            print(printable_lines(problem.text), end="\n\n")
    sys.stdout.flush()
    for fault in faults:
        complain(f"error: {fault}")
    print(f"{count_of(len(checked), 'problem')}: {len(checked) - len(faults):,} valid, {len(faults):,} invalid")
    return 2 if faults else 0


def generate(output: str, **choices: Any) -> None:
    _wrote(count_of(len(api.generate(output=output, **choices)), "problem"), output)


def sample(directory: str, output: str, **choices: Any) -> None:
    _wrote(count_of(api.sample(directory, output, **choices), "row"), output)


def _announced(entry: Entry, json: bool) -> Entry:
    """Say how the problem was read before the search, so that a misreading costs no wait."""
    from ses_ray.problem import describe

    print(printable_lines(describe(entry)), end="\n\n", file=sys.stderr if json else sys.stdout, flush=True)
    return entry


def _print(found: Candidates, json: bool) -> None:
    print(to_json(found.rows).rstrip() if json else found.table())


def _wrote(what: str, output: str) -> None:
    from ses_ray.problem.storage import shown

    print(f"Wrote {what} to {printable(shown(output))}.")


COMMANDS: dict[str, Callable[..., int | None]] = {
    command.__name__: command for command in (solve, fit, run, api.show, report, replay, check, generate, sample)
}
