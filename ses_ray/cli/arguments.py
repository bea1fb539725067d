"""The commands' arguments. An option that is not given is left out, so that its default is that of the Python form."""

from __future__ import annotations

import difflib
import re
import sys
from argparse import SUPPRESS, Action, ArgumentParser
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import ses_ray
from ses_ray.options import DEFAULT_BUDGET, METHODS
from ses_ray.outcome import STATUSES
from ses_ray.recipe import SesRecipe


def parse(arguments: Sequence[str]) -> tuple[str, dict[str, Any]]:
    """The command's name, and its keyword arguments."""
    top, commands = parsers()
    if not arguments or arguments[0] not in commands:
        top.parse_args(arguments)
        top.print_help(sys.stderr)
        top.exit(2)
    name, *rest = arguments
    parser = commands[name]
    if name == "solve":  # a leading space keeps argparse from taking -u'' = 1 for an option
        rest = [f" {word}" if re.fullmatch("-[^-].+", word, re.DOTALL) else word for word in rest if word != "--"]
    given, strays = parser.parse_known_intermixed_args(rest)
    if strays:
        nearest = difflib.get_close_matches(strays[0].partition("=")[0], parser._option_string_actions, n=1)
        parser.error(f"unknown argument {strays[0]!r}" + (f"; did you mean {nearest[0]}?" if nearest else ""))
    return name, vars(given)


def parsers() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    top = ArgumentParser(
        prog="ses-ray",
        description="Closed-form solutions of equations, from symbolic networks, verified.",
        epilog="""Try: ses-ray solve "y' = 1 - y^2" "y(0) = 0" --domain t=-2..2""",
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")
    for name, usage, summary, define in (
        ("solve", "RELATION...", "Solve one problem, without Ray.", _solve),
        ("fit", "TABLE --target COLUMN", "Find a formula for a column of a table.", _fit),
        ("run", "SUITE... -o DIR", "Solve suites of problems on Ray, or resume doing so.", _run),
        ("show", "DIR", "Print or export the results of a run.", _show),
        ("report", "DIR -o FILE.html", "Write the results as one page, with plots.", _report),
        ("replay", "DIR PROBLEM RESTART", "Run one row of restarts.parquet again.", _replay),
        ("check", "SUITE...", "Show how problems are read, without solving them.", _check),
        ("generate", "-n N -o SUITE", "Make problems with known solutions.", _generate),
        ("sample", "DIR -o FILE.parquet", "Write values and derivatives of the solutions at points.", _sample),
    ):
        parser = commands.add_parser(
            name,
            help=summary,
            description=summary,
            usage=f"ses-ray {name} {usage} [options]",
            argument_default=SUPPRESS,
            allow_abbrev=False,
        )
        define(parser)
    return top, dict(commands.choices)


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        print("ses-ray", ses_ray.__version__)
        parser.exit()


def _repeated(parser: Any, flag: str, dest: str, metavar: str, help: str) -> None:
    parser.add_argument(flag, dest=dest, action="append", metavar=metavar, help=f"{help}; may be repeated")


def _search_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("search").add_argument
    add("--method", metavar="|".join(METHODS), help="auto, the default, is the best; the others are one paper's method")
    add("--budget", type=float, metavar="SECONDS", help=f"worker time for each problem ({DEFAULT_BUDGET:g})")
    add("--restarts", type=int, metavar="N", help="run exactly N independent restarts; --budget is then for each")
    add("--seed", type=int, help="the seed of all randomness (0)")
    add("--operators", metavar="NAMES", help="the only functions that a solution may use, such as exp,sin,sqrt")
    add("--device", metavar="cpu|cuda", help="default: GPUs where there are any")
    add = parser.add_argument_group("settings of --method ses, and their defaults").add_argument
    for setting in fields(SesRecipe):
        flag = "--ses-" + setting.name.replace("_", "-")
        add(
            flag,
            type=type(setting.default),
            metavar="N" if isinstance(setting.default, int) else "X",
            help=str(setting.default),
        )


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result rows as a JSON list")


def _folder(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="the folder or URI of a run")


def _suites(parser: ArgumentParser) -> None:
    parser.add_argument("suites", nargs="+", metavar="SUITE", help="a YAML, JSON, JSON Lines, CSV or Parquet file")


def _output(parser: ArgumentParser, metavar: str, help: str, required: bool = True) -> None:
    parser.add_argument("-o", "--output", metavar=metavar, required=required, help=help)


def _solve(parser: ArgumentParser) -> None:
    parser.add_argument("relations", nargs="+", metavar="RELATION", help="an equation or a condition, in quotes")
    _repeated(parser, "--domain", "domain", "x=0..1", "the range of a variable, or the bounds of a constant")
    _repeated(parser, "--unknown", "unknowns", "u(x,t)", "an unknown, where the equations do not make it plain")
    _repeated(parser, "--parameter", "parameters", "k=2/5", "a named number")
    _repeated(parser, "--ansatz", "ansatz", "FORM", "a starting form with free constants, such as a*tanh(b*x)")
    parser.add_argument("--data", metavar="TABLE", help="measured values of an unknown")
    parser.add_argument(
        "--verify", metavar="SOLUTION", help='judge this solution, as in "y = exp(x)", without a search'
    )
    _json(parser)
    _search_options(parser)


def _fit(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a CSV or Parquet file")
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the column to find a formula for")
    _repeated(parser, "--input", "inputs", "COLUMN", "a column that the formula may use (default: all others)")
    _repeated(parser, "--ansatz", "ansatz", "FORM", "a starting form with free constants, such as a*exp(b*x)")
    _json(parser)
    _search_options(parser)


def _run(parser: ArgumentParser) -> None:
    _suites(parser)
    _output(parser, "DIR", "the folder or URI for the results; a run that is already there is resumed")
    parser.add_argument("--workers", type=int, metavar="N", help="default: the whole cluster")
    parser.add_argument("--address", help="a Ray cluster (default: that of the enclosing job, else an embedded one)")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only warnings")
    _search_options(parser)


def _show(parser: ArgumentParser) -> None:
    _folder(parser)
    _repeated(parser, "--problem", "problems", "NAME", "every candidate of this problem or sweep; * is any text")
    _repeated(parser, "--status", "statuses", "STATUS", "one of " + ", ".join(STATUSES))
    _repeated(parser, "--tag", "tags", "TAG", "problems with this tag")
    parser.add_argument("--all-ranks", action="store_true", help="also the fits that rank below a problem's best row")
    parser.add_argument("--limit", type=int, metavar="N", help="only the first N rows")
    parser.add_argument("--format", metavar="table|csv|json|latex", help="default: by the extension of -o, else table")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    _output(parser, "FILE", "write to this .txt, .csv, .json or .tex file", required=False)


def _report(parser: ArgumentParser) -> None:
    _folder(parser)
    _output(parser, "FILE.html", "the page to write")


def _replay(parser: ArgumentParser) -> None:
    _folder(parser)
    parser.add_argument("problem", metavar="PROBLEM", help="the row's problem")
    parser.add_argument("restart", type=int, metavar="RESTART", help="the row's restart")
    parser.add_argument("--device", metavar="cpu|cuda", help="default: the row's")
    _json(parser)


def _check(parser: ArgumentParser) -> None:
    _suites(parser)
    parser.add_argument("-q", "--quiet", action="store_true", help="print only the faults and the count")


def _generate(parser: ArgumentParser) -> None:
    parser.add_argument("-n", type=int, required=True, help="how many problems")
    parser.add_argument("--seed", type=int, help="the same seed gives the same problems (0)")
    _output(parser, "SUITE", "the suite to write, in the format of its extension")
    _repeated(parser, "--kind", "kinds", "KIND", "algebraic, ode, pde or system")
    _repeated(parser, "--family", "families", "FAMILY", "one family of problems")
    parser.add_argument("--difficulty", metavar="easy|medium|hard", help="default: a mix")
    linearity = parser.add_mutually_exclusive_group()
    linearity.add_argument("--linear", action="store_true", help="only linear problems")
    linearity.add_argument("--nonlinear", dest="linear", action="store_false", help="only nonlinear problems")


def _sample(parser: ArgumentParser) -> None:
    _folder(parser)
    _output(parser, "FILE.parquet", "the table to write")
    parser.add_argument("--points", type=int, metavar="N", help="points for each problem (100)")
    parser.add_argument("--order", type=int, metavar="N", help="the highest derivative (2)")
    parser.add_argument("--seed", type=int, help="the seed of the points (0)")
    parser.add_argument("--grid", action="store_true", help="evenly spaced points, and not random ones")
    parser.add_argument("--at", metavar="TABLE", help="a table of your own points")
    parser.add_argument("--all-ranks", action="store_true", help="every candidate, and not only the best")
