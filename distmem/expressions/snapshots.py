"""Follow the versions of a memory that other threads and processes may be writing."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from distmem.errors import StorageError
from distmem.expressions.workspace import Workspace
from distmem.storage.manifest import read_manifest_stamp
from distmem.storage.store import MemoryStore

T = TypeVar("T")


class _Snapshot(NamedTuple):
    """One version of the manifest, and the data loaded from it.

    Attributes:
        stamp: The identity of the manifest file when it was read.
        workspace: The expressions over that version.
    """

    stamp: tuple[int, ...] | None
    workspace: Workspace


class SnapshotTracker:
    """The latest snapshot of one memory directory. Threads may share it.

    Args:
        path: The memory's directory.
        unsaved_names: The names that could not be written to a read-only memory, which all snapshots share.

    Raises:
        StorageError: `path` is not a readable memory.
    """

    def __init__(self, path: Path, unsaved_names: dict[str, str]) -> None:
        stamp = read_manifest_stamp(path)  # before the manifest is read, so that a write in between is noticed later
        store = MemoryStore(path)
        self.path = store.path
        self.unsaved_names = unsaved_names
        self._latest = _Snapshot(stamp, Workspace(store, unsaved_names))

    def load_workspace(self) -> Workspace:
        """Reload the memory if its manifest has changed.

        Returns:
            The workspace of the current manifest, or of the last one if the directory has been removed. A call that
            must see a consistent state loads it once.

        Raises:
            StorageError: The new manifest cannot be read.
        """
        return self._reload_if_changed().workspace

    def call_with_retry(self, function: Callable[[], T]) -> T:
        """Call a function, and call it again if it fails because a writer has removed its snapshot's files.

        Args:
            function: A function that calls `load_workspace`, and is safe to repeat.

        Returns:
            Its result.

        Raises:
            StorageError: `function` raised it, and the manifest has not changed since before the attempt.
        """
        while True:
            stamp = self._latest.stamp
            try:
                return function()
            except StorageError:
                if self._reload_if_changed().stamp == stamp:
                    raise

    def _reload_if_changed(self) -> _Snapshot:
        """Return the snapshot of the current manifest, or the last one if there is no manifest."""
        # This needs no lock: if an older snapshot overwrites a newer one, the next call finds its stamp outdated.
        snapshot = self._latest
        stamp = read_manifest_stamp(self.path)
        if stamp not in (snapshot.stamp, None):
            store = snapshot.workspace.store.reload_store()
            snapshot = _Snapshot(stamp, Workspace(store, self.unsaved_names))
            self._latest = snapshot
        return snapshot
