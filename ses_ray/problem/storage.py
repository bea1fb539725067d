"""Bytes at a path or at a URI that pyarrow's file systems know."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from ses_ray.problem.errors import ProblemError

Location = str | os.PathLike[str]


def is_uri(location: Location) -> bool:
    return "://" in str(location)


def path_of(location: Location) -> Path:
    """For its stem and extension. A URI's credentials and options are left out."""
    return Path(urlsplit(str(location)).path if is_uri(location) else location)


def shown(location: Location) -> str:
    """For messages, which must not repeat a password."""
    if not is_uri(location):
        return str(location)
    parts = urlsplit(str(location))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def beside(location: Location, other: str) -> str:
    """`other`, relative to the folder of `location`."""
    if is_uri(other):
        return other
    if not is_uri(location):
        return str(Path(location).absolute().parent / other)
    parts = urlsplit(str(location))
    path = posixpath.normpath(posixpath.join(posixpath.dirname(parts.path), other))
    return f"{parts.scheme}://{parts.netloc}{path}" + (f"?{parts.query}" if parts.query else "")


@contextmanager
def _reporting(location: Location, action: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or error).replace(str(location), shown(location))
        raise ProblemError(f"cannot {action} the file: {reason}") from None


def read_bytes(location: Location) -> bytes:
    with _reporting(location, "read"):
        if not is_uri(location):
            return Path(location).read_bytes()
        from pyarrow.fs import FileSystem

        system, path = FileSystem.from_uri(str(location))
        with system.open_input_stream(path) as stream:
            return bytes(stream.read())


def write_bytes(location: Location, content: bytes) -> None:
    with _reporting(location, "write"):
        if not is_uri(location):
            Path(location).parent.mkdir(parents=True, exist_ok=True)
            Path(location).write_bytes(content)
            return
        from pyarrow.fs import FileSystem

        system, path = FileSystem.from_uri(str(location))
        with system.open_output_stream(path) as stream:
            stream.write(content)
