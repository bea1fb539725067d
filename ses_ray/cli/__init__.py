"""The `ses-ray` command."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence

from ses_ray.cli.arguments import parse


def main() -> int:
    """The process as a whole: settings that a Python caller would not want changed, around `execute`."""
    # Loading torch and SymPy makes a million lasting objects, which the collector would visit again and again.
    gc.set_threshold(100_000, 20, 20)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:2] != ["run"]:
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the matrices are too small to gain from more
    try:
        status = execute(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    gc.freeze()
    return status


def execute(arguments: Sequence[str]) -> int:
    """Exit status 0 when the command finished, 2 for input that cannot be used, and 1 for anything else."""
    name, given = parse(arguments)

    from ses_ray.cli.commands import COMMANDS, complain
    from ses_ray.options import OptionError
    from ses_ray.problem import ProblemError

    try:
        return COMMANDS[name](**given) or 0
    except (ProblemError, OptionError) as error:
        complain(f"error: {error}")
        return 2
    except (OSError, RuntimeError) as error:
        if name != "run" or isinstance(error, BrokenPipeError):  # a run says in these what broke around it
            raise
        complain(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        complain("Interrupted." + " Finished work is stored: the same command resumes." * (name == "run"))
        return 1
