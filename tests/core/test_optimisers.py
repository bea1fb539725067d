import math

import numpy as np
import pytest
import sympy as sp
import torch
from torch.testing import assert_close

from ses_ray.core.adam import Adam
from ses_ray.core.builder import network_of
from ses_ray.core.levenberg import Effort
from ses_ray.core.residual import Residual, value_block
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline

x, t = sp.symbols("x t", real=True)
RICCATI = (["y(x)"], {"x": [-2, 2]}, ["y' = 1 - y^2"], ["y(0) = 0"])
HEAT = (["u(x, t)"], {"x": [0, 1], "t": [0, 1]}, ["u_t = u_xx/5"], ["u(x, 0) = sin(pi*x)", "u(1, t) = 0"])
EIGEN = (["y(x)", "k"], {"x": [0, 1]}, ["y'' + k*y = 0"], ["y(0) = 0", "y(1) = 0", "y'(0) = pi"])


@pytest.mark.parametrize(
    ("fields", "start", "answer"),
    [
        (RICCATI, [0.5 * sp.tanh(1.7 * x)], [sp.tanh(x)]),
        (HEAT, [0.8 * sp.exp(-1.1 * t) * sp.sin(2.7 * x)], [sp.exp(-(sp.pi**2) * t / 5) * sp.sin(sp.pi * x)]),
        (EIGEN, [0.8 * sp.sin(2.8 * x), 8.0], [sp.sin(sp.pi * x), sp.pi**2]),
        ((["a"], {}, ["exp(a) + a^3 = e + 1"]), [3.0], [1]),
    ],
)
def test_levenberg_marquardt_reaches_working_precision(fields, start, answer, pose):
    problem, residual = pose(*fields)
    (fit,) = Trainer().fit([network_of(start, problem.variables)], residual)
    assert fit.loss < 1e-28
    for found, known in zip(fit.network.expressions(problem.variables), answer, strict=True):
        assert abs((found - known).subs({x: 0.37, t: 0.81})) < 1e-13


@pytest.mark.parametrize("wild", [sp.exp(1.0 * sp.exp(900.0 * x)), sp.log(1.0 * x - 5.0), 1e200 * sp.exp(1.0 * x)])
def test_a_member_that_overflows_leaves_the_others_untouched(wild, pose, random_networks):
    _, residual = pose(*RICCATI)
    others, effort = random_networks(6, 1), Effort(steps=8)
    troubled = network_of([wild], [x])
    calm = troubled.with_trainable([abs(w) ** 0.001 * (k + 2) / 4 for k, w in enumerate(troubled.trainable()[::-1])])
    fits, expected = (Trainer().fit([*others, last], residual, effort) for last in (troubled, calm))
    assert fits[-1].loss == math.inf and fits[-1].network.trainable() == troubled.trainable()
    for fit, same in zip(fits[:-1], expected, strict=False):
        assert fit.loss == pytest.approx(same.loss, rel=1e-9) and math.isfinite(fit.loss)
        assert fit.network.trainable() == pytest.approx(same.network.trainable(), rel=1e-6)


def test_a_member_trains_in_a_shrinking_batch_as_it_does_alone(pose):
    _, residual = pose(*RICCATI, count=600)
    forms = [sp.tanh, sp.sin, sp.atan, lambda z: z * sp.exp(-0.2 * x**2), lambda z: x**3]
    networks = [network_of([0.6 * form(rate * x)], [x]) for form in forms for rate in (0.2, 0.5, 1.0, 1.3)]
    for network, fit in zip(networks, Trainer().fit(networks, residual), strict=True):
        (alone,) = Trainer().fit([network], residual)
        assert fit.loss == pytest.approx(alone.loss, rel=1e-6, abs=1e-28)
        assert fit.network.trainable() == pytest.approx(alone.network.trainable(), rel=1e-5)


def test_parts_of_a_residual_train_as_their_sum():
    points = torch.linspace(0, 1, 40, dtype=torch.float64)[:, None]
    values = torch.from_numpy(np.random.default_rng(0).normal(2 * points[:, 0] + 1, 0.1))
    parts = [Residual([value_block(0, points[half], values[half], 1.0)]) for half in (slice(20), slice(20, 40))]
    (fit,) = Trainer().fit([network_of([0.1 * x + 0.1], [x])], parts)
    line = sp.Poly(fit.network.expressions([x])[0], x).all_coeffs()
    assert line == pytest.approx(np.polyfit(points[:, 0], values, 1), rel=1e-7)


def test_no_steps_only_take_the_loss_and_no_time_takes_none(pose):
    _, residual = pose(*RICCATI)
    networks = [network_of([0.5 * sp.tanh(1.7 * x)], [x]), network_of([sp.tanh(x)], [x])]
    rough, exact = Trainer().fit(networks, residual, Effort(steps=0))
    assert rough.network.trainable() == [1.7, 0.5] and 1e-3 < rough.loss < 1 and exact.loss < 1e-30
    assert [fit.loss for fit in Trainer().fit(networks, residual, deadline=Deadline(0))] == [math.inf] * 2


def test_adam_follows_torchs_own():
    state = torch.zeros(3, 2, 5, dtype=torch.float64)
    state[0] = torch.from_numpy(np.random.default_rng(0).normal(size=(2, 5)))
    theirs = state[0].clone().requires_grad_()
    ours, optimiser = Adam(state), torch.optim.Adam([theirs], 0.05)
    for _ in range(30):
        ours.step(ours.weights**3 * 1e-6, 0.05)
        theirs.grad = theirs.detach() ** 3 * 1e-6
        optimiser.step()
    assert_close(ours.weights, theirs.detach(), rtol=1e-12, atol=1e-12)
