"""An ensemble of restarts: ray job submit --working-dir jobs -- python restart_ensemble.py paper.yaml"""

from job_arguments import job_parser, run_job

import ses_ray
from ses_ray.options import require_choice
from ses_ray.problem import read_suites


def ensemble(suite: str, problem: list[str], output: str, **options) -> None:
    specs = {spec["name"]: spec for spec in read_suites(suite)}
    for name in problem:
        require_choice("problem", name, specs)
    ses_ray.run([specs[name] for name in problem or specs], output, **options)
    ses_ray.show(output, all_ranks=True)


if __name__ == "__main__":
    parser = job_parser(__file__, __doc__)
    parser.add_argument("suite", help="a path in the working directory, or a URI")
    parser.add_argument("--problem", action="append", default=[], help="only this one; may be repeated")
    parser.add_argument("--restarts", type=int, default=64)
    run_job(ensemble, parser)
