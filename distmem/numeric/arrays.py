"""Vectorised operations on ragged, keyed and ranked data, which numpy does not provide."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

if TYPE_CHECKING:
    from scipy.sparse import csr_array

INT32_LIMIT = 2**31  # the smallest integer that int32 cannot hold

_CACHE_LINE_BYTES = 64
_ALIGNMENT_PADDING = 16  # items, which fill a cache line when each has 4 bytes or more


def allocate_aligned(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> np.ndarray:
    """Allocate zeros that start on a cache line, so that no SIMD load spans two lines.

    Args:
        shape: The array's shape.
        dtype: The array's type, of at least 4 bytes.

    Returns:
        A C-contiguous array of zeros.
    """
    size = math.prod(shape)
    buffer = np.zeros(size + _ALIGNMENT_PADDING, dtype)
    start = -buffer.ctypes.data % _CACHE_LINE_BYTES // buffer.itemsize
    return buffer[start : start + size].reshape(shape)


def compute_offsets(lengths: ArrayLike) -> np.ndarray:
    """Compute the offsets of consecutive segments, like the `indptr` of a CSR matrix.

    Args:
        lengths: The length of each segment, of shape (n,).

    Returns:
        int64, of shape (n + 1,): the start of each segment, and the end of the last.
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Concatenate `arange(start, start + length)` for each start and length.

    Args:
        starts: Integers, of shape (n,).
        lengths: Non-negative integers, of shape (n,).

    Returns:
        Integers, of shape (sum(lengths),).
    """
    offsets = compute_offsets(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def compute_reciprocal(values: np.ndarray) -> np.ndarray:
    """Compute 1 / `values`, with 0 wherever a value is not positive.

    Args:
        values: Floats, of any shape.

    Returns:
        An array of the same shape and type.
    """
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


def match_keys(queries: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find every pair of indices (i, j) where `queries[i] == keys[j]`: an inner join.

    Args:
        queries: Keys, of shape (m,), in any order and with any repeats.
        keys: Keys, of shape (n,), in any order and with any repeats.

    Returns:
        The indices i and the indices j, sorted by i and then by j.
    """
    order = np.argsort(keys, kind="stable")
    sorted_keys = keys[order]
    starts = np.searchsorted(sorted_keys, queries, "left")
    match_counts = np.searchsorted(sorted_keys, queries, "right") - starts
    return np.repeat(np.arange(len(queries)), match_counts), order[concatenate_ranges(starts, match_counts)]


def search_sorted_keys(queries: np.ndarray, sorted_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Look up keys by binary search.

    Args:
        queries: The keys to look up, of shape (m,).
        sorted_keys: Keys in ascending order, of shape (n,).

    Returns:
        Each query's index in `sorted_keys`, and whether it is present. The index of an absent key is arbitrary,
        but within bounds unless `sorted_keys` is empty.
    """
    if not len(sorted_keys):
        return np.zeros(len(queries), int), np.zeros(len(queries), bool)
    indices = np.minimum(np.searchsorted(sorted_keys, queries), len(sorted_keys) - 1)
    return indices, sorted_keys[indices] == queries


def group_indices(*columns: np.ndarray) -> list[np.ndarray]:
    """Group the rows of a table by their values.

    Args:
        *columns: The table's columns, each of shape (n,).

    Returns:
        For each distinct row, its indices in ascending order. Groups are sorted with the last column as primary key.
    """
    order = np.lexsort(columns)
    differs_from_next = np.diff(np.array(columns)[:, order]).any(axis=0)
    boundaries = [0, *(1 + np.flatnonzero(differs_from_next)).tolist(), len(order)]
    return [order[start:end] for start, end in pairwise(boundaries) if start < end]


def sum_by_key(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sum the values of each key. Unlike `np.bincount`, this sums integers exactly.

    Args:
        keys: Keys, of shape (n,).
        values: The value of each key, of shape (n,).

    Returns:
        The distinct keys in ascending order, and their sums.
    """
    if not len(keys):
        return keys, values
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
    return keys[starts], np.add.reduceat(values[order], starts)


class KeyedSums:
    """An accumulator of counts by integer key, whose memory is proportional to the number of distinct keys."""

    def __init__(self) -> None:
        # The first batch holds the totals as of the last merge.
        self._key_batches = [np.zeros(0, np.int64)]
        self._count_batches = [np.zeros(0, np.int64)]
        self._unmerged_count = 0

    def add(self, keys: np.ndarray, counts: np.ndarray) -> None:
        """Add a batch of counts.

        Args:
            keys: Integer keys, of shape (n,), which may repeat.
            counts: The count of each key, of shape (n,).
        """
        self._key_batches.append(keys)
        self._count_batches.append(counts)
        self._unmerged_count += len(keys)
        if self._unmerged_count > len(self._key_batches[0]):
            self.compute_totals()

    def compute_totals(self) -> tuple[np.ndarray, np.ndarray]:
        """Merge the batches that were added so far.

        Returns:
            The distinct keys in ascending order, and their total counts.
        """
        keys, counts = sum_by_key(np.concatenate(self._key_batches), np.concatenate(self._count_batches))
        self._key_batches = [keys]
        self._count_batches = [counts]
        self._unmerged_count = 0
        return keys, counts


def select_row_top_k(matrix: "csr_array", top: int) -> np.ndarray:
    """Select the `top` largest entries of each row of a sparse matrix. Ties go to the earlier entry.

    Args:
        matrix: A CSR array.
        top: The maximum number of entries per row.

    Returns:
        Indices into `matrix.data`, in ascending order.
    """
    is_selected = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(np.diff(matrix.indptr) > top).tolist():
        entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values = matrix.data[entries]
        row_mask = is_selected[entries]
        threshold = np.sort(values)[-top]
        np.greater(values, threshold, out=row_mask)
        tie_count = top - np.count_nonzero(row_mask)
        row_mask[np.flatnonzero(values == threshold)[:tie_count]] = True
    return np.flatnonzero(is_selected)


def argsort_top_k(scores: np.ndarray, top: int | None = None) -> np.ndarray:
    """Find the indices of the highest scores, as a stable descending sort would.

    Args:
        scores: Signed numbers, of shape (n,).
        top: The maximum number of indices. None returns all.

    Returns:
        The indices, highest score first. Of equal scores, the earlier comes first.
    """
    if top is None or top >= len(scores):
        return np.argsort(-scores, kind="stable")
    # The `top`-th highest score of a sample is a lower bound that few scores reach, so only those are sorted.
    stride = max(1, int(np.sqrt(len(scores) / top)))
    threshold = np.partition(scores[::stride], -top)[-top]
    candidates = np.flatnonzero(scores >= threshold)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:top]]
