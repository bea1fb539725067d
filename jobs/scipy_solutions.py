"""SciPy's solutions of approximate.yaml. The problems are restated here, so that nothing of ses-ray is involved."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.fft import dstn, idstn
from scipy.integrate import solve_bvp, solve_ivp

Sampled = tuple[list[np.ndarray], np.ndarray]
"""A grid's coordinates, one array for each variable, and the values `[unknown, point]` on it."""
_POINTS = 1001
_CELLS = 1024


def initial_value(slope: Callable, start: list[float], end: float, unknowns: int = 1) -> Sampled:
    t = np.linspace(1e-9, end, _POINTS)  # just off 0, where some of the equations are singular
    result = solve_ivp(lambda t, y: slope(t, *y), (t[0], end), start, "DOP853", t, rtol=1e-12, atol=1e-13)
    assert result.success, result.message
    return [t], result.y[:unknowns]


def boundary_value(slope: Callable, ends: Callable, order: int, end: float) -> Sampled:
    x = np.linspace(0, end, _POINTS)
    line = np.array([x, np.ones_like(x), np.zeros_like(x)][:order])
    result = solve_bvp(lambda _, y: np.array(slope(*y)), ends, x, line, tol=1e-9, max_nodes=10**5)
    assert result.success, result.message
    return [x], result.sol(x)[:1]


def poisson(source: Callable) -> Sampled:
    """Five-point differences on the unit square with zero edges, by sine transform: good to about 1e-5."""
    inner = np.arange(1, _CELLS) / _CELLS
    x, y = np.meshgrid(inner, inner, indexing="ij")
    eigenvalues = (2 * _CELLS * np.sin(np.pi * inner / 2)) ** 2
    u = idstn(dstn(source(x, y), type=1) / np.add.outer(eigenvalues, eigenvalues), type=1)
    x, y, u = (values[3::8, 3::8].ravel() for values in (x, y, u))
    return [x, y], u[None]


def gaussians(*centres: tuple[float, float]) -> Sampled:
    return poisson(lambda x, y: sum(np.exp(-50 * ((x - a) ** 2 + (y - b) ** 2)) for a, b in centres))


def _wall_and_stream(wall: np.ndarray, stream: np.ndarray) -> list[float]:
    return [wall[0], wall[1], stream[1] - 1]


SOLUTIONS: dict[str, Callable[[], Sampled]] = {
    "pendulum": partial(initial_value, lambda t, x, v: [v, -np.sin(x)], [1, 0], 10),
    "damped-pendulum": partial(initial_value, lambda t, x, v: [v, -v / 2 - np.sin(x)], [2, 0], 10),
    "van-der-pol": partial(initial_value, lambda t, x, v: [v, (1 - x**2) * v - x], [2, 0], 7),
    "duffing": partial(initial_value, lambda t, x, v: [v, -x - x**3], [1, 0], 10),
    "mathieu": partial(initial_value, lambda t, y, v: [v, (np.cos(2 * t) - 2) * y], [1, 0], 2 * np.pi),
    "abel": partial(initial_value, lambda t, y: [t - y**3], [1], 4),
    "lane-emden-three": partial(initial_value, lambda r, y, v: [v, -2 * v / r - y**3], [1, 0], 6.8),
    "isothermal-sphere": partial(initial_value, lambda r, y, v: [v, np.exp(-y) - 2 * v / r], [0, 0], 10),
    "blasius": partial(boundary_value, lambda f, g, h: [g, h, -f * h / 2], _wall_and_stream, 3, 10),
    "hiemenz": partial(boundary_value, lambda f, g, h: [g, h, g**2 - 1 - f * h], _wall_and_stream, 3, 6),
    "troesch": partial(boundary_value, lambda y, v: [v, 3 * np.sinh(3 * y)], lambda a, b: [a[0], b[0] - 1], 2, 1),
    "radiating-fin": partial(boundary_value, lambda y, v: [v, 4 * y**4], lambda a, b: [a[0] - 1, b[1]], 2, 1),
    "lotka-volterra": partial(initial_value, lambda t, x, y: [x - x * y, x * y - y], [2, 1], 7, 2),
    "sir-epidemic": partial(initial_value, lambda t, s, i: [-0.3 * s * i, 0.3 * s * i - 0.1 * i], [0.99, 0.01], 80, 2),
    "torsion-of-a-square-bar": partial(poisson, lambda x, y: np.full_like(x, 2)),
    "poisson-two-gaussians": partial(gaussians, (0.3, 0.8), (0.7, 0.2)),
    "poisson-three-gaussians": partial(gaussians, (0.3, 0.8), (0.7, 0.8), (0.5, 0.2)),
    "poisson-four-gaussians": partial(gaussians, (0.3, 0.8), (0.7, 0.2), (0.5, 0.2), (0.4, 0.6)),
}
