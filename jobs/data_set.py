"""Generate problems, solve them and sample the solutions: ray job submit --working-dir jobs -- python data_set.py"""

from job_arguments import job_parser, run_job

import ses_ray
from ses_ray.problem import write_suite
from ses_ray.results.folder import Folder


def data_set(n: int, points: int, output: str, seed: int, **options) -> None:
    problems, folder = ses_ray.generate(n, seed), Folder(output)
    ses_ray.run(problems, output, seed=seed, **options)
    write_suite(problems, folder.location_of("problems.parquet"))
    rows = ses_ray.sample(output, folder.location_of("samples.parquet"), points=points, seed=seed)
    print(f"{n} problems in problems.parquet, and {rows} points of their solutions in samples.parquet.")


if __name__ == "__main__":
    parser = job_parser(__file__, __doc__)
    parser.add_argument("-n", type=int, default=1000, help="how many problems")
    parser.add_argument("--points", type=int, default=100, help="for each solution")
    run_job(data_set, parser)
