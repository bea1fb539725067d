import contextlib
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ses_ray.problem import ProblemError, describe, parse_spec

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)
PIECES = [
    *"xytuked0129.,;+-*/^=()[]{}'_|! ∂²√πθΔ\\",
    *("sin", "exp", "log", "diff", "D", "Eq", r"\frac", "dy/dx", "d/dx", "u_x", ".subs", "laplacian", "y(0)", "1e9"),
]
formulas = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
values = st.recursive(
    formulas | st.none() | st.booleans() | st.floats() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(formulas, inner, max_size=2),
    max_leaves=4,
)

PAST_THE_LIMITS = r"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from ses_ray.problem import ProblemError, parse_spec, read_suites

equations = [
    "x = 9^9^9^9", "x = " + "(" * 5000 + "1" + ")" * 5000, "x = 1e999999999", "x = " + "9" * 5000, "x = 99999!",
    "x = exp(exp(exp(99)))", "x = (2x)^(10^9)", "x = exp(10^9 log(3))", "x = 2" + "^x" * 5000, "x" + "+x" * 10**6,
    "x = 2^(10^12 + x)", "x = sqrt(10^999 + 7)", "x = besselj(10^9, 2)", "x = sin(10^900)",
    "x = " + "sin " * 3000 + "x", "y" + "'" * 5000, "diff(y, x, 10^9)", "d^999y/dx^999",
    "y' = diff(tan(tan(tan(x))), x, 16)",
    "y' = (x^9999).subs(x, 10^999)", "y' = x" + ".subs(x, sin(x) + cos(x))" * 99, "x = " + "10^999*" * 2000 + "1",
]
specs = [{"equations": text} for text in equations] + [
    {"equations": "x = a", "sweep": dict.fromkeys("abcd", "1..1000")},
    {"equations": "u = 1", "unknowns": f"u({', '.join(f'x{i}' for i in range(500))})"},
    {"equations": "x = a30", "parameters": {"a0": 9} | {f"a{i + 1}": f"a{i}*a{i}" for i in range(30)}},
    {"equations": "x = a30", "parameters": {"a0": 9} | {f"a{i + 1}": f"sin(a{i}) + cos(a{i})" for i in range(30)}},
]
for spec in specs:
    print(str(spec)[:60], flush=True)
    try:
        parse_spec(read_suites(spec)[0])
    except ProblemError as error:
        assert "limit" in str(error) and len(str(error)) < 400, error
    else:
        raise AssertionError("accepted")
"""


def test_input_past_the_limits_is_refused_under_a_cap_on_memory_and_time():
    run = subprocess.run([sys.executable, "-c", PAST_THE_LIMITS], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-70:] + run.stderr[-500:]


def outcome(spec):
    with contextlib.suppress(ProblemError):
        return describe(parse_spec(spec))
    return "problem refused"


@SEEDED
@given(formulas, st.sampled_from([{}, {"unknowns": "y(x)"}, {"unknowns": "u(x, t)", "parameters": "k=2"}]))
def test_any_formula_is_read_or_refused(text, context):
    assert outcome({"equations": text, **context}).startswith("problem")


@SEEDED
@given(st.sampled_from(["unknowns", "domain", "parameters", "conditions", "ansatz", "reference", "tags"]), values)
def test_any_shape_of_field_is_read_or_refused(field, value):
    assert outcome({"equations": "y' = y", field: value}).startswith("problem")


def test_text_is_never_run(tmp_path):
    with pytest.raises(ProblemError):
        parse_spec({"equations": f"x = open('{tmp_path}/made', 'w')"})
    assert not list(tmp_path.iterdir())
