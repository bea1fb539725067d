"""Whole-process times of the commands, each beside its baseline in the same run.

python jobs/bench_startup.py [--repeats 5]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PAPER = str(Path(__file__).with_name("paper.yaml"))
COMMAND = [sys.executable, "-m", "ses_ray"]
IMPORT = [sys.executable, "-c", "import torch, sympy"]
BARE_RAY = """
import os, sys
from pathlib import Path
from ses_ray.cluster.connect import quiet_environment

os.environ.update(quiet_environment(Path(sys.argv[1])))
import ray

ray.init(address="local", include_dashboard=False, _temp_dir=sys.argv[1])

@ray.remote
class Actor:
    def total(self):
        import torch
        return float(torch.ones(2).sum())

ray.get(Actor.remote().total.remote())
ray.shutdown()
"""


def seconds(command):
    start = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{command} failed:\n{finished.stderr}")
    return time.perf_counter() - start


def one_round(scratch):
    """Every command once, so that a change in the machine's load falls on all alike."""
    output = str(scratch / "run")
    (private := scratch / "home").mkdir()
    commands = {
        "bare Ray": [sys.executable, "-c", BARE_RAY, str(private)],
        "run": [*COMMAND, "run", PAPER, "-o", output],
        "import": IMPORT,
        "--help": [*COMMAND, "--help"],
        "check": [*COMMAND, "check", PAPER],
        "show": [*COMMAND, "show", output],
        "solve": [*COMMAND, "solve", "y'' + 4y = 0", "y(0) = 1", "y'(0) = 2", "--domain", "x=0..3"],
    }
    return {name: seconds(command) for name, command in commands.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    rounds = []
    for _ in range(parser.parse_args().repeats):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append(one_round(Path(scratch)))
    median = {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}
    print("| Command | Seconds | Baseline | Seconds | Ratio | Target |\n|---|---|---|---|---|---|")
    for name, baseline, target in [
        ("--help", "import", 0.25),
        ("check", "import", 0.5),
        ("show", "import", 0.5),
        ("solve", "import", 1.5),
        ("run", "bare Ray", 1.3),
    ]:
        label = "importing torch and SymPy" if baseline == "import" else "a bare Ray start with one torch actor"
        ours, theirs = median[name], median[baseline]
        print(f"| `{name}` | {ours:.2f} | {label} | {theirs:.2f} | {ours / theirs:.2f} | {target} |")


if __name__ == "__main__":
    main()
