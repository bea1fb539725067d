"""Solve suites of any size: ray job submit --working-dir jobs -- python bulk_suite.py literature.yaml field.yaml"""

from job_arguments import job_parser, run_job

import ses_ray


def solve_all(suites: list[str], output: str, **options) -> None:
    results = ses_ray.run(suites, output, **options)
    print(results[results["rank"] == 1]["status"].value_counts().to_string())


if __name__ == "__main__":
    parser = job_parser(__file__, __doc__)
    parser.add_argument("suites", nargs="+", help="paths in the working directory, or URIs")
    run_job(solve_all, parser)
