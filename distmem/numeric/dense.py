"""Dense products whose rounding is the same on any number of cores.

BLAS divides a product according to its thread count. Here it runs in one thread, on blocks of a fixed size.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import numpy as np
from numpy.typing import DTypeLike

from distmem.runtime.resources import limit_blas_threads, map_in_threads

_ROW_BATCH_SIZE = 2048
_PARTIAL_SUM_COUNT = 16


class _SharedBlasLimit:
    """A reference-counted limit of one BLAS thread. It is process-wide, so the last thread to leave restores it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._user_count = 0
        self._limit = ExitStack()

    @contextmanager
    def limit_threads(self) -> Iterator[None]:
        """Run BLAS in one thread inside the block."""
        with self._lock:
            if not self._user_count:
                self._limit.enter_context(limit_blas_threads(1))
            self._user_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._user_count -= 1
                if not self._user_count:
                    self._limit.close()


use_serial_blas = _SharedBlasLimit().limit_threads


def multiply_tall(tall: np.ndarray, small: np.ndarray) -> np.ndarray:
    """Compute `tall @ small` by row blocks, on every core. Call it under `use_serial_blas`.

    Args:
        tall: A dense array of shape (n, k).
        small: A dense array of shape (k, m).

    Returns:
        The product, of shape (n, m).
    """
    output = np.empty((len(tall), small.shape[1]), np.result_type(tall, small))
    map_in_threads(lambda rows: np.matmul(tall[rows], small, out=output[rows]), _split_rows(len(tall)))
    return output


def multiply_transposed(left: np.ndarray, right: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """Compute `left.T @ right` by row blocks, on every core. Call it under `use_serial_blas`.

    Args:
        left: A dense array of shape (n, k), with n >= 1.
        right: A dense array of shape (n, m).
        dtype: The type in which each block is multiplied.

    Returns:
        The product, of shape (k, m), summed in float64.
    """
    blocks = _split_rows(len(left))

    def sum_blocks(first_block: int) -> np.ndarray:
        total = np.zeros((left.shape[1], right.shape[1]))
        for rows in blocks[first_block::_PARTIAL_SUM_COUNT]:
            left_block = left[rows].astype(dtype, copy=False)
            # numpy halves the work when both operands are the same array.
            right_block = left_block if right is left else right[rows].astype(dtype, copy=False)
            total += left_block.T @ right_block
        return total

    totals = map_in_threads(sum_blocks, range(min(len(blocks), _PARTIAL_SUM_COUNT)))
    return sum(totals[1:], start=totals[0])


def _split_rows(row_count: int) -> list[slice]:
    """Return the slices of consecutive row blocks."""
    return [slice(start, start + _ROW_BATCH_SIZE) for start in range(0, row_count, _ROW_BATCH_SIZE)]
