"""Co-occurrence counts within a sliding window over token ids."""

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import INT32_LIMIT, compute_offsets
from distmem.runtime.jit import compile_kernel
from distmem.runtime.resources import map_row_ranges, require_memory

_BYTES_PER_ENTRY = 24  # a float64 count and an int32 index, and as much again for the weights that follow
# A row with more than one entry per this many columns is ordered faster by a scan than by a sort.
_SCAN_DENSITY = 200


def count_cooccurrences(
    ids: np.ndarray, word_count: int, weights: np.ndarray, *, boundary_id: int, context_count: int | None = None
) -> csr_array:
    """Count how often two words occur within `len(weights)` tokens of each other.

    One pass finds the length of each row and a second fills it, so peak memory is close to that of the result.

    Args:
        ids: Integer token ids, of shape (token_count,), which end with `boundary_id`. Any other negative id is a
            gap, which takes up a position and is not counted.
        word_count: An upper bound, exclusive, on the ids.
        weights: The positive float64 weight of a co-occurrence at distance 1, 2, and so on.
        boundary_id: The negative id that no window crosses.
        context_count: The number of lowest ids that count as contexts. The default is `word_count`.

    Returns:
        The float64 counts, of shape (word_count, context_count), with sorted indices.

    Raises:
        QueryError: There is not enough free memory for the result.
    """
    context_count = context_count or word_count
    positions = np.empty(len(ids), np.min_scalar_type(max(len(ids), INT32_LIMIT)))
    offsets = _group_positions(ids, word_count, positions)
    row_lengths = np.zeros(word_count, np.int64)

    def run_pass(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray) -> None:
        arguments = (ids, boundary_id, context_count, offsets, positions, weights, row_lengths, indptr, indices, data)
        map_row_ranges(lambda start, end: _count_rows(start, end, *arguments), offsets)

    run_pass(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0))
    entry_count = row_lengths.sum()
    require_memory(
        _BYTES_PER_ENTRY * entry_count, f"A window of {len(weights)}", "Use a smaller size or a higher min_count."
    )
    indptr = compute_offsets(row_lengths)
    indices = np.empty(entry_count, np.int32)
    data = np.empty(entry_count)
    run_pass(indptr, indices, data)
    if entry_count < INT32_LIMIT:  # or SciPy would widen `indices` to match
        indptr = indptr.astype(np.int32)
    return csr_array((data, indices, indptr), (word_count, context_count))


@compile_kernel()
def _group_positions(ids: np.ndarray, word_count: int, positions: np.ndarray) -> np.ndarray:
    """Fill `positions` with the indices of `ids`, grouped by word, and return the offsets of the groups."""
    offsets = np.zeros(word_count + 1, np.int64)
    for word in ids:
        if word >= 0:
            offsets[word + 1] += 1
    offsets = np.cumsum(offsets)
    cursors = offsets.copy()
    for position, word in enumerate(ids):
        if word >= 0:
            positions[cursors[word]] = position
            cursors[word] += 1
    return offsets


@compile_kernel(nogil=True)
def _count_rows(
    start: int,
    end: int,
    ids: np.ndarray,
    boundary_id: int,
    context_count: int,
    offsets: np.ndarray,
    positions: np.ndarray,
    weights: np.ndarray,
    row_lengths: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
) -> None:
    """Set `row_lengths[start:end]` and, unless `indptr` is empty, those rows' `indices` and `data`."""
    sums = np.zeros(context_count)
    contexts = np.empty(context_count, np.int32)
    for word in range(start, end):
        length = 0
        for position in positions[offsets[word] : offsets[word + 1]]:
            for direction in (-1, 1):
                for distance, weight in enumerate(weights, 1):
                    # Index -1 finds the boundary that ends `ids`, so neither end needs a bounds check.
                    context = ids[np.int64(position) + direction * distance]
                    if context == boundary_id:
                        break
                    if 0 <= context < context_count:
                        if sums[context] == 0:
                            contexts[length] = context
                            length += 1
                        sums[context] += weight
        row_lengths[word] = length
        if len(indptr):
            if _SCAN_DENSITY * length > len(sums):
                contexts[:length] = np.flatnonzero(sums)
            else:
                contexts[:length].sort()
            for i in range(length):
                indices[indptr[word] + i] = contexts[i]
                data[indptr[word] + i] = sums[contexts[i]]
        for i in range(length):
            sums[contexts[i]] = 0
