"""What the job scripts share."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import ses_ray
from ses_ray.problem.storage import shown


def job_parser(script: str, description: str | None) -> ArgumentParser:
    """The default output is in the home folder, because a job's working directory is a temporary copy."""
    parser = ArgumentParser(description=description)
    output = Path.home() / "ses-ray-results" / Path(script).stem
    parser.add_argument("-o", "--output", default=str(output), help="an absolute path or a URI (%(default)s)")
    parser.add_argument("--budget", type=float, help="seconds for each problem, or for each restart of an ensemble")
    parser.add_argument("--method", default="auto", help="auto, ses or morphing")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="the whole cluster by default")
    parser.add_argument("--device", help="cpu or cuda; GPUs by default, where there are any")
    return parser


def run_job(job: Callable[..., None], parser: ArgumentParser) -> None:
    arguments = parser.parse_args()
    try:
        job(**vars(arguments))
    except (ses_ray.ProblemError, ses_ray.OptionError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    print(f"The results are in {shown(arguments.output)}.")
