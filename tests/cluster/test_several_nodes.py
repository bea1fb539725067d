"""One real cluster on loopback: a head without workers, to which each test adds the nodes that it needs."""

import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from scripted import ScriptedWorker, spec, started, wait_for

from ses_ray.cluster import scheduler
from ses_ray.cluster.driver import run_suite
from ses_ray.options import OptionError, Options
from ses_ray.results import store

ROOT = Path(__file__).parents[2]
NO_SPARES = Options(method="ses")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="module")
def cluster(ray):
    from ray.cluster_utils import Cluster

    quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500, "health_check_failure_threshold": 3}
    head = {"num_cpus": 0, "dashboard_port": free_port(), "dashboard_agent_listen_port": free_port()}
    cluster = Cluster(initialize_head=True, head_node_args=head | {"include_dashboard": True, "_system_config": quick})
    ray.init(address=cluster.address, log_to_driver=False)
    yield cluster
    family = psutil.Process().children(recursive=True)
    ray.shutdown()
    cluster.shutdown()
    for process in psutil.wait_procs(family, timeout=1)[1]:
        process.kill()


@pytest.fixture
def add_node(cluster, ray):
    nodes = []

    def add(**resources):
        nodes.append(cluster.add_node(**resources))
        return nodes[-1]

    yield add
    for node in cluster.worker_nodes & set(nodes):
        cluster.remove_node(node)
    wait_for(lambda: not {node.node_id for node in nodes} & {n["NodeID"] for n in ray.nodes() if n["Alive"]})


@pytest.fixture
def background(tmp_path):
    """Runs scripted problems in a thread, and opens their gate at the end so that a failed test does not wait."""
    with ThreadPoolExecutor() as threads:
        yield lambda specs, **settings: threads.submit(run, specs, tmp_path / "out", NO_SPARES, **settings)
        (tmp_path / "gate").touch()


def run(specs, output, options=None, worker=ScriptedWorker, **settings):
    """The best row of each problem, with what its worker saw."""
    run_suite(specs, output, options or Options(), worker=worker, **settings)
    best = [row for row in store.read_results(output).to_pylist() if row["rank"] == 1]
    assert [row["problem"] for row in best] == [s["name"] for s in specs]
    return {row["problem"]: row | dict(note.partition("=")[::2] for note in row["notes"]) for row in best}


def running_process(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def gated(count, tmp_path):
    return [spec(f"p{i}", log=str(tmp_path / "log"), gate=str(tmp_path / "gate")) for i in range(count)]


def test_a_gpu_that_cannot_come_ends_with_a_message(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("ses_ray.cluster.pool.PATIENCE", 1)
    with pytest.raises(OptionError, match="need a GPU"):
        run([spec("p")], tmp_path, device="cuda")


def test_the_pool_grows_onto_new_nodes_and_outlives_dead_actors_and_nodes(cluster, add_node, background, tmp_path):
    log = tmp_path / "log"
    first = add_node(num_cpus=1)
    running = background(gated(6, tmp_path))
    for kills in range(1, scheduler.TRIES):
        wait_for(lambda: len(started(log)) == kills)  # noqa: B023
        os.kill(started(log)[-1][1], signal.SIGKILL)
    wait_for(lambda: len(started(log)) == scheduler.TRIES)
    add_node(num_cpus=1)
    wait_for(lambda: "p1" in dict(started(log)))
    cluster.remove_node(first, allow_graceful=False)  # the third death under p0, which is not its fault
    wait_for(lambda: not running_process(started(log)[scheduler.TRIES - 1][1]))
    (tmp_path / "gate").touch()
    assert {row["status"] for row in running.result(120).values()} == {"exact"}
    assert Counter(name for name, _ in started(log))["p0"] == scheduler.TRIES + 1


def test_pretended_gpus_are_shared_evenly_and_released_as_the_queue_drains(ray, add_node, background, tmp_path):
    add_node(num_cpus=4, num_gpus=2)
    last = spec("last", log=str(tmp_path / "log"), gate=str(tmp_path / "last"))
    running = background([*gated(3, tmp_path), last])
    try:
        wait_for(lambda: len(started(tmp_path / "log")) == 4)
        (tmp_path / "gate").touch()
        wait_for(lambda: ray.available_resources().get("GPU") == 1.5)
    finally:
        (tmp_path / "last").touch()
    assert Counter((row["device"], row["gpu"]) for row in running.result(120).values()) == {
        ("cuda", "0"): 2,
        ("cuda", "1"): 2,
    }
    wait_for(lambda: ray.available_resources().get("GPU") == 2)
    assert ray.is_initialized()

    class WithoutCuda(ScriptedWorker):
        can_use = staticmethod(lambda device: device == "cpu")

    assert run([spec("p")], tmp_path / "any", worker=WithoutCuda)["p"]["device"] == "cpu"
    with pytest.raises(OptionError, match="torch cannot use it"):
        run([spec("p")], tmp_path / "gpu", worker=WithoutCuda, device="cuda")


@pytest.fixture(scope="class")
def two_cores(cluster):
    node = cluster.add_node(num_cpus=2)
    yield
    cluster.remove_node(node)


@pytest.mark.usefixtures("two_cores")
class TestOnTwoCores:
    def test_bad_problems_fail_with_their_reason_and_spare_their_groups(self, tmp_path, monkeypatch):
        monkeypatch.setattr(scheduler, "TRIES", 1)
        monkeypatch.setattr(scheduler, "GRACE", 3)
        reasons = {"crash": "crashed", "hang": "hung", "memory": "MemoryError", "error": "ZeroDivisionError"}
        specs = [s for bad in reasons for s in (*(spec(f"{bad}{i}") for i in range(10)), spec(bad, bad))]
        best = run(specs, tmp_path, Options(budget=0.1), workers=2)
        for bad, reason in reasons.items():
            assert reason in best[bad]["message"]
            assert best.pop(bad)["status"] == "failed"
        assert {row["status"] for row in best.values()} == {"exact"}

    def test_a_spare_worker_solves_a_problem_and_tables_travel_through_ray(self, tmp_path):
        (tmp_path / "t.csv").write_text("x,y\n1,2\n3,4\n")
        tables = [spec("table", data=str(tmp_path / "t.csv")), spec("absent", data=str(tmp_path / "absent.csv"))]
        best = run([*tables, spec("hard", "spare")], tmp_path / "out", Options(budget=400), workers=2)
        assert best["hard"]["status"] == "exact"
        assert store.read_restarts(tmp_path / "out")["status"].to_pylist()[-2:] == ["failed", "exact"]
        assert best["table"]["columns"] == "['x', 'y']"
        assert best["absent"]["status"] == "invalid"
        assert "absent.csv" in best["absent"]["message"]

    def test_restarts_give_the_same_solutions_on_one_worker_and_on_two(self, tmp_path):
        from ses_ray.problem import read_suites

        specs = [*read_suites([ROOT / "jobs/paper.yaml"])[1:3], {"name": "bad", "equations": ["y' = = 1"]}]
        trained = []
        for workers in (1, 2):
            best = run(specs, tmp_path / str(workers), Options(restarts=8, seed=3), worker=None, workers=workers)
            assert best["bad"]["status"] == "invalid"
            trained.append(store.read_restarts(tmp_path / str(workers)).drop_columns("seconds").to_pylist())
        assert len(trained[0]) == 16
        assert trained[0] == trained[1]

    def test_suites_and_outputs_may_be_on_s3(self, s3):
        from ses_ray.problem import read_suites, write_suite

        write_suite([{"name": name, "equations": ["x = 1"]} for name in "ab"], s3("suite.jsonl"))
        specs = [s | {"script": "solve"} for s in read_suites([s3("suite.jsonl")])]
        first, both = run(specs[:1], s3("out")), run(specs, s3("out"))
        assert first["a"]["pid"] == both["a"]["pid"] != both["b"]["pid"]
        assert pq.read_table(s3("out/results.parquet"))["solution"].to_pylist() == ["y = a", "y = b"]

    def submit(self, cluster, *entry):
        ray_command = [Path(sys.executable).parent / "ray", "job", "submit", "--working-dir", ROOT / "jobs"]
        address = ["--address", f"http://{cluster.webui_url}"]
        job = [*ray_command, *address, "--", sys.executable, *entry]
        return subprocess.run(job, capture_output=True, text=True, timeout=400)

    @pytest.mark.parametrize(
        ("script", "arguments", "table"),
        [
            ("bulk_suite.py", ["paper.yaml"], "results.parquet"),
            ("restart_ensemble.py", ["paper.yaml", "--problem", "riccati-tanh", "--restarts", "2"], "restarts.parquet"),
            ("data_set.py", ["-n", "2", "--budget", "10", "--points", "5"], "samples.parquet"),
        ],
    )
    def test_job_scripts_leave_their_results_in_the_home_folder(self, cluster, script, arguments, table):
        job = self.submit(cluster, script, *arguments, "--workers", "1")
        assert job.returncode == 0, job.stdout + job.stderr
        output = Path.home() / "ses-ray-results" / Path(script).stem
        assert str(output) in job.stdout
        assert pq.read_table(output / table).num_rows >= 2


def test_a_job_may_not_write_where_ray_will_delete_it(tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}")
    with pytest.raises(OptionError, match="temporary copy"):
        run([spec("p")], tmp_path / "runtime_resources/working_dir_files/out")
