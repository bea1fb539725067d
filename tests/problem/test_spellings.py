"""Model-written spellings. What each should mean is stated in Python and evaluated by SymPy alone."""

import pytest
import sympy as sp

from ses_ray.problem import ProblemError, parse_spec

x, t, z = sp.symbols("x t z", real=True)
ODE = {"unknowns": "y(x)", "parameters": {"k": 3, "omega": 5, "d": 7, "k_1": 11}}
MOTION = {"unknowns": "x(t), theta(t)", "parameters": {"m": 3, "lambda": 5}}
PDE = {"unknowns": "u(x, z, t)", "parameters": {"D": 3, "nu": 5}}

# Generic functions stand in for the unknowns, so two different readings give two different values.
Y, X, THETA = sp.exp(x / 3) + x**5 + 2, sp.sin(t) + t**4, sp.exp(t / 2) + t**3
U = sp.exp(x * t / 3 + z / 2) + x**3 * z**4 + t**3
STAND_INS = {"y": Y, "x": X, "theta": THETA, "u": U}
Y1, Y2, Y4 = Y.diff(x), Y.diff(x, 2), Y.diff(x, 4)
UT, UX, UXX, LAPLACIAN = U.diff(t), U.diff(x), U.diff(x, 2), U.diff(x, 2) + U.diff(z, 2)

READ = [
    *[(ODE, text, Y1 - Y) for text in (
        "y' = y", "y'(x) = y(x)", "y′ = y", "y’ = y", "y´ = y", "dy/dx = y", "dy / dx = y", "d y/d x = y",
        "dy(x)/dx = y(x)", "dy/dx(x) = y", "d/dx y = y", "d/dx(y) = y", "d/dx [y(x)] = y", "(d/dx) y = y",
        "d(y)/dx = y", "y_x = y", "diff(y, x) = y", "diff(y(x), x) == y(x)", "diff(y) = y",
        "Derivative(y(x), x) - y(x)",
        "y(x).diff(x) - y(x)", "Eq(y(x).diff(x), y(x))", "sp.Eq(y.diff(x), y)", "y'[x] == y[x]", "D[y[x], x] == y[x]",
        "Derivative[1][y][x] == y[x]", r"\frac{dy}{dx} = y", r"$\frac{d}{dx} y = y$", r"y^\prime = y",
        r"\dfrac{\mathrm{d}y}{\mathrm{d}x} &= y", r"\[ y^{\prime}(x) = y(x) \]", "ｙ' ＝ ｙ", "y'\u00a0−\u00a0y = 0",
        "y(x)' = y(x)", "D(y)(x) = y(x)",
    )],
    *[(ODE, text, Y2 + 25 * Y) for text in (
        "y'' + omega^2 y = 0", "y″ + ω²y = 0", 'y" + omega**2*y', "d^2y/dx^2 + ω^2y = 0", "d²y/dx² = −ω²·y",
        "d2y/dx2 + 25y", "d^2 y / dx^2 = -25 y", "d^2/dx^2 (y) + 25 y", "d/dx(dy/dx) + 25y", "diff(y, x, 2) + 25*y",
        "diff(y, x, x) + 25*y", "y(x).diff(x, 2) + 25*y(x)", "Derivative(y(x), (x, 2)) + 25*y(x)",
        r"D[y[x], {x, 2}] + \[Omega]^2 y[x] == 0", r"\frac{d^2y}{dx^2} + \omega^2 y = 0", "y' ' + 25 × y",
        r"\frac{d^{2} y}{d x^{2}} + \omega^{2} y = 0", "(y')' + 25y", "y_{xx} + 25y", "d**2y/dx**2 + 25y",
    )],
    (ODE, "y^{(4)} = y", Y4 - Y),
    (ODE, "y⁽⁴⁾ = y", Y4 - Y),
    (ODE, "y'''' = y**(4)", Y4 - Y**4),
    (ODE, "2yy' = 2x", 2 * Y * Y1 - 2 * x),
    (ODE, "x^2y'' + xy' = k y", x**2 * Y2 + x * Y1 - 3 * Y),
    (ODE, "y' = kxy^2", Y1 - 3 * x * Y**2),
    (ODE, "y'^2 = -y^2", Y1**2 + Y**2),
    (ODE, "y' = y(1 - y)", Y1 - Y * (1 - Y)),
    (ODE, "y' = ky(1 - y/k)^2", Y1 - 3 * Y * (1 - Y / 3) ** 2),
    (ODE, "y' = x(x + 1)^2", Y1 - x * (x + 1) ** 2),
    (ODE, "y' = y (x + 1)", Y1 - Y * (x + 1)),
    (ODE, "y' = y(x)(x + 1)", Y1 - Y * (x + 1)),
    (ODE, "y' = y[1 - x]", Y1 - Y.subs(x, 1 - x)),
    (ODE, "(1 + x)(1 - x)y' = 1", (1 - x**2) * Y1 - 1),
    (ODE, "dy/dx = dxy - d", Y1 - 7 * x * Y + 7),
    (ODE, "xdy/dx = y/d", x * Y1 - Y / 7),
    (ODE, "2dy/dx y = 1", 2 * Y1 * Y - 1),
    (ODE, "(dy/dx)^2 = 1/(dy/dx)", Y1**2 - 1 / Y1),
    (ODE, "d/dx(x y') = d(y^2)/dx", Y1 + x * Y2 - 2 * Y * Y1),
    (ODE, "d^2y/dx^2 dy/dx = 1", Y2 * Y1 - 1),
    (ODE, "(xy)' = 1", Y + x * Y1 - 1),
    (ODE, "y' = e^(2x) + e^-x + e^{3x}", Y1 - sp.exp(2 * x) - sp.exp(-x) - sp.exp(3 * x)),
    (ODE, "y' = xe^x(1 + x) + 2e^x y", Y1 - x * sp.exp(x) * (1 + x) - 2 * sp.exp(x) * Y),
    (ODE, "y' = e²ˣ + E^x + e^xsin(x)", Y1 - sp.exp(2 * x) - sp.exp(x) * (1 + sp.sin(x))),
    (ODE, "y' = e^-x^2 + 2^3^2", Y1 - sp.exp(-(x**2)) - 512),
    (ODE, "2E+11y' = 1e-3 + .5 + 2.x + 1.5*^2", 2 * 10**11 * Y1 - sp.Rational(501, 1000) - 2 * x - 150),
    (ODE, "y' = sin x cos 2x", Y1 - sp.sin(x) * sp.cos(2 * x)),
    (ODE, "y' = sin2x + ycosx", Y1 - sp.sin(2 * x) - Y * sp.cos(x)),
    (ODE, r"y' = \sin^2 x + \cos^{2}(ωx) + \sin \omega x", Y1 - sp.sin(x) ** 2 - sp.cos(5 * x) ** 2 - sp.sin(5 * x)),
    (ODE, "y' = sin(x)^2 + sin x^2", Y1 - sp.sin(x) ** 2 - sp.sin(x**2)),
    (ODE, "y'[x] == Sin[Pi x] + ArcTan[x] + Exp[-x]", Y1 - sp.sin(sp.pi * x) - sp.atan(x) - sp.exp(-x)),
    (ODE, "y' = Log[2, x] + log(x, 3) + Log[x]", Y1 - sp.log(x, 2) - sp.log(x, 3) - sp.log(x)),
    (ODE, r"y' = \log_{10} x + log2(x) + ln|x|", Y1 - sp.log(x, 10) - sp.log(x, 2) - sp.log(x)),
    (ODE, "y' = √x + √(1 + x) + 2π + ½x", Y1 - sp.sqrt(x) - sp.sqrt(1 + x) - 2 * sp.pi - x / 2),
    (ODE, r"y' = \sqrt{1 - x^2} + \sqrt[3]{x} + Sqrt[2] (x + 1)",
     Y1 - sp.sqrt(1 - x**2) - sp.cbrt(x) - sp.sqrt(2) * (x + 1)),
    (ODE, r"y' = \frac{1}{2}x \cdot \left( 1 + y \right) + \frac12", Y1 - x * (1 + Y) / 2 - sp.S.Half),
    (ODE, "y' = 1/2 k y^2 + x^2/3", Y1 - 3 * Y**2 / 2 - x**2 / 3),
    (ODE, "y' = -|y|y + 3! + k₁ + k1 x", Y1 + Y**2 - 17 - 11 * x),
    (ODE, "y' = np.exp(x) + Rational(1, 3) + BesselJ[0, x]", Y1 - sp.exp(x) - sp.Rational(1, 3) - sp.besselj(0, x)),
    (ODE, "y' = 2*-x + x^-2 - -1", Y1 + 2 * x - x**-2 - 1),
    *[(ODE, text, Y1.subs(x, 1) - 2) for text in (
        "y'(1) = 2", "y'[1] == 2", "dy/dx(1) = 2", "dy(1)/dx = 2", "y(x).diff(x).subs(x, 1) = 2", "y' = 2 at x = 1",
        r"\left.\frac{dy}{dx}\right|_{x=1} = 2", "Subs(Derivative(y(x), x), x, 1) = 2", "y_x(1) = 2", "y' (1) = 2",
    )],
    (ODE, "y(k - 2)^2 = 2y'(π)", Y.subs(x, 1) ** 2 - 2 * Y1.subs(x, sp.pi)),
    *[(MOTION, text, 3 * X.diff(t, 2) + 5 * THETA.diff(t)) for text in (
        r"m\ddot{x} + \lambda\dot\theta = 0", "mẍ + λθ̇ = 0", "m x'' = -lambda theta'", "md²x/dt² + λ dθ/dt",
        "m*x_tt + lamda*θ_t", r"m \frac{d^2x}{dt^2} = -\lambda \frac{d\theta}{dt}",
    )],
    *[(PDE, text, UT - 3 * UXX) for text in (
        "u_t = D u_xx", "u_t = Du_{xx}", "∂u/∂t = D ∂²u/∂x²", "du/dt = D*d^2u/dx^2", "∂_t u = D ∂_x^2 u", "uₜ = D uₓₓ",
        r"\frac{\partial u}{\partial t} = D \frac{\partial^2 u}{\partial x^2}", r"\partial_t u = D\partial_{xx} u",
        "D[u[x, z, t], t] == D D[u[x, z, t], {x, 2}]", "u_t(x, z, t) = D(u_x)_x", "∂/∂t u = ∂/∂x (D ∂u/∂x)",
        "Derivative[0, 0, 1][u][x, z, t] == 3 u_x_x", "u_t = D laplacian(u, x)",
    )],
    *[(PDE, text, LAPLACIAN) for text in (
        "laplacian(u) = 0", "∇²u = 0", "Δu = 0", r"\nabla^2 u = 0", r"\Delta u", "Laplacian[u[x, z, t], {x, z}] == 0",
    )],
    (PDE, "u_t + uu_x = νu_xx", UT + U * UX - 5 * UXX),
    (PDE, "u_t + (u^2/2)_x = u_xu_z", UT + U * UX - UX * U.diff(z)),
    (PDE, "∂²u/∂x∂t = d2u/dxdz", UX.diff(t) - UX.diff(z)),
    (PDE, "∂u/∂x ∂u/∂t = u(1 - u)", UX * UT - U * (1 - U)),
    (PDE, "∂u/∂x(0, z, t) = ∂u(x, z, 1)/∂t", UX.subs(x, 0) - UT.subs(t, 1)),
]  # fmt: skip

AMBIGUOUS = [
    (ODE, "y' = 1/2x", "1/(2x)", "(1/2)*x"),
    (ODE, "y' = y/k x", "y/(k x)", "(y/k)*x"),
    (ODE, "y' = 1/x(x + 1)", "1/(x(x + 1))", "(1/x)*(x + 1)"),
    (ODE, "y' = e^2x", "e^(2 x)", "e^(2)*x"),
    (ODE, "y' = e^-kx", "e^(-k x)", "e^(-k)*x"),
    (ODE, "y' = xex", "e^(x)", "e*x"),
    (ODE, "y' = 2^xy", "2^(x y)", "2^(x)*y"),
    (ODE, "y' = x^1/2", "x^(1/2)", "/2"),
    (ODE, "y' = sin x/2", "sin(x/2)", "sin(x)/2"),
    (ODE, "y' = sin x y", "sin(x y)", "sin(x)*y"),
    (ODE, "y' = √2x", "sqrt(2 x)", "sqrt(2)*x"),
    (ODE, "y' = sin^-1(x)", "asin", "1/sin"),
    (ODE, "y^(4) = y", "y^4", "y^{(4)}"),
    (ODE, "y' = y(x + 1)", "y*(x + 1)", "y[x + 1]"),
    (ODE, "y' = y(k - 2)", "y*(k - 2)", "y[k - 2]"),
    (ODE, "y' = k(x) y", "k*x", "k alone"),
    (ODE, "d/dx x y = 1", "d/dx(x y)", "d/dx(x)*y"),
    (ODE, "y'' + E y = 0", "Euler", "unknowns"),
    (PDE, "ut = uxx", "u_t", "u*t"),
    (PDE, "u' = u", "u_x", "u_t"),
]

REFUSED = [
    (ODE, "y' = 0,5 y", "decimals take a point"),
    (ODE, "y' = 1 000", "operator is missing"),
    (ODE, "y' = x2", "'x2' is not declared"),
    (ODE, "y' = sine(x)", "did you mean 'sin'"),
    (ODE, "y' = omgea", "did you mean 'omega'"),
    (ODE, "y' = (x + 1", "column 6"),
    (ODE, "y' = x +", "ends too soon"),
    (ODE, "y' ≥ 0", "inequalities"),
    (ODE, "y' = i y", "unknowns are real"),
    (ODE, "y' = 1/0", "division by 0"),
    (ODE, "y' = (-8)^(1/3)", "negative number"),
    (ODE, "y_t = y", "y depends on x"),
    (ODE, "dy/dt = y", "'t' is not a variable"),
    (ODE, "d^2y/dx = y", "orders above and below"),
    (ODE, "x' = y", "only an unknown function"),
    (ODE, "y(0, 1) = 1", "takes the arguments (x)"),
    (ODE, "y(0) = x", "fixes x"),
    (ODE, "y' = __import__('os')", "column 6"),
    (PDE, "u(t, z, 0) = 1", "another order"),
]


def read(context, text):
    filler = {"y": "y' = 0", "x": "x' = theta'", "u": "u_t = 0"}[context["unknowns"][0]]
    problem = parse_spec(context | {"equations": [filler, text]}).problem
    return problem.relations[1]


@pytest.mark.parametrize(("context", "text", "meaning"), READ, ids=[case[1] for case in READ])
def test_a_spelling_means_what_its_author_meant(context, text, meaning):
    relation = read(context, text)
    residual = relation.residual.xreplace({p.symbol: p.of(STAND_INS[p.unknown.name]) for p in relation.probes})
    point = {x: sp.Rational(3, 7), z: sp.Rational(5, 11), t: sp.Rational(9, 13)}
    assert float(residual.subs(point)) == pytest.approx(float(meaning.subs(point)), rel=1e-14)


@pytest.mark.parametrize(("context", "text", "first", "second"), AMBIGUOUS, ids=[case[1] for case in AMBIGUOUS])
def test_an_ambiguous_spelling_is_refused_with_both_readings(context, text, first, second):
    with pytest.raises(ProblemError, match="ambiguous") as caught:
        read(context, text)
    advice = str(caught.value).partition("write")[2]
    assert first in advice and second in advice


@pytest.mark.parametrize(("context", "text", "message"), REFUSED, ids=[case[1] for case in REFUSED])
def test_a_slip_is_refused_with_its_cause(context, text, message):
    with pytest.raises(ProblemError) as caught:
        read(context, text)
    assert message in str(caught.value)
