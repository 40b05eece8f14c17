"""Build arrays in temporary files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from numpy.typing import ArrayLike, DTypeLike


class ArrayWriter:
    """A one-dimensional array that grows in a file.

    Args:
        file: An empty file, open for reading and writing.
        dtype: The type of the elements.
    """

    def __init__(self, file: IO[bytes], dtype: DTypeLike) -> None:
        self._file = file
        self._dtype = np.dtype(dtype)

    def append_values(self, values: ArrayLike) -> None:
        """Append elements to the array.

        Args:
            values: The elements, which are cast to the array's type.
        """
        self._file.write(np.asarray(values, self._dtype).tobytes())

    def map_array(self) -> np.ndarray:
        """Map the array into memory.

        Returns:
            A read-only array, which stays valid after the file is closed.
        """
        if not self._file.tell():  # an empty file cannot be mapped
            return np.empty(0, self._dtype)
        self._file.flush()
        return np.asarray(np.memmap(self._file, self._dtype, mode="r"))


@contextmanager
def open_array_writer(directory: Path, dtype: DTypeLike) -> Iterator[ArrayWriter]:
    """Start an array in a file that the system deletes once it is closed and unmapped, even if the process is killed.

    Args:
        directory: Where to create the file. The system's temporary directory is unsuitable, as it may be in memory.
        dtype: The type of the elements.

    Yields:
        The empty array.
    """
    with TemporaryFile(dir=directory) as file:
        yield ArrayWriter(file, dtype)
