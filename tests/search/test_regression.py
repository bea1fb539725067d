import itertools
from threading import current_thread, main_thread

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from sklearn.utils.estimator_checks import parametrize_with_checks

from ses_ray import MorphingRegressor, deadline
from ses_ray.core.builder import network_of
from ses_ray.core.training import Trainer
from ses_ray.problem import parse_solution
from ses_ray.problem.regression import data_problem
from ses_ray.search.regression.noise import looks_like_noise, smoothed
from ses_ray.search.regression.rows import Rows
from ses_ray.search.relevance import most_relevant
from ses_ray.search.rewrites.editing import LONGEST

a, b, c = sp.symbols("a b c")


def table(formula, rows=1200, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.uniform(1, 3, (rows, 3)), columns=["a", "b", "c"])
    values = sp.lambdify([a, b, c], formula)(*frame.to_numpy().T) * np.ones(rows)
    return frame, values + noise * values.std() * rng.normal(size=rows)


@pytest.mark.parametrize(
    "formula",
    [sp.S(7), 3 * a**2 / b, sp.sqrt((a - b) ** 2 + c**2), (a + b) / (1 + a * c), a * sp.cos(b - c) + 2 * c],
    ids=str,
)
def test_an_exact_formula_comes_back_with_its_exact_constants(formula):
    model = MorphingRegressor(restarts=1).fit(*table(formula))
    assert not model.sympy().atoms(sp.Float) or formula.is_number
    fresh, values = table(formula, seed=1)
    assert model.predict(fresh) == pytest.approx(values, rel=1e-10, abs=1e-10)


def test_noise_is_not_fitted_and_the_residual_is_its_level():
    model = MorphingRegressor(restarts=1).fit(*table(2.37e-9 * a * b / c**2, rows=4000, noise=0.05))
    assert float(model.sympy() / (a * b / c**2)) == pytest.approx(2.37e-9, rel=0.01)
    assert model.equations_["residual"][0] == pytest.approx(0.05, rel=0.15)
    assert r"\frac" in model.latex() and "=" not in model.latex()


def test_smoothing_takes_out_most_of_the_noise_and_of_a_rough_formula_s_bias():
    frame, truth = table(a * sp.sin(b) + c, rows=8000)
    _, values = table(a * sp.sin(b) + c, rows=8000, noise=0.3)
    rows, rough = Rows(frame.to_numpy(), values, truth.std()), (frame.a * 0.8 + frame.c).to_numpy()
    clear = smoothed(rows, rough, np.random.default_rng(0))
    assert np.std(clear.values - truth) < np.std(values - truth) / 5
    assert looks_like_noise(rows, (truth - values) / rows.scale)
    assert not looks_like_noise(rows, (rough - values) / rows.scale)


def test_only_the_chosen_operators_appear():
    model = MorphingRegressor(operators=["sin"], budget=1).fit(*table(sp.exp(a) / b))
    for index in range(len(model.equations_)):
        formula = model.sympy(index)
        assert {type(call) for call in formula.atoms(sp.Function)} <= {sp.sin}
        assert all(power.exp.is_Integer and power.exp > 0 for power in formula.atoms(sp.Pow) if not power.is_number)


@pytest.mark.parametrize("formula", [2 * a * b, -3 * a**3 * b / c**2])
def test_morphing_alone_recovers_a_product(formula):
    model = MorphingRegressor(method="morphing", restarts=1).fit(*table(formula))
    assert model.sympy() == formula


def test_the_longest_formula_that_a_search_keeps_can_be_read_back():
    frame, values = table(a)
    problem = data_problem(frame.to_numpy(), values, ["first_column", "second_column", "third_column"])
    rng = np.random.default_rng(0)
    waves = [rng.normal() * sp.sin(rng.normal(size=3) @ problem.variables) for _ in range(LONGEST // 13)]
    assert len(parse_solution(str(sp.Add(*waves)), problem)["y"].args) == len(waves)


def test_training_in_chunks_is_least_squares_on_all_rows():
    frame, values = table(a + 2 * b, rows=200_000, noise=1)
    rows, start = Rows(frame.to_numpy(copy=True), values, 1.0), network_of([1.0 * a + 1.0 * b], [a, b, c])
    assert len(rows.parts(start)) > 1
    (fit,) = Trainer().fit([start], rows.parts(start))
    weights, (squares,), *_ = np.linalg.lstsq(frame[["a", "b"]], values)
    assert sorted(fit.network.trainable()) == pytest.approx(weights)
    assert fit.loss == pytest.approx(squares / len(values))


def test_relevance_finds_columns_that_largely_cancel():
    u, v = np.random.default_rng(0).uniform(1, 3, (2, 60))
    powers = [(i, j) for i in range(-4, 5) for j in range(-4, 5)]
    found = most_relevant(np.array([u**i * v**j for i, j in powers]), (u - v) ** 2, np.abs(powers).sum(1), 8)
    assert {(2, 0), (1, 1), (0, 2)} <= {powers[place] for place in found}


@parametrize_with_checks([MorphingRegressor(budget=0.3)])
def test_scikit_learn_checks(estimator, check, monkeypatch):
    ticks = itertools.count()  # two fits must agree, so time passes only when the search looks at the clock
    monkeypatch.setattr(deadline, "now", lambda: next(ticks) / 1000 if current_thread() is main_thread() else 0)
    check(estimator)
