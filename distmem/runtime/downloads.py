"""Download into the user's cache directory the files that the catalogues name, and parts of conda-forge packages."""

import hashlib
import logging
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from distmem.errors import InputError, convert_write_errors

_CONDA_CHANNEL = "conda-forge"

logger = logging.getLogger(__name__)


def get_cache_path(relative_path: str) -> Path:
    """Get the location of a file in the user's cache directory.

    Args:
        relative_path: Its path below that directory.

    Returns:
        The absolute path, which may not exist.
    """
    return user_cache_path("distmem") / relative_path


def download_file(url: str, relative_path: str, sha256: str | None, credit: str, advice: str) -> Path:
    """Download `url` into the cache directory, unless it is there. The file appears only once it is complete.

    Args:
        url: The address of the file.
        relative_path: Its path below the cache directory.
        sha256: Its checksum, or None if the content changes over time.
        credit: The authors and the licence, for the note that announces the download.
        advice: The last sentence of an error message: how to work without the download.

    Returns:
        The path of the cached file.

    Raises:
        InputError: The download failed, or the content does not match `sha256`.
        StorageError: The cache directory cannot be written.
    """
    path = get_cache_path(relative_path)
    if _is_complete(path, sha256):
        return path
    from filelock import FileLock  # defers filelock

    from distmem.runtime.transfer import TransferError, transfer_file  # defers requests

    lock_path = path.with_name(f"{path.name}.lock")
    partial_path = path.with_name(f"{path.name}.part")
    logger.warning("Downloading %s into %s, by %s.", url, path.parent, credit)
    with convert_write_errors(path), FileLock(lock_path):
        try:
            if not _is_complete(path, sha256):  # the previous holder of the lock may have downloaded it
                transfer_file(url, partial_path, has_checksum=bool(sha256))
                if not _is_complete(partial_path, sha256):
                    partial_path.unlink()
                    raise TransferError("it is not the file that the catalogue's checksum describes")
                partial_path.replace(path)
        except TransferError as error:
            raise InputError(f"Cannot download {url}: {error}. {advice}") from None
        finally:
            with suppress(OSError):  # Windows cannot unlink an open file, and there filelock removes it
                lock_path.unlink()
    return path


def _is_complete(path: Path, sha256: str | None) -> bool:
    """Return whether the file exists, and matches `sha256` if that is set."""
    if not path.is_file():
        return False
    if not sha256:
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def fetch_conda_files(package: str, sha256: str, patterns: Sequence[str], destination: Path) -> None:
    """Create the directory `destination` from some files of a conda-forge package, and discard the rest.

    Args:
        package: The package's path in the channel, as `subdir/filename`.
        sha256: The package's checksum.
        patterns: Globs relative to the package's root. Each match is moved to the top of `destination`.
        destination: The directory to create. It appears only once it is complete.

    Raises:
        OSError: The package cannot be fetched, verified or extracted.
    """
    import asyncio  # defers asyncio

    from rattler import Channel, Client  # defers rattler
    from rattler.package_streaming import download_and_extract  # defers rattler

    url = Channel(_CONDA_CHANNEL).base_url + package
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        # A separate thread, because a notebook already runs an event loop on this one.
        with tempfile.TemporaryDirectory(dir=destination.parent) as temporary, ThreadPoolExecutor(1) as thread:
            extracted = Path(temporary, "package")
            selected = Path(temporary, "selected")
            download = download_and_extract(Client(), url, extracted, bytes.fromhex(sha256))
            thread.submit(asyncio.run, download).result()
            selected.mkdir()
            members = [member for pattern in patterns for member in extracted.glob(pattern)]
            for member in members:
                member.rename(selected / member.name)
            selected.rename(destination)
    except Exception as error:  # rattler's errors have no common base class
        if not destination.is_dir():  # otherwise another process has just fetched it
            raise OSError(str(error)) from error
