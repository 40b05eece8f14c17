"""Sum each shard's tuples into the cells of the whole corpus, on disk, so that memory use stays bounded.

The shards' counts are partitioned into files by ranges of the first word, and each file is summed on its own. Cells
are stored in order of their first word, so the sums only have to be concatenated.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from distmem.errors import DistmemError
from distmem.links.role_definitions import get_link_pattern
from distmem.links.scheme import Scheme
from distmem.links.tuples import Tuples
from distmem.numeric.arrays import sum_by_key
from distmem.numeric.categorical import Categorical, LabelEncoder
from distmem.runtime.resources import map_in_threads
from distmem.tensor.cells import Cells

PARTITION_SIZE = 4_000_000  # occurrences of first words in a partition; summing one takes about 200 MB

_PARTITION_BATCH_SIZE = 4
_CELL_DTYPE = np.dtype([("w1", np.int32), ("link", np.int32), ("w2", np.int32), ("count", np.uint32)])


class ShardCounts(NamedTuple):
    """The counts of one scheme's tuples in one shard.

    Attributes:
        links: The shard's own table of links.
        cells: A record of w1, link, w2 and count for each distinct cell, sorted.
    """

    links: Sequence[str]
    cells: np.ndarray


@dataclass(frozen=True)
class _KeyCodec:
    """The encoding of a cell's three indices as one int64 key, which sorts by w1, link and w2."""

    word_count: int
    link_count: int

    @classmethod
    def from_sizes(cls, word_count: int, link_count: int) -> Self:
        """Create the codec, or raise `DistmemError` if its keys would overflow."""
        if link_count * word_count**2 > np.iinfo(np.int64).max:
            raise DistmemError(f"{word_count:,} words with {link_count:,} links are too many. Raise `min_count`.")
        return cls(max(word_count, 1), max(link_count, 1))

    def encode_cells(self, w1: np.ndarray, link: np.ndarray, w2: np.ndarray) -> np.ndarray:
        """Return the key of each cell."""
        return (w1.astype(np.int64) * self.link_count + link) * self.word_count + w2

    def decode_keys(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return w1, link and w2 of each key. numpy vectorizes division by a scalar, but not the remainder."""
        prefixes = keys // self.word_count
        w1 = prefixes // self.link_count
        return w1, prefixes - w1 * self.link_count, keys - prefixes * self.word_count


def count_tuples(tuples: Tuples, word_ids: np.ndarray, word_count: int) -> ShardCounts:
    """Count a shard's tuples, omitting those with a word outside the vocabulary.

    Args:
        tuples: The occurrences that a scheme found in the shard.
        word_ids: Each token's index in the vocabulary, or -1, shape (tokens,).
        word_count: The size of the vocabulary.

    Returns:
        The count of each distinct tuple.

    Raises:
        DistmemError: There are too many words and links to index.
    """
    codec = _KeyCodec.from_sizes(word_count, len(tuples.link.labels))
    w1 = word_ids[tuples.w1]
    w2 = word_ids[tuples.w2]
    is_known = (w1 >= 0) & (w2 >= 0)
    keys = codec.encode_cells(w1[is_known], tuples.link.codes[is_known], w2[is_known])
    keys, counts = np.unique(keys, return_counts=True)
    cells = np.empty(len(keys), _CELL_DTYPE)
    cells["w1"], cells["link"], cells["w2"] = codec.decode_keys(keys)
    cells["count"] = counts
    return ShardCounts(tuples.link.labels, cells)


class CountAccumulator:
    """The running counts of one scheme, kept on disk.

    Args:
        scheme: The scheme whose tuples are counted.
        frequency: The frequency of each word of the vocabulary, shape (words,).
        directory: An empty directory for the partitions and the merged columns.
    """

    def __init__(self, scheme: Scheme, frequency: np.ndarray, directory: Path) -> None:
        self._scheme = scheme
        self._word_count = len(frequency)
        self._directory = directory
        word_partitions = np.cumsum(frequency) // PARTITION_SIZE
        partition_starts = np.flatnonzero(np.diff(word_partitions, prepend=-1))
        self._partition_bounds = np.append(partition_starts, self._word_count)
        self._partition_paths = [directory / str(index) for index in range(len(partition_starts))]
        self._link_encoder = LabelEncoder[str]()
        self._link_totals = np.zeros(0)

    def add_counts(self, counts: ShardCounts) -> None:
        """Append one shard's counts to the partitions.

        Args:
            counts: The result of `count_tuples`.
        """
        cells = counts.cells.copy()
        cells["link"] = self._link_encoder.encode_all(counts.links)[cells["link"]]
        link_totals = np.bincount(cells["link"], cells["count"], len(self._link_encoder)).astype(float)
        link_totals[: len(self._link_totals)] += self._link_totals
        self._link_totals = link_totals
        offsets = np.searchsorted(cells["w1"], self._partition_bounds).tolist()
        for path, (start, end) in zip(self._partition_paths, pairwise(offsets), strict=True):
            with path.open("ab") as file:
                file.write(cells[start:end].tobytes())

    def merge_cells(self, min_count: int) -> Cells | None:
        """Sum the partitions, and delete them.

        Args:
            min_count: The minimum count of a pattern that is not one of the scheme's fixed patterns.

        Returns:
            The cells, whose long columns are memory-mapped from the directory, or None if there are no tuples.

        Raises:
            DistmemError: There are too many words and links to index.
        """
        is_kept = self._mask_kept_links(min_count)
        if not is_kept.any():
            return None
        links = Categorical.from_codes(np.flatnonzero(is_kept), list(self._link_encoder))
        new_link_ids = np.full(len(is_kept), -1)
        new_link_ids[is_kept] = links.codes
        patterns = None
        if self._scheme.counts_suffixes:
            patterns = Categorical.from_strings(map(get_link_pattern, links.labels))
        labels = links.labels if patterns is None else patterns.labels

        codec = _KeyCodec.from_sizes(self._word_count, len(links.labels))
        dtypes = Cells.get_dtypes(len(labels))
        with ExitStack() as stack:
            files = [stack.enter_context((self._directory / name).open("wb")) for name in dtypes]
            for columns in self._sum_partitions(new_link_ids, codec, patterns):
                for file, column, dtype in zip(files, columns, dtypes.values(), strict=True):
                    file.write(column.astype(dtype).data)
        w1, link, w2, counts = (np.memmap(self._directory / name, dtype, "r") for name, dtype in dtypes.items())
        return Cells.from_sorted(w1, link, w2, counts, self._word_count, labels)

    def _mask_kept_links(self, min_count: int) -> np.ndarray:
        """Return a mask of the links to keep. A pattern that is itself a word must reach `min_count`, as words do."""
        is_seen = self._link_totals > 0
        if self._scheme.fixed_patterns is None:
            return is_seen
        patterns = Categorical.from_strings(map(get_link_pattern, self._link_encoder))
        is_frequent = np.bincount(patterns.codes, self._link_totals) >= min_count
        return is_seen & (is_frequent[patterns.codes] | patterns.isin(self._scheme.fixed_patterns))

    def _sum_partitions(
        self, new_link_ids: np.ndarray, codec: _KeyCodec, patterns: Categorical | None
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Yield the summed columns of each partition in order, computing a few in parallel."""
        sum_partition = partial(_sum_partition, new_link_ids, codec, patterns)
        for start in range(0, len(self._partition_paths), _PARTITION_BATCH_SIZE):
            yield from map_in_threads(sum_partition, self._partition_paths[start : start + _PARTITION_BATCH_SIZE])


def _sum_partition(
    new_link_ids: np.ndarray, codec: _KeyCodec, patterns: Categorical | None, path: Path
) -> tuple[np.ndarray, ...]:
    """Sum and delete a partition, and return w1, link, w2 and count. With `patterns`, count each one's links."""
    cells = np.fromfile(path, _CELL_DTYPE)
    path.unlink()
    link = new_link_ids[cells["link"]]
    is_kept = link >= 0
    keys = codec.encode_cells(cells["w1"], link, cells["w2"])[is_kept]
    keys, counts = sum_by_key(keys, cells["count"][is_kept].astype(np.int64))
    if patterns is not None:  # the keys are distinct over the whole corpus, so each stands for one suffix
        w1, link, w2 = codec.decode_keys(keys)
        keys, counts = np.unique(codec.encode_cells(w1, patterns.codes[link], w2), return_counts=True)
    return *codec.decode_keys(keys), counts
