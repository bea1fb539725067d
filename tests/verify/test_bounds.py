"""The parts under the judge, on random expressions, against SymPy and dense sampling."""

import random

import numpy as np
import pytest
import sympy as sp

from ses_ray.operators.arrays import evaluate
from ses_ray.verify.hazards import hazards
from ses_ray.verify.intervals import side_throughout
from ses_ray.verify.signs import sign_inside
from ses_ray.verify.trees import defined, slope

x, y = sp.symbols("x y", real=True)
BOX = {x: (sp.S(-1), sp.S(2)), y: (sp.S(0), sp.S(1))}
GRID = np.stack(np.meshgrid(np.linspace(-1, 2, 61), np.linspace(0, 1, 21)), axis=-1).reshape(-1, 2)
SMOOTH = [sp.sin, sp.cos, sp.tanh, sp.atan, sp.erfc, sp.sech, sp.asinh, lambda z: z**2, lambda z: 1 / (1 + z**2)]


def expression_of(rng, depth=3):
    if depth == 0:
        return rng.choice([x, y]) * rng.choice([1, -2, 3]) + rng.randint(-1, 1)
    left, right = expression_of(rng, depth - 1), expression_of(rng, rng.randrange(depth))
    return rng.choice([left + right, left * right, *[rng.choice(SMOOTH)(left)] * 2])


@pytest.mark.parametrize("seed", range(15))
def test_slopes_agree_with_sympy(seed):
    expression = expression_of(random.Random(seed))
    ours, theirs = evaluate([slope(slope(defined(expression), x), y), expression.diff(x, y)], [x, y], GRID[::50])
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("seed", range(15))
def test_a_sign_is_proved_with_room_to_spare_and_never_across_a_zero(seed):
    expression = defined(expression_of(random.Random(seed)))
    (values,) = evaluate([expression], [x, y], GRID)
    least, size = sp.Rational(values.min()), sp.Rational(np.ptp(values))
    assert side_throughout(expression - least + size / 2, BOX) == 1
    assert side_throughout(expression - least - size / 10**9, BOX) == 0
    assert sign_inside(expression - least - size / 10**9, BOX) is None


def test_many_variables_need_no_grid():
    variables = sp.symbols("x:20", real=True)
    box = dict.fromkeys(variables, (sp.S(0), sp.S(1)))
    for expression in (1 + sum(v**2 for v in variables), sum(sp.exp(v) - v for v in variables) - 19):
        (hazard,) = hazards([1 / expression], box)
        assert side_throughout(hazard.margin, box) == 1
    assert side_throughout(sum(variables) - sp.Rational(1, 10**9), box) == 0
    assert sign_inside(20 - sum(v**2 for v in variables), box) == 1
