import gc
import json
import os
import random
import warnings

import mpmath
import numpy as np
import pytest
import sympy as sp
import torch

import ses_ray
from ses_ray.options import Options
from ses_ray.results.journal import Record
from ses_ray.results.output import open_output
from ses_ray.solver.task import Task
from ses_ray.solver.worker import Worker


def test_every_public_name_loads():
    assert all(getattr(ses_ray, name) is not None for name in ses_ray.__all__)
    assert not hasattr(ses_ray, "solv")


def test_solve_answers_in_the_callers_own_symbols():
    t, f = sp.Symbol("t", positive=True), sp.Function("f")
    equation = sp.Eq(f(t).diff(t), -2 * f(t))
    best = ses_ray.solve(equation, ics={f(0): 3}, domain={t: (0, 1)}).best
    assert best.status == "exact"
    assert best.sympy() == 3 * sp.exp(-2 * t)
    assert ses_ray.solve(equation, ics={f(0): 3}, domain={t: (0, 1)}, verify=best.sympy()).best.status == "exact"


def test_a_problem_of_a_suite_may_be_given_whole():
    found = ses_ray.solve({"name": "pair", "equations": ["x + y = 3", "x - y = 1"], "reference": {"x": 2, "y": 1}})
    assert found.best.solution == {"x": 2, "y": 1}
    assert found.to_pandas().loc[0, ["problem", "error"]].tolist() == ["pair", 0.0]
    with pytest.raises(ses_ray.OptionError, match="x, y"):
        found.best.sympy()


def test_solve_leaves_global_state_as_it_was():
    def state():
        generators = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
        modes = torch.get_num_threads(), torch.get_default_dtype(), torch.is_grad_enabled(), np.geterr()
        return generators, modes, dict(os.environ), gc.get_threshold(), mpmath.mp.prec, list(warnings.filters)

    ses_ray.solve("x = 1")  # importing torch's and SciPy's parts changes some of these
    before = state()
    assert ses_ray.solve("y' = 1 - y^2", "y(0) = 0", domain="t=-2..2").best.status == "exact"
    assert state() == before


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"budgte": 1}, "Did you mean 'budget'"),
        ({"unknown": "x"}, "Did you mean 'unknowns'"),
        ({"restarts": 1.5}, "whole number"),
        ({"budget": "long"}, "positive number"),
        ({"sweep": {"k": [1, 2]}}, "several problems"),
        ({"operators": [ses_ray.Operator(sp.Symbol("z") ** 2, "mine")]}, "in ses_ray.Z alone"),
        ({"operators": [ses_ray.Operator(sp.zeta(ses_ray.Z), "mine")]}, "cannot evaluate"),
    ],
)
def test_bad_keywords_are_named(keywords, said):
    with pytest.raises(ValueError, match=said):
        ses_ray.solve("x = 1", **keywords)


def test_a_restart_is_replayed_from_its_row(tmp_path):
    spec = {"name": "p", "equations": "y' = 1 - y^2", "conditions": "y(0) = 0", "domain": {"t": [-2, 2]}}
    epochs = {"ses_fit_epochs": 20, "ses_prune_epochs": 0, "ses_tune_epochs": 0}
    options = Options.from_keywords(method="ses", restarts=3, seed=7, **epochs)
    threads = torch.get_num_threads()
    rows = Worker(options).solve(Task(spec))
    torch.set_num_threads(threads)
    with open_output(tmp_path, [spec], options) as output:
        output.add([Record(*output.specs, (0, 3), 0, float("inf"), "approximate", None, json.dumps(rows))])
        output.finish()
    trained = ses_ray.load(tmp_path, restarts=True).solution
    assert trained.nunique() == 3
    assert [row["solution"] for row in ses_ray.replay(tmp_path, "p", 2).restarts] == [trained[2]]
    with pytest.raises(ses_ray.OptionError, match="from 0 to 2"):
        ses_ray.replay(tmp_path, "p", 3)
