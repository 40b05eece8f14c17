"""Read `.npy` files with few file descriptors. Before Python 3.13, every memory map keeps one open."""

import io
import mmap
import os
import sys
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

import numpy as np

MIN_MAPPED_SIZE = 1 << 20  # a smaller file is read into memory

_MAX_HEADER_SIZE = 4096
_MAP_OPTIONS = {"trackfd": False} if sys.version_info >= (3, 13) and os.name == "posix" else {}

# By device, inode and size. An inode is not reused while it is mapped.
_maps: WeakValueDictionary[tuple[int, int, int], mmap.mmap] = WeakValueDictionary()
_header_lock = Lock()  # numpy parses a header with `ast`, which Python 3.11 cannot run in two threads at once


def read_file(path: Path) -> bytes | mmap.mmap:
    """Read a small file, or map a large one. All readers of a large file share one read-only memory map.

    Args:
        path: The file to read.

    Returns:
        The file's content.

    Raises:
        OSError: The file cannot be read.
    """
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size < MIN_MAPPED_SIZE:
            return file.read()
        key = status.st_dev, status.st_ino, status.st_size
        content = _maps.get(key)
        if content is None:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ, **_MAP_OPTIONS)
            _maps[key] = content
        return content


def parse_array(content: bytes | mmap.mmap) -> np.ndarray:
    """Parse the content of a `.npy` file without copying it.

    Args:
        content: The whole file, with its header.

    Returns:
        A read-only view of the array.

    Raises:
        ValueError: `content` is not such a file, is truncated, or holds pickled objects.
    """
    header = io.BytesIO(content[:_MAX_HEADER_SIZE])
    np.lib.format.read_magic(header)
    with _header_lock:
        shape, is_fortran_order, dtype = np.lib.format.read_array_header_1_0(header)
    values = np.frombuffer(content, dtype, offset=header.tell())
    return values.reshape(shape, order="F" if is_fortran_order else "C")
