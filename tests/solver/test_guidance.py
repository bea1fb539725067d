"""What a user adds to a problem: an ansatz, operators, a method, restarts and data."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy.integrate import solve_ivp

import ses_ray
from ses_ray.options import Options
from ses_ray.problem import parse_solution, parse_spec
from ses_ray.search.schedule import SOURCES
from ses_ray.solver.solver import Solver

x, t = sp.symbols("x t")
UNIT = {"x": [0, 1]}
PENDULUM = ("y'' + sin(y) = 0", "y(0) = 1", "y'(0) = 0")


def only(source, spec, **keywords):
    problem = parse_spec({"name": "p", **spec}).problem
    keywords = {name: parse_solution(text, problem) for name, text in keywords.items()}
    (finding,) = Solver(without=frozenset(SOURCES) - {source}).solve(problem, Options(), **keywords).findings
    assert (finding.verdict.status, finding.method) == ("exact", f"auto/{source}")
    return sp.sympify(str(*finding.verdict.solution.values()))


def test_an_ansatz_alone_is_enough():
    spec = {"equations": ["u_t + u*u_x = u_xx/4", "u(x,0) = -tanh(2*x)"], "domain": {"x": [-1, 1], "t": [0, 1]}}
    assert only("ansatz", spec | {"ansatz": ["a*tanh(b*x + c*t)"]}) == -sp.tanh(2 * x)


def test_a_neighbour_alone_is_enough():
    spec = {"equations": ["y' = -3*y", "y(0) = 1"], "domain": UNIT}
    assert only("neighbour", spec, neighbour="y = exp(-2*x)") == sp.exp(-3 * x)


def test_the_population_alone_finds_a_small_formula():
    spec = {"equations": ["y' = 1 - y**2", "y(0) = 0"], "domain": {"x": [0, 2]}}
    assert only("evolution", spec).equals(sp.tanh(x))


def test_only_the_chosen_operators_appear():
    relations = ("y'' = -4*y", "y(0) = 1", "y'(0) = 0")
    best = ses_ray.solve(*relations, domain=UNIT, operators=["sin"]).best
    assert best.status == "exact"
    assert {type(call) for call in best.sympy().atoms(sp.Function)} <= {sp.sin, sp.cos}
    for candidate in ses_ray.solve(*relations, domain=UNIT, operators=["exp"], budget=1):
        assert candidate.status == "approximate"
        assert {type(call) for call in candidate.sympy().atoms(sp.Function)} <= {sp.exp}


def test_an_operator_of_the_user_s_own():
    softplus = ses_ray.Operator(sp.log(1 + sp.exp(ses_ray.Z)), "softplus")
    best = ses_ray.solve("y' = 1 - exp(-y)", "y(0) = log(2)", domain=UNIT, operators=[softplus]).best
    assert best.status == "exact"
    assert best.sympy().equals(sp.log(1 + sp.exp(x)))


def test_morphing_alone_solves_an_equation():
    best = ses_ray.solve("y' = -2*y", "y(0) = 3", domain=UNIT, method="morphing").best
    assert (best.status, best.sympy()) == ("exact", 3 * sp.exp(-2 * x))


def test_the_paper_s_recipe_ends_in_the_same_verdicts():
    found = ses_ray.solve("x + y = 3", "x - y = 1", method="ses", restarts=2, budget=1)
    assert (found.best.status, found.best.solution) == ("exact", {"x": 2, "y": 1})
    assert len(found.restarts) == 2


def test_approximations_are_a_front_whose_estimates_are_right():
    found = ses_ray.solve(*PENDULUM, domain={"x": [0, 5]}, restarts=1)
    at = np.linspace(0, 5, 400)
    truth = solve_ivp(lambda _, y: [y[1], -np.sin(y[0])], (0, 5), [1, 0], "DOP853", at, rtol=1e-12, atol=1e-13).y[0]
    errors = [np.linalg.norm(candidate.numpy()(at) - truth) / np.linalg.norm(truth) for candidate in found]
    assert {candidate.status for candidate in found} == {"approximate"}
    assert len(found) > 3
    assert min(error for error, c in zip(errors, found, strict=True) if c.complexity <= 80) < 1e-4
    for error, candidate in zip(errors, found, strict=True):
        assert candidate.estimated_error == pytest.approx(error, rel=0.2, abs=1e-10)


def test_restarts_do_not_depend_on_the_process():
    code = """
import ses_ray
heat = ["u_t = u_xx + u", "u(x,0) = sin(x) + cos(2*x)"], {"x": [0, 1], "t": [0, 1]}
for relations, domain in heat, (["y' = y - y**2", "y(0) = 1/3"], {"x": [0, 1]}):
    print([row["solution"] for row in ses_ray.solve(*relations, domain=domain, restarts=2, seed=5).restarts])
"""
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "12")
    first, second = (subprocess.check_output([sys.executable, "-c", code], env=env, text=True) for env in environments)
    assert first == second
    assert "exp" in first


@pytest.mark.parametrize("start", [["y(0) = 2"], []], ids=["with a start", "without"])
def test_a_rate_from_noisy_measurements(tmp_path, start):
    rng = np.random.default_rng(0)
    times = rng.uniform(0, 4, 200)
    measured = 2 * np.exp(-0.7 * times) + 0.02 * rng.normal(size=200)
    pd.DataFrame({"t": times, "y": measured}).to_csv(tmp_path / "decay.csv", index=False)
    best = ses_ray.solve(
        "y' = -k*y", *start, unknowns=["y(t)", "k"], domain={"t": [0, 4]}, data=tmp_path / "decay.csv"
    )[0]
    assert best.status == "approximate"
    assert float(best.sympy("k")) == pytest.approx(0.7, rel=0.02)
    assert float(best.sympy("y").diff(t) / best.sympy("y")) == pytest.approx(-float(best.sympy("k")))


def test_a_diffusivity_from_noisy_measurements(tmp_path):
    rng = np.random.default_rng(0)
    places, times = rng.uniform(0, 1, (2, 300))
    measured = np.exp(-0.15 * np.pi**2 * times) * np.sin(np.pi * places) + 0.01 * rng.normal(size=300)
    pd.DataFrame({"x": places, "t": times, "u": measured}).to_csv(tmp_path / "rod.csv", index=False)
    relations = ("u_t = k*u_xx", "u(x,0) = sin(pi*x)", "u(0,t) = u(1,t) = 0")
    domain = {"x": [0, 1], "t": [0, 1]}
    best = ses_ray.solve(*relations, unknowns=["u(x,t)", "k"], domain=domain, data=tmp_path / "rod.csv")[0]
    assert float(best.sympy("k")) == pytest.approx(0.15, rel=0.02)
    assert best.complexity < 30
