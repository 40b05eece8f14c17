"""Find the hashes that occur more than once, by external partitioning."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from distmem.numeric.arrays import compute_offsets
from distmem.readers.deduplication.temporary_arrays import open_array_writer

BLOCK_SIZE = 1 << 19  # hashes; a block takes about 25 MB while it is sorted


class Repeats(NamedTuple):
    """Every occurrence of every repeated hash, the first included. A *row* is a position in these arrays.

    Attributes:
        indices: The index of each occurrence, ascending.
        first_rows: For each row, the first row with the same hash.
    """

    indices: np.ndarray
    first_rows: np.ndarray


def find_repeats(hashes: np.ndarray, directory: Path, block_size: int = BLOCK_SIZE) -> Repeats:
    """Find the repeated values of an array that may not fit in memory.

    Args:
        hashes: uint64 array of shape (n,), whose distinct values are uniformly distributed.
        directory: Where to create temporary files, of 12 bytes a hash (16 if n exceeds 2**31).
        block_size: The number of hashes to sort at a time. The result does not depend on it.

    Returns:
        The occurrences of the repeated values.
    """
    index_type = np.result_type(np.int32, np.min_scalar_type(-len(hashes) - 1))
    partitions = _iter_partitions(hashes, index_type, directory, block_size)
    indices, first_indices = np.hstack([_find_partition_repeats(*partition) for partition in partitions])
    order = np.argsort(indices)
    indices = indices[order]
    first_rows = np.searchsorted(indices, first_indices[order])
    return Repeats(indices, first_rows.astype(index_type))


def _iter_partitions(
    hashes: np.ndarray, index_type: np.dtype, directory: Path, block_size: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the hashes and ascending indices of partitions of about `block_size`. Equal hashes share a partition."""
    partition_count = math.ceil(len(hashes) / block_size)
    if partition_count <= 1:
        yield hashes, np.arange(len(hashes), dtype=index_type)
        return
    block_bounds = []  # for each block, the bounds of its partitions in the files
    with open_array_writer(directory, np.uint64) as hash_file, open_array_writer(directory, index_type) as index_file:
        for start in range(0, len(hashes), block_size):
            block = hashes[start : start + block_size]
            partitions = (block % np.uint64(partition_count)).astype(np.min_scalar_type(partition_count))
            order = np.argsort(partitions, kind="stable")
            hash_file.append_values(block[order])
            index_file.append_values(start + order)
            block_bounds.append(start + compute_offsets(np.bincount(partitions, minlength=partition_count)))
        grouped_hashes = hash_file.map_array()
        grouped_indices = index_file.map_array()
    for partition in range(partition_count):
        slices = [slice(bounds[partition], bounds[partition + 1]) for bounds in block_bounds]
        partition_hashes = np.concatenate([grouped_hashes[part] for part in slices])
        partition_indices = np.concatenate([grouped_indices[part] for part in slices])
        yield partition_hashes, partition_indices


def _find_partition_repeats(hashes: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return two rows: the index of each occurrence of a repeated hash, and that of the hash's first occurrence."""
    order = np.argsort(hashes)
    sorted_hashes = hashes[order]
    equals_next = sorted_hashes[:-1] == sorted_hashes[1:]
    is_repeated = np.zeros(len(hashes), bool)
    is_repeated[:-1] |= equals_next
    is_repeated[1:] |= equals_next
    repeated_indices = indices[order[is_repeated]]
    _, group_starts, group_sizes = np.unique(sorted_hashes[is_repeated], return_index=True, return_counts=True)
    first_indices = np.repeat(np.minimum.reduceat(repeated_indices, group_starts), group_sizes)
    return np.stack([repeated_indices, first_indices])
