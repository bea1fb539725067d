"""Restart-epochs a second of `--method ses`, beside a plain torch loop that trains one network.

    python jobs/bench_ses.py [--restarts 32] [--epochs 2000]

Both train the paper's dense network, the slowest part of the recipe, with Adam, on as many fresh points, in float32.
"""

import argparse
import resource
import time
from pathlib import Path

import torch
from torch import nn

from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.problem import parse_spec, read_suites
from ses_ray.recipe import SesRecipe
from ses_ray.search.ses import train_restarts

RECIPE = SesRecipe()


class Plain(nn.Module):
    """Two layers of {id, const, square, exp, tanh, product}, each twice, with one matrix product for each layer."""

    def __init__(self, inputs):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, 12, bias=False) for width in (inputs, 12))
        self.last = nn.Linear(12, 1, bias=False)

    def forward(self, h):
        for layer in self.layers:
            same, square, exp, tanh, left, right = layer(h).split(2, 1)
            h = torch.cat([same, torch.ones_like(same), square**2, exp.exp(), tanh.tanh(), left * right], 1)
        return self.last(h)[:, 0]


def slopes(values, points):
    return torch.autograd.grad(values.sum(), points, create_graph=True)[0]


# Each loss takes the interior and the boundary points through the network in one pass.
def ode_loss(network, n=RECIPE.points):
    t = torch.cat([4 * torch.rand(n, 1) - 2, torch.zeros(1, 1)]).requires_grad_()
    y = network(t)
    return (slopes(y, t)[:n, 0] - 1 + y[:n] ** 2).square().mean() + y[n] ** 2


def transport_loss(network, n=RECIPE.points):
    points = torch.rand(n + RECIPE.boundary_points, 2) * torch.tensor([4.0, 2.0]) - torch.tensor([2.0, 0.0])
    points[n:, 1] = 0
    start = points[n:, 0] ** 2
    u = network(points.requires_grad_())
    return slopes(u, points)[:n].sum(1).square().mean() + (u[n:] - start).square().mean()


def poisson_loss(network, n=RECIPE.points):
    points, side = torch.rand(n + RECIPE.boundary_points, 2), RECIPE.boundary_points // 4
    left, low, right, top = (slice(n + k * side, n + (k + 1) * side) for k in range(4))
    points[left, 0], points[low, 1], points[right, 0], points[top, 1] = 0, 0, 1, 1
    x, y = points.clone().unbind(1)
    u = network(points.requires_grad_())
    u_x, u_y = slopes(u, points).unbind(1)
    inside = slopes(u_x, points)[:n, 0] + slopes(u_y, points)[:n, 1] - 4 - 2 * x[:n]
    edges = [u[left] - y[left] ** 2, u[low] - x[low] ** 2, u_x[right] - 2 - y[right] ** 2, u_y[top] - 2 - 2 * x[top]]
    return inside.square().mean() + torch.cat(edges).square().sum() / side


LOSSES = {"riccati-tanh": ode_loss, "transport": transport_loss, "poisson-a": poisson_loss}


def train_plain(problem, loss, epochs):
    network = Plain(len(problem.variables))
    optimiser = torch.optim.Adam(network.parameters(), RECIPE.learning_rate)
    for _ in range(epochs):
        optimiser.zero_grad()
        loss(network).backward(inputs=list(network.parameters()))
        optimiser.step()


def train_batched(problem, restarts, epochs):
    options = Options("ses", restarts=restarts, ses=SesRecipe(fit_epochs=epochs, prune_epochs=0, tune_epochs=0))
    train_restarts(problem, options, range(restarts), Trainer(), Deadline())


def epochs_a_second(train, *arguments, epochs):
    """Of CPU time, setting up included, after a first call that loads the code."""
    train(*arguments, 2)
    start = time.process_time()
    train(*arguments, epochs)
    return epochs / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--restarts", type=int, default=32)
    parser.add_argument("--epochs", type=int, default=2000)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print("| Problem | Plain torch, epochs/s | ses-ray, restart-epochs/s | Ratio |\n|---|---|---|---|")
    for spec in read_suites([str(Path(__file__).with_name("paper.yaml"))]):
        if spec["name"] in LOSSES:
            problem = parse_spec(spec).problem
            plain = epochs_a_second(train_plain, problem, LOSSES[spec["name"]], epochs=arguments.epochs)
            ours = arguments.restarts * epochs_a_second(
                train_batched, problem, arguments.restarts, epochs=arguments.epochs
            )
            print(f"| {spec['name']} | {plain:,.0f} | {ours:,.0f} | {ours / plain:.1f} |", flush=True)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
