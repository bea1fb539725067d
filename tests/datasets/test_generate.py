import os
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp

from ses_ray.datasets.draft import FAMILIES
from ses_ray.datasets.generate import DIFFICULTIES, generate
from ses_ray.problem import ProblemError, parse_spec, read_suites, write_suite


@pytest.fixture(scope="module")
def entries():
    """Each family at each difficulty."""
    return [parse_spec(spec) for level in DIFFICULTIES for spec in generate(len(FAMILIES), 5, difficulty=level)]


def test_every_reference_is_real_in_bounds_and_solves_its_problem(entries):
    for entry in entries:
        problem, solution = entry.problem, entry.reference
        point = {
            x: sp.N(low + (high - low) * (i + 2) / 7, 40) for i, (x, (low, high)) in enumerate(problem.domain.items())
        }
        for unknown in problem.unknowns:
            value = solution[unknown.name].xreplace(point).evalf()
            assert value.is_real, entry.name
            assert not unknown.bounds or unknown.bounds[0] < value < unknown.bounds[1], entry.name
        for relation in problem.relations:
            values = {p.symbol: p.of(solution[p.unknown.name]).xreplace(point).evalf(40) for p in relation.probes}
            assert abs(relation.residual.xreplace(values | point).evalf(40)) < 1e-25, (entry.name, relation.text)


def test_linearity_tags_are_true(entries):
    for entry in entries:
        if "eigen" not in entry.tags:
            slopes = [(r.residual.diff(p.symbol), r) for r in entry.problem.equations for p in r.probes]
            linear = not any(slope.has(*(p.symbol for p in r.probes)) for slope, r in slopes)
            assert linear == ("linear" in entry.tags), entry.name


def test_the_conditions_of_an_initial_value_problem_lead_to_its_reference(entries):
    checked = 0
    for entry in entries:
        problem = entry.problem
        if "ode" not in entry.tags or {"eigen", "boundary-value", "system"} & set(entry.tags):
            continue
        ((x, ends),), (equation,) = problem.domain.items(), problem.equations
        order, symbols = len(problem.conditions), {p.orders[0]: p.symbol for p in equation.probes}
        assert max(symbols) == order
        state = [symbols.get(n, sp.Dummy()) for n in range(order)]
        highest = -equation.residual.xreplace({symbols[order]: 0}) / equation.residual.diff(symbols[order])
        slope = sp.lambdify([x, state], [*state[1:], highest], dummify=True)
        start, grid = [float(c.right) for c in problem.conditions], np.linspace(*map(float, ends), 9)
        found = solve_ivp(slope, grid[[0, -1]], start, "DOP853", grid, rtol=1e-11, atol=1e-12).y[0]
        expected = [float(entry.reference["y"].subs(x, value)) for value in grid]
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-6, err_msg=entry.name)
        checked += 1
    assert checked >= 20


def test_the_bounds_hold_one_root():
    for spec in generate(24, families=["polynomial-root", "transcendental-root"]):
        problem = parse_spec(spec).problem
        (equation,), (unknown,) = problem.equations, problem.unknowns
        grid = np.linspace(*map(float, unknown.bounds), 1000) + 1e-9
        values = sp.lambdify([equation.probes[0].symbol], equation.residual, dummify=True)(grid)
        assert np.count_nonzero(np.diff(np.sign(values))) == 1, spec["name"]


def test_a_small_family_does_not_run_out_of_distinct_problems():
    specs = generate(300, families=["polynomial-root"], difficulty="easy")
    assert len({(*spec["equations"], *spec["domain"]["x"]) for spec in specs}) == 300
    assert len({spec["name"] for spec in specs}) == 300


def test_a_seed_gives_the_same_problems_in_another_process_and_in_a_longer_suite():
    code = "from ses_ray.datasets.generate import generate; print(generate(26, 7))"
    other = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "1"}, text=True)
    assert other.strip() == str(generate(30, 7)[:26])
    assert [spec["equations"] for spec in generate(3, 7)] != [spec["equations"] for spec in generate(3, 8)]


def test_choices_narrow_the_families():
    for spec in generate(8, kinds=["ode", "algebraic"], linear=False, difficulty="hard"):
        assert {"nonlinear", "hard"} <= set(spec["tags"]) and "pde" not in spec["tags"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"n": 0}, "at least 1"),
        ({"kinds": ["odes"]}, "ode, pde"),
        ({"families": ["heet"]}, "heat"),
        ({"difficulty": "brutal"}, "medium"),
        ({"families": ["heat"], "linear": False}, "None of"),
    ],
)
def test_a_bad_choice_is_explained(choices, message):
    with pytest.raises(ProblemError, match=message):
        generate(**{"n": 1} | choices)


@pytest.mark.parametrize("extension", ["yaml", "json", "jsonl", "csv", "parquet"])
def test_problems_survive_each_format(tmp_path, extension):
    specs = generate(3, families=["linear-system", "eigenvalue", "acoustics"])
    write_suite(specs, tmp_path / f"suite.{extension}")
    for read, spec in zip(read_suites([tmp_path / f"suite.{extension}"]), specs, strict=True):
        assert parse_spec(read).problem.relations == parse_spec(spec).problem.relations
        assert parse_spec(read).reference == parse_spec(spec).reference
