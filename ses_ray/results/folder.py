"""An output folder, on a disk or in an object store, whose files appear whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow.fs import FileSelector, FileSystem, FileType, LocalFileSystem

from ses_ray.options import OptionError
from ses_ray.problem.storage import Location, is_uri


class Folder:
    def __init__(self, location: Location) -> None:
        self._location = str(location)
        if not is_uri(location):
            self.files, self.path = LocalFileSystem(), str(Path(location).expanduser().absolute())
            return
        try:
            self.files, self.path = FileSystem.from_uri(str(location))
        except pa.ArrowInvalid as error:
            raise OptionError(f"cannot use the folder: {error}") from None

    def __str__(self) -> str:
        """Never the URI, which may hold a password."""
        return self.path

    def __truediv__(self, name: str) -> str:
        return f"{self.path.rstrip('/')}/{name}"

    @property
    def is_local(self) -> bool:
        return isinstance(self.files, LocalFileSystem)

    def location_of(self, name: str) -> str:
        """A file's path, or its URI with the settings of the folder's."""
        base, mark, settings = self._location.partition("?")
        return f"{base.rstrip('/')}/{name}{mark}{settings}" if is_uri(base) else self / name

    def has(self, name: str) -> bool:
        return bool(self.files.get_file_info(self / name).type == FileType.File)

    def names(self, subfolder: str) -> list[str]:
        found = self.files.get_file_info(FileSelector(self / subfolder, allow_not_found=True))
        return sorted(f"{subfolder}/{file.base_name}" for file in found)

    def read(self, name: str) -> bytes:
        with self.files.open_input_stream(self / name, compression=None) as stream:
            return bytes(stream.read())

    def write(self, name: str, content: bytes) -> None:
        with self.writing(name) as stream:
            stream.write(content)

    @contextmanager
    def writing(self, name: str) -> Iterator[pa.NativeFile]:
        """A stream that replaces the file once the block has ended well."""
        if not self.is_local:
            buffer = pa.BufferOutputStream()
            yield buffer
            with self.files.open_output_stream(self / name, compression=None) as stream:
                stream.write(buffer.getvalue())
            return
        draft = Path(self / f"{name}.partial")
        try:
            with pa.OSFile(str(draft), "wb") as stream:
                yield stream
                os.fsync(stream.fileno())
            draft.replace(self / name)
        finally:
            draft.unlink(missing_ok=True)
