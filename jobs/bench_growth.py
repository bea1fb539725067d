"""Whole-process times of the bulk commands on generated suites, each ten times the size of the last.

python jobs/bench_growth.py [--sizes 30 300 3000]
"""

import argparse
import tempfile
from pathlib import Path

from bench_startup import COMMAND, seconds
from harness import print_table


def times(count, scratch):
    suite, run = str(scratch / "suite.jsonl"), str(scratch / "run")
    commands = {
        "generate": ["generate", "-n", str(count), "-o", suite],
        "check": ["check", suite],
        "run": ["run", suite, "-o", run],
        "run again": ["run", suite, "-o", run],
        "show": ["show", run],
        "sample": ["sample", run, "-o", str(scratch / "points.parquet")],
        "report": ["report", run, "-o", str(scratch / "report.html")],
    }
    return {name: seconds([*COMMAND, *arguments]) for name, arguments in commands.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300, 3000])
    sizes, columns = parser.parse_args().sizes, []
    for count in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(times(count, Path(scratch)))
    rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
    print_table(("Command", *(f"{count} problems, s" for count in sizes)), rows)


if __name__ == "__main__":
    main()
