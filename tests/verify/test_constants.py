import pytest
import sympy as sp

from ses_ray.deadline import Deadline
from ses_ray.problem import parse_spec
from ses_ray.verify.certify import certify


def certified(equations, trained, **fields):
    problem = parse_spec({"name": "p", "equations": equations, **fields}).problem
    (unknown,) = problem.unknowns
    formula = sp.sympify(trained, {variable.name: variable for variable in problem.variables})
    return certify(problem, {unknown.name: formula}, Deadline(60))


@pytest.mark.parametrize(
    ("equation", "root"),
    [
        ("1469*x = 4750", "4750/1469"),
        ("x^2 = 109", "sqrt(109)"),
        ("x^3 + 3*x = 2", "(1 + sqrt(2))**(1/3) - (sqrt(2) - 1)**(1/3)"),
        ("x*sinh(pi/2) = 1", "1/sinh(pi/2)"),
        ("1.05^x = 2", "log(2)/log(21/20)"),
        ("2^x = 5 - x", "5 - LambertW(32*log(2))/log(2)"),
        ("x^x = 7", "exp(LambertW(log(7)))"),
    ],
)
def test_a_trained_root_gets_its_exact_name(equation, root):
    verdict = certified(equation, str(sp.N(root, 13)))
    assert verdict.status == "exact"
    assert abs(sp.N(verdict.solution["x"] - sp.S(root), 60)) < 1e-50


def test_debris_is_dropped():
    trained = "2.99999999999998*exp(-0.50000000000001*x)*exp(1e-17*x**2) + 3e-16*sin(x)"
    verdict = certified("y' = -y/2", trained, conditions="y(0) = 3", domain={"x": [0, 1]})
    assert (verdict.status, str(verdict.solution["y"])) == ("exact", "3*exp(-x/2)")


def test_a_constant_close_to_a_simple_one_is_not_taken_for_it():
    verdict = certified("x = 1 + 1e-15", "1.0")
    assert (verdict.status, verdict.solution["x"]) == ("exact", 1 + sp.Rational(1, 10**15))
