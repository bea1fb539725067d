"""A worker without torch or SymPy, which does what a spec's `script` says."""

import os
import signal
import socket
import time
from pathlib import Path

from ses_ray.results.rows import unsolved_row


def spec(name, script="solve", **fields):
    return {"name": name, "script": script, **fields}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def started(log):
    """The name and the process of each call that a spec with this `log` has had."""
    lines = Path(log).read_text().splitlines() if Path(log).exists() else []
    return [(name, int(pid)) for name, pid in map(str.split, lines)]


def rows(task, solved=True, seconds=0.0, **seen):
    """The solution is the problem's name, and `seen` comes back as the row's notes."""
    row = unsolved_row(task.spec, "failed", "no luck", seconds) | {"notes": [f"{k}={v}" for k, v in seen.items()]}
    if not solved:
        candidates = [row]
    else:
        row |= {"solution": f"y = {task.spec['name']}", "status": "exact", "residual": 0.0, "complexity": 1}
        candidates = [
            row | {"found_by": 1, "restart": restart, "message": None} for restart in task.restarts or [task.attempt]
        ]
    trained = {"problem": task.spec["name"], "status": row["status"], "seconds": seconds, "node": socket.gethostname()}
    return candidates, [trained | {"restart": restart} for restart in task.restarts or [task.attempt]]


class ScriptedWorker:
    restart_chunk = 4

    def __init__(self, options, device):
        self.device = device

    @staticmethod
    def can_use(device):
        return True

    def solve(self, task, cancelled):
        script = task.spec["script"]
        if log := task.spec.get("log"):
            with Path(log).open("a") as file:
                print(task.spec["name"], os.getpid(), file=file)
        time.sleep(task.spec.get("sleep", 0))
        if gate := task.spec.get("gate"):
            wait_for(Path(gate).exists, 600)
        if script == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if script == "hang":
            sum(range(10**18))  # in C, so that not even the actor's other thread runs
        if script == "memory":
            bytearray(2**60)
        if script == "error":
            raise ZeroDivisionError("scripted")
        while script == "spare" and not task.spare:
            if cancelled():
                return rows(task, solved=False)
            time.sleep(0.02)
        seen = {"device": self.device, "gpu": os.environ.get("CUDA_VISIBLE_DEVICES"), "pid": os.getpid()}
        seen |= {"neighbour": task.neighbour}
        if "data" in task.spec:
            seen["columns"] = task.spec["data"].column_names
        return rows(task, solved=script != "fail", **seen)
