import pickle

import matplotlib
import numpy as np
import pytest
import sympy as sp
import torch

import ses_ray
from ses_ray.differentiable import tensor_function
from ses_ray.problem import parse_solution, parse_spec
from ses_ray.problem.model import Problem, Unknown
from ses_ray.problem.regression import data_problem
from ses_ray.results.measures import latex
from ses_ray.results.views import views


@pytest.fixture(scope="module")
def heat(run):
    return ses_ray.candidates(run, "heat").best


def test_sympy_uses_plain_symbols(heat):
    x, t = sp.symbols("x t")
    assert heat.sympy() == heat.solution["u"] == 3 * sp.exp(-(sp.pi**2) * t / 10) * sp.sin(sp.pi * x)
    assert pickle.loads(pickle.dumps(heat)).solution == heat.solution


def test_functions_broadcast_in_the_declared_order(heat):
    x, t = np.linspace(0, 1, 5)[:, None], np.linspace(0, 1, 3)
    expected = 3 * np.exp(-(np.pi**2) * t / 10) * np.sin(np.pi * x)
    np.testing.assert_allclose(heat.numpy()(x, t), expected)
    np.testing.assert_allclose(heat.torch()(torch.tensor(x), torch.tensor(t)), expected)
    assert heat.numpy()(0.5, 0) == pytest.approx(3)
    assert heat.torch()(torch.ones(2), 0).dtype == torch.float32
    with pytest.raises(TypeError, match=r"u takes \(x, t\)"):
        heat.numpy()(x)


def test_constants_are_functions_of_nothing(run):
    roots = ses_ray.candidates(run, "roots")
    assert [root.numpy()() for root in roots] == pytest.approx([2**0.5, -(2**0.5)])
    assert roots.best.torch()().item() == pytest.approx(2**0.5, abs=1e-15)
    assert [root.found_by for root in roots] == [2, 1]


def test_autograd_passes_through_special_functions():
    x = sp.Symbol("x", real=True)
    function = tensor_function([x], sp.besselj(sp.S.Half, 2 * x) * sp.airyai(x) + sp.LambertW(-x / 9, -1) + sp.erf(x))
    points = torch.tensor([0.3, 1.1], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(function, points)
    assert torch.autograd.gradgradcheck(function, points)


def test_a_failed_row_says_why_it_has_no_expression(run, hostile):
    failed = ses_ray.candidates(run, hostile).best
    assert (failed.status, failed.solution, failed._repr_latex_()) == ("failed", {}, None)
    with pytest.raises(ValueError, match="Nothing usable"):
        failed.sympy()


def test_jupyter_typesets_a_candidate_and_the_list(run, heat):
    assert r"\sin{\left(\pi x \right)}" in heat._repr_latex_()
    assert ses_ray.candidates(run, "roots")._repr_latex_().count(r"\sqrt{2}") == 2


def test_words_are_typeset_as_written():
    variables = sp.symbols("xabs air_speed theta x1", real=True)
    problem = Problem((Unknown("lambda", variables),), dict.fromkeys(variables, (0, 1)))
    expected = r"\lambda = \,\mathrm{air\_speed} \theta x_{1} \,\mathrm{xabs}"
    assert latex(problem, {"lambda": sp.Mul(*variables)}) == expected


def test_a_plot_shows_the_solution_and_its_residual(run, heat):
    matplotlib.use("agg")
    solution, residual = ses_ray.candidates(run, "decay[k=1]")[1].plot().axes
    t, y = solution.lines[0].get_data()
    np.testing.assert_allclose(y, 1 - t, atol=1e-12)
    np.testing.assert_allclose(residual.lines[0].get_ydata(), -t, atol=1e-12)
    picture = heat.plot().axes[0].images[0].get_array()
    assert picture[0, 20] > picture[-1, 20] > picture[0, 0]


def test_more_than_two_variables_are_cut_through_the_middle():
    domain = {"x": [0, 1], "y": [0, 1], "z": [2, 6]}
    problem = parse_spec({"unknowns": ["u(x, y, z)"], "domain": domain, "equations": ["u_z = 1"]}).problem
    solution, residual = views(problem, parse_solution("z", problem))
    assert solution.title == "u(x, y, z) at z = 4"
    assert (solution.values == 4).all()
    assert not residual.values.any()


def test_data_are_drawn_with_the_fit_and_as_what_it_leaves():
    x = np.linspace(0, 1, 1000)
    problem = data_problem(x[:, None], 2 * x + 1, ["x"])
    fit, residual = views(problem, parse_solution("2*x", problem))
    np.testing.assert_allclose(fit.dots[1], 2 * fit.dots[0] + 1)
    np.testing.assert_allclose(residual.dots[1], np.ones(300))
