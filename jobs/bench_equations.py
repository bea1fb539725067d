"""Recovery and time on suites with known solutions: blind copies, one core a problem, an outside judge.

python jobs/bench_equations.py PATH/judge.py jobs/literature.yaml jobs/field.yaml --peer
"""

from __future__ import annotations

import argparse
import importlib.util
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from types import ModuleType

import sympy_peer
import yaml
from harness import Solvers, print_table, write_results
from rescale import rescale

from ses_ray.options import METHODS, Options
from ses_ray.outcome import SOLVED
from ses_ray.results.schema import Row


@dataclass(frozen=True)
class Score:
    spec: dict
    blind: dict
    rows: list[Row]
    recovered: bool
    exact: bool
    false: bool

    @property
    def seconds(self) -> float:
        return self.rows[0]["seconds"]

    @property
    def source(self) -> str:
        return self.rows[0]["method"].rpartition("/")[2]


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.judge = load_module(args.judge)
        self.options = Options(method=args.method, budget=args.budget, seed=args.seed)

    def suites(self) -> dict[str, list[dict]]:
        suites = {path.stem: self.judge.load(path) for path in self.args.suites}
        if self.args.generated:
            from ses_ray.datasets.generate import generate

            suites["generated"] = generate(self.args.generated, self.args.seed)
        for name, specs in suites.items():
            chosen = [s for s in specs if re.search(self.args.only, " ".join([s["name"], *s.get("tags", [])]))]
            suites[name] = [rescale(spec, self.args.seed) for spec in chosen] if self.args.rescale else chosen
        return {name: specs for name, specs in suites.items() if specs}

    def run(self, solvers: Solvers, name: str, specs: list[dict], without: frozenset[str] = frozenset()) -> list[Score]:
        """Leaves the suite, its blind copy and the results in a folder, where the judge can score them again."""
        folder = self.args.output / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "suite.yaml").write_text(yaml.safe_dump(specs, sort_keys=False), encoding="utf-8")
        self.judge.blind(folder / "suite.yaml", folder / "blind.yaml")
        blind, results = self.judge.load(folder / "blind.yaml"), []
        for rows in solvers.solve(blind, self.options, without):
            results.append(rows)
            if self.args.verbose:
                print("{seconds:6.2f} s  {status:11} {problem}  {method}".format(**rows[0]), flush=True)
        write_results(results, self.options, folder / "results.parquet")
        return list(map(self.score, specs, blind, results))

    def score(self, spec: dict, blind: dict, rows: list[Row]) -> Score:
        grade, best = partial(self.judge.grade, self.judge.Problem(spec)), rows[0]
        marks = grade(best["solution"], best["status"]) if best["status"] in SOLVED else defaultdict(bool)
        claims = [row for row in rows[1:] if row["status"] in SOLVED]
        false = [row for row in claims if grade(row["solution"], row["status"], first=False)["false"]]
        if marks["false"]:
            false.append(best)
        for row in false:
            print("FALSE  {problem} {status} {solution}".format(**row))
        if self.args.verbose and solvable(spec) and not marks["recovered"]:
            print("missed {problem} {status} {solution!s:.160}".format(**best))
        return Score(spec, blind, rows, bool(marks["recovered"]), bool(marks["exact"]), bool(false))

    def report(self, title: str, groups: dict[str, list[Score]]) -> None:
        table = []
        for name, scores in groups.items():
            times = [score.seconds for score in scores if score.recovered]
            count = sum(solvable(score.spec) for score in scores)
            overrun = max(0.0, max(score.seconds for score in scores) / self.args.budget - 1)
            rates = (f"{len(times)}/{count}", f"{len(times) / max(count, 1):.0%}")
            claims = (sum(score.exact for score in scores), sum(score.false for score in scores))
            table.append((name, *rates, *claims, *((median(times), max(times)) if times else "--"), f"{overrun:.0%}"))
        print_table((title, "Recovered", "Rate", "Exact", "False", "Median s", "Worst s", "Budget overrun"), table)

    def ablate(self, solvers: Solvers, by_source: dict[str, list[Score]]) -> None:
        table = []
        for source, before in by_source.items():
            after = self.run(solvers, f"without-{source}", [score.spec for score in before], frozenset({source}))
            times = (sum(score.seconds for score in scores) for scores in (before, after))
            table.append((source, len(before), sum(not score.recovered for score in after), *times))
        print_table(("Source", "Solved first", "Lost without it", "Total s with it", "Total s without"), table)

    def race(self, score: Score) -> tuple[bool, float]:
        grade = partial(self.judge.grade, self.judge.Problem(score.spec))
        return sympy_peer.race(score.blind, self.args.budget, lambda text: grade(text, "exact")["recovered"])

    def compare(self, suites: dict[str, list[Score]]) -> None:
        sympy_peer.warm_up()
        pairs = {
            name: [((score.recovered, score.seconds), self.race(score)) for score in scores if solvable(score.spec)]
            for name, scores in suites.items()
        }
        pairs["all"] = [pair for suite in pairs.values() for pair in suite]
        table = []
        for name, suite in pairs.items():
            sides = list(zip(*suite, strict=True))
            counts = [sum(solved for solved, _ in side) for side in sides]
            rates = [count / sum(seconds for _, seconds in side) for count, side in zip(counts, sides, strict=True)]
            both = [(ours[1], theirs[1]) for ours, theirs in suite if ours[0] and theirs[0]]
            medians = [median(side) for side in zip(*both, strict=True)]
            table += [
                (name, f"recovered of {len(suite)}", *with_ratio(counts)),
                (name, f"median s on the {len(both)} that both solve", *with_ratio(medians)),
                (name, "solutions a second", *with_ratio(rates)),
            ]
        print_table(("Suite", "Measure", "ses-ray", "SymPy", "Ratio"), table)


def with_ratio(pair: list) -> tuple:
    return (*pair, pair[0] / pair[1] if pair[1] else "-") if pair else ("-", "-", "-")


def solvable(spec: dict) -> bool:
    return "no-solution" not in spec.get("tags", [])


def grouped(scores: list[Score], keys: Callable[[Score], Iterable[str]]) -> dict[str, list[Score]]:
    groups = defaultdict(list)
    for score in scores:
        for key in keys(score):
            groups[key].append(score)
    return dict(sorted(groups.items()))


def load_module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("judge", type=Path, help="the judge's Python file")
    parser.add_argument("suites", type=Path, nargs="*", help="YAML suites with references")
    parser.add_argument("-o", "--output", type=Path, default=Path("out/bench"), help="gets a folder for each suite")
    parser.add_argument("-v", "--verbose", action="store_true", help="name each problem, and show the misses")
    parser.add_argument("--budget", type=float, default=10.0, help="seconds for each problem")
    parser.add_argument("--method", choices=METHODS, default="auto")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="solver processes, of one core each")
    parser.add_argument("--only", default="", metavar="PATTERN", help="problems whose name or tags match")
    parser.add_argument("--generated", type=int, metavar="N", help="add N generated problems")
    parser.add_argument("--rescale", action="store_true", help="shift and rescale each problem first")
    parser.add_argument("--ablate", action="store_true", help="solve again without the source that solved")
    clocks = parser.add_mutually_exclusive_group()
    clocks.add_argument("--peer", action="store_true", help="run SymPy too, on the same budget")
    clocks.add_argument("--cpu-clock", action="store_true", help="count CPU time, on a busy machine")
    return parser.parse_args()


def main() -> int:
    args = arguments()
    bench = Bench(args)
    with Solvers(args.jobs, args.cpu_clock) as solvers:
        suites = {name: bench.run(solvers, name, specs) for name, specs in bench.suites().items()}
        scores = [score for suite in suites.values() for score in suite]
        by_source = grouped(scores, lambda score: [score.source] if score.recovered else [])
        bench.report("Tag", grouped(scores, lambda score: score.spec.get("tags", [])))
        bench.report("Source", by_source)
        bench.report("Suite", suites)
        if args.ablate:
            bench.ablate(solvers, by_source)
    if args.peer:
        bench.compare(suites)
    return int(any(score.false for score in scores))


if __name__ == "__main__":
    raise SystemExit(main())
