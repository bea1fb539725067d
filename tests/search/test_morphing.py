import cmath
import math

import mpmath
import numpy as np
import pytest
import sympy as sp
import torch

import ses_ray
from ses_ray.core.builder import Builder, network_of
from ses_ray.core.levenberg import Effort
from ses_ray.core.network import Network
from ses_ray.core.penalty import Penalty
from ses_ray.core.residual import Residual, value_block
from ses_ray.core.tensors import taylor_program
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.operators.arrays import evaluate
from ses_ray.problem.regression import data_problem
from ses_ray.search.morphing.layers import CAPACITIES, dense
from ses_ray.search.morphing.units import (
    LOG_RATIO,
    SINC,
    complex_unit,
    elementary,
    random_complex,
    random_rational,
    rational_unit,
)
from ses_ray.search.rewrites.curves import merge, swap, unit
from ses_ray.search.rewrites.editing import Values, nodes
from ses_ray.search.rewrites.prune import with_fixed
from ses_ray.search.rewrites.quadratic import quadratic
from ses_ray.search.rewrites.recover import recover
from ses_ray.search.rewrites.template import template
from ses_ray.search.state import Search

x, y, z = VARIABLES = sp.symbols("x y z", real=True)
POINTS = np.random.default_rng(0).uniform(-1, 1, (120, 3))


def fitting(values, points=POINTS):
    return Residual([value_block(0, torch.from_numpy(points), torch.from_numpy(values), values.std() or 1.0)])


def outputs(network):
    return Trainer().jets([network], fitting(POINTS[:, 0].copy()))[0, 0, 0].numpy()


def task(truth):
    values = evaluate([truth], VARIABLES, POINTS)[0]
    search = Search(data_problem(POINTS, values, "xyz", "u"), Trainer(), np.random.default_rng(0), Deadline())
    return search, fitting(values)


@pytest.mark.parametrize(("operator", "top"), [(SINC, mpmath.sin), (LOG_RATIO, lambda u: mpmath.log(abs(1 + u)))])
@pytest.mark.parametrize("at", [0.0, 1e-12, -1e-5, 0.031, 1 / 32, -0.032, 0.7, -2.5])
def test_quotients_and_their_derivatives_are_accurate_through_zero(operator, top, at):
    with mpmath.workdps(80):
        expected = mpmath.taylor(lambda u: top(u) / u, mpmath.mpf(at) + mpmath.mpf("1e-30"), 3)
    found = taylor_program(operator, 3)(torch.tensor([at], dtype=torch.float64))
    assert [float(value) for value in found] == pytest.approx([float(value) for value in expected], abs=1e-9)


def test_the_complex_unit_is_its_definition():
    s, c, beta = complex(-0.4, 1.7), complex(0.8, -0.3), 0.6
    builder = Builder(VARIABLES)
    k, m = (c / s).real, -(c / s).imag * s.imag
    network = builder.network([{complex_unit(builder, 1, s.real, s.imag, beta, k, m): 1.0, 0: -k}])
    expected = [(c * (cmath.exp(s * math.log1p(beta * u) / beta) - 1) / s).real for u in POINTS[:, 0]]
    assert outputs(network) == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize(
    ("shape", "limit"),
    [
        ((-0.5, 2.0, 0.0, 1.0, 0.0), sp.exp(-x / 2) * sp.cos(2 * x)),
        ((0.0, 0.0, 0.5, 0.0, 1.0), 2 * sp.log(1 + x / 2)),
        ((0.75, 0.0, 0.5, 1.0, 0.0), (1 + x / 2) ** 1.5),
        ((0.0, 0.0, 0.0, 0.0, 1.0), x),
    ],
)
def test_the_complex_unit_reaches_its_limits(shape, limit):
    builder = Builder(VARIABLES)
    network = builder.network([{complex_unit(builder, 1, *shape): 1.0}])
    assert outputs(network) == pytest.approx(evaluate([limit], VARIABLES, POINTS)[0], abs=1e-13)


@pytest.mark.parametrize("kind", [random_rational, random_complex])
def test_the_elementary_formula_equals_the_dense_network(kind):
    search, _ = task(x)
    network = dense(search.problem, np.array([[-1.0, 3.0]] * 3), [(2.0, 3.0)], CAPACITIES[0], kind, search.rng)
    written = evaluate(elementary(network).expressions(VARIABLES), VARIABLES, POINTS)[0]
    assert written == pytest.approx(outputs(network), rel=1e-9)


def test_the_elementary_formula_equals_any_pruned_network():
    search, _ = task(x)
    network = dense(
        search.problem, np.array([[-1.0, 3.0]] * 3), [(2.0, 3.0)], CAPACITIES[1], random_complex, search.rng
    )
    for share in np.linspace(0.1, 0.8, 30):
        gone = np.flatnonzero(search.rng.random(len(network.trainable())) < share).tolist()
        pruned = with_fixed(network, dict.fromkeys(gone, sp.S.Zero))
        assert outputs(elementary(pruned)) == pytest.approx(outputs(pruned), rel=1e-7)


@pytest.mark.parametrize("penalty", [Penalty(0.2, 0), Penalty(0.05, 0)])
def test_the_l1_penalty_gives_the_lasso(penalty):
    from sklearn.linear_model import Lasso

    values = POINTS @ [1.0, 0.02, -0.6] + 3
    values /= values.std()
    start = Network(3, (), ({0: 1.0, 1: 1.0, 2: 1.0, 3: 1.0},))
    (fit,) = Trainer().fit([start], fitting(values), Effort(steps=200, progress=1e-12, penalty=penalty))
    lasso = Lasso(alpha=penalty.l1 / 2, tol=1e-12).fit(POINTS, values)
    assert fit.network.trainable() == pytest.approx([lasso.intercept_, *lasso.coef_], abs=1e-4)


def test_the_group_penalty_removes_a_unit_that_adds_little():
    _, residual = task(sp.sin(x) + sp.cos(y) / 100)
    start = network_of([1.0 * sp.sin(x) + 1.0 * sp.cos(y) + 1.0], VARIABLES)
    (fit,) = Trainer().fit([start], residual, Effort(steps=100, progress=1e-9, penalty=Penalty(0, 0.01)))
    (expression,) = fit.network.expressions(VARIABLES)
    assert abs(expression.coeff(sp.cos(y))) < 1e-6 and expression.coeff(sp.sin(x)) > 0.98


def rational_start():
    builder = Builder(VARIABLES)
    return builder.network([{rational_unit(builder, 1, [0.0, 2.0, 0.1, 0.1], [0.1, 1.0]): 1.0}])


@pytest.mark.parametrize(
    ("rewrite", "start", "truth"),
    [
        (unit, None, sp.tanh(2 * x)),
        (merge, 1.0 * x + 1.0 * x**2 + 1.0 * x**3 + 1.0 * x**4 + 1.0 + 1.0 * y, sp.exp(1.5 * x) + y),
        (quadratic, 1.0 * x**2 + 1.0 * y**2 + 1.0 * x * y + 1.0 * x * z + 1.0 * y * z, (x + y) * (x + 2 * y + z)),
        (swap, 1.0 * y * sp.atan(1.0 * x + 0.1), y * sp.tanh(2 * x)),
        (template, sp.sin(2 * x + z) + sp.exp(y - z) + x**2 / 10**4, sp.sin(2 * x + z) + sp.exp(y - z)),
        (template, sp.sin(2 * x + z) * sp.tanh(y - z) + x**2 / 10**4, sp.sin(2 * x + z) * sp.tanh(y - z)),
    ],
)
def test_each_rewrite_reaches_the_exact_formula(rewrite, start, truth):
    search, residual = task(truth)
    (before,) = search.fit([rational_start() if start is None else network_of([start], VARIABLES)], residual)
    trials = list(rewrite(search, before.network, Values(search, before.network, residual)))
    after = min(search.fit(trials, residual), key=lambda fit: (fit.loss > 1e-24, nodes(fit.network)))
    assert after.loss < 1e-24
    assert before.loss > 1e-14 or len(after.network.units) < len(before.network.units)


def test_recovery_deletes_what_the_bound_allows_and_no_more():
    search, residual = task(x * y + z / 1000)
    start = network_of([1.0 * x * y + 0.1 * z + 0.1 * x + 0.1], VARIABLES)
    (kept,) = recover(search, start, residual, 1e-12).network.expressions(VARIABLES)
    assert kept.free_symbols == {x, y, z} and len(kept.args) == 2


@pytest.mark.parametrize(
    ("relations", "domain", "expected"),
    [
        (["y' = -2*y", "y(0) = 3"], {"x": [0, 1]}, "y = 3*exp(-2*x)"),
        (["a**3 = 8"], {"a": [0, 5]}, "a = 2"),
    ],
)
def test_morphing_solves_equations(relations, domain, expected):
    best = ses_ray.solve(*relations, domain=domain, method="morphing", restarts=1).best
    assert (best.status, best.row["solution"]) == ("exact", expected)
