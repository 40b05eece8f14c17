"""Hold the co-occurrence counts of one role's fillers and heads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import search_sorted_keys


@dataclass(frozen=True, eq=False)
class RoleCounts:
    """How often each word fills one role of each head. Rows and columns are word ids.

    Attributes:
        by_filler: The counts, with a row for each filler and sorted column indices; shape (n_words, n_words).
        filler_totals: Each word's count as a filler of this role; shape (n_words,).
        head_totals: Each word's count as a head of this role; shape (n_words,).
    """

    by_filler: csr_array
    filler_totals: np.ndarray
    head_totals: np.ndarray

    @classmethod
    def from_matrix(cls, by_filler: csr_array) -> "RoleCounts":
        """Compute the totals of a count matrix.

        Args:
            by_filler: The counts, with a row for each filler; shape (n_words, n_words).

        Returns:
            The counts with their totals.
        """
        return cls(by_filler, by_filler.sum(axis=1), by_filler.sum(axis=0))

    @cached_property
    def by_head(self) -> csr_array:
        """The counts, with a row for each head."""
        return self.by_filler.T.tocsr()

    @cached_property
    def all_fillers(self) -> csr_array:
        """`filler_totals` as a sparse matrix of one row."""
        return csr_array(self.filler_totals[None])

    @cached_property
    def all_heads(self) -> csr_array:
        """`head_totals` as a sparse matrix of one row."""
        return csr_array(self.head_totals[None])

    @cached_property
    def fillers_by_head_count(self) -> np.ndarray:
        """The ids of the words that fill the role, by ascending number of distinct heads and then by id."""
        head_counts = np.diff(self.by_filler.indptr)
        filler_ids = np.flatnonzero(head_counts)
        return filler_ids[np.argsort(head_counts[filler_ids], kind="stable")]

    def get_counts(self, filler_ids: np.ndarray, head_ids: np.ndarray) -> np.ndarray:
        """Get the count of each filler with its head.

        Args:
            filler_ids: The fillers; int64, shape (n,).
            head_ids: The heads; int64, shape (n,).

        Returns:
            The counts, with 0 for an unobserved pair; int64, shape (n,).
        """
        word_count = self.by_filler.shape[0]
        indices, is_observed = search_sorted_keys(filler_ids * word_count + head_ids, self._flat_indices)
        counts = np.zeros(len(head_ids), np.int64)
        counts[is_observed] = self.by_filler.data[indices[is_observed]]
        return counts

    def get_count(self, filler_id: int, head_id: int) -> int:
        """Get the count of one filler with one head.

        Args:
            filler_id: The filler, or -1 for a word that the vocabulary lacks.
            head_id: The head.

        Returns:
            The count.
        """
        return self.get_counts(np.array([filler_id]), np.array([head_id])).item()

    def exclude_tuple(self, filler_id: int, head_id: int) -> "RoleCounts":
        """Remove the count of one tuple, for scoring that tuple as if it were unobserved.

        Args:
            filler_id: The filler, or -1 for a word that the vocabulary lacks.
            head_id: The head.

        Returns:
            Counts that are valid only for this tuple. To avoid copying the matrix, they can be limited to the
            filler's row, the head's column and the totals.
        """
        count = self.get_count(filler_id, head_id)
        if not count:
            return self
        row = self.by_filler[[filler_id]]
        column = self.by_head[[head_id]]
        filler_ids = np.append(np.full(row.nnz, filler_id), column.indices)
        head_ids = np.append(row.indices, np.full(column.nnz, head_id))
        counts = np.append(row.data, column.data)
        is_kept = (filler_ids != filler_id) | (head_ids != head_id)
        by_filler = csr_array((counts[is_kept], (filler_ids[is_kept], head_ids[is_kept])), self.by_filler.shape)

        filler_totals = self.filler_totals.copy()
        filler_totals[filler_id] -= count
        head_totals = self.head_totals.copy()
        head_totals[head_id] -= count
        return RoleCounts(by_filler, filler_totals, head_totals)

    @cached_property
    def _flat_indices(self) -> np.ndarray:
        """The sorted row-major index of each stored entry of `by_filler`."""
        word_count = self.by_filler.shape[0]
        row_lengths = np.diff(self.by_filler.indptr)
        return np.repeat(np.arange(word_count) * word_count, row_lengths) + self.by_filler.indices
