"""Map a tensor's cells to the tokens of the stored parse at which they were counted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from distmem.numeric.arrays import compute_offsets, search_sorted_keys
from distmem.tensor.tensor import Tensor

_INVERSE_SUFFIX = "-1"


class ShardOccurrences(NamedTuple):
    """The occurrences of direct cells in one shard, sorted by key and then by token.

    Attributes:
        keys: Each occurrence's cell, from `compute_cell_keys`, shape (occurrence_count,), dtype int64.
        first: The index in the shard of its w1 token, shape (occurrence_count,), dtype uint32.
        distance: The signed distance from that token to its w2 token, shape (occurrence_count,).
        token_count: The length of the shard.
    """

    keys: np.ndarray
    first: np.ndarray
    distance: np.ndarray
    token_count: int


@dataclass(frozen=True, eq=False, repr=False)
class OccurrenceIndex:
    """The occurrences of every direct cell. Tokens are indexed through all shards. Field names are stored names.

    Attributes:
        keys: The sorted keys of the cells, from `compute_cell_keys`, shape (cell_count,).
        bounds: The range of each cell's occurrences in `first` and `distance`, shape (cell_count + 1,).
        first: The index of each occurrence's w1 token, in corpus order within a cell, shape (occurrence_count,).
        distance: The signed distance from that token to its w2 token, shape (occurrence_count,).
        shard_starts: The index of each shard's first token, and the token count, shape (shard_count + 1,).
    """

    keys: np.ndarray
    bounds: np.ndarray
    first: np.ndarray
    distance: np.ndarray
    shard_starts: np.ndarray

    @classmethod
    def from_shards(cls, shards: Iterable[ShardOccurrences]) -> Self:
        """Merge the occurrences of all shards.

        Args:
            shards: The occurrences of at least one shard, in corpus order. With an iterator, they are released
                before the sort.

        Returns:
            The index, whose arrays have the smallest dtypes that fit.
        """
        shard_keys, shard_first, shard_distance, token_counts = zip(*shards, strict=True)
        shard_starts = compute_offsets(token_counts)
        token_dtype = np.min_scalar_type(shard_starts[-1])
        occurrence_counts = [len(keys) for keys in shard_keys]
        keys = np.concatenate(shard_keys)
        distance = np.concatenate(shard_distance)
        first = np.concatenate(shard_first).astype(token_dtype)
        del shard_keys, shard_first, shard_distance
        first += np.repeat(shard_starts[:-1].astype(token_dtype), occurrence_counts)

        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        cell_starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        bounds = np.append(cell_starts, len(keys)).astype(np.min_scalar_type(len(keys)))
        return cls(keys[cell_starts], bounds, first[order], distance[order], shard_starts)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Convert the index for the cache.

        Returns:
            The constructor's arguments, by name.
        """
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def find_occurrences(self, tensor: Tensor, w1: int, patterns: Sequence[str], w2: int) -> list[tuple[str, slice]]:
        """Find the occurrences of two words under some link patterns.

        Args:
            tensor: The tensor that was indexed.
            w1: The first word's id.
            patterns: Direct or inverse patterns of `tensor`.
            w2: The second word's id.

        Returns:
            Each pattern that joins the two words, with its range of `first` and `distance`.
        """
        is_inverse = np.array([pattern.endswith(_INVERSE_SUFFIX) for pattern in patterns], bool)
        pattern_ids = [tensor.patterns.index(pattern.removesuffix(_INVERSE_SUFFIX)) for pattern in patterns]
        keys = compute_cell_keys(
            np.where(is_inverse, w2, w1).astype(np.int64),
            np.where(is_inverse, w1, w2),
            np.array(pattern_ids, np.int64),
            len(tensor.words),
            len(tensor.patterns),
        )
        cell_indices, is_present = search_sorted_keys(keys, self.keys)
        occurrences = []
        for index in np.flatnonzero(is_present).tolist():
            cell = int(cell_indices[index])
            occurrences.append((patterns[index], slice(int(self.bounds[cell]), int(self.bounds[cell + 1]))))
        return occurrences


def compute_cell_keys(
    w1: np.ndarray, w2: np.ndarray, pattern_ids: np.ndarray, word_count: int, pattern_count: int
) -> np.ndarray:
    """Combine the coordinates of direct cells into one integer each.

    Args:
        w1: The first words' ids, shape (n,), dtype int64.
        w2: The second words' ids, shape (n,).
        pattern_ids: Indices into the tensor's patterns, shape (n,).
        word_count: The size of the vocabulary.
        pattern_count: The number of the tensor's patterns.

    Returns:
        Keys that sort by `w1`, `w2` and pattern, shape (n,), dtype int64.
    """
    return (w1 * word_count + w2) * pattern_count + pattern_ids
