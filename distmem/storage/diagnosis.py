"""Create the errors for a memory that is damaged, moved, or changed by another writer."""

from pathlib import Path

from distmem.errors import StorageError
from distmem.storage.layout import MANIFEST

MISSING = "is missing"
CORRUPTED = "has been changed or truncated"


def make_damaged_error(path: Path, problem: str) -> StorageError:
    """Create the error for a damaged file of a memory.

    Args:
        path: The damaged file.
        problem: A predicate that describes the damage, such as `MISSING`.

    Returns:
        The error to raise.
    """
    return StorageError(
        f"The memory is damaged: {path} {problem}. Restore it from a copy, or rebuild it with "
        "`distmem build --force`, which discards its names and trained vectors."
    )


def make_moved_error(memory_path: Path) -> StorageError:
    """Create the error for an open memory whose directory no longer exists.

    Args:
        memory_path: The path at which the memory was opened.

    Returns:
        The error to raise.
    """
    return StorageError(
        f"The memory {memory_path} was moved or deleted while it was open. If it was moved, open it at its new path."
    )


def diagnose_missing_file(path: Path) -> StorageError:
    """Find out why a file of a part is missing. That is damage only if the manifest still lists the part.

    Args:
        path: The missing file, as MEMORY/KIND/PART/FILE.

    Returns:
        The error to raise.
    """
    memory_path = path.parents[2]
    try:
        manifest_content = (memory_path / MANIFEST).read_bytes()
    except OSError:
        return make_moved_error(memory_path)
    if path.parent.name.encode() not in manifest_content:
        return StorageError(f"Another writer changed the memory {memory_path} while it was being read. Try again.")
    return make_damaged_error(path, MISSING)
