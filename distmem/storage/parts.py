"""Read and write the parts of a memory. A part is an immutable directory of `.npy` files and their checksums."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from distmem.errors import StorageError
from distmem.numeric.categorical import Categorical
from distmem.runtime.atomic import create_temporary_directory
from distmem.storage.array_files import parse_array, read_file
from distmem.storage.diagnosis import CORRUPTED, diagnose_missing_file, make_damaged_error
from distmem.storage.layout import CHECKSUMS
from distmem.storage.strings import LazyStrings, decode_strings, encode_strings

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record")
Column = np.ndarray | Categorical | Sequence[str]
Columns = dict[str, Any]  # each value is a `Column`, whose exact type follows from its name

_STRINGS_SUFFIX = ".strings"


def write_part(parent: Path, columns: Mapping[str, Column], name: str | None = None) -> str:
    """Write a part atomically. If a part of that name exists, it is kept.

    Args:
        parent: The directory to write the part in. It is created if necessary.
        columns: The content, by column name.
        name: The part's name. The default is a digest of the content.

    Returns:
        The part's name.

    Raises:
        OSError: The part cannot be written.
    """
    with create_temporary_directory(parent) as directory:
        checksums = {}
        for stem, array in _encode_columns(columns).items():
            path = directory / f"{stem}.npy"
            np.save(path, array, allow_pickle=False)
            checksums[stem] = xxh3_64_hexdigest(read_file(path))
        listing = json.dumps(checksums, indent=1).encode()
        (directory / CHECKSUMS).write_bytes(listing)
        name = name or xxh3_128_hexdigest(listing)
        try:
            directory.rename(parent / name)
        except OSError:
            if not (parent / name).is_dir():
                raise
    return name


def read_part(directory: Path, only: Collection[str] | None = None, lazy: bool = False) -> Columns:
    """Read a part, and verify its checksums so that damage can never become a wrong answer.

    Args:
        directory: The part.
        only: The names of the columns to read. The default is all.
        lazy: Decode a string on each access, which suits a reader of a few rows.

    Returns:
        The read-only columns, by name.

    Raises:
        StorageError: The part is missing, unreadable or damaged.
    """
    arrays = dict(_iter_verified_arrays(directory, only))
    columns: Columns = {stem: array for stem, array in arrays.items() if not stem.endswith(_STRINGS_SUFFIX)}
    for stem in arrays.keys() - columns.keys():
        name = stem.removesuffix(_STRINGS_SUFFIX)
        strings = LazyStrings(arrays[stem]) if lazy else decode_strings(arrays[stem])
        columns[name] = Categorical(columns[name], strings) if name in columns else strings
    return columns


def write_record(parent: Path, record: "DataclassInstance") -> str:
    """Write a dataclass instance as a part, with a column for each field.

    Args:
        parent: The directory to write the part in.
        record: A dataclass instance whose fields are all columns.

    Returns:
        The part's name, which is a digest of its content.

    Raises:
        OSError: The part cannot be written.
    """
    return write_part(parent, {field.name: getattr(record, field.name) for field in fields(record)})


def read_record(record_type: type[Record], directory: Path) -> Record:
    """Read a part that `write_record` wrote.

    Args:
        record_type: The dataclass.
        directory: The part.

    Returns:
        An instance whose fields are read-only.

    Raises:
        StorageError: The part is missing, unreadable or damaged.
    """
    try:
        return record_type(**read_part(directory))
    except TypeError:
        raise make_damaged_error(directory / CHECKSUMS, "lists the wrong files") from None


def read_strings(directory: Path, name: str) -> list[str]:
    """Read one column of strings, without verifying it or reading the rest of the part.

    Args:
        directory: The part.
        name: The column's name.

    Returns:
        The strings.

    Raises:
        OSError: The file cannot be read.
        ValueError: The file is malformed.
    """
    content = read_file(directory / f"{name}{_STRINGS_SUFFIX}.npy")
    return decode_strings(parse_array(content))


def check_part(directory: Path) -> None:
    """Verify every file of a part against its checksum.

    Args:
        directory: The part.

    Raises:
        StorageError: The part is missing, unreadable or damaged.
    """
    for _ in _iter_verified_arrays(directory, None):
        pass


def get_disk_size(directory: Path) -> int:
    """Sum the sizes of a part's files.

    Args:
        directory: The part.

    Returns:
        The size in bytes, or 0 if the part does not exist.
    """
    try:
        return sum(file.stat().st_size for file in directory.glob("*"))
    except FileNotFoundError:  # another process is removing it
        return 0


def _encode_columns(columns: Mapping[str, Column]) -> dict[str, np.ndarray]:
    """Convert columns to arrays, by file stem. A `Categorical` takes two: its codes and its labels."""
    arrays = {}
    for name, column in columns.items():
        if isinstance(column, Categorical):
            arrays[name] = column.codes
            arrays[name + _STRINGS_SUFFIX] = encode_strings(column.labels)
        elif isinstance(column, np.ndarray):
            arrays[name] = column
        else:
            arrays[name + _STRINGS_SUFFIX] = encode_strings(column)
    return arrays


def _iter_verified_arrays(directory: Path, only: Collection[str] | None) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the file stem and the verified content of each array, or of those of the columns in `only`."""
    path = directory / CHECKSUMS
    try:
        checksums = dict(json.loads(path.read_bytes()))
        for stem, checksum in checksums.items():
            if only and stem.removesuffix(_STRINGS_SUFFIX) not in only:
                continue
            path = directory / f"{stem}.npy"
            content = read_file(path)
            if xxh3_64_hexdigest(content) != checksum:
                raise make_damaged_error(path, CORRUPTED)
            yield stem, parse_array(content)
    except FileNotFoundError:
        raise diagnose_missing_file(path) from None
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError):
        raise make_damaged_error(path, CORRUPTED) from None
