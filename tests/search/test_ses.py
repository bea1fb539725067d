"""The paper's recipe, at a small share of its length."""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import sympy as sp
import torch

import ses_ray.deadline
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.operators import Operator, Z
from ses_ray.operators.arrays import evaluate
from ses_ray.options import Options
from ses_ray.problem import parse_spec, read_suites
from ses_ray.problem.regression import regression_entry
from ses_ray.recipe import SesRecipe
from ses_ray.search.ses import restarts, train_restarts
from ses_ray.search.ses.epoch import Epochs
from ses_ray.search.ses.model import Model
from ses_ray.search.ses.points import Points
from ses_ray.solver.solver import Solver

PAPER = {spec["name"]: spec for spec in read_suites([str(Path(__file__).parents[2] / "jobs/paper.yaml")])}
SHORT = SesRecipe(points=32, fit_epochs=300, prune_epochs=1400, tune_epochs=400, tune_rate=0.003, l1=0.01)
TINY = replace(SHORT, fit_epochs=10, prune_epochs=30, tune_epochs=5, prune_share=0.7)
CPU = torch.device("cpu")


def paper(name):
    return parse_spec(PAPER[name]).problem


def posed(unknowns, domain, equations, conditions):
    fields = {"unknowns": unknowns, "domain": domain, "equations": equations, "conditions": conditions}
    return parse_spec({"name": "p", **fields}).problem


def trained(problem, recipe=SHORT, count=4, which=None, deadline=None, **options):
    options = Options("ses", restarts=count, ses=recipe, **options)
    return train_restarts(problem, options, which or range(count), Trainer(), deadline or Deadline())


def best(problem, candidates):
    return min(candidates, key=lambda candidate: candidate.misfit).network.expressions(problem.variables)


def test_the_default_stages_are_the_papers():
    fit, *pruning, rest, tune = restarts.stages(SesRecipe(), 180, 5)
    assert (fit.epochs, fit.l1, tune.epochs, tune.l1) == (50_000, 0, 20_000, 0)
    assert sum(stage.epochs for stage in [*pruning, rest]) == 200_000 and all(stage.l1 for stage in [*pruning, rest])
    assert [stage.keep for stage in pruning] == [135, 101, 75, 56, 42, 31, 23, 17, 12, 9, 6, 5]


def test_only_the_poisson_problems_keep_more_than_five_weights():
    assert [restarts.weight_floor(paper(name), SesRecipe()) for name in PAPER] == [5, 5, 5, 5, 16, 16]


def plain_network(weights, inputs):
    """Section 3 of the paper: two fully connected layers of const, product, id, square, exp and tanh, each twice."""
    h = inputs
    for _ in range(2):
        matrix, weights = weights[: 12 * h.shape[1]].view(12, -1), weights[12 * h.shape[1] :]
        products, same, square, exp, tanh = (h @ matrix.T).split([4, 2, 2, 2, 2], 1)
        h = torch.cat([same * 0 + 1, products[:, ::2] * products[:, 1::2], same, square**2, exp.exp(), tanh.tanh()], 1)
    return h @ weights


def transport_loss(weights, points):
    """Equation 4 of the paper."""
    points = points.clone().requires_grad_()
    u = plain_network(weights, points)
    (slopes,) = torch.autograd.grad(u.sum(), points, create_graph=True)
    return slopes[:32].sum(1).square().mean() + (u[32:] - points[32:, 0] ** 2).square().mean()


@pytest.fixture
def transport():
    problem, recipe = paper("transport"), replace(SHORT, precision=64, init_scale=0.5)
    model, points = Model(problem, recipe, None), Points(problem, recipe, np.random.default_rng(0), CPU)
    weights = torch.from_numpy(model.initial(np.random.default_rng(1)))
    state = torch.zeros(3, 1, len(weights) + 1, dtype=torch.float64)
    state[0, 0, :-1] = weights
    return Epochs([model.dense], state, 0, points, 1e9), points, weights


def test_epochs_follow_a_plain_torch_loop_on_fresh_points(transport):
    epochs, points, weights = transport
    optimiser, seen = torch.optim.Adam([weights.requires_grad_()], 0.01), []
    for _ in range(8):
        epochs.run(1, 0.01, 0.02, Deadline())
        seen.append(points.coordinates[:2].T.clone())
        optimiser.zero_grad()
        (transport_loss(weights, seen[-1]) + 0.02 * weights.abs().sum()).backward()
        optimiser.step()
    torch.testing.assert_close(epochs.adam.weights[0], weights.detach(), rtol=1e-8, atol=1e-10)
    x, t = torch.stack(seen).unbind(2)
    assert len(x.unique()) == x.numel() and -2 < x.min() < -1.9 and 1.9 < t.max() < 2 and not t[:, 32:].any()


def test_a_weight_contributes_what_the_loss_gains_without_it(transport):
    epochs, points, weights = transport
    (contributions,), at = epochs.contributions(Deadline()), points.coordinates[:2].T
    losses = [transport_loss(weights * (1 - drop), at).item() for drop in torch.eye(len(weights))]
    assert contributions == pytest.approx(np.array(losses) - transport_loss(weights, at).item(), abs=1e-12)


def test_an_algebraic_system_comes_out_as_rounded_constants():
    problem = paper("linear-system")
    candidates = trained(problem, count=2)
    assert all(candidate.network.inputs == 0 and not candidate.network.units for candidate in candidates)
    assert best(problem, candidates) == pytest.approx([2, 1], abs=1e-3)


def test_transport_is_recovered_with_five_weights_of_five_decimals():
    problem = paper("transport")
    candidates, (x, t) = trained(problem), problem.variables
    for network, *_ in candidates:
        assert network.weights <= 5 and all(weight == round(weight, 5) for weight in network.trainable())
    miss = evaluate([best(problem, candidates)[0] - (x - t) ** 2], (x, t), np.array([[9.0, -1.0], [-3.0, 4.0]]))
    assert np.abs(miss).max() < 0.1


def test_the_solver_makes_a_restart_exact():
    outcome = Solver().solve(paper("transcendental"), Options("ses", restarts=1, ses=SHORT))
    assert [(finding.verdict.status, finding.verdict.solution) for finding in outcome.findings] == [("exact", {"x": 1})]


def test_each_unknown_reads_only_its_own_arguments():
    problem = posed(
        ["u(x, t)", "f(t)", "k"], {"x": [0, 1], "t": [0, 1]}, ["u_x = k*f", "f = t"], ["k = 2", "u(0, t) = t"]
    )
    (x, t), (u, f, k) = problem.variables, best(problem, trained(problem, replace(TINY, prune_epochs=0), 1))
    assert (u.free_symbols, f.free_symbols, k.free_symbols) == ({x, t}, {t}, set())


def test_a_restart_does_not_depend_on_which_others_are_asked_for():
    problem = paper("riccati-tanh")
    weights = [candidate.network.trainable() for candidate in trained(problem, TINY, 10)]
    assert [candidate.network.trainable() for candidate in trained(problem, TINY, 10, range(7, 9))] == weights[7:9]
    assert trained(problem, TINY, 10, range(9, 10), seed=1)[0].network.trainable() != weights[9]
    assert len({tuple(own) for own in weights}) > 5


def test_a_budget_shrinks_the_phases_in_proportion(monkeypatch):
    ticks, lengths, run = itertools.count(), [], Epochs.run
    monkeypatch.setattr(ses_ray.deadline, "now", lambda: next(ticks))  # an epoch looks at the clock once

    def counted(epochs, count, rate, l1, deadline):
        before = epochs.adam.steps
        run(epochs, count, rate, l1, deadline)
        lengths.append(epochs.adam.steps - before)

    monkeypatch.setattr(Epochs, "run", counted)
    (candidate,) = trained(paper("riccati-tanh"), SesRecipe(points=8), 1, deadline=Deadline(3000))
    assert next(ticks) < 3020 and candidate.network.weights <= 5
    shares = np.array([lengths[0], sum(lengths[1:-1]), lengths[-1]]) / sum(lengths)
    assert shares == pytest.approx(np.array([50, 200, 20]) / 270, abs=0.06)


def test_no_time_at_all_still_gives_a_candidate_for_each_restart():
    assert len(trained(paper("poisson-a"), SesRecipe(), 2, deadline=Deadline(0))) == 2


def test_only_the_chosen_operators_are_used_and_one_may_leave_its_domain():
    problem = posed(["y(x)"], {"x": [1, 9]}, ["x*y' = 1"], ["y(1) = 0"])
    candidates = trained(problem, replace(SHORT, layers=1), operators=("log", Operator(sp.sin(Z) / Z)))
    assert {unit.operator.form for c in candidates for unit in c.network.units} <= {Z, sp.log(Z), sp.sin(Z) / Z}
    assert best(problem, candidates)[0].subs(problem.variables[0], 7) == pytest.approx(np.log(7), abs=0.01)


def test_a_table_is_fitted_and_scored_on_rows_held_out():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 500)
    y = 1.5 * x**2 + rng.normal(0, 0.2, 500)
    problem = regression_entry(pa.table({"x": x, "y": y}), "y").problem
    candidates = trained(problem, count=2)
    assert best(problem, candidates)[0].subs(problem.variables[0], 1.5) == pytest.approx(3.375, abs=0.1)
    assert min(candidate.misfit for candidate in candidates) == pytest.approx(0.2 / y.std(), rel=0.25)
