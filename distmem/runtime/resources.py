"""Manage the cores and the memory that numeric work uses inside one process."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from importlib import import_module
from itertools import pairwise
from typing import TypeVar

import numpy as np

from distmem.errors import QueryError
from distmem.runtime.validation import check_positive_integer

Item = TypeVar("Item")
Output = TypeVar("Output")

_MAX_ROW_RANGES = 64  # fixed, so that sums are taken in the same order on any number of cores
_ENTRIES_PER_RANGE = 50_000
_BYTES_PER_GIGABYTE = 1e9

_core_limit: ContextVar[int | None] = ContextVar("core_limit", default=None)


def get_core_count() -> int:
    """Get the number of cores that this process may use.

    Returns:
        The number available to the process, within the innermost `limit_cores`.
    """
    from loky import cpu_count  # defers loky

    available_count = cpu_count()
    return min(available_count, _core_limit.get() or available_count)


@contextmanager
def limit_cores(count: int | None) -> Iterator[None]:
    """Limit thread pools, BLAS and process pools of default size to `count` cores inside the block.

    Args:
        count: The maximum number of cores. None keeps the current limit.

    Yields:
        Nothing.

    Raises:
        DistmemError: `count` is not a positive integer.
    """
    check_positive_integer("workers", count)
    if count is None:
        yield
        return
    context_token = _core_limit.set(min(int(count), get_core_count()))
    try:
        with limit_blas_threads(int(count)):
            yield
    finally:
        _core_limit.reset(context_token)


@contextmanager
def limit_blas_threads(count: int) -> Iterator[None]:
    """Lower the thread count of each BLAS and OpenMP library inside the block, for the whole process.

    Args:
        count: The maximum number of threads. A library that has fewer keeps its number.

    Yields:
        Nothing.
    """
    from threadpoolctl import ThreadpoolController  # defers threadpoolctl

    import_module("scipy.linalg")  # SciPy has its own BLAS, and only a loaded library can be limited
    libraries = ThreadpoolController()
    excessive_counts = [library["num_threads"] for library in libraries.info() if library["num_threads"] > count]
    with libraries.select(num_threads=excessive_counts).limit(limits=count):
        yield


def map_in_threads(
    function: Callable[[Item], Output], items: Iterable[Item], thread_count: int | None = None
) -> list[Output]:
    """Apply a function to each item in a thread pool.

    Args:
        function: A function that releases the GIL for most of its work.
        items: Its arguments.
        thread_count: The size of the pool. The default is `get_core_count()`.

    Returns:
        The outputs, in the order of `items`.
    """
    items = list(items)
    if len(items) == 1:
        return [function(items[0])]
    context = copy_context()  # a new thread would otherwise start without the caller's context variables
    with ThreadPoolExecutor(thread_count or get_core_count()) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))


def map_row_ranges(function: Callable[[int, int], Output], row_offsets: np.ndarray) -> list[Output]:
    """Apply a function, in threads, to ranges of rows with about equal numbers of entries.

    Args:
        function: Takes the first row of a range and the row after its last.
        row_offsets: Integers of shape (rows + 1,): where each row's entries start, as in a CSR matrix's `indptr`.

    Returns:
        The outputs, in the order of the rows.
    """
    entry_count = int(row_offsets[-1])
    range_count = min(_MAX_ROW_RANGES, 1 + entry_count // _ENTRIES_PER_RANGE)
    entry_splits = np.linspace(0, entry_count, range_count + 1)[1:-1]
    row_splits = np.searchsorted(row_offsets, entry_splits).tolist()
    row_ranges = pairwise([0, *row_splits, len(row_offsets) - 1])
    return map_in_threads(lambda row_range: function(*row_range), row_ranges)


def require_memory(byte_count: float, operation: str, advice: str) -> None:
    """Reject an operation before it starts, if this process cannot allocate the memory that it needs.

    Args:
        byte_count: The estimated peak allocation.
        operation: The subject of the error message.
        advice: Its last sentence: how to need less.

    Raises:
        QueryError: Less than `byte_count` is available.
    """
    from distmem.runtime.memory_limits import get_available_memory  # defers psutil

    available_bytes = get_available_memory()
    if byte_count > available_bytes:
        raise QueryError(
            f"{operation} needs about {byte_count / _BYTES_PER_GIGABYTE:,.2f} GB of memory, and "
            f"{available_bytes / _BYTES_PER_GIGABYTE:,.2f} GB is free. {advice}"
        )
