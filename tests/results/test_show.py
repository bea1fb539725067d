import csv
import io
import json
import math
import subprocess
import sys

import pytest
from scipy.stats import binomtest

import ses_ray
from ses_ray.cli import execute
from ses_ray.results.columns import RESULT_COLUMNS
from ses_ray.results.ensemble import Ensemble
from ses_ray.results.progress import Progress


@pytest.fixture
def show(run, capsys):
    def printed(*arguments):
        assert execute(["show", run, *arguments]) == 0
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--status", "exact"], [("decay[k=1]", 1), ("roots", 1), ("roots", 2), ("heat", 1)]),
        (["--status", "exact", "--tag", "ode", "--tag", "pde"], [("decay[k=1]", 1), ("heat", 1)]),
        (["--status", "approximate"], [("decay[k=2]", 1)]),
        (["--status", "approximate", "--all-ranks"], [("decay[k=1]", 2), ("decay[k=2]", 1), ("decay[k=2]", 2)]),
        (["--problem", "decay[k=2]"], [("decay[k=2]", 1), ("decay[k=2]", 2)]),
        (["--problem", "decay", "--limit", "3"], [("decay[k=1]", 1), ("decay[k=1]", 2), ("decay[k=2]", 1)]),
        (["--problem", "h*t"], [("heat", 1)]),
    ],
)
def test_filters(show, arguments, expected):
    assert [(row["problem"], row["rank"]) for row in json.loads(show("--json", *arguments))] == expected


@pytest.mark.parametrize(
    ("flag", "typo", "meant"), [("problem", "haet", "heat"), ("status", "exat", "exact"), ("tag", "pdes", "pde")]
)
def test_a_misspelt_filter_gets_a_suggestion(run, capsys, flag, typo, meant):
    assert execute(["show", run, f"--{flag}", typo]) == 2
    assert f"Did you mean {meant!r}" in capsys.readouterr().err


def test_the_table_gives_each_solution_with_its_count_and_the_ensemble(show):
    text = show()
    assert next(line for line in text.splitlines() if "y = exp(-t)" in line).split()[:6] == [
        "decay[k=1]",
        "1",
        "exact",
        "0",
        "4",
        "3/4",
    ]
    assert "decay[k=1]: 3 of 4 restarts solved it: 75%" in text
    assert "expected time to a solution 0.667 s" in text
    assert text.endswith("6 problems: 3 exact, 1 approximate, 1 failed, 1 invalid\n")


@pytest.mark.parametrize(("successes", "restarts"), [(0, 8), (3, 10), (8, 8), (1, 1000)])
def test_the_interval_is_wilsons(successes, restarts):
    expected = binomtest(successes, restarts).proportion_ci(method="wilson")
    assert Ensemble(restarts, successes, 1.0).interval == pytest.approx(tuple(expected), abs=1e-7)


def test_a_users_text_stays_text(show, hostile):
    assert "[bold]\\x1b[31m" in show()
    assert json.loads(show("--json", "--status", "failed"))[0]["problem"] == hostile
    (row,) = csv.DictReader(io.StringIO(show("--format", "csv", "--status", "failed")))
    assert row["problem"] == row["tags"] == row["source"] == "'" + hostile
    line = show("--format", "latex", "--status", "failed").splitlines()[2]
    assert r"\textbackslash{}input\{x\}\$\&" in line
    assert line.replace(r"\&", "").count("&") == 3


def test_an_export_takes_its_format_from_the_extension_and_spares_the_run(run, tmp_path):
    ses_ray.show(run, problems="heat", output=tmp_path / "heat.tex")
    assert r"$u = 3 e^{- \frac{\pi^{2} t}{10}} \sin{\left(\pi x \right)}$" in (tmp_path / "heat.tex").read_text()
    for command, name in [("show", "results.parquet"), ("show", "run.json"), ("report", "results.parquet")]:
        assert execute([command, run, "-o", f"{run}/{name}"]) == 2


def test_a_run_in_progress(unfinished_run, capsys):
    ses_ray.show(unfinished_run)
    assert "2 of 6 problems are done" in capsys.readouterr().out


def test_load_gives_every_column_and_the_error(run):
    table = ses_ray.load(run)
    assert list(table.columns) == list(RESULT_COLUMNS)
    line = table[(table.problem == "decay[k=2]") & (table.solution == "y = 1 - t")]
    assert line.error.item() == pytest.approx(1 + math.exp(-2), rel=0.01)
    assert table[table.problem != "decay[k=2]"].error.isna().all()
    assert len(ses_ray.load(run, restarts=True)) == 10


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_warns_of_invalid_problems_but_not_for_ever(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with Progress() as progress:
        progress(5, 105, [])
        for number in range(100):
            progress(6 + number, 105, [{"status": "invalid", "message": f"[/bad] {number}"}])
    printed = capsys.readouterr()
    assert not printed.out
    assert "105 problems; 5 already done" in printed.err
    assert printed.err.count("warning: [/bad]") == 20


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], "torch ray sympy numpy pyarrow yaml"),
        (["show", "RUN"], "torch ray sympy scipy pandas"),
        (["check", "jobs/paper.yaml"], "torch ray scipy pandas pyarrow"),
    ],
)
def test_light_commands_load_nothing_heavy(run, pytestconfig, arguments, absent):
    command = [sys.executable, "-X", "importtime", "-m", "ses_ray", *(run if a == "RUN" else a for a in arguments)]
    trace = subprocess.run(command, capture_output=True, text=True, check=True, cwd=pytestconfig.rootpath).stderr
    loaded = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "argparse" in loaded
    assert loaded.isdisjoint(absent.split())
