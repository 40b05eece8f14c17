"""Store and index the raw counts of a tensor's direct tuples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from distmem.numeric.arrays import compute_offsets, concatenate_ranges, group_indices

CELL_BATCH_SIZE = 1 << 22

Rows: TypeAlias = np.ndarray | slice  # rows of `Cells`


@dataclass(frozen=True, eq=False, repr=False)
class Cells:
    """The nonzero cells of a tensor, sorted by w1, link and w2. Each field is stored as a file of the same name.

    Attributes:
        links: The labels of the direct links.
        w1: The index of each cell's first word, shape (cells,).
        link: The index of each cell's link, shape (cells,).
        w2: The index of each cell's second word, shape (cells,).
        counts: Each cell's int64 count, or its float64 weight in an imported tensor, shape (cells,).
        w1_marginal: The sum of `counts` for each first word, shape (words,).
        link_marginal: The sum of `counts` for each link, shape (links,).
        w2_marginal: The sum of `counts` for each second word, shape (words,).
        w1_bounds: The offset of each first word's rows, shape (words + 1,).
        by_w2: The rows in order of their second word, shape (cells,).
        w2_bounds: The offset of each second word's rows in `by_w2`, shape (words + 1,).
    """

    links: Sequence[str]
    w1: np.ndarray
    link: np.ndarray
    w2: np.ndarray
    counts: np.ndarray
    w1_marginal: np.ndarray
    link_marginal: np.ndarray
    w2_marginal: np.ndarray
    w1_bounds: np.ndarray
    by_w2: np.ndarray
    w2_bounds: np.ndarray

    @staticmethod
    def get_dtypes(link_count: int, count_dtype: DTypeLike = np.int64) -> dict[str, np.dtype]:
        """Return the stored dtypes of the columns that have a row for each cell.

        Args:
            link_count: The number of links.
            count_dtype: The dtype of the values to store.

        Returns:
            The dtypes of `w1`, `link`, `w2` and `counts`, by name and in that order.
        """
        return {
            "w1": np.dtype(np.int32),
            "link": np.min_scalar_type(link_count),
            "w2": np.dtype(np.int32),
            "counts": np.result_type(count_dtype, np.int64),
        }

    @classmethod
    def from_counts(
        cls, w1: np.ndarray, link: np.ndarray, w2: np.ndarray, counts: np.ndarray, word_count: int, links: Sequence[str]
    ) -> Self:
        """Sort and index distinct cells.

        Args:
            w1: The index of each cell's first word, shape (cells,).
            link: The index of each cell's link, shape (cells,).
            w2: The index of each cell's second word, shape (cells,).
            counts: Each cell's count or weight, shape (cells,).
            word_count: The size of the vocabulary.
            links: The labels of the links.

        Returns:
            The cells, with their marginals and indexes.
        """
        order = np.argsort(np.ravel_multi_index((w1, link, w2), (word_count, len(links), word_count)), kind="stable")
        dtypes = cls.get_dtypes(len(links), counts.dtype)
        return cls.from_sorted(
            w1[order].astype(dtypes["w1"], copy=False),
            link[order].astype(dtypes["link"], copy=False),
            w2[order].astype(dtypes["w2"], copy=False),
            counts[order].astype(dtypes["counts"], copy=False),
            word_count,
            links,
        )

    @classmethod
    def from_sorted(
        cls, w1: np.ndarray, link: np.ndarray, w2: np.ndarray, counts: np.ndarray, word_count: int, links: Sequence[str]
    ) -> Self:
        """Index cells that are already sorted. They are read in blocks, so they can be memory-mapped.

        Args:
            w1: The index of each cell's first word, shape (cells,). Each column has the dtype that `get_dtypes` gives.
            link: The index of each cell's link, shape (cells,).
            w2: The index of each cell's second word, shape (cells,).
            counts: Each cell's count or weight, shape (cells,).
            word_count: The size of the vocabulary.
            links: The labels of the links.

        Returns:
            The cells, with their marginals and indexes.
        """
        w1_marginal = np.zeros(word_count, counts.dtype)
        link_marginal = np.zeros(len(links), counts.dtype)
        w2_marginal = np.zeros(word_count, counts.dtype)
        w1_sizes = np.zeros(word_count, np.int64)
        w2_sizes = np.zeros(word_count, np.int64)
        for block in _split_blocks(len(w1)):
            np.add.at(w1_marginal, w1[block], counts[block])
            np.add.at(link_marginal, link[block], counts[block])
            np.add.at(w2_marginal, w2[block], counts[block])
            w1_sizes += np.bincount(w1[block], minlength=word_count)
            w2_sizes += np.bincount(w2[block], minlength=word_count)
        w1_bounds = compute_offsets(w1_sizes)
        w2_bounds = compute_offsets(w2_sizes)
        by_w2 = _argsort_by_counting(w2, w2_bounds)
        return cls(links, w1, link, w2, counts, w1_marginal, link_marginal, w2_marginal, w1_bounds, by_w2, w2_bounds)

    @cached_property
    def link_sizes(self) -> np.ndarray:
        """The number of cells of each link."""
        return np.bincount(self.link)

    def compute_expected(self, rows: Rows) -> np.ndarray:
        """Compute the counts that cells would have if the three modes were independent: f(w1) f(link) f(w2) / N².

        Args:
            rows: The rows of the cells.

        Returns:
            The float64 expected count of each row.
        """
        product = self.w1_marginal[self.w1[rows]].astype(float)
        product *= self.link_marginal[self.link[rows]]
        product *= self.w2_marginal[self.w2[rows]]
        return product / float(self.link_marginal.sum()) ** 2

    def select_rows(self, w1: int | None, link: int | None, w2: int | None) -> np.ndarray:
        """Select the cells that match the given indices.

        Args:
            w1: The first word, or None for any.
            link: The direct link, or None for any.
            w2: The second word, or None for any.

        Returns:
            Their int64 rows, in ascending order.
        """
        if w1 is not None:
            rows = np.arange(self.w1_bounds[w1], self.w1_bounds[w1 + 1])
            if w2 is not None:
                rows = rows[self.w2[rows] == w2]
        elif w2 is not None:
            rows = self.by_w2[self.w2_bounds[w2] : self.w2_bounds[w2 + 1]].astype(np.int64)
        else:
            return np.arange(len(self.link)) if link is None else np.flatnonzero(self.link == link)
        return rows if link is None else rows[self.link[rows] == link]

    def select_link_rows(self, link_mask: np.ndarray, w1: int | None = None, w2: int | None = None) -> np.ndarray:
        """Select the cells that have one of several links.

        Args:
            link_mask: Whether each link is selected, boolean of shape (links,).
            w1: The first word, or None for any.
            w2: The second word, or None for any.

        Returns:
            Their int64 rows, in ascending order.
        """
        if not link_mask.any():
            return np.zeros(0, np.int64)
        if w1 is None and w2 is None:
            return np.flatnonzero(link_mask[self.link])
        rows = self.select_rows(w1, None, w2)
        return rows[link_mask[self.link[rows]]]

    def find_pair_rows(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Find the cells that join distinct pairs of words.

        Args:
            first: Each pair's w1, shape (pairs,).
            second: Each pair's w2, shape (pairs,).

        Returns:
            For each cell found, the index of its pair and its row.
        """
        pair_by_w2 = np.full(len(self.w1_marginal), -1, np.int32)  # filled for one first word at a time
        pair_chunks = [np.zeros(0, np.int32)]
        row_chunks = [np.zeros(0, np.int64)]
        for pairs in group_indices(first):
            w1 = int(first[pairs[0]])
            start, end = self.w1_bounds[w1 : w1 + 2].tolist()
            pair_by_w2[second[pairs]] = pairs
            cell_pairs = pair_by_w2.take(self.w2[start:end])
            matches = np.flatnonzero(cell_pairs >= 0)
            pair_chunks.append(cell_pairs[matches])
            row_chunks.append(start + matches)
            pair_by_w2[second[pairs]] = -1
        return np.concatenate(pair_chunks), np.concatenate(row_chunks)


def _split_blocks(row_count: int) -> list[slice]:
    """Split `row_count` rows into consecutive blocks."""
    return [slice(start, start + CELL_BATCH_SIZE) for start in range(0, row_count, CELL_BATCH_SIZE)]


def _argsort_by_counting(keys: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return the stable order of `keys`, by a counting sort in blocks. `offsets` has each key's start in that order."""
    order = np.empty(len(keys), np.min_scalar_type(len(keys)))
    next_offsets = offsets[:-1].copy()
    for block in _split_blocks(len(keys)):
        block_keys = keys[block]
        sizes = np.bincount(block_keys, minlength=len(next_offsets))
        # Sorting keys that carry their own index is faster than a stable argsort.
        indexed_keys = block_keys.astype(np.int64) * CELL_BATCH_SIZE + np.arange(len(block_keys))
        block_order = np.sort(indexed_keys) % CELL_BATCH_SIZE
        order[concatenate_ranges(next_offsets, sizes)] = block.start + block_order
        next_offsets += sizes
    return order
