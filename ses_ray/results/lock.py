"""One driver for each output folder. A lock ends with its holder, however that ends."""

from __future__ import annotations

import fcntl
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ses_ray.options import OptionError
from ses_ray.results.folder import Folder

Check = Callable[[], None]
"""Raises if the folder is no longer ours."""
RENEWAL_SECONDS = 3.0
_MISSED_RENEWALS = 5
_LOCK = "journal/lock"


def lock(folder: Folder) -> AbstractContextManager[Check]:
    return _file_lock(folder) if folder.is_local else _lease(folder)


def _taken(folder: Folder) -> OptionError:
    return OptionError(f"another run is writing to {folder}. Wait for it to end, or choose another folder.")


@contextmanager
def _file_lock(folder: Folder) -> Iterator[Check]:
    with Path(folder / _LOCK).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _taken(folder) from None
        yield lambda: None


@contextmanager
def _lease(folder: Folder) -> Iterator[Check]:
    """Object stores have no locks, so the holder keeps changing a file, and one that stops changing is free."""
    holder = secrets.token_hex(8).encode()
    stop, lost = threading.Event(), threading.Event()

    def current() -> bytes:
        return folder.read(_LOCK) if folder.has(_LOCK) else b""

    def renew() -> None:
        while not stop.wait(RENEWAL_SECONDS):
            with suppress(OSError):  # an outage stops the run when it next stores a result
                if not current().startswith(holder):
                    return lost.set()
                folder.write(_LOCK, holder + secrets.token_hex(8).encode())
        return None

    def check() -> None:
        if lost.is_set():
            raise _taken(folder)

    seen = current()
    if seen:
        logging.getLogger(__name__).warning(f"{folder} is locked: waiting to see whether that run is still alive.")
    for _ in range(_MISSED_RENEWALS if seen else 0):
        time.sleep(RENEWAL_SECONDS)
        if current() not in (seen, b""):
            raise _taken(folder)
    folder.write(_LOCK, holder)
    time.sleep(RENEWAL_SECONDS / 3)  # of two drivers that start together, the later write wins
    if current() != holder:
        raise _taken(folder)
    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield check
    finally:
        stop.set()
        renewer.join()
        if not lost.is_set():
            folder.files.delete_file(folder / _LOCK)
