import math
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
import sympy as sp

from ses_ray.deadline import Deadline
from ses_ray.problem import parse_spec, read_suites
from ses_ray.problem.model import Data, Problem, Unknown
from ses_ray.verify.proof import judge, measure_residual, required_digits

JOBS = Path(__file__).parents[2] / "jobs"
x, t = sp.symbols("x t", real=True)


def problem_of(equation, *conditions, unknowns=("y(x)",), **domain):
    spec = {"unknowns": list(unknowns), "domain": domain, "equations": [equation], "conditions": list(conditions)}
    return parse_spec({"name": "test", **spec}).problem


def root_of(function, start, digits=150):
    with mp.workdps(digits + 10):
        return sp.Float(mp.findroot(function, start), digits)


def status(problem, **solution):
    return judge(problem, solution, Deadline()).status


@pytest.mark.parametrize("suite", ["paper", "traps", "field", "textbook", "literature"])
def test_known_solutions_are_exact_and_their_near_misses_are_not(suite):
    for entry in map(parse_spec, read_suites([JOBS / f"{suite}.yaml"])):
        if entry.reference:
            assert status(entry.problem, **entry.reference) == "exact", entry.name
            moved = {name: value + (value + 1) * sp.exp(-200) for name, value in entry.reference.items()}
            assert status(entry.problem, **moved) in ("approximate", "failed"), entry.name


def test_a_refined_root_is_verified_and_printed_with_17_digits():
    verdict = judge(problem_of("cos(x) = x", unknowns=["x"]), {"x": root_of(lambda z: mp.cos(z) - z, 1)}, Deadline())
    assert (verdict.status, str(verdict.solution["x"])) == ("verified", "0.73908513321516064")
    assert 0 < verdict.residual < 1e-16


def test_the_required_digits_suffice():
    problem = problem_of("y'' + exp(y) = 0", "y(0) = 0", "y(1) = 0", x=[0, 1])

    def bratu(digits):
        theta = root_of(lambda z: z - mp.sqrt(2) * mp.cosh(z / 4), 1.5, digits)
        return {"y": sp.log(theta**2 / 2) - 2 * sp.log(sp.cosh((x - sp.S.Half) * theta / 2))}

    digits = required_digits(problem, bratu(15))
    assert digits < 200
    assert [status(problem, **bratu(n)) for n in (15, 40, digits)] == ["approximate", "approximate", "verified"]


def test_an_eigenfunction_with_a_hole_at_the_centre_is_verified():
    conditions = "y(0) = 1", "y'(0) = 0", "y'(1) = 0"
    problem = problem_of("y'' + 2*y'/x + E*y = 0", *conditions, unknowns=["y(x)", "E"], x=[0, 1])
    k = root_of(lambda z: mp.tan(z) - z, 4.49)
    assert status(problem, y=sp.sin(k * x) / (k * x), E=k**2) == "verified"


@pytest.mark.parametrize(
    ("equation", "value"),
    [
        ("x^2 - 2*x + 1 + 10^(-250) = 0", "1"),
        ("exp(-x) = 0", "1000"),
        ("tanh(x) = 1", "1000"),
        ("x^2 = 2", str(sp.sqrt(2).evalf(60))),
        (f"{sp.expand((x - 1) ** 15)} = 0", "1.00000000001"),
    ],
)
def test_a_decimal_that_only_looks_like_a_root_is_not_verified(equation, value):
    assert status(problem_of(equation, unknowns=["x"]), x=sp.Float(value, 150)) == "approximate"


@pytest.mark.parametrize("end", ["1", "1/1000"])
@pytest.mark.parametrize("number", [sp.Rational, lambda value: sp.Float(value, 120)])
def test_a_long_polynomial_is_only_a_fit(number, end):
    problem = problem_of("y' = y", "y(0) = 1", x=[0, end])
    coefficients = [number(1 / sp.factorial(k)) for k in range(90)]
    assert status(problem, y=sum(c * x**k for k, c in enumerate(coefficients))) == "approximate"


def test_a_huge_multiple_of_a_null_solution_is_not_verified():
    problem = problem_of("y'' + pi^2*y = 1", "y(0) = 0", "y(1) = 0", x=[0, 1])
    pi = sp.pi.evalf(150)
    assert status(problem, y=(1 - sp.cos(pi * x)) / pi**2 + sp.Float("1e170", 150) * sp.sin(pi * x)) == "approximate"


def test_a_solution_that_rounding_would_spoil_is_not_verified():
    wave = problem_of("y'' + 2*y = 0", "y(0) = 1", "y'(0) = 0", x=[0, 10**9])
    verdict = judge(wave, {"y": sp.cos(sp.sqrt(2).evalf(150) * x)}, Deadline())
    assert (verdict.status, verdict.message) == ("approximate", "17 digits are too few to print y accurately")


@pytest.mark.parametrize("value", [sp.sqrt(x - 1.0), 1 / (1.0 - x), sp.I * x, sp.nan, sp.zoo, sp.floor(x), x + t])
def test_what_is_not_a_real_function_of_its_arguments_fails(value):
    verdict = judge(problem_of("y' = y^2", "y(0) = 1", x=[0, 2]), {"y": value}, Deadline())
    assert (verdict.status, verdict.residual) == ("failed", math.inf)


def test_a_constant_may_not_vary():
    problem = problem_of("y' = k*y", "y(0) = 1", unknowns=["y(x)", "k"], x=[0, 1])
    assert status(problem, y=sp.exp(x**2), k=2 * x) == "failed"


def test_the_lower_branch_of_lambert_w_is_a_solution_too():
    assert status(problem_of("y*exp(y) = x", x=["-1/e", "-1/10"]), y=sp.LambertW(x, -1)) == "exact"
    assert status(problem_of("y*exp(y) = x", x=["-1/3", 0]), y=sp.LambertW(x, -1)) == "failed"


def test_nothing_is_claimed_once_the_time_is_up():
    verdict = judge(problem_of("y' = y", x=[0, 1]), {"y": sp.exp(x)}, Deadline(0))
    assert verdict.status == "approximate"
    assert "time ran out" in verdict.message


@pytest.mark.parametrize(
    ("relations", "value", "expected"),
    [
        (["10^(-14)*y' = 10^(-14)*y"], sp.S.One, 1),
        (["y'' = 0"], x + x**2 / 10**9, 2e-9),
        (["y' = 1000", "y(0) = 0"], 1000 * x + 1e-3, 1e-6),
        (["y' = 0", "sin(y(0)) = 0"], sp.Float(3.14159), 8.4e-7),
        (["x*y'' + 2*y' + x*y = 0", "y(0) = 1"], 1.001 * sp.sin(x) / x, 1e-3),
    ],
)
def test_the_residual_is_relative_to_the_size_of_the_terms(relations, value, expected):
    assert measure_residual(problem_of(*relations, x=[0, 1]), {"y": value}) == pytest.approx(expected, rel=0.02)


def test_a_fit_to_data_is_approximate_however_good():
    inputs = np.linspace(1, 2, 20)
    unknown = Unknown("y", (x,))
    problem = Problem((unknown,), {x: (sp.S(1), sp.S(2))}, data=(Data(unknown, inputs[:, None], 2 * inputs),))
    assert status(problem, y=2 * x) == "approximate"
    assert status(problem, y=sp.log(x - 1.5)) == "failed"
    assert measure_residual(problem, {"y": 2 * x + 0.1}) == pytest.approx(0.1 / np.std(2 * inputs))
