import json
import os
import subprocess
import sys

import numpy as np
import pytest

from ses_ray.cli import execute
from ses_ray.results.columns import RESULT_COLUMNS

DECAY = ["y' = -y", "y(0) = 1", "--domain", "t=0..1"]


@pytest.fixture
def rows(capsys):
    def printed(*arguments):
        assert execute([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return printed


def test_solve_as_a_process_shows_its_reading_and_starts_no_ray():
    arguments = ["solve", "-y''=k", "--domain", "x=-1..1", "y(-1)=0", "--parameter", "k=2", "y(1)=0"]
    command = [sys.executable, "-X", "importtime", "-m", "ses_ray", *arguments]
    finished = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | {"LC_ALL": "C"})
    assert "-y'' = 2" in finished.stdout
    assert finished.stdout.splitlines()[-1].startswith("exact")
    loaded = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "torch" in loaded
    assert loaded.isdisjoint({"ray", "pandas", "pyarrow", "matplotlib", "sklearn"})


def test_json_is_the_result_rows(rows):
    found = rows("solve", "x^2 = 2")
    assert [list(row) for row in found] == [list(RESULT_COLUMNS)] * len(found)
    assert [row["solution"] for row in found if row["status"] == "exact"] == ["x = sqrt(2)", "x = -sqrt(2)"]


def test_an_unsolved_problem_is_no_error(rows):
    best = rows("solve", "x^2 = -1", "--budget", "0.3")[0]
    assert best["status"] in ("failed", "approximate")
    assert best["message"]


@pytest.mark.parametrize(
    ("proposal", "status", "said"),
    [
        ("y = exp(-t)", "exact", ""),
        ("exp(-0.5*t)^2", "exact", ""),
        ("1 - t", "approximate", "not confirmed"),
        ("exp(-t) + t*exp(-200)", "approximate", "not confirmed"),
        ("exp(-0.9999999*t)", "approximate", "gives y = exp(-t) (exact)"),
        ("1/(2*t - 1)", "failed", "not real and finite"),
    ],
)
def test_a_proposed_solution_is_judged_as_typed(rows, proposal, status, said):
    (row,) = rows("solve", *DECAY, "--verify", proposal)
    assert (row["status"], said in (row["message"] or "")) == (status, True)


def test_a_printed_decimal_solution_is_confirmed_again(rows):
    assert rows("solve", "cos(x) = x", "--verify", "x = 0.73908513321516064")[0]["status"] == "verified"


def test_fit(rows, tmp_path):
    x = np.linspace(0, 2, 50)
    lines = [f"{a};{3 * a * a + 1};row {n}".replace(".", ",") for n, a in enumerate(x)]
    (table := tmp_path / "fall.csv").write_text("\n".join(["time (s);depth (m);label", *lines]))
    best = rows("fit", str(table), "--target", "depth", "--input", "time", "--budget", "3")[0]
    assert (best["status"], best["unknowns"]) == ("approximate", ["depth(time)"])
    assert best["residual"] < 1e-9


def test_check_names_each_fault_and_counts_them(tmp_path, capsys):
    (suite := tmp_path / "s.yaml").write_text("- {name: good, equations: x = 1}\n- {name: bad, equatons: x = 1}\n")
    assert execute(["check", str(suite)]) == 2
    printed = capsys.readouterr()
    assert "x = 1" in printed.out
    assert "1 valid, 1 invalid" in printed.out
    assert printed.err.startswith("error: bad:")


def test_generated_problems_pass_check(tmp_path, capsys):
    suite = str(tmp_path / "made.jsonl")
    assert execute(["generate", "-n", "3", "--seed", "1", "--kind", "ode", "--nonlinear", "-o", suite]) == 0
    assert execute(["check", "-q", suite]) == 0
    assert capsys.readouterr().out.endswith("3 problems: 3 valid, 0 invalid\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["solve", "x + = 1"], "unexpected"),
        (["solve", "x = 1", "--budget", "-1"], "budget must be a positive"),
        (["solve", "x = 1", "--budget", "nan"], "budget must be a positive"),
        (["solve", "x = 1", "--restarts", "0"], "restarts must be a whole number"),
        (["solve", "x = 1", "--seed", "-1"], "seed must be"),
        (["solve", "x = 1", "--method", "morph"], "Did you mean 'morphing'"),
        (["solve", "x = 1", "--operators", "exp,sine"], "Did you mean 'sin'"),
        (["solve", "x = 1", "--device", "tpu"], "unknown device"),
        (["solve", "x = 1", "--ses-layers", "3"], "those of the method ses"),
        (["solve", "x = 1", "--method", "ses", "--ses-prune-share", "1.5"], "below 1"),
        (["solve", "x = 1", "--verify", "z = 1"], "not an unknown"),
        (["solve", "suite.yaml"], "ses-ray run"),
        (["fit", "absent.csv", "--target", "y"], "absent.csv"),
        (["run", "absent.yaml", "-o", "out"], "absent.yaml"),
        (["show", "."], "holds no run"),
        (["report", ".", "-o", "r.html"], "holds no run"),
        (["replay", ".", "p", "0"], "holds no run"),
        (["sample", ".", "-o", "s.parquet"], "holds no run"),
        (["generate", "-n", "1", "-o", "suite.doc"], "ending in"),
    ],
)
def test_unusable_input_is_status_2_with_a_message(arguments, said, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert execute(arguments) == 2
    assert said in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_misspelt_option_gets_its_nearest(capsys):
    with pytest.raises(SystemExit, match="2"):
        execute(["solve", "x = 1", "--budgte", "3"])
    assert "did you mean --budget" in capsys.readouterr().err
