"""Compute and save a memory's default spaces, so that the first queries are fast."""

from pathlib import Path

from distmem.errors import QueryError, StorageError
from distmem.expressions.defaults import list_prepared_names
from distmem.expressions.workspace import Workspace
from distmem.runtime.progress import show_activity
from distmem.storage.manifest import read_manifest
from distmem.storage.store import MemoryStore


def prepare_spaces(directory: Path, destination: Path, progress: bool) -> StorageError | None:
    """Compute and save the default spaces of a memory.

    Args:
        directory: The memory's current directory, which may be a staging directory.
        destination: The path by which the user knows the memory.
        progress: Whether to show progress on standard error.

    Returns:
        The error to raise once the memory is committed, if a space could not be computed or saved.
    """
    failures = {}
    for expression in list_prepared_names(read_manifest(directory).tokens):
        try:
            with show_activity(f"Preparing {expression}", progress):
                # Each space has its own workspace, so that the previous space is released.
                Workspace(MemoryStore(directory)).prepare_expression(expression)
        except (QueryError, StorageError, MemoryError) as error:
            message = str(error).replace(str(directory), str(destination))
            failures[str(expression)] = message or "There is not enough memory."
    if not failures:
        return None
    first_message = next(iter(failures.values()))
    return StorageError(
        f"The memory {destination} is complete, but these spaces could not be prepared and saved: "
        f"{', '.join(failures)}. {first_message} The first query that needs one will try again."
    )
