"""Write files atomically: completely or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from distmem.errors import StorageError, convert_write_errors

TEMPORARY_PREFIX = ".distmem-"


@contextmanager
def create_temporary_directory(parent: Path) -> Iterator[Path]:
    """Create a hidden directory with the default permissions, unlike `tempfile`'s private ones.

    Args:
        parent: Where to create it. Missing directories are created too.

    Yields:
        The directory, which is removed at the end unless it has been renamed.
    """
    directory = parent / f"{TEMPORARY_PREFIX}{uuid.uuid4().hex}"
    directory.mkdir(parents=True)
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


@contextmanager
def open_atomic(path: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file that replaces `path` once it is complete.

    Args:
        path: The destination. A symbolic link is followed, and a pipe or a device is written directly.

    Yields:
        A binary file to write.

    Raises:
        StorageError: The file cannot be written.
    """
    with convert_write_errors(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
            return
        destination = path.resolve()
        with create_temporary_directory(destination.parent) as directory:
            temporary_path = directory / destination.name
            with temporary_path.open("wb") as file:
                yield file
            flush_to_disk(temporary_path)
            temporary_path.replace(destination)


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Check, before any work is done, that an output file would not overwrite a directory or an input.

    Args:
        path: The output file.
        inputs: The files that are being read.

    Raises:
        StorageError: `path` is a directory or one of `inputs`.
    """
    if path.is_dir():
        raise StorageError(f"{path} is a directory. Name a file to write.")
    if path.is_file() and any(input_path.exists() and path.samefile(input_path) for input_path in inputs):
        raise StorageError(f"{path} is also the input, and would be lost. Choose another name for the output.")


def flush_to_disk(path: Path) -> None:
    """Wait until a file's content has reached the disk.

    Args:
        path: An existing file.
    """
    with path.open("rb+") as file:
        os.fsync(file.fileno())
