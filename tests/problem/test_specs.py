import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp

from ses_ray.problem import ProblemError, describe, parse_spec, read_suites
from ses_ray.problem.printing import signature

JOBS = Path(__file__).parents[2] / "jobs"
x, t = sp.symbols("x t", real=True)


def read(equations, **fields):
    return parse_spec({"equations": equations, **fields})


@pytest.mark.parametrize("suite", ["paper", "traps", "field", "literature"])
def test_a_suite_loads_and_known_solutions_satisfy_the_problems_as_read(suite):
    entries = [parse_spec(spec) for spec in read_suites(JOBS / f"{suite}.yaml")]
    for entry in entries[:: 1 + len(entries) // 20]:
        if entry.reference is None:
            continue
        point = {v: (low + (high - low) * 3 / 7).evalf(40) for v, (low, high) in entry.problem.domain.items()}
        for relation in entry.problem.relations:
            values = {probe.symbol: probe.of(entry.reference[probe.unknown.name]) for probe in relation.probes}
            assert abs(relation.residual.xreplace(values).xreplace(point).evalf(30)) < 1e-20, relation.text


@pytest.mark.parametrize(
    ("equations", "fields", "unknowns"),
    [
        ("x^2 = 2", {}, "x"),
        ("xy = 6; x + y = 5", {}, "x y"),
        ("x(x + 1) = 6", {"domain": "0..5"}, "x"),
        ("2*price = 10", {}, "price"),
        ("y^2 = x", {"domain": "x=1..2"}, "y(x)"),
        ("x + y = 3, x - y = 1", {"domain": "x=0..5"}, "x y"),
        ("2yy' = 1; y(1) = 1", {}, "y(x)"),
        ("y' = t y", {}, "y(t)"),
        ("y' = y", {"domain": {"s": [0, 2]}}, "y(s)"),
        ("x' = y; y' = -x", {}, "x(t) y(t)"),
        ("vel' = -vel; vel(0) = 1", {"unknowns": "vel"}, "vel(x)"),
        ("dN/dt = rN(1 - N/K)", {"parameters": "r=1, K=10"}, "N(t)"),
        ("u_t = u_xx; u(0, x) = sin(pi x)", {}, "u(t, x)"),
        ("u_t + uu_x = 0", {}, "u(x, t)"),
        ("Δu = 0; u(x, 0) = x; u(0, y) = y", {}, "u(x, y)"),
        ("∇²u = 0", {"domain": "0 < x < 1, 0 ≤ y ≤ 2"}, "u(x, y)"),
        ("{D[u[x,t],t] == D[u[x,t],{x,2}], u[x,0] == Sin[x]}", {}, "u(x, t)"),
        ("ψ'' + Eψ = 0; ψ(0) = ψ(1) = 0", {"domain": ["x=0..1", "E=1..20"]}, "psi(x) E"),
        ("y' = k y; y(0) = 1; y(1) = 2", {}, "y(x) k"),
        ("(k y')' = 1", {"unknowns": "y(x), k"}, "y(x) k"),
        ("EIw'' = 1", {"parameters": "E=2, I=3"}, "w(x)"),
        ("1/r d/dr(r dT/dr) = 1.", {}, "T(r)"),
        ("x_a + x_b = 1; x_a = x_b", {}, "x_a x_b"),
        ("y' = n on", {"domain": {"on": [0, 1]}, "parameters": {"n": 2}, "unknowns": "y(on)"}, "y(on)"),
    ],
)
def test_unknowns_are_inferred(equations, fields, unknowns):
    assert " ".join(map(signature, read(equations, **fields).problem.unknowns)) == unknowns


@pytest.mark.parametrize(
    ("equations", "fields", "message"),
    [
        ("y' = k*y; y(0) = 1", {}, "'k' is not declared"),
        ("y' = z; z = x; y(0) = 0", {}, "'z' is not declared"),
        ("y' = x t", {}, "y(x) or"),
        ("y'' + y = f(x)", {}, "more unknown functions than equations"),
        ("y' = sni(x)", {}, "did you mean 'sin'"),
        ("dydt = -y", {}, "a derivative as"),
        ("u_t = u_xx; ∂u/∂n = 0", {}, "normal derivative"),
        ("floor(x) = 2", {}, "'floor' is not a known function"),
        ("psi'' + E psi = 0", {"domain": "E=1..9"}, "psi(E)"),
        ("∇²u = 0", {"unknowns": "u(r, theta)"}, "Cartesian"),
        ("y' = y", {"domain": "x=1..0"}, "domain: x: a range runs"),
        ("y' = y", {"domain": "x=0..inf"}, "finite"),
        ("y' = y", {"unknowns": "y(time)", "domain": "tiem=0..1"}, "did you mean 'time'"),
        ("y' = y", {"conditions": "y = 1"}, "names no place"),
        ("y' = y", {"conditons": "y(0) = 1"}, "did you mean 'conditions'"),
        ("y' = y", {"Equations": "y' = 1"}, "given twice"),
        ("x = a", {"parameters": "a = b; b = 2a"}, "in terms of itself"),
        ("x = 1", {"unknowns": "x", "parameters": "x = 1"}, "declared twice"),
        ("x = 1", {"unknowns": "x, y"}, "y is in no relation"),
        ("x = 1", {"reference": {"y": "1"}}, "reference: 'y' is not an unknown"),
        ([], {}, "needs equations, data or both"),
    ],
)
def test_what_is_not_plain_is_refused(equations, fields, message):
    with pytest.raises(ProblemError) as caught:
        read(equations, **fields)
    assert message in str(caught.value)


def test_an_error_names_the_problem_the_field_and_the_place():
    with pytest.raises(ProblemError, match=r"^heat: conditions: at column 11 of .*did you mean 'kappa'"):
        read("u_t = u_xx", name="heat", unknowns="u(x, t)", parameters="kappa=1", conditions="u(x, 0) = kapa")


def test_conditions_are_sorted_out_of_the_equations_and_a_chain_gives_one_for_each_side():
    problem = read(["u(0,t) = u(1,t) = 0", "u_t = u_xx + u(0,t)", "u(x,0) = x"]).problem
    assert len(problem.equations) == 1
    assert [(c.probes[0].at, c.right) for c in problem.conditions] == [((0, t), 0), ((1, t), 0), ((x, 0), x)]


def test_a_missing_domain_and_too_few_conditions_are_stated():
    entry = read("y''' = y; y(1) = 0; y(pi) = 1")
    assert entry.problem.domain == {x: (1, sp.pi)}
    assert "no domain is given for x, so [1, pi] is used" in describe(entry)
    assert "too few conditions (2 of 3)" in describe(entry)


def test_numbers_are_exact_and_parameters_may_use_each_other():
    entry = read("x = a", parameters={"a": "2b + 1e-3", "b": 0.1})
    assert entry.problem.equations[0].right == sp.Rational(201, 1000)


@pytest.mark.parametrize(
    ("text", "guard"), [("x/x = x", 1 / x), ("sqrt(x)^2 = -1", sp.sqrt(x)), ("exp(log(x)) = -1", sp.log(x))]
)
def test_what_sympy_would_cancel_is_kept_as_a_guard(text, guard):
    assert read(text).problem.equations[0].guards == (guard,)


def test_an_ansatz_has_free_constants():
    a, b, c = sp.symbols("a b c", real=True)
    assert read("u_t = u_x", ansatz="a*tanh(bx + c t)").problem.ansatz == ({"u": a * sp.tanh(b * x + c * t)},)
    forms = read("x' = y; y' = x", ansatz=[{"x": "a*t"}, "x = a; y = b*t"]).problem.ansatz
    assert forms == ({"x": a * t}, {"x": a, "y": b * t})
    with pytest.raises(ProblemError, match="did you mean 'tanh'"):
        read("y' = y", ansatz="a*tnah(x)")


def test_sympy_objects_are_read_with_ics_as_dsolve_takes_them():
    s, k = sp.symbols("s k")
    f = sp.Function("f")
    ics = {f(0): 1, f(s).diff(s).subs(s, 0): sp.E}
    entry = read(sp.Eq(f(s).diff(s, 2), -k * f(s) + 0.1), ics=ics, domain={s: (0, sp.pi)}, parameters={k: 4})
    assert describe(entry) == describe(read("f'' = 1/10 - 4f; f(0) = 1; f'(0) = e", domain="s=0..pi", parameters="k=4"))


def test_a_sympy_symbol_is_never_taken_for_a_constant_or_a_product():
    e, xy = sp.symbols("e xy")
    assert [unknown.name for unknown in read([e - sp.E, xy - 2]).problem.unknowns] == ["e", "xy"]
    with pytest.raises(ProblemError, match="symbol e is not declared"):
        read(sp.Function("y")(x).diff(x) - e)


def test_an_entry_can_travel():
    entry = read("y' = y; y(0) = 1")
    assert describe(pickle.loads(pickle.dumps(entry))) == describe(entry)


def test_reading_a_suite_loads_no_sympy():
    script = "import sys, ses_ray.problem as p; p.read_suites(sys.argv[1:]); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, JOBS / "paper.yaml"]).returncode == 0
