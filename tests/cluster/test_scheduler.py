import random

import pytest
from scripted import spec
from simulation import SimulatedPool

from ses_ray.cluster import scheduler
from ses_ray.cluster.messages import Lost
from ses_ray.cluster.placement import Placement
from ses_ray.cluster.scheduler import TRIES, Scheduler
from ses_ray.options import Options
from ses_ray.results.journal import merged_rows
from ses_ray.solver.task import Task


def simulate(specs, options=None, **settings):
    """Each problem's best row and restart rows, when it finished, and the pool."""
    options = options or Options()
    pool = SimulatedPool(options, **settings)
    restarts = range(options.restarts) if options.restarts else None
    records, finished = pool.run(Scheduler([Task(s, s["name"], restarts) for s in specs], options, {}))
    assert sorted(finished) == sorted(s["name"] for s in specs)
    merged = {key: merged_rows(record for record in records if record.key == key) for key in finished}
    return {key: rows[0] | {"restarts": restarts} for key, (rows, restarts) in merged.items()}, finished, pool


def easy(count, needs=0.01, name="p{}"):
    return [spec(name.format(i), needs=needs) for i in range(count)]


def test_small_problems_travel_in_groups_and_keep_the_workers_busy():
    best, finished, pool = simulate(easy(2000))
    assert {row["status"] for row in best.values()} == {"exact"}
    assert len(pool.calls) == 2000
    assert len(pool.orders) < 100
    assert max(finished.values()) < 1 + 2000 * 0.01 / 2 / 0.9


def test_a_slow_problem_does_not_hold_up_its_group():
    _, finished, _ = simulate([*easy(50), spec("slow", needs=20), *easy(50, name="q{}")])
    assert finished.pop("slow") > 15
    assert max(finished.values()) < 4


@pytest.mark.parametrize(("script", "reason"), [("crash", "it crashed"), ("hang", "it hung")])
def test_a_problem_that_stops_its_worker_fails_alone_after_a_few_tries(script, reason):
    best, _, pool = simulate([*easy(50), spec("bad", script), *easy(50, name="q{}")], Options(budget=1))
    bad = best.pop("bad")
    assert bad["status"] == "failed"
    assert reason in bad["message"]
    assert {row["status"] for row in best.values()} == {"exact"}
    assert sum([task.key for task in order.tasks] == ["bad"] for order in pool.orders) <= TRIES + 1


def test_without_a_time_limit_only_silence_is_a_hang(monkeypatch):
    monkeypatch.setattr(scheduler, "_SILENCE", 100)
    best, _, _ = simulate([spec("long", needs=300), spec("silent", "hang")], Options(method="ses"))
    assert (best["long"]["status"], best["silent"]["status"]) == ("exact", "failed")


def test_lost_nodes_do_not_count_against_a_problem():
    losses = [Lost("its node was lost", blame=False)] * (3 * TRIES)
    best, _, _ = simulate([spec("p", needs=0.9)], mishap=lambda _, w: losses.pop() if w.ran > 0.5 and losses else None)
    assert not losses
    assert best["p"]["status"] == "exact"


def test_workers_that_never_start_end_the_run():
    with pytest.raises(RuntimeError, match="died as they started, because no torch"):
        simulate(easy(5), mishap=lambda *_: Lost("no torch"))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("restarts", [None, 10])
def test_random_kills_lose_and_repeat_nothing(seed, restarts):
    chance = random.Random(seed)
    specs = [spec(f"p{i}", needs=chance.choice([0, 0.01, 0.1, 0.8])) for i in range(200)]
    kill = lambda *_: Lost("killed") if chance.random() < 0.004 else None  # noqa: E731
    best, _, _ = simulate(specs, Options(restarts=restarts), size=4, mishap=kill)
    for name, row in best.items():
        assert (row["solution"], row["found_by"]) == (f"y = {name}", restarts or 1)
        assert [restart["restart"] for restart in row["restarts"]] == list(range(restarts or 1))


@pytest.mark.parametrize("size", [1, 3])
def test_restarts_go_out_in_the_same_chunks_to_any_number_of_workers_and_share_nothing(size):
    _, _, pool = simulate(easy(2, needs=3, name="p[k={}]"), Options(restarts=10), size=size)
    assert sorted((t.restarts.start, t.restarts.stop) for t in pool.calls) == sorted([(0, 4), (4, 8), (8, 10)] * 2)
    assert not any(task.neighbour or task.spare for task in pool.calls)
    assert max(pool.sizes) == size


def test_restarts_that_crash_still_have_their_rows():
    best, _, _ = simulate([spec("bad", "crash")], Options(restarts=6))
    assert [(row["restart"], row["status"]) for row in best["bad"]["restarts"]] == [(i, "failed") for i in range(6)]


def test_a_sweep_gets_a_solved_neighbour_of_its_own():
    _, _, pool = simulate(easy(5, 1, "a[k={}]") + easy(5, 1, "b[k={}]") + easy(2, 1), size=1)
    neighbours = {task.key: task.neighbour for task in pool.calls}
    assert neighbours["a[k=4]"] in ("y = a[k=2]", "y = a[k=3]")
    assert neighbours["b[k=0]"] is None
    assert neighbours["p1"] is None


def test_a_spare_worker_joins_and_its_success_stops_the_first():
    best, finished, _ = simulate([spec("hard", spare_needs=2)])
    assert best["hard"]["status"] == "exact"
    assert finished["hard"] < 7
    assert best["hard"]["seconds"] == pytest.approx(finished["hard"] - 1 + 2, abs=0.2)


def test_the_first_worker_s_success_stops_the_spare():
    best, finished, pool = simulate([spec("hard", needs=4)])
    assert [task.spare for task in pool.calls] == [False, True]
    assert best["hard"]["status"] == "exact"
    assert finished["hard"] < 6.5


@pytest.mark.parametrize(("size", "budget"), [(2, 30), (50, 30), (50, 1000)])
def test_spare_workers_share_the_budget_and_leave_the_first_half_of_it(size, budget):
    best, finished, pool = simulate([spec("never")], Options(budget=budget), size=size)
    assert best["never"]["seconds"] == pytest.approx(budget, abs=1.5)
    assert budget / 2 <= finished["never"] < 0.7 * budget
    assert len({task.attempt for task in pool.calls}) == len(pool.calls)


def test_the_pool_grows_with_the_cluster_and_shrinks_with_the_queue():
    def autoscale(pool, _):
        pool.size = 2 if pool.now < 5 else 8

    _, _, pool = simulate([spec("last", needs=60), *easy(100, needs=0.9)], Options(method="ses"), mishap=autoscale)
    assert (pool.sizes[0], max(pool.sizes), pool.sizes[-1]) == (2, 8, 1)


@pytest.mark.parametrize(
    ("cpus", "gpus", "workers", "demand", "capacity"),
    [(16, 2, None, 100, 8), (16, 2, None, 2, 2), (2, 2, None, 100, 2), (0, 1, None, 9, 1), (4, 2, 12, 100, 12)],
)
def test_gpus_are_shared_only_as_far_as_there_are_cores_and_work(cpus, gpus, workers, demand, capacity):
    resources = {"CPU": cpus, "GPU": gpus}
    placement = Placement.plan("cuda", resources, workers, demand)
    assert placement.capacity(resources) == capacity
    assert placement.request["num_gpus"] * capacity == pytest.approx(gpus)
