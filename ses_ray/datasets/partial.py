"""Families of partial differential equations, each with the classical conditions that make it well posed."""

from __future__ import annotations

import sympy as sp

from ses_ray.datasets.draft import Draft, family, t, x, y, z
from ses_ray.datasets.draw import EASY, HARD, Draw


def _modes(draw: Draw, box: dict, insulated: bool) -> list[tuple[sp.Expr, sp.Expr]]:
    """Eigenfunctions of the Laplacian on the box, with their eigenvalues: one if easy, else two."""
    count, wave = 1 + (draw.level > EASY), sp.cos if insulated else sp.sin
    numbers = [[n * sp.pi / length for n in draw.distinct(count, 1, 4)] for _, length in box.values()]
    return [
        (draw.number(5) * sp.Mul(*(wave(k * v) for k, v in zip(ks, box, strict=True))), sum(k**2 for k in ks))
        for ks in zip(*numbers, strict=True)
    ]


def _space(draw: Draw) -> dict:
    return {variable: (0, draw.pick(1, 2, sp.pi)) for variable in (x, y)[: 1 + (draw.level == HARD)]}


@family("pde", "linear")
def heat(draft: Draft, draw: Draw) -> None:
    """An initial value, and fixed or insulated edges."""
    space, insulated, diffusivity = _space(draw), draw.pick(False, True), draw.positive() / 20
    solution = sum(mode * sp.exp(-diffusivity * value * t) for mode, value in _modes(draw, space, insulated))
    u = draft.function("u", solution, space | {t: (0, 1)})
    draft.equation(u(t), diffusivity * sum(u(v, v) for v in space))
    u.start(t)
    u.edges(*space, slope=insulated)


@family("pde", "linear")
def wave(draft: Draft, draw: Draw) -> None:
    """An initial value and velocity, and fixed or free edges."""
    space, free, speed = _space(draw), draw.pick(False, True), draw.positive(2)
    terms = [mode * draw.pick(sp.cos, sp.sin)(speed * sp.sqrt(value) * t) for mode, value in _modes(draw, space, free)]
    u = draft.function("u", sum(terms), space | {t: (0, 1)})
    draft.equation(u(t, t), speed**2 * sum(u(v, v) for v in space))
    u.start(t, 2)
    u.edges(*space, slope=free)


@family("pde", "linear")
def poisson(draft: Draft, draw: Draw) -> None:
    """Dirichlet data, and a reaction term of the sign that keeps the maximum principle."""
    space = (x, y, z)[: 2 + (draw.level == HARD)]
    solution = draw.number(5) * draw.shape(x) * draw.shape(y) + draw.number(5) * draw.shape(space[-1])
    u = draft.function("u", solution, dict.fromkeys(space, (0, 1)))
    draft.equation(sum(u(v, v) for v in space) - draw.pick(0, draw.positive()) * u())
    u.edges(*space)


@family("pde", "linear")
def transport(draft: Draft, draw: Draw) -> None:
    """An initial value, and data where the flow comes in."""
    speed, decay = draw.positive(2), draw.positive(2) if draw.level > EASY else 0
    solution = draw.number(5) * sp.exp(-decay * t) * draw.shape(x + speed * t)
    u = draft.function("u", solution, {x: (0, 1), t: (0, sp.S.Half)})
    draft.equation(u(t) - speed * u(x) + decay * u(), 0)
    draft.condition(u(t=0), u(x=1))


@family("pde", "linear")
def spreading_pulse(draft: Draft, draw: Draw) -> None:
    """A heat kernel that drifts unless easy, with an initial value and Dirichlet data."""
    space = dict.fromkeys((x, y)[: 1 + (draw.level == HARD)], (-4, 4))
    diffusivity, drift = draw.positive(2) / 4, draw.number(1) if draw.level > EASY else 0
    spread = draw.positive(2) + 4 * diffusivity * t
    distance = sum((v - drift * t if v == x else v) ** 2 for v in space)
    solution = draw.positive(5) * sp.exp(-distance / spread) / sp.sqrt(spread) ** len(space)
    u = draft.function("u", solution, space | {t: (0, 1)})
    draft.equation(u(t) + drift * u(x), diffusivity * sum(u(v, v) for v in space))
    u.start(t)
    u.edges(*space)


@family("pde", "nonlinear")
def travelling_wave(draft: Draft, draw: Draw) -> None:
    """Burgers' shock, then the KdV soliton, then Fisher's front, with an initial value and Dirichlet data."""
    k, a, b = draw.positive(2), draw.positive(2), draw.positive(2)
    solution = (
        b - a * k * sp.tanh(k * (x - b * t)),
        3 * a * k**2 / b * sp.sech(k * (x - a * k**2 * t) / 2) ** 2,
        b / (1 + sp.exp(k * x - 5 * a * k**2 * t / 4)) ** 2,
    )[draw.level]
    u = draft.function("u", solution, {x: (-5, 5), t: (0, 1)})
    sides = (
        (u(t) + u() * u(x), a * u(x, x) / 2),
        (u(t) + b * u() * u(x) + a * u(x, x, x), 0),
        (u(t), a * u(x, x) / 4 + 3 * a * k**2 * u() * (1 - u() / b) / 2),
    )
    draft.equation(*sides[draw.level])
    u.start(t)
    u.edges(x)
    if u(x, x, x) in sides[draw.level][0].free_symbols:
        draft.condition(u(x, x=5))


@family("pde", "nonlinear")
def reaction_diffusion(draft: Draft, draw: Draw) -> None:
    """Semilinear and parabolic, with a manufactured forcing, an initial value and Dirichlet data."""
    u = draft.function("u", draw.number(2) * draw.shape(x) * draw.shape(t), {x: (0, 1), t: (0, 1)})
    term = draw.up_to_level((u() ** 2, u() ** 3), (u() ** 3, u() * u(x)), (u() * u(x), sp.sin(u())))
    draft.equation(u(t) - draw.positive(2) * u(x, x) + draw.positive() * term)
    u.start(t)
    u.edges(x)


@family("pde", "system", "linear")
def acoustics(draft: Draft, draw: Draw) -> None:
    """Two characteristics, so both initial values and one condition at each end."""
    speed, impedance, box = draw.positive(2), draw.positive(), {x: (0, 1), t: (0, sp.S.Half)}
    leftward = draw.number() * draw.shape(x + speed * t)
    rightward = draw.number() * sp.sin(draw.positive() * (x - speed * t))
    p = draft.function("p", impedance * (rightward - leftward), box)
    v = draft.function("v", rightward + leftward, box)
    draft.equation(p(t) + speed * impedance * v(x), 0)
    draft.equation(v(t) + speed / impedance * p(x), 0)
    draft.condition(p(t=0), v(t=0), p(x=0), p(x=1))


@family("pde", "system", "nonlinear")
def coupled_reactions(draft: Draft, draw: Draw) -> None:
    """Two diffusing species, with a manufactured forcing, initial values and Dirichlet data."""
    box = {x: (0, 1), t: (0, 1)}
    u, v = (draft.function(name, draw.number(2) * draw.shape(x) * sp.exp(-draw.positive(2) * t), box) for name in "uv")
    for field in (u, v):
        draft.equation(field(t) - draw.positive(2) * field(x, x) + draw.number() * u() * v())
        field.start(t)
        field.edges(x)
