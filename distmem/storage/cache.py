"""Keep derived spaces in the memory directory, so that each is computed once. No answer depends on the cache."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from distmem.errors import StorageError, convert_write_errors
from distmem.storage.layout import PART_NAME, SPACES
from distmem.storage.parts import get_disk_size, read_part, read_strings, write_part
from distmem.storage.space_columns import Storable, from_columns, to_columns

_EXPRESSION_COLUMN = "expression"


class CacheEntry(NamedTuple):
    """The description of one cached value.

    Attributes:
        key: The name of its part.
        expression: The text of the resolved expression, or "" if the entry is damaged.
        size: Its size on disk, in bytes.
    """

    key: str
    expression: str
    size: int


class SpaceCache:
    """The cached values of one memory, by key.

    Args:
        memory_path: The memory directory.

    Attributes:
        write_error: The error of the last write that failed.
    """

    def __init__(self, memory_path: Path) -> None:
        self._directory = memory_path / SPACES
        self.write_error: StorageError | None = None

    def read_entry(self, key: str) -> Storable | None:
        """Read a cached value.

        Args:
            key: The entry's key.

        Returns:
            The value, or None if the entry is missing or damaged.
        """
        try:
            columns = read_part(self._directory / key)
            (expression,) = columns.pop(_EXPRESSION_COLUMN)
            return from_columns(columns, expression)
        except (StorageError, KeyError, TypeError):
            return None

    def write_entry(self, key: str, expression: str, value: Storable) -> None:
        """Store a value. A read-only memory or a full disk only sets `write_error`, so that a query still answers.

        Args:
            key: The entry's key. An existing entry is replaced.
            expression: The text of the resolved expression.
            value: Its value.
        """
        if not self._directory.parent.is_dir():  # the memory was moved or deleted, and its path must not be recreated
            return
        self.remove_entry(key)
        try:
            with convert_write_errors(self._directory):
                write_part(self._directory, {_EXPRESSION_COLUMN: [expression], **to_columns(value)}, key)
        except StorageError as error:
            self.write_error = StorageError(str(error))  # without the traceback, whose frames hold `value`

    def remove_entry(self, key: str) -> None:
        """Remove an entry, if it exists and the memory is writable.

        Args:
            key: The entry's key.
        """
        shutil.rmtree(self._directory / key, ignore_errors=True)

    def iter_entries(self) -> Iterator[CacheEntry]:
        """Describe the entries without reading their values.

        Yields:
            Each entry, in the order of the keys.
        """
        for directory in sorted(self._directory.glob("*")):
            if not PART_NAME.fullmatch(directory.name):
                continue
            try:
                (expression,) = read_strings(directory, _EXPRESSION_COLUMN)
            except (OSError, ValueError, EOFError):
                expression = ""
            yield CacheEntry(directory.name, expression, get_disk_size(directory))
