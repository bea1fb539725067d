import itertools
import random

import pytest

from ses_ray.results.ranking import rank
from ses_ray.results.rows import unsolved_row


def row(solution, status="exact", residual=0.0, complexity=1, values=None, **more):
    fingerprint = [values or [random.Random(solution).random(), 1.0]]
    own = {"solution": solution, "residual": residual, "complexity": complexity, "fingerprint": fingerprint}
    blank = unsolved_row({"name": "p"}, status, "why", 1.0)
    return blank | own | {"found_by": 1, "restart": 0, "tolerance": 1.0} | more


def solutions(rows):
    return [r["solution"] for r in rank(rows)]


def test_status_comes_before_size_and_size_before_residual():
    rows = [
        row("fit", "approximate", 1e-20),
        row("decimal", "verified", 1e-17, 2),
        row("long", "exact", 0.0, 9),
        row("short", "exact", 1e-60, 5),
    ]
    for order in itertools.permutations(rows):
        assert solutions(order) == ["short", "long", "decimal", "fit"]


@pytest.mark.parametrize(("tolerance", "expected"), [(1.0, "bacd"), (0.1, "abcd"), (1000, "cabd")])
def test_the_sparsest_close_fit_leads_and_the_rest_go_by_residual(tolerance, expected):
    fits = [("a", 1e-6, 30), ("b", 1.5e-6, 20), ("c", 1e-4, 10), ("d", 0.1, 1)]
    assert solutions(row(s, "approximate", r, c, tolerance=tolerance) for s, r, c in fits) == list(expected)


def test_equivalent_forms_are_one_row_and_a_restart_counts_once():
    rows = [
        row("expanded", complexity=9, values=[1.0, 2.0], call="a", restart=0),
        row("factored", complexity=5, values=[1.0, 2.0 + 1e-15], call="a", restart=0),
        row("decimal", "verified", values=[1.0, 2.0], call="a", restart=1),
        row("expanded", complexity=9, values=[1.0, 2.0], call="b", restart=0),
        row("unproved", "approximate", values=[1.0, 2.0], call="b", restart=1),
        row("another root", complexity=6, values=[1.0, 2.0 + 1e-9], call="b", restart=2),
    ]
    assert [(r["solution"], r["found_by"], r["seconds"]) for r in rank(rows)] == [
        ("factored", 3, 2.0),
        ("another root", 1, 2.0),
    ]


def test_unknowns_of_different_sizes_are_each_compared():
    rows = [row(str(small), fingerprint=[[1e6], [small]]) for small in (1e-18, -1e-18)]
    assert len(rank(rows)) == 2


def test_ranking_in_steps_equals_ranking_at_once():
    rng = random.Random(0)
    kinds = [(f"s{i}", rng.choice(["exact", "approximate"]), rng.random(), rng.randrange(1, 9)) for i in range(12)]
    rows = [row(*rng.choice(kinds), restart=i) for i in range(60)]
    assert rank(rank(rows[:25]) + rows[25:]) == rank(rows)


def test_pareto_follows_its_definition():
    rng = random.Random(1)
    ranked = rank(row(f"s{i}", "approximate", rng.randrange(1, 20) / 10, rng.randrange(1, 20)) for i in range(80))
    points = [(r["residual"], r["complexity"]) for r in ranked]
    beaten = [any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in points) for p in points]
    assert [r["pareto"] for r in ranked] == [not b for b in beaten]


def test_a_failure_stands_only_where_nothing_was_found():
    failures = [unsolved_row({"name": "p"}, "failed", why, 2.0) for why in ("first", "last")]
    assert [(r["message"], r["seconds"], r["pareto"]) for r in rank(failures)] == [("last", 4.0, False)]
    assert [(r["solution"], r["seconds"]) for r in rank([*failures, row("x = 1")])] == [("x = 1", 5.0)]
