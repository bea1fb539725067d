"""Every operator, on each kind of number, against SymPy's own evaluation."""

import math

import numpy as np
import pytest
import sympy as sp
from flint import arb, ctx

from ses_ray.operators import OPERATORS, Program, UnsupportedError, Z
from ses_ray.operators.arrays import evaluate
from ses_ray.operators.balls import BALLS

FORMS = {name: operator.form for name, operator in OPERATORS.items()} | {
    "lower branch": sp.LambertW(Z, -1),
    "cube root": Z ** sp.Rational(1, 3),
    "variable exponent": sp.pi**Z,
    "fractional order": sp.besselj(sp.Rational(1, 3), Z),
}
POINTS = [sp.Rational(k, 8) for k in (-19, -2, 3, 13)]


@pytest.mark.parametrize("name", FORMS)
def test_values_agree_with_sympy_and_are_nan_where_not_real(name):
    form = FORMS[name]
    (floats,) = evaluate([form], [Z], np.array(POINTS, dtype=float)[:, None])
    with ctx.workprec(150):
        program = Program([Z], [form], BALLS)
        for point, as_float in zip(POINTS, floats, strict=True):
            expected = form.subs(Z, point).evalf(40)
            (ball,) = program(BALLS.number(point))
            if expected.is_real:
                assert as_float == pytest.approx(float(expected), rel=1e-12)
                assert abs(ball - arb(str(expected))) < 1e-35
            else:
                assert math.isnan(as_float)
                assert not ball.is_finite()


@pytest.mark.parametrize("bounded", [sp.sin, sp.atan, sp.tanh, sp.erf, sp.sign])
def test_a_bounded_function_does_not_hide_a_value_that_is_not_real(bounded):
    assert not Program([Z], [bounded(sp.asin(Z), evaluate=False)], BALLS)(arb(2))[0].is_finite()


def test_a_power_of_a_ball_around_zero_is_finite():
    (square,) = Program([Z], [Z**2], BALLS)(arb(0, 0.5))
    assert square.is_finite()
    assert square.contains(arb(0.25))


def test_a_decimal_keeps_every_bit():
    with ctx.workprec(400):
        assert abs(BALLS.number(-sp.pi.evalf(100)) + arb.pi()) < 1e-99


def test_a_function_outside_the_table_is_refused():
    with pytest.raises(UnsupportedError):
        Program([Z], [sp.floor(Z)], BALLS)
