import duckdb
import numpy as np
import pandas as pd
import pytest

from ses_ray.cluster.messages import record
from ses_ray.datasets.sample import sample
from ses_ray.options import Options
from ses_ray.outcome import Finding, Outcome, Verdict
from ses_ray.problem import ProblemError, parse_solution, parse_spec
from ses_ray.results.output import open_output
from ses_ray.results.rows import outcome_rows
from ses_ray.solver.task import Task

PROBLEMS = {
    "heat": (["u(x, t)"], {"x": [0, 3], "t": [1, 2]}, "u_t = u_xx", ["u = exp(-t)*sin(x)"]),
    "steep": (["y(x)"], {"x": [0, 1]}, "y' = 900*y", ["y = exp(900*x)/(exp(900) - 1)"]),
    "roots": (["rank"], {}, "rank^2 = 4", ["rank = 2", "rank = -2"]),
    "unsolved": (["z"], {}, "z^2 = -1", []),
}


def store_run(folder, names):
    specs = [
        {"name": n, "unknowns": PROBLEMS[n][0], "domain": PROBLEMS[n][1], "equations": [PROBLEMS[n][2]]} for n in names
    ]
    with open_output(folder, specs, Options()) as output:
        for key, spec in output.specs.items():
            entry = parse_spec(spec)
            solutions = [parse_solution(text, entry.problem) for text in PROBLEMS[entry.name][3]]
            findings = tuple(Finding(Verdict(solution, "exact", 0.0), 1, "auto", 0) for solution in solutions)
            output.add([record(Task(spec, key), Options(), *outcome_rows(entry, Outcome(findings, (), 1.0), "node"))])
        output.finish()
    return folder


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return store_run(tmp_path_factory.mktemp("run"), PROBLEMS)


def sampled(run, folder, **options):
    count = sample(run, folder / "new" / "samples.parquet", **options)
    table = pd.read_parquet(folder / "new" / "samples.parquet")
    assert len(table) == count
    return dict(iter(table.groupby("problem")))


def test_values_and_derivatives_are_those_of_the_solution(run, tmp_path):
    heat = sampled(run, tmp_path, points=50)["heat"]
    assert len(heat) == 50 and heat.x.between(0, 3).all() and heat.t.between(1, 2).all() and heat.y.isna().all()
    sine, cosine = np.exp(-heat.t) * np.sin(heat.x), np.exp(-heat.t) * np.cos(heat.x)
    expected = {"u": sine, "u_x": cosine, "u_t": -sine, "u_xx": -sine, "u_xt": -cosine, "u_tt": sine}
    np.testing.assert_allclose(heat[list(expected)], pd.DataFrame(expected), rtol=1e-13)


def test_a_value_that_overflows_only_on_the_way_is_finite(run, tmp_path):
    steep = sampled(run, tmp_path, points=11, grid=True)["steep"]
    np.testing.assert_allclose(steep.x, np.linspace(0, 1, 11))
    np.testing.assert_allclose(steep.y_x, 900 * np.exp(900 * (steep.x - 1)), rtol=1e-10, atol=1e-15)


def test_constants_get_one_row_and_unsolved_problems_none(run, tmp_path):
    best, every = sampled(run, tmp_path), sampled(run, tmp_path, all_ranks=True)
    assert set(best) == {"heat", "steep", "roots"} and len(best["roots"]) == 1
    assert sorted(every["roots"]["rank_"]) == [-2, 2] and list(every["roots"]["rank"]) == [1, 2]


def test_the_seed_and_the_name_alone_decide_the_points(run, tmp_path):
    alone = store_run(tmp_path / "alone", ["heat"])
    first, same, other = (sampled(r, tmp_path, seed=s)["heat"].x for r, s in ((run, 1), (alone, 1), (run, 2)))
    assert list(first) == list(same) != list(other)


def test_the_users_own_points_are_used_inside_the_domain(run, tmp_path):
    (tmp_path / "points.csv").write_text("t,x\n1,0.5\n2,2\n9,1\n")
    found = sampled(run, tmp_path, at=tmp_path / "points.csv", order=0)
    np.testing.assert_allclose(found["heat"].u, np.exp([-1, -2]) * np.sin([0.5, 2]))
    assert list(found["steep"].x) == [0.5, 1] and "u_x" not in found["heat"]

    (tmp_path / "points.csv").write_text("x\n1\n")
    with pytest.raises(ProblemError, match="x, t"):
        sampled(run, tmp_path, at=tmp_path / "points.csv")
    assert len(pd.read_parquet(tmp_path / "new" / "samples.parquet")) == 5


def test_the_table_opens_in_duckdb_and_may_go_to_a_uri(run, tmp_path):
    sample(run, (tmp_path / "samples.parquet").as_uri())
    defect = duckdb.read_parquet(str(tmp_path / "samples.parquet")).aggregate("max(abs(u_t - u_xx))").fetchall()
    assert defect == [(0,)]


@pytest.mark.parametrize(("name", "options"), [("results.parquet", {}), ("s.csv", {}), ("s.parquet", {"points": 0})])
def test_bad_arguments_write_nothing(run, name, options):
    before = {path: path.read_bytes() for path in run.glob("*.*")}
    with pytest.raises(ProblemError):
        sample(run, run / name, **options)
    assert {path: path.read_bytes() for path in run.glob("*.*")} == before
