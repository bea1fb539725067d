"""Families of ordinary differential equations.

An initial-value problem here is smooth along its solution, so that solution is the only one.
"""

from __future__ import annotations

import sympy as sp

from ses_ray.datasets.draft import Draft, family, t, x
from ses_ray.datasets.draw import EASY, HARD, MEDIUM, Draw


@family("ode", "linear")
def constant_coefficients(draft: Draft, draw: Draw) -> None:
    """Initial values. Real, complex and repeated rates, to fourth order; forced unless easy."""
    rate, solution, characteristic = sp.Dummy(), sp.S.Zero, sp.S.One
    for _ in range(1 + (draw.level == HARD)):
        a, b, decay, frequency = draw.number(5), draw.number(5), draw.positive(2), draw.positive(6)
        factor, mode = draw.pick(
            (rate + decay, a),
            ((rate + decay) * (rate + decay - frequency), a + b * sp.exp(frequency * t)),
            ((rate + decay) ** 2, a + b * t),
            ((rate + decay) ** 2 + frequency**2, a * sp.cos(frequency * t) + b * sp.sin(frequency * t)),
        )
        characteristic *= factor
        solution += sp.powsimp(sp.expand_mul(mode * sp.exp(-decay * t)))
    forced = sp.S.Zero if draw.level == EASY else draw.number() * draw.pick(t, t**2, sp.sin(draw.positive() * t))
    y = draft.function("y", solution + forced, {t: (0, draw.pick(1, 2, 3))})
    coefficients = sp.Poly(characteristic, rate).all_coeffs()[::-1]
    left = sum(c * y(*[t] * order) for order, c in enumerate(coefficients))
    draft.equation(left, sum(c * forced.diff(t, order) for order, c in enumerate(coefficients)))
    y.start(t, len(coefficients) - 1)


@family("ode", "linear")
def variable_coefficients(draft: Draft, draw: Draw) -> None:
    """Initial values, with a manufactured forcing."""
    y, order = draft.function("y", draw.function(x), {x: (0, 2)}), draw.up_to_level((1,), (1, 2), (2, 3))
    coefficient = draw.number() * draw.pick(x, x**2, sp.cos(x), 1 / (x + 1))
    draft.equation(y(*[x] * order) + coefficient * y(*[x] * draw.rng.randrange(order)))
    y.start(x, order)


@family("ode", "linear")
def cauchy_euler(draft: Draft, draw: Draw) -> None:
    """Initial values away from the singular point. The exponents are real, then repeated, then complex."""
    a, b, power, gap = draw.number(5), draw.number(5), draw.number(), draw.positive()
    solution, total, product = (
        (a * x**power + b * x ** (power - gap), 2 * power - gap, power * (power - gap)),
        (x**power * (a + b * sp.log(x)), 2 * power, power**2),
        (x**power * (a * sp.cos(gap * sp.log(x)) + b * sp.sin(gap * sp.log(x))), 2 * power, power**2 + gap**2),
    )[draw.level]
    y = draft.function("y", solution, {x: (1, draw.pick(3, 5, 10))})
    draft.equation(x**2 * y(x, x) + (1 - total) * x * y(x) + product * y(), 0)
    y.start(x, 2)


@family("ode", "linear")
def boundary_value(draft: Draft, draw: Draw) -> None:
    """A positive coefficient and outward Robin signs give a maximum principle."""
    y = draft.function("y", draw.function(x), {x: (0, 1)})
    draft.equation(-y(x, x) + draw.positive() * draw.up_to_level((1,), (1, 1 + x), (1 + x**2, sp.exp(x))) * y())
    for end, outward in ((0, -1), (1, 1)):
        value, slope = y(x=end), y(x, x=end)
        draft.condition(draw.up_to_level((value,), (value, slope), (slope, value + outward * draw.positive() * slope)))


@family("ode", "linear", "special")
def special_function(draft: Draft, draw: Draw) -> None:
    """Initial values at a regular point: erf, then Bessel, then Airy functions."""
    size, k, order = draw.number(5), draw.positive(), draw.pick(0, 1)
    shape = (sp.erf(k * x), sp.besselj(order, k * x), sp.airyai(-k * x))[draw.level]
    y = draft.function("y", size * shape, {x: (1, 6) if draw.level == MEDIUM else (0, 2)})
    lefts = (
        y(x, x) + 2 * k**2 * x * y(x),
        x**2 * y(x, x) + x * y(x) + (k**2 * x**2 - order**2) * y(),
        y(x, x) + k**3 * x * y(),
    )
    draft.equation(lefts[draw.level], 0)
    y.start(x, 2)


@family("ode", "linear", "eigen")
def eigenvalue(draft: Draft, draw: Draw) -> None:
    """The bounds lie between neighbouring eigenvalues, and a slope fixes the amplitude."""
    length, drift = draw.positive(), draw.number(1) if draw.level == HARD else 0
    mode = draw.pick(1, 2, 3) - (sp.S.Half if draw.level == MEDIUM else 0)
    low, value, high = ((sp.pi * (mode + step) / length) ** 2 + drift**2 for step in (-sp.S.Half, 0, sp.S.Half))
    y = draft.function("y", draw.number() * sp.exp(-drift * x) * sp.sin(sp.pi * mode * x / length), {x: (0, length)})
    draft.equation(y(x, x) + 2 * drift * y(x) + draft.constant("lambda", value, (low, high)) * y(), 0)
    draft.condition(y(x=0), y(x, x=length) if draw.level == MEDIUM else y(x=length), y(x, x=0))


@family("ode", "nonlinear")
def separable(draft: Draft, draw: Draw) -> None:
    """`y = link(z)` for a positive, increasing `z(x)`."""
    growth = draw.up_to_level((x,), (x**2, x**3), (x + sp.sin(x), sp.log(x + 1), sp.exp(x)))
    z, u = draw.positive() * growth + draw.positive(), sp.Symbol("y")
    solution, slope = draw.up_to_level(
        ((1 / z, -(u**2)), (sp.sqrt(z), 1 / (2 * u)), (sp.log(z), sp.exp(-u))),
        ((1 / (1 + sp.exp(-z)), u * (1 - u)), (sp.atan(z), sp.cos(u) ** 2), (1 / sp.sqrt(z), -(u**3) / 2)),
        ((sp.tanh(z), 1 - u**2), (sp.exp(-sp.exp(-z)), -u * sp.log(u)), (sp.asinh(z), 1 / sp.cosh(u))),
    )
    y = draft.function("y", solution, {x: (0, draw.pick(1, 2))})
    draft.equation(y(x), z.diff(x) * slope)
    y.start(x)


@family("ode", "nonlinear")
def bernoulli(draft: Draft, draw: Draw) -> None:
    """A power of `y` obeys a linear equation, and stays positive."""
    power, rate = draw.up_to_level((2,), (2, 3), (3, 4, -1)), draw.number(2)
    offset = draw.positive() + draw.positive() * draw.up_to_level((0,), (0, x), (x, x**2))
    y = draft.function("y", (offset + draw.positive() * sp.exp(rate * x)) ** sp.Rational(1, 1 - power), {x: (0, 2)})
    draft.equation(y(x), (rate * y() + (offset.diff(x) - rate * offset) * y() ** power) / (1 - power))
    y.start(x)


@family("ode", "nonlinear")
def riccati(draft: Draft, draw: Draw) -> None:
    """A known particular solution, plus a front that has no pole."""
    k, particular = draw.positive(2), draw.number() * draw.up_to_level((1,), (x,), (x**2, sp.sin(x), sp.exp(-x)))
    y = draft.function("y", particular + 2 * k / (1 + draw.positive(5) * sp.exp(-2 * k * x)), {x: (0, 2)})
    right = sp.expand(particular.diff(x) - particular**2 - 2 * k * particular)
    draft.equation(y(x) + y() ** 2 - 2 * (particular + k) * y(), right)
    y.start(x)


@family("ode", "nonlinear")
def forced_oscillator(draft: Draft, draw: Draw) -> None:
    """Initial values, with a manufactured forcing."""
    y = draft.function("y", draw.function(t) / 4, {t: (0, 2)})
    term = draw.up_to_level((y() ** 2, y() ** 3), (y() ** 3, y() * y(t)), (sp.sin(y()), (y() ** 2 - 1) * y(t)))
    draft.equation(y(t, t) + draw.positive() * term)
    y.start(t, 2)


@family("ode", "system", "linear")
def linear_flow(draft: Draft, draw: Draw) -> None:
    """Decaying or spiralling modes, mixed by an integer matrix with an integer inverse."""
    size = 2 + (draw.level == HARD)
    rates = [-draw.positive(2) for _ in range(size)]
    matrix, modes = sp.diag(*rates), sp.Matrix([draw.number() * sp.exp(rate * t) for rate in rates])
    if draw.level > EASY:
        frequency = draw.positive(4)
        matrix[:2, :2] = sp.Matrix([[rates[0], -frequency], [frequency, rates[0]]])
        modes[:2, 0] = modes[0] * sp.Matrix([sp.cos(frequency * t), sp.sin(frequency * t)])
    for row in range(size):
        shear = sp.zeros(size)
        shear[row, (row + 1) % size] = draw.pick(1, -1, 2)
        matrix, modes = (sp.eye(size) + shear) * matrix * (sp.eye(size) - shear), modes + shear * modes
    fields = [draft.function(name, mode, {t: (0, 4)}) for name, mode in zip("xyz", modes, strict=False)]
    for field, right in zip(fields, matrix * sp.Matrix([field() for field in fields]), strict=True):
        draft.equation(field(t), right)
        field.start(t)


@family("ode", "system", "nonlinear")
def nonlinear_flow(draft: Draft, draw: Draw) -> None:
    """Initial values, with quadratic couplings and a manufactured forcing."""
    names = "xyz"[: 2 + (draw.level == HARD)]
    fields = [draft.function(name, draw.number(2) * draw.shape(t), {t: (0, 1)}) for name in names]
    for field, other in zip(fields, fields[1:] + fields[:1], strict=True):
        draft.equation(field(t) + draw.number(2) * other() * draw.pick(field(), other()))
        field.start(t)
