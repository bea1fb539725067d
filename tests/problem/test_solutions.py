import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from ses_ray.problem import ProblemError, format_solution, parse_solution, parse_spec

x, t = sp.symbols("x t", real=True)
PDE = parse_spec({"equations": "u_t = u_x"}).problem
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)

leaves = st.sampled_from([x, t, sp.pi, sp.E, sp.sqrt(2)]) | st.fractions(-9, 9, max_denominator=9).map(sp.Rational)
expressions = st.recursive(
    leaves,
    lambda inner: (
        st.builds(sp.Add, inner, inner)
        | st.builds(sp.Mul, inner, inner)
        | st.builds(lambda a, n: (a**2 + 1) ** n, inner, st.sampled_from([-2, -1, sp.S.Half, sp.Rational(-2, 3), x]))
        | st.builds(lambda f, a: f(a), st.sampled_from([sp.sin, sp.tanh, sp.atan, sp.erf, sp.Abs]), inner)
        | st.builds(sp.exp, leaves)
    ),
    max_leaves=8,
)


@SEEDED
@given(expressions)
def test_what_is_printed_is_read_back_here_and_by_sympy(expression):
    text = format_solution({"u": expression}, PDE)
    assert "." not in text
    back = parse_solution(text, PDE)["u"]
    assert back == expression
    point = {x: 0.37, t: 0.81}
    outside = sp.sympify(text.removeprefix("u = "), locals={"x": x, "t": t})
    assert complex(outside.subs(point)) == pytest.approx(complex(expression.subs(point)))


@SEEDED
@given(st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False).filter(bool))
def test_a_decimal_keeps_its_17_digits(number):
    text = format_solution({"u": sp.Float(number, 17) * x}, PDE)
    assert float(parse_solution(text, PDE)["u"] / x) == number
    assert format_solution(parse_solution(text, PDE)) == text


def test_the_lower_branch_of_lambert_w_is_read_back():
    solution = {"u": sp.LambertW(-sp.exp(-1 - x**2), -1) + sp.LambertW(sp.Rational(-1, 5), -1)}
    assert parse_solution(format_solution(solution), PDE) == solution


def test_decimals_print_with_their_own_precision_up_to_17_digits():
    assert format_solution({"x": sp.pi.evalf(50), "y": sp.pi.evalf(5)}) == "x = 3.1415926535897932; y = 3.1416"


def test_declared_names_never_hide_what_is_printed():
    names = {"E": 2, "e": 3, "pi": 4, "gamma": 5, "I": 6}
    problem = parse_spec({"unknowns": "y(lambda)", "equations": "y' = 1", "parameters": names}).problem
    (variable,) = problem.variables
    value = sp.E * variable + sp.pi + sp.gamma(sp.Rational(1, 3))
    text = format_solution({"y": value}, problem)
    assert parse_solution(text, problem) == {"y": value}
    outside = sp.sympify(text[4:].replace("lambda", "x"), locals={**names, "x": x})
    assert float(outside.subs(x, 2)) == pytest.approx(float(value.subs(variable, 2)))


@pytest.mark.parametrize("text", ["0.5x - t", "u(x, t) = x/2 - t", {"u": x / 2 - t}, "{u -> x/2 - t}"])
def test_a_proposed_solution_may_be_typed_loosely(text):
    assert parse_solution(text, PDE, exact=True) == {"u": x / 2 - t}


@pytest.mark.parametrize("text", ["u = u", "u = z", "u(t, x) = t", "u = x; u = t", "v = x", "u = x = t"])
def test_a_malformed_solution_is_refused(text):
    with pytest.raises(ProblemError):
        parse_solution(text, PDE)
