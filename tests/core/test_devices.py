"""What a GPU needs of the core, checked on any machine; and the GPU itself, where there is one."""

import numpy as np
import pytest
import sympy as sp
import torch
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from ses_ray.core import levenberg
from ses_ray.core.batch import Batch
from ses_ray.core.builder import network_of
from ses_ray.core.levenberg import Effort
from ses_ray.core.training import Trainer
from ses_ray.deadline import Deadline
from ses_ray.options import Options
from ses_ray.recipe import SesRecipe
from ses_ray.search.ses import train_restarts
from ses_ray.search.ses.epoch import Epochs
from ses_ray.search.ses.model import Model
from ses_ray.search.ses.points import Points

META = torch.device("meta")
BURGERS = (["u(x, t)"], {"x": [0, 1], "t": [0, 1]}, ["u_t + u*u_x = u_xx"], ["u(0, t) = u(1, t)", "u(x, 0) = sin(x)"])
RICCATI = (["y(x)"], {"x": [-2, 2]}, ["y' = 1 - y^2"], ["y(0) = 0"])
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


class AsOnGpu(TorchDispatchMode):
    """With `meta` for the GPU: refuses a mix of devices. Meta tensors have no values, so a wait for one raises too."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        assert len({tensor.device for tensor in tensors if tensor.dim() or tensor.is_meta}) < 2, f"{function} mixes"
        assert "check_errors" not in str(function), f"{function} waits"
        return function(*args, **kwargs or {})


@pytest.mark.parametrize(
    "fault",
    [
        lambda there: there.index_select(0, torch.arange(2)),
        lambda there: there.copy_(torch.zeros(3)),
        lambda there: there.sum().item(),
        lambda there: there.cpu(),
        lambda there: there[there > 0],
        lambda there: torch.linalg.solve(there.diag(), there),
    ],
)
def test_the_stand_in_for_a_gpu_catches_a_fault(fault):
    there = torch.ones(3, device=META)
    with AsOnGpu(), pytest.raises((AssertionError, RuntimeError, NotImplementedError)):
        fault(there)


@pytest.mark.parametrize("parts", [1, 2])
def test_a_levenberg_marquardt_step_stays_on_its_device_and_never_waits(parts, pose, random_networks):
    residual = pose(*BURGERS)[1].to(META)
    batch = Batch(random_networks(5, 2), META).select(np.array([0, 2, 3]))
    with AsOnGpu():
        state = levenberg._State.before(batch.weights, 1e-3)
        levenberg._step(batch, [residual] * parts, state, None).replay()
        misfits = residual.misfit(batch.forward(state.weights, residual.space, residual.inputs).outputs)
    assert misfits.is_meta and misfits.shape == (3,) and all(tensor.is_meta for tensor in state)


def test_an_epoch_of_the_papers_recipe_stays_on_its_device_and_never_waits(pose):
    problem, recipe = pose(*BURGERS)[0], SesRecipe()
    model = Model(problem, recipe, None)
    points = Points(problem, recipe, np.random.default_rng(0), META)
    points.advance()  # the one upload for many epochs
    state = torch.zeros(3, 2, model.dense.weights + 1, device=META)
    epochs = Epochs([model.dense] * 2, state, 0, points, recipe.clip)
    with AsOnGpu():
        epochs.run(2, 1e-3, 1e-3, Deadline())
    assert epochs.adam.steps == 2


def test_training_looks_at_the_device_once_in_four_steps(pose, monkeypatch):
    looks, fetch = [], torch.Tensor.cpu
    monkeypatch.setattr(torch.Tensor, "cpu", lambda tensor: looks.append(1) or fetch(tensor))
    problem, residual = pose(*RICCATI)
    networks = [network_of([0.5 * sp.sin(0.3 * problem.variables[0])], problem.variables)]
    Trainer().fit(networks, residual, Effort(steps=16, patience=99))
    assert len(looks) == 1 + 16 // 4


@needs_gpu
def test_a_gpu_computes_the_jets_of_the_cpu(pose, random_networks):
    residual, networks = pose(*BURGERS)[1], random_networks(20, 2)
    assert_close(Trainer("cuda").jets(networks, residual), Trainer().jets(networks, residual), rtol=1e-10, atol=1e-12)


@needs_gpu
def test_levenberg_marquardt_converges_on_a_gpu(pose):
    problem, residual = pose(*RICCATI)
    (x,) = problem.variables
    networks = [network_of([form], [x]) for form in (0.5 * sp.tanh(1.7 * x), sp.besselj(0, 1.0 * x), sp.log(1.0 * x))]
    found, special, broken = Trainer("cuda").fit(networks, residual)
    assert found.loss < 1e-28 and special.loss < 10 and broken.loss == torch.inf


@needs_gpu
def test_the_papers_recipe_trains_on_a_gpu_as_on_the_cpu(pose):
    problem = pose(*RICCATI)[0]
    options = Options("ses", restarts=2, ses=SesRecipe(fit_epochs=20, prune_epochs=0, tune_epochs=5, precision=64))
    here, there = (train_restarts(problem, options, range(2), Trainer(name), Deadline()) for name in ("cpu", "cuda"))
    assert [c.misfit for c in there] == pytest.approx([c.misfit for c in here], rel=1e-3)
