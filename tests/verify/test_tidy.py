import numpy as np
import pytest
import sympy as sp

from ses_ray.verify.tidy.shorten import tidy
from ses_ray.verify.tidy.size import nodes

x, t = sp.symbols("x t", real=True)


def read(text):
    return sp.sympify(text, {"x": x, "t": t})


@pytest.mark.parametrize(
    ("clumsy", "written"),
    [
        ("exp(x)/2 + exp(-x)/2", "cosh(x)"),
        ("1 - 2/(1 + exp(2*x))", "tanh(x)"),
        ("sin(x)*cos(t) + cos(x)*sin(t)", "sin(t + x)"),
        ("(sin(x)*sin(2*t - 1) - sin(2*t)*sin(x - 1))/sin(1)", "sin(2*t - x)"),
        ("x**2 - 2*x*t + t**2", "(t - x)**2"),
        ("cos(2*atan(x))", "-1 + 2/(x**2 + 1)"),
        ("(x + 3*x*exp(-2*x) + 2)/(1 + 3*exp(-2*x))", "x + 2/(1 + 3*exp(-2*x))"),
        ("2*atanh((6*x + 1)/(10*x + 3)) - log(2)", "log((4*x + 1)/(2*x + 1))"),
        ("(x/sqrt(2*t + 2) - sqrt(2*t + 2)/6 + 1/sqrt(18*t + 18))**2", "(3*x - t)**2/(18*(t + 1))"),
    ],
)
def test_a_clumsy_formula_becomes_as_short_as_a_person_would_write_it(clumsy, written):
    short = tidy({"u": read(clumsy)})["u"]
    assert nodes(short) <= nodes(read(written)), short
    points = np.random.default_rng(0).uniform(0.1, 2, (2, 20))
    assert sp.lambdify([x, t], short)(*points) == pytest.approx(sp.lambdify([x, t], read(clumsy))(*points))


def test_only_allowed_functions_are_brought_in():
    assert not tidy({"u": read("exp(x) + exp(-x)")}, frozenset({"exp"}))["u"].has(sp.cosh)
