"""Run the driver in a process of its own.

Ray reads its settings when it is imported, keeps a token and signal handlers for good, and ends the whole process
when it loses its cluster. In a child, none of that touches the caller, and everything that Ray started can be ended.
"""

from __future__ import annotations

import logging
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NoReturn

import cloudpickle
import psutil

Notify = Callable[..., None]
Work = Callable[[Path, Notify], None]
"""Takes a private folder that is deleted afterwards, and a function that calls the parent's `notify`."""
_STDERR = 2
_DYING_SECONDS = 5.0


def run_isolated(work: Work, notify: Notify) -> None:
    """The child's log records and its exception appear here as if it were this process."""
    # Not TMPDIR, which is often too long for the paths of Ray's sockets.
    scratch = Path(tempfile.mkdtemp(prefix="ses-ray-", dir=os.environ.get("RAY_TMPDIR", "/tmp")))
    ours, theirs = Pipe()
    with theirs:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(scratch)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=_STDERR,  # Ray prints its notices, which are not the command's output
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    try:
        with ours:
            _serve(ours, child, cloudpickle.dumps(work), notify)
    finally:
        child.wait()
        _clear(child.pid, scratch)


def _serve(pipe: Connection, child: subprocess.Popen[bytes], work: bytes, notify: Notify) -> None:
    try:
        pipe.send_bytes(work)
        del work
        while (message := pipe.recv()) is not None:
            if isinstance(message, BaseException):
                raise message
            if isinstance(message, logging.LogRecord):
                logging.getLogger(message.name).handle(message)
            else:
                notify(*message)
    except (EOFError, ConnectionError):
        raise RuntimeError(f"the driver stopped with status {child.wait()}. The same command resumes.") from None


class _Forward(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        self.queue.send(record)  # type: ignore[attr-defined]


def _main(pipe: Connection, scratch: Path) -> NoReturn:
    os.set_inheritable(pipe.fileno(), False)
    logging.getLogger("ses_ray").addHandler(_Forward(pipe))  # type: ignore[arg-type]
    try:
        work = pickle.loads(pipe.recv_bytes())
        threading.Thread(target=_leave_with_parent, args=(pipe, scratch), daemon=True).start()
        work(scratch, lambda *arguments: pipe.send(arguments))
        pipe.send(None)
    except Exception as error:
        pipe.send(_portable(error))
    finally:
        _leave(scratch)


def _portable(error: Exception) -> Any:
    """Unpickling one of Ray's own errors would import Ray in the caller."""
    if type(error).__module__.partition(".")[0] not in ("builtins", "ses_ray"):
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(traceback.format_exc())
    return error


def _leave_with_parent(pipe: Connection, scratch: Path) -> NoReturn:
    """The pipe closes when the parent is interrupted or killed. Files are written whole, so any moment will do."""
    pipe.poll(None)
    _leave(scratch)


def _leave(scratch: Path) -> NoReturn:
    _clear(os.getpid(), scratch)
    os.killpg(0, signal.SIGKILL)  # at once: Ray's exit handlers would wait for processes that are gone
    raise SystemExit


def _clear(session: int, scratch: Path) -> None:
    """End all that the child started. Ray's workers leave its process group, but stay in its session."""
    deadline = time.monotonic() + _DYING_SECONDS
    while _kill_members(session) and time.monotonic() < deadline:
        time.sleep(0.01)
    shutil.rmtree(scratch, ignore_errors=True)


def _kill_members(session: int) -> int:
    killed = 0
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid != session == os.getsid(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                os.kill(pid, signal.SIGKILL)
                killed += 1
    return killed


if __name__ == "__main__":
    _main(Connection(int(sys.argv[1])), Path(sys.argv[2]))
