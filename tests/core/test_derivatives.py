"""Jets, Jacobians and gradients, against autograd and mpmath."""

import mpmath
import numpy as np
import pytest
import sympy as sp
import torch
from torch.testing import assert_close

from ses_ray.core.batch import Batch
from ses_ray.core.jets import JetSpace
from ses_ray.core.levenberg import normal_equations
from ses_ray.core.network import Network, Unit
from ses_ray.core.tape import Tape
from ses_ray.operators import FUNCTIONS, OPERATORS, Operator, Z

CPU = torch.device("cpu")
TORCH = {
    **{"sec": lambda z: 1 / z.cos(), "csc": lambda z: 1 / z.sin(), "cot": lambda z: 1 / z.tan()},
    **{"sech": lambda z: 1 / z.cosh(), "csch": lambda z: 1 / z.sinh(), "coth": lambda z: 1 / z.tanh()},
    **{"acot": lambda z: (1 / z).atan(), "Abs": torch.abs},
    **{"id": lambda z: z, "cube": lambda z: z**3},
}
WITH_AUTOGRAD = [name for name in OPERATORS if name in TORCH or hasattr(torch, name)]
MPMATH = {"airyaiprime": lambda z: mpmath.airyai(z, 1), "airybiprime": lambda z: mpmath.airybi(z, 1)}


def plain_outputs(network, weights, points):
    """The network by its definition, for autograd."""
    queue, bank = iter(weights), [torch.ones(len(points), dtype=points.dtype), *points.T]

    def read(port):
        return sum((next(queue) if isinstance(w, float) else float(w)) * bank[source] for source, w in port.items())

    for operator, argument, gate in network.units:
        value = (TORCH.get(operator.name) or getattr(torch, operator.name))(read(argument))
        bank.append(value if gate is None else value * read(gate))
    return [read(port) for port in network.outputs]


def slope(values, inputs):
    anchored = values.sum() + 0 * inputs.sum()
    return torch.autograd.grad(anchored, inputs, create_graph=True)[0]


def derivative(values, points, orders):
    for axis, order in enumerate(orders):
        for _ in range(order):
            values = slope(values, points)[:, axis]
    return values


def weights_of(network):
    return torch.tensor(network.trainable(), dtype=torch.float64, requires_grad=True)


def check_against_autograd(networks, space, points):
    batch, tape = Batch(networks, CPU), Tape()
    weights = batch.weights * 0.9
    trace = batch.forward(weights, space, space.inputs(points), tape)
    seed = torch.from_numpy(np.random.default_rng(1).normal(size=trace.outputs.shape))
    jacobian, gradient = batch.jacobian(trace, seed, tape), batch.gradient(trace, seed, tape)
    weights.copy_(batch.weights)  # what was left off the tape would keep the first weights
    tape.replay()
    for member, network in enumerate(networks):
        own, at = weights_of(network), points.clone().requires_grad_()
        jets = [
            torch.stack([derivative(output, at, index) / space.factorial(index) for index in space.indices])
            for output in plain_outputs(network, own, at)
        ]
        assert_close(trace.outputs[member], torch.stack(jets).detach(), rtol=1e-9, atol=1e-11)
        expected = torch.stack([slope(total, own) for total in (seed[member] * torch.stack(jets)).sum((0, 1))], 1)
        assert_close(jacobian[member, : len(own)], expected.detach(), rtol=1e-7, atol=1e-10)
        assert_close(gradient[member, : len(own)], expected.detach().sum(1), rtol=1e-7, atol=1e-10)
        assert not jacobian[member, len(own) :].any() and not gradient[member, len(own) :].any()


def points_in(variables, count=2):
    return torch.from_numpy(np.random.default_rng(0).uniform(0.2, 0.8, (count, variables)))


@pytest.mark.parametrize("name", WITH_AUTOGRAD)
def test_an_operator_agrees_with_autograd(name):
    inner = Unit(OPERATORS["sin"], {1: 0.6, 2: 0.3})
    outer = Unit(OPERATORS[name], {0: 1.4 if name == "acosh" else 0.2, 3: 0.5}, {0: 0.3, 2: 0.9})
    check_against_autograd([Network(2, (inner, outer), ({4: 1.1},))], JetSpace(2, [(2, 1)]), points_in(2))


def check_against_mpmath(operator, function):
    """`function(w*x)` to second order, and its slope in w."""
    space, w, x = JetSpace(1, [(2,)]), 0.9, 0.7
    batch = Batch([Network(1, (Unit(operator, {1: w}),), ({2: sp.S.One},))], CPU)
    trace = batch.forward(batch.weights, space, space.inputs(torch.tensor([[x]], dtype=torch.float64)))
    with mpmath.workdps(25):
        c = np.array(mpmath.taylor(function, w * x, 3), float)
    assert trace.outputs.flatten().tolist() == pytest.approx([c[0], c[1] * w, c[2] * w**2], rel=1e-11)
    expected = c[1] * x + (2 * c[2] * x * w + c[1]) + (3 * c[3] * x * w**2 + 2 * c[2] * w)
    assert batch.jacobian(trace, torch.ones_like(trace.outputs)).item() == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("name", [name for name in OPERATORS if name not in WITH_AUTOGRAD])
def test_an_operator_that_torch_cannot_differentiate_agrees_with_mpmath(name):
    if name in FUNCTIONS:
        check_against_mpmath(OPERATORS[name], MPMATH.get(name) or getattr(mpmath, name.lower()))
    else:
        check_against_mpmath(OPERATORS[name], lambda z: getattr(mpmath, name[:-1])(int(name[-1]), z))


@pytest.mark.parametrize("exponent", [*(sp.Rational(n, 2) for n in range(-11, 16) if n), sp.Rational(1, 3), sp.pi, 40])
def test_a_power_agrees_with_mpmath(exponent):
    check_against_mpmath(Operator(Z**exponent), lambda z: z ** float(exponent))


@pytest.mark.parametrize(
    "needed", [[()], [(0,)], [(1,)], [(4,)], [(2, 0), (0, 2)], [(2, 2)], [(3, 0), (0, 1)], [(1, 1, 1)]], ids=str
)
def test_unlike_networks_in_one_batch_agree_with_autograd(needed, random_networks):
    variables = len(needed[0])
    networks = random_networks(5, variables, outputs=2, seed=sum(needed[0]))
    check_against_autograd(networks, JetSpace(variables, needed), points_in(variables))


@pytest.mark.parametrize("seed", range(12))
def test_networks_of_one_structure_agree_with_autograd(seed, random_networks):
    (network,) = random_networks(1, 2, seed=seed)
    networks = [network, network.with_trainable([-w for w in network.trainable()])]
    check_against_autograd(networks, JetSpace(2, [(1, 1)]), points_in(2))


PROBLEMS = {
    "nonlinear, periodic": (
        ["u(x, t)"],
        {"x": [0, 1], "t": [0, 2]},
        ["u_t + u*u_x = sin(u)*u_xxt + x"],
        ["u(0, t) = u(1, t)", "u_x(0, t)^2 = exp(u_xx(1, t))", "u(x, 0) = x"],
    ),
    "linear, three sites": (["y(x)"], {"x": [0, 1]}, ["y''' = x*y + 1"], ["y(0) + 2*y''(1) = y'(1/2)"]),
    "system with a constant": (["u(x)", "v(x)", "k"], {"x": [1, 2]}, ["u'' = k*v", "v' = u^2 + u'"], ["u(1) = k"]),
    "algebraic": (["a", "b"], {}, ["a*b = 2", "exp(a) = b + 1"]),
}


def plain_rows(problem, residual, network, weights):
    """Each relation as it was typed, with autograd's derivatives put in."""
    rows, variables = [], problem.variables
    for relation, block in zip(problem.relations, residual.blocks, strict=True):
        values = {}
        for probe, reading in zip(relation.probes, block.readings, strict=True):
            at = block.sites[reading.site].clone().requires_grad_()
            for argument, place in zip(probe.unknown.args, probe.at, strict=True):
                assert not place.is_number or at[0, variables.index(argument)].item() == pytest.approx(float(place))
            output = plain_outputs(network, weights, at)[problem.unknowns.index(probe.unknown)]
            values[probe.symbol] = derivative(output, at, probe.orders)
        values |= dict(zip(variables, block.sites[0].T, strict=True))
        function = sp.lambdify(list(values), relation.residual, {"sin": torch.sin, "exp": torch.exp}, dummify=True)
        rows.append(function(*values.values()) * block.weight)
    return torch.cat(rows)


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_problems_rows_and_their_slopes_agree_with_autograd(name, pose, random_networks):
    problem, residual = pose(*PROBLEMS[name], count=4)
    networks = random_networks(3, len(problem.variables), len(problem.unknowns), seed=3)
    batch = Batch(networks, CPU)
    model = normal_equations(batch, batch.weights, [residual])
    trace = batch.forward(batch.weights, residual.space, residual.inputs)
    rows, slopes = residual.evaluate(trace.outputs)
    gradient = batch.gradient(trace, residual.seed(trace.outputs, slopes, rows))
    for member, network in enumerate(networks):
        weights = weights_of(network)
        expected = plain_rows(problem, residual, network, weights)
        jacobian = torch.stack([slope(row, weights) for row in expected]).detach()
        expected, count = expected.detach(), len(weights)
        assert_close(rows[member], expected, rtol=1e-9, atol=1e-12)
        assert_close(model.loss[member], expected @ expected)
        assert_close(model.curvature[member, :count, :count], jacobian.T @ jacobian, rtol=1e-9, atol=1e-12)
        for ours in (model.gradient, gradient):
            assert_close(ours[member, :count], expected @ jacobian, rtol=1e-9, atol=1e-12)
