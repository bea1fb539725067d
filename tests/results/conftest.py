import json

import pytest

from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.outcome import Finding, Outcome, Restart
from ses_ray.problem import ProblemError, parse_solution, parse_spec
from ses_ray.results.journal import Record, as_budget
from ses_ray.results.output import open_output
from ses_ray.results.rows import outcome_rows, unsolved_row
from ses_ray.verify.proof import judge

HOSTILE = '=cmd|</script><img src=x onerror="document.title=1">[bold]\x1b[31m\\input{x}$&;+1'
DECAY = {"unknowns": ["y(t)"], "domain": {"t": [0, 2]}, "equations": ["y' = -y"], "conditions": ["y(0) = 1"]}
PROBLEMS = [
    ({"name": "decay[k=1]", **DECAY, "tags": ["ode"]}, ["exp(-t)", "1 - t", "cosh(t) - sinh(t)", "exp(-t)"]),
    ({"name": "decay[k=2]", **DECAY, "reference": {"y": "exp(-t)"}, "tags": ["ode"]}, ["1 - t", "1/(1 + t + t^2/2)"]),
    ({"name": "roots", "unknowns": ["x"], "equations": ["x^2 = 2"]}, ["sqrt(2)", "-sqrt(2)", "2/sqrt(2)"]),
    (
        {
            "name": "heat",
            "unknowns": ["u(x, t)"],
            "domain": {"x": [0, 1], "t": [0, 1]},
            "equations": ["u_t = u_xx/10"],
            "conditions": ["u(x, 0) = 3*sin(pi*x)", "u(0, t) = 0", "u(1, t) = 0"],
            "tags": ["pde"],
        },
        ["3*exp(-pi^2*t/10)*sin(pi*x)"],
    ),
    ({"name": HOSTILE, "unknowns": ["x"], "equations": ["x^2 = -1"], "tags": [HOSTILE], "source": HOSTILE}, []),
    ({"name": "broken", "unknowns": ["x"], "equations": ["x + = <b>"]}, []),
]


def rows_of(spec, answers):
    """The rows of a problem whose restarts ended at `answers`, judged by the real verifier."""
    try:
        entry = parse_spec(spec)
    except ProblemError as error:
        return [unsolved_row(spec, "invalid", str(error))], []
    verdicts = [judge(entry.problem, parse_solution(answer, entry.problem), Deadline()) for answer in answers]
    findings = [Finding(verdict, 3, "auto", 0, restart) for restart, verdict in enumerate(verdicts)]
    restarts = [Restart(i, 0, v.status, v.residual, v.solution, 0.5, "cpu") for i, v in enumerate(verdicts)]
    return outcome_rows(entry, Outcome(tuple(findings), tuple(restarts), 0.5 * len(answers)), "node")


def store(directory, specs, rows):
    """A run's folder as the driver writes it. It is left unfinished where `rows` are fewer than `specs`."""
    options = Options(restarts=4)
    with open_output(directory, specs, options) as output:
        budget = as_budget(options.time_limit)
        pairs = zip(output.specs, rows, strict=False)
        output.add([Record(key, (0, 4), 0, budget, own[0][0]["status"], None, json.dumps(own)) for key, own in pairs])
        if len(rows) == len(specs):
            output.finish()
    return str(directory)


@pytest.fixture(scope="session")
def problem_rows():
    return [rows_of(*problem) for problem in PROBLEMS]


@pytest.fixture(scope="session")
def run(tmp_path_factory, problem_rows):
    return store(tmp_path_factory.mktemp("run"), [spec for spec, _ in PROBLEMS], problem_rows)


@pytest.fixture
def unfinished_run(tmp_path, problem_rows):
    return store(tmp_path, [spec for spec, _ in PROBLEMS], problem_rows[:2])


@pytest.fixture
def hostile():
    return HOSTILE
