"""The embedded Ray. Each start costs seconds, so each test checks several things."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from scripted import ScriptedWorker, spec, started, wait_for

from ses_ray.cluster.driver import run_suite
from ses_ray.options import OptionError, Options
from ses_ray.results import store

HERE = Path(__file__).parent
DRIVER = """
import sys
from scripted import ScriptedWorker, spec
from ses_ray.cluster.driver import run_suite
from ses_ray.options import Options
home = sys.argv[1]
specs = [spec(f"p{i}", log=f"{home}/log", gate=f"{home}/gate{i // 10}") for i in range(30)]
run_suite(specs, f"{home}/out", Options(method="ses"), workers=1, worker=ScriptedWorker)
"""


def alive(processes):
    return [p for p in psutil.process_iter(["status"]) if p in processes and p.info["status"] != psutil.STATUS_ZOMBIE]


def test_a_killed_or_interrupted_driver_leaves_no_process_and_resumes_with_what_was_in_flight(tmp_path):
    out, log = tmp_path / "out", tmp_path / "log"
    command = [sys.executable, "-c", DRIVER, tmp_path]
    for stage, stop in enumerate([signal.SIGKILL, signal.SIGINT, None]):
        (tmp_path / f"gate{stage}").touch()
        driver = subprocess.Popen(command, cwd=HERE, stderr=subprocess.DEVNULL)
        if stop is None:
            assert driver.wait(240) == 0
            break
        try:
            done = 10 * stage + 10
            wait_for(lambda: f"p{done}" in dict(started(log)) and store.read_progress(out) == (done, 30))  # noqa: B023
            with pytest.raises(OptionError, match="another run"):
                run_suite([spec("p")], out, Options(), worker=ScriptedWorker)
            family = psutil.Process(driver.pid).children(recursive=True)
            scratch = Path(family[0].cmdline()[-1])
            assert len(family) > 3
            assert scratch.stat().st_mode & 0o777 == 0o700
        finally:
            driver.send_signal(stop)
        driver.wait(60)
        wait_for(lambda: not alive(family) and not scratch.exists(), 30)  # noqa: B023
    names = [f"p{i}" for i in range(30)]
    assert store.read_results(out)["problem"].to_pylist() == names
    assert sorted(name for name, _ in started(log)) == sorted([*names, "p10", "p20"])


def test_two_runs_leave_the_caller_as_it_was_and_a_missing_gpu_is_a_message(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def state():
        return dict(os.environ), signal.getsignal(signal.SIGTERM), sys.excepthook, "ray" in sys.modules

    before, family, seen = state(), [], []

    def progress(done, total, rows):
        family.extend(psutil.Process().children(recursive=True))
        seen.append((done, total, [row["problem"] for row in rows]))

    with pytest.raises(OptionError, match="need a GPU.*--device cpu"):
        run_suite([spec("p")], tmp_path / "out", Options(seed=1), device="cuda", worker=ScriptedWorker)
    run_suite([spec("p")], tmp_path / "out", Options(), progress=progress, worker=ScriptedWorker)
    assert seen == [(0, 1, []), (1, 1, ["p"])]
    assert state() == before
    assert not (tmp_path / "home").exists()
    assert not alive(family)


def test_the_paper_s_problems_are_solved_without_a_word_to_any_other_address(tmp_path):
    """In a network namespace, so that a failure reaches nothing either."""
    sealed = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=bind,connect,sendto,sendmmsg", "-o", tmp_path / "trace"]
    traced = shutil.which("unshare") and subprocess.run([*sealed, *trace, "true"], capture_output=True).returncode == 0
    command = [
        Path(sys.executable).parent / "ses-ray",
        "run",
        HERE.parents[1] / "jobs/paper.yaml",
        "-o",
        tmp_path / "o",
    ]
    subprocess.run([*sealed, *trace, *command] if traced else command, check=True, timeout=400)
    best = [row for row in store.read_results(tmp_path / "o").to_pylist() if row["rank"] == 1]
    assert [row["status"] for row in best] == ["exact"] * 6
    assert store.read_restarts(tmp_path / "o").num_rows >= 6
    if not traced:
        pytest.skip("solved, but the addresses were not checked: that needs strace, ip and a network namespace")
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"(.*?)"', (tmp_path / "trace").read_text()))
    assert addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
