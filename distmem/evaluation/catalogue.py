"""List the evaluation sets that are known by name, and locate or download their files."""

import hashlib
import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from distmem.errors import InputError
from distmem.result import Result
from distmem.runtime.downloads import download_file
from distmem.runtime.package_data import read_package_text

ALL_SETS = "all"


@dataclass(frozen=True)
class CatalogueEntry:
    """A publication's data, as an entry of corpora/evaluation.toml.

    Attributes:
        name: The entry's name, which stands for all of `sets`.
        task: The task of its sets.
        citation: The authors and the year.
        terms: The terms of use.
        files: The SHA-256 digest of each file, by its path below `origin` or in `archive`.
        sets: The files of each set, by name. An empty list stands for all of `files`.
        origin: The URL of a directory at a fixed commit, if the files can be downloaded one by one.
        archive: The URL of an archive that the user must unpack, if they cannot.
        inner_archives: The archives inside `archive` that must also be unpacked.
        extras: Further sets, which only their own names stand for.
        ratings: The column of ratings of each set whose file has several.
    """

    name: str
    task: str
    citation: str
    terms: str
    files: dict[str, str]
    sets: dict[str, list[str]]
    origin: str | None = None
    archive: str | None = None
    inner_archives: list[str] = field(default_factory=list)
    extras: dict[str, list[str]] = field(default_factory=dict)
    ratings: dict[str, str] = field(default_factory=dict)

    @property
    def set_names(self) -> list[str]:
        """The names of `sets` and `extras`."""
        return [*self.sets, *self.extras]

    @property
    def download_instructions(self) -> str:
        """How to download the files manually, without a final period."""
        if self.origin:
            return f"Get it from {self.origin}"
        instructions = f"Download and unpack {self.archive}"
        if self.inner_archives:
            instructions += f", then unpack {' and '.join(self.inner_archives)} inside it"
        return instructions

    def get_files(self, set_name: str) -> list[str]:
        """Return the files of a set.

        Args:
            set_name: One of `set_names`.

        Returns:
            Keys of `files`. A set of relations has its training files first, then as many test files.
        """
        return (self.sets | self.extras)[set_name] or list(self.files)


@cache
def load_catalogue() -> list[CatalogueEntry]:
    """Load corpora/evaluation.toml.

    Returns:
        Its entries, in order.
    """
    entries = tomllib.loads(read_package_text("corpora/evaluation.toml"))
    return [CatalogueEntry(name, **fields) for name, fields in entries.items()]


def find_sets(name: str) -> list[tuple[str, CatalogueEntry]]:
    """Find the sets that a name stands for.

    Args:
        name: The name of a set, an entry or a task, or `ALL_SETS`, in lower case. An underscore stands for a hyphen.

    Returns:
        Each set's name with its entry. Empty if `name` is unknown.
    """
    name = name.replace("_", "-")
    catalogue = load_catalogue()
    if exact_matches := [(name, entry) for entry in catalogue if name in entry.set_names]:
        return exact_matches
    entries = [entry for entry in catalogue if name in (entry.name, entry.task, ALL_SETS)]
    return [(set_name, entry) for entry in entries for set_name in entry.sets]


def list_set_names() -> list[str]:
    """List the names in the catalogue.

    Returns:
        The distinct names of entries and sets.
    """
    return list(dict.fromkeys(name for entry in load_catalogue() for name in (entry.name, *entry.set_names)))


def list_datasets() -> Result:
    """List the sets in the catalogue.

    Returns:
        A row for each set, with the columns `name`, `task`, `citation` and `terms`.
    """
    rows = [(name, entry.task, entry.citation, entry.terms) for entry in load_catalogue() for name in entry.set_names]
    return Result(["name", "task", "citation", "terms"], rows, ["A task's name, or `all`, stands for all its sets."])


def locate_file(entry: CatalogueEntry, file: str, data_directory: Path | None) -> Path:
    """Locate or download one of an entry's files, and verify its checksum.

    Args:
        entry: The catalogue entry.
        file: A key of `entry.files`.
        data_directory: A directory to search recursively, or None to download the file once into the user's cache.

    Returns:
        The file's path.

    Raises:
        InputError: The file is missing, has another checksum or cannot be downloaded.
    """
    if data_directory is not None:
        return _find_local_file(entry, file, data_directory)
    if entry.origin is None:
        raise InputError(
            f"{entry.name} comes inside an archive. {entry.download_instructions}, and name the directory with `data`."
        )
    cache_path = f"evaluation/{entry.name}/{file}"
    credit = f"{entry.citation}. {entry.terms}"
    advice = "If you have the file, name its directory with `data`."
    return download_file(entry.origin + quote(file), cache_path, entry.files[file], credit, advice)


def _find_local_file(entry: CatalogueEntry, file: str, data_directory: Path) -> Path:
    """Return the first file below `data_directory` that has the name and the checksum of `file`."""
    if not data_directory.is_dir():
        raise InputError(f"There is no directory {data_directory}.")
    name = PurePosixPath(file).name
    candidates = [Path(parent, name) for parent, _, file_names in os.walk(data_directory) if name in file_names]
    if not candidates:
        raise InputError(f"{data_directory} does not hold {name}, of {entry.name}. {entry.download_instructions}")
    for path in candidates:
        try:
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        if digest == entry.files[file]:
            return path
    raise InputError(
        f"{candidates[0]} is not the {name} that {entry.name} was published with: the checksums differ. "
        f"{entry.download_instructions}, or evaluate your own copy by giving its path."
    )
