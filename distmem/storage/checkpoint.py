"""Manage the hidden working directory of a build. It outlives an interruption, so that the same command resumes."""

import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from distmem.errors import StorageError, WorkerError, convert_write_errors
from distmem.runtime.atomic import TEMPORARY_PREFIX
from distmem.storage.layout import SHARDS
from distmem.storage.parts import check_part, get_disk_size

WORK_DIRECTORY = f"{TEMPORARY_PREFIX}work"

_LOCK_FILE = "lock"
_INTERRUPTIONS = (KeyboardInterrupt, SystemExit, OSError, MemoryError, WorkerError)
# After any other error, the shards are kept only if they take more bytes than this: about a million tokens.
_MIN_KEPT_SIZE = 20_000_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class BuildCheckpoint:
    """The working directory of a build, in which workers record each finished shard under a digest of its input.

    Attributes:
        directory: The working directory, which every worker must see at the same path.
    """

    directory: Path

    @property
    def memory(self) -> Path:
        """The directory in which the new memory is staged."""
        return self.directory / "memory"

    @property
    def shards(self) -> Path:
        """The directory of the staged shards."""
        return self.memory / SHARDS

    @property
    def reports(self) -> Path:
        """The directory that holds a report for each finished shard."""
        return self.directory / "finished"

    def list_finished(self) -> list[Path]:
        """List the reports of the finished shards.

        Returns:
            The reports' paths, in any order.
        """
        return list(self.reports.glob("*"))

    def load_report(self, key: str) -> list[object] | None:
        """Read the report of a finished shard. A shard that fails verification is removed.

        Args:
            key: The digest of the shard's input.

        Returns:
            The saved values, or None if the report or its shard is missing or truncated.

        Raises:
            WorkerError: This process cannot access the working directory.
        """
        if not self.directory.is_dir():
            raise WorkerError(
                f"A worker cannot access {self.directory}. Every worker needs the memory at the same path."
            )
        try:
            report = json.loads((self.reports / key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        shard_path = self.shards / report[0]
        try:
            check_part(shard_path)
        except StorageError:
            shutil.rmtree(shard_path, ignore_errors=True)
            return None
        return report

    def save_report(self, key: str, report: Sequence[object]) -> None:
        """Record that a shard is finished.

        Args:
            key: The digest of the shard's input.
            report: JSON-serializable values, of which the first is the name of the shard's part.
        """
        (self.reports / key).write_text(json.dumps(report), encoding="utf-8")


@contextmanager
def open_checkpoint(destination: Path) -> Iterator[BuildCheckpoint]:
    """Lock the working directory of a memory, for one build or addition at a time.

    The lock ends with its process, however that ends. The directory is removed at the end, unless the block fails
    and its shards are worth resuming from.

    Args:
        destination: The memory directory, which need not exist.

    Yields:
        The checkpoint, with any shards that an interrupted run finished.

    Raises:
        StorageError: Another process holds the lock, or a write fails.
    """
    from filelock import FileLock, Timeout  # defers filelock, which only writers need

    checkpoint = BuildCheckpoint(_get_work_directory(destination))
    with convert_write_errors(destination):
        checkpoint.directory.mkdir(parents=True, exist_ok=True)
        lock = FileLock(checkpoint.directory / _LOCK_FILE, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise StorageError(f"Another distmem is writing {destination}. Wait until it has finished.") from None
        is_kept = False
        try:
            _clear_directory(checkpoint.memory, keep=SHARDS)
            checkpoint.shards.mkdir(parents=True, exist_ok=True)
            checkpoint.reports.mkdir(exist_ok=True)
            yield checkpoint
        except BaseException as error:
            is_kept = _is_worth_resuming(checkpoint, error)
            if is_kept:
                logger.warning(
                    "The parsed shards are kept in %s. Repeat the command to resume from them.", checkpoint.directory
                )
            raise
        finally:
            if is_kept:
                _clear_directory(checkpoint.memory, keep=SHARDS)
                lock.release()
            else:
                _clear_directory(checkpoint.directory, keep=_LOCK_FILE)
                lock.release()
                with suppress(OSError):  # the next writer may have started already
                    (checkpoint.directory / _LOCK_FILE).unlink(missing_ok=True)
                    checkpoint.directory.rmdir()


def _get_work_directory(destination: Path) -> Path:
    """Return a path inside `destination` if that exists, and otherwise beside it."""
    target = destination.resolve()
    if target.exists():
        return target / WORK_DIRECTORY
    return target.with_name(f"{WORK_DIRECTORY}-{target.name}")


def _is_worth_resuming(checkpoint: BuildCheckpoint, error: BaseException) -> bool:
    """Return whether to keep the finished shards after `error`."""
    size = sum(map(get_disk_size, checkpoint.shards.glob("[!.]*")))
    min_size = 0 if isinstance(error, _INTERRUPTIONS) else _MIN_KEPT_SIZE
    return size > min_size


def _clear_directory(directory: Path, *, keep: str) -> None:
    """Remove everything in `directory` except the entry named `keep`."""
    for path in directory.glob("*"):
        if path.name == keep:
            continue
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
