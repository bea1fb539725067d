"""One problem of each kind that `auto` claims, against a solution known beforehand."""

import numpy as np
import pytest
import sympy as sp

import ses_ray

UNIT = {"x": [0, 1]}
STRIP = {"x": [0, 1], "t": [0, 1]}
KINDS = {
    "forced": (["y'' + 4*y = 3*sin(x)", "y(0) = 1", "y'(0) = 1"], UNIT, "sin(x) + cos(2*x)"),
    "rational": (["y' = -2*x*y**2", "y(0) = 3"], UNIT, "3/(1 + 3*x**2)"),
    "algebraic": (["y*y' = x + 1", "y(0) = 3"], UNIT, "sqrt(x**2 + 2*x + 9)"),
    "logarithmic": (["y' = exp(-y)*cos(x)", "y(0) = log(2)"], UNIT, "log(2 + sin(x))"),
    "nested": (["y' = y*log(y)", "y(0) = 2"], UNIT, "exp(log(2)*exp(x))"),
    "singular end": (["x*y'' + 2*y' + x*y**5 = 0", "y(0) = 1", "y'(0) = 0"], UNIT, "1/sqrt(1 + x**2/3)"),
    "layer": (["y''/400 = y'", "y(0) = 0", "y(1) = 1"], UNIT, "(exp(400*x) - 1)/(exp(400) - 1)"),
    "oscillating": (["y'' = -1000000*y", "y(0) = 0", "y'(0) = 1"], UNIT, "sin(1000*x)/1000"),
    "tiny": (["y' = -y/1000", "y(0) = 3e-18"], {"x": [0, 5000]}, "3*exp(-x/1000)/10**18"),
    "erf": (["y'' + 2*x*y' = 0", "y(0) = 0", "y'(0) = 2"], UNIT, "sqrt(pi)*erf(x)"),
    "bessel": (["x*y'' + y' + 4*x*y = 0", "y(0) = 3", "y'(0) = 0"], UNIT, "3*besselj(0, 2*x)"),
    "lambert": (["y' = y/(1 + y)", "y(0) = 1"], UNIT, "LambertW(exp(x + 1))"),
    "family": (["y_x = -k*y", "y(0, k) = 1/k"], {"x": [0, 1], "k": [1, 2]}, "exp(-k*x)/k"),
    "heat": (["u_t = u_xx/10", "u(x,0) = 3*sin(pi*x)", "u(0,t) = u(1,t) = 0"], STRIP, "3*exp(-pi**2*t/10)*sin(pi*x)"),
    "front": (["u_t + u*u_x = u_xx", "u(x,0) = 1 - tanh(x/2)"], STRIP, "1 - tanh((x - t)/2)"),
    "kernel": (["u_t = u_xx", "u(x,0) = exp(-x**2)"], STRIP, "exp(-x**2/(1 + 4*t))/sqrt(1 + 4*t)"),
    "first integral": (["y' = (x - y + 1)/(x + y + 3)", "y(0) = 0"], UNIT, "sqrt(2*x**2 + 8*x + 9) - x - 3"),
    "variation": (
        ["y'' - 2*y' + y = exp(x)/(1 + x**2)", "y(0) = y'(0) = 0"],
        UNIT,
        "exp(x)*(x*atan(x) - log(1 + x**2)/2)",
    ),
    "riccati": (["y' = exp(x)*(1 - y**2)", "y(0) = tanh(3)"], UNIT, "tanh(exp(x) + 2)"),
    "damped family": (
        ["y_xx + 2*z*y_x + y = 0", "y(0, z) = 0", "y_x(0, z) = 1"],
        {"x": [0, 1], "z": [0.1, 0.9]},
        "exp(-z*x)*sin(x*sqrt(1 - z**2))/sqrt(1 - z**2)",
    ),
    "inverse": (["y*exp(t*y) = x"], {"x": [1, 2], "t": [1, 2]}, "LambertW(t*x)/t"),
    "two waves": (["u_tt = u_xx", "u(x,0) = 0", "u_t(x,0) = 2/(1 + x**2)"], STRIP, "atan(x + t) - atan(x - t)"),
    "characteristics": (["u_t + x**2*u_x = 0", "u(x,0) = sin(x)"], STRIP, "sin(x/(1 + x*t))"),
    "rotation": (["u_t - y*u_x + x*u_y = 0", "u(x,y,0) = tanh(x)"], STRIP | {"y": [0, 1]}, "tanh(x*cos(t) + y*sin(t))"),
    "homogeneous": (["y' = y"], UNIT, "exp(x)"),
}


def same(found, text):
    expected = sp.sympify(text)
    symbols = sorted(expected.free_symbols, key=str)
    for row in np.random.default_rng(0).integers(1, 997, (3, len(symbols))).tolist():
        point = {symbol: sp.Rational(k, 997) for symbol, k in zip(symbols, row, strict=True)}
        assert abs(sp.N(found.subs(point), 60) / sp.N(expected.subs(point), 60) - 1) < 1e-45


@pytest.mark.parametrize(("relations", "domain", "expected"), KINDS.values(), ids=KINDS)
def test_each_kind_is_solved_exactly_and_briefly(relations, domain, expected):
    best = ses_ray.solve(*relations, domain=domain).best
    assert best.status == "exact"
    same(best.sympy(), expected)
    assert best.sympy().count_ops() <= sp.sympify(expected).count_ops() + 4


def test_a_coupled_system():
    best = ses_ray.solve("u' = -u*v", "v' = -v", "u(0) = 1", "v(0) = 1", domain=UNIT).best
    assert best.status == "exact"
    same(best.sympy("u"), "exp(exp(-x) - 1)")
    same(best.sympy("v"), "exp(-x)")


def test_a_system_whose_terms_only_help_together():
    equations = ["E_t = G_x - H_y", "H_t = -E_y", "G_t = E_x"]
    start = ["E(x,y,0) = sin(3*x)*sin(4*y)", "H(x,y,0) = 0", "G(x,y,0) = 0"]
    best = ses_ray.solve(equations, start, domain=STRIP | {"y": [0, 1]}).best
    assert best.status == "exact"
    same(best.sympy("E"), "sin(3*x)*sin(4*y)*cos(5*t)")


def test_a_system_whose_unknowns_have_very_different_units():
    equations = ["u_t = u_xx + 1e18*v", "v_t = v_xx - 1e-18*u"]
    conditions = ["u(x,0) = sin(pi*x)", "v(x,0) = 0", "u(0,t) = u(1,t) = 0", "v(0,t) = v(1,t) = 0"]
    best = ses_ray.solve(equations, conditions, domain=STRIP).best
    assert best.status == "exact"
    same(best.sympy("v"), "-exp(-pi**2*t)*sin(pi*x)*sin(t)/10**18")


def test_waves_come_back_without_the_phases_of_the_boundary():
    start = ["p(x,0) = 3*cos(2*x) - 2*sin(2*x)", "v(x,0) = -3*cos(2*x) - 2*sin(2*x)"]
    ends = ["p(0,t) = 2*sin(2*t) + 3*cos(2*t)", "p(1,t) = 2*sin(2*t - 2) + 3*cos(2*t + 2)"]
    best = ses_ray.solve(["p_t = -v_x", "v_t = -p_x"], start + ends, domain={"x": [0, 1], "t": [0, 0.5]}).best
    assert best.status == "exact"
    same(best.sympy("p"), "2*sin(2*t - 2*x) + 3*cos(2*t + 2*x)")
    assert not any(call.is_number for name in "pv" for call in best.sympy(name).atoms(sp.Function))


def test_every_root_within_the_bounds_is_a_row():
    found = ses_ray.solve("x**3 - 2*x**2 - 3*x + 6 = 0", domain={"x": [0, 5]})
    assert {candidate.sympy() for candidate in found} == {2, sp.sqrt(3)}


def test_a_root_without_a_closed_form_is_verified():
    (root,) = ses_ray.solve("cos(x) = x")
    assert root.status == "verified"
    assert float(root.sympy()) == pytest.approx(0.7390851332151607, abs=1e-15)


def test_roots_far_apart_are_both_found_and_the_plainest_comes_first():
    assert {candidate.sympy() for candidate in ses_ray.solve("(x - 2e6)*(x - 1/3) = 0")} == {2 * 10**6, sp.S(1) / 3}
    assert ses_ray.solve("sin(x) = 1/2").best.sympy() == sp.pi / 6


def test_a_solution_that_blows_up_says_where():
    found = ses_ray.solve("y' = 1 + y**2", "y(0) = 0", domain={"x": [0, 3]}, restarts=1)
    assert "from 0 to 1.5" in found.best.message


def test_eigenvalues_need_no_normalisation():
    found = ses_ray.solve("y'' + k*y = 0", "y(0) = y(pi) = 0", domain={"x": [0, "pi"], "k": [0.5, 10]})
    assert {candidate.sympy("k") for candidate in found} == {1, 4, 9}
    assert all(candidate.sympy("y") != 0 for candidate in found)


def test_zero_is_the_answer_where_there_is_no_other():
    best = ses_ray.solve("y'' = y", "y(0) = y(1) = 0", domain=UNIT).best
    assert (best.status, best.sympy()) == ("exact", 0)


@pytest.mark.parametrize(
    ("relations", "domain"),
    [
        (["y'' + y = 0", "y(0) = 0", "y(pi) = 1"], {"x": [0, "pi"]}),
        (["y' = y**2", "y(0) = 1"], {"x": [0, 2]}),
        (["x**2 + 1e-30 = 0"], None),
    ],
    ids=["resonance", "blow-up", "complex roots"],
)
def test_a_problem_without_a_solution_gets_no_claim_and_no_flattering_fit(relations, domain):
    found = ses_ray.solve(*relations, domain=domain, budget=1.5)
    assert {candidate.status for candidate in found} <= {"approximate", "failed"}
    assert all(candidate.residual > 1e-6 for candidate in found if candidate.status == "approximate")
    assert found.best.message
