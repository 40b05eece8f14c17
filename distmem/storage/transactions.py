"""Create, replace and update a memory directory, so that a failure or a concurrent writer loses nothing."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from distmem.errors import StorageError, convert_write_errors
from distmem.runtime.atomic import TEMPORARY_PREFIX, flush_to_disk
from distmem.storage.checkpoint import WORK_DIRECTORY, BuildCheckpoint, open_checkpoint
from distmem.storage.layout import MANIFEST, PART_KINDS, PART_NAME, SPACES
from distmem.storage.manifest import Manifest, is_memory, read_manifest, write_manifest

ManifestChange = Callable[[Manifest], Manifest]

_LOCK_FILE = f"{TEMPORARY_PREFIX}lock"


def check_destination(destination: Path, force: bool) -> None:
    """Check that a new memory may be written at a path.

    Args:
        destination: The path of the new memory.
        force: Whether an existing memory may be replaced.

    Raises:
        StorageError: `destination` is a memory and `force` is false, or is anything else but an empty directory.
    """
    with convert_write_errors(destination):
        if (destination / WORK_DIRECTORY).is_dir() and not (destination / MANIFEST).exists():
            return  # a build that was interrupted while it moved its parts in
        if is_memory(destination):
            if not force:
                raise StorageError(
                    f"{destination} is already a memory. Choose another name, or replace it with `force=True`."
                )
        elif destination.exists() and not _is_empty_directory(destination):
            raise StorageError(
                f"{destination} exists and is not a memory, so distmem will not write there. Choose another name."
            )


@contextmanager
def stage_memory(destination: Path, force: bool) -> Iterator[BuildCheckpoint]:
    """Provide a directory to build a memory in, and commit it atomically if the block succeeds.

    Args:
        destination: The path of the new memory.
        force: Whether an existing memory may be replaced.

    Yields:
        The checkpoint. The block writes the parts and the manifest in its `memory` directory.

    Raises:
        StorageError: `destination` may not be written, another process is writing it, or a write fails.
    """
    target = destination.resolve()
    with open_checkpoint(destination) as checkpoint:
        check_destination(destination, force)
        yield checkpoint
        check_destination(destination, force)  # it may have changed during a long build
        _finalize_staging(checkpoint.memory, read_manifest(checkpoint.memory))
        if target.exists():
            with _create_manifest_lock(target):
                _replace_memory(checkpoint.memory, target)
        else:
            checkpoint.memory.rename(target)


def update_memory(
    directory: Path, opened_manifest: Manifest, change: ManifestChange, staging: Path | None = None
) -> Manifest:
    """Change the manifest of a memory under its lock, and remove the parts that it no longer lists.

    Args:
        directory: The memory directory.
        opened_manifest: The version from which the change was computed.
        change: A function from the latest manifest to the new one.
        staging: A directory, laid out like a memory, with the new parts to move in.

    Returns:
        The new manifest.

    Raises:
        StorageError: The corpus has changed since `opened_manifest`, or a write fails.
    """
    with convert_write_errors(directory), _create_manifest_lock(directory):
        latest = read_manifest(directory)
        if not latest.has_corpus_of(opened_manifest):
            raise StorageError(f"The corpus of {directory} has changed during this operation. Try again.")
        updated = change(latest)
        if staging:
            _finalize_staging(staging, updated)
            _move_parts(staging, directory)
        write_manifest(directory, updated)
        _remove_unlisted_parts(directory, updated)
    return updated


def _finalize_staging(staging: Path, manifest: Manifest) -> None:
    """Remove what an earlier attempt left in `staging`, and flush the rest so that it survives a power failure."""
    for temporary_directory in staging.glob(f"*/{TEMPORARY_PREFIX}*"):
        shutil.rmtree(temporary_directory, ignore_errors=True)
    _remove_unlisted_parts(staging, manifest)
    for file in staging.glob("*/*/*"):
        flush_to_disk(file)


def _remove_unlisted_parts(directory: Path, manifest: Manifest) -> None:
    """Remove the parts that `manifest` does not list, other than cache entries."""
    listed_parts = set(manifest.list_parts())
    for part in _find_parts(directory) - listed_parts:
        if part.parent.name != SPACES:
            shutil.rmtree(directory / part, ignore_errors=True)


def _create_manifest_lock(directory: Path) -> AbstractContextManager[object]:
    """Return the lock that is held while the manifest changes, so that two writers do not undo each other."""
    from filelock import FileLock  # defers filelock, which only writers need

    return FileLock(directory / _LOCK_FILE)


def _is_empty_directory(path: Path) -> bool:
    """Return whether `path` is a directory that holds at most distmem's temporary files."""
    return path.is_dir() and all(entry.name.startswith(TEMPORARY_PREFIX) for entry in path.iterdir())


def _replace_memory(staging: Path, target: Path) -> None:
    """Move the new parts in, replace the manifest, and only then remove the old parts."""
    new_parts = _move_parts(staging, target)
    (staging / MANIFEST).replace(target / MANIFEST)
    for part in _find_parts(target) - new_parts:
        shutil.rmtree(target / part, ignore_errors=True)


def _move_parts(staging: Path, target: Path) -> set[Path]:
    """Move all parts from `staging` to `target`, and return their relative paths."""
    parts = _find_parts(staging)
    for part in parts:
        (target / part).mkdir(parents=True, exist_ok=True)
        # File by file, which also repairs a damaged part of the same name.
        for file in list((staging / part).iterdir()):
            file.replace(target / part / file.name)
    return parts


def _find_parts(directory: Path) -> set[Path]:
    """Return the paths, relative to `directory`, of the parts that exist in it."""
    paths = (path for kind in PART_KINDS for path in directory.glob(f"{kind}/*"))
    return {path.relative_to(directory) for path in paths if PART_NAME.fullmatch(path.name)}
