"""Estimate the density of a word's vector among the vectors of other words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import group_indices, select_row_top_k
from distmem.numeric.ids import factorize_ids
from distmem.spaces.space import Space

_PRIOR_WEIGHT = 5  # as much as five centres that were seen once each
_TARGET_BATCH_SIZE = 512
_MIN_CONTEXTS_FOR_PRODUCT = 5  # for fewer contexts, a loop is faster than one sparse product


class Kernel:
    """The kernel exp(cosine / temperature). A target's density is its weighted mean over some centres.

    A centre's weight is the square root of its count, so that one frequent word does not dominate.

    Args:
        space: The vectors.
        words: The labels of the word ids.
        temperature: The bandwidth. The lower it is, the more the nearest centres dominate.
    """

    def __init__(self, space: Space, words: Sequence[str], temperature: float) -> None:
        self._space = space
        self._map_rows = space.get_row_mapper(words)
        self._temperature = temperature

    def estimate_marginal_density(self, target_ids: np.ndarray, totals: csr_array, max_centres: int) -> np.ndarray:
        """Estimate each target's density among one set of centres.

        Args:
            target_ids: The words; int, shape (n,).
            totals: The count of each word as a centre; shape (1, n_words).
            max_centres: The number of most frequent centres to use.

        Returns:
            The densities, with NaN for a target without a vector, or for all if there is no centre; shape (n,).
        """
        rows, inverse = factorize_ids(self._map_rows(target_ids))
        centres = self.select_centres(totals, max_centres)
        batches = _split_rows(rows)
        sums = np.concatenate([self.compute_values(batch, centres.indices) @ centres.data for batch in batches])
        total_weight = centres.sum() or np.nan
        return np.where(rows >= 0, sums / total_weight, np.nan)[inverse]

    def estimate_conditional_density(
        self, target_ids: np.ndarray, context_ids: np.ndarray, counts: csr_array, prior: np.ndarray, max_centres: int
    ) -> np.ndarray:
        """Estimate each target's density among the words that co-occur with its context.

        Args:
            target_ids: The words; int, shape (n,).
            context_ids: Each target's row of `counts`; int, shape (n,).
            counts: The count of each centre in each context; shape (n_words, n_words).
            prior: Each target's prior density; shape (n,). It has a constant weight, so a rare context
                backs off to it.
            max_centres: The number of most frequent centres to use in each context.

        Returns:
            The densities; float64, shape (n,).
        """
        distinct_contexts, inverse = factorize_ids(context_ids)
        centres = self.select_centres(counts[distinct_contexts], max_centres)
        rows = self._map_rows(target_ids)
        distinct_rows, row_inverse = factorize_ids(rows)
        sums = _PRIOR_WEIGHT * prior.astype(float)
        is_crossed = len(distinct_rows) * len(distinct_contexts) <= len(rows)
        if is_crossed and len(distinct_contexts) >= _MIN_CONTEXTS_FOR_PRODUCT:
            sums += self._sum_crossed_values(distinct_rows, centres)[inverse, row_inverse]
        else:
            for indices, (start, end) in zip(group_indices(inverse), pairwise(centres.indptr.tolist()), strict=True):
                if start < end:
                    values = self.compute_values(rows[indices], centres.indices[start:end])
                    sums[indices] += values @ centres.data[start:end]
        return sums / (_PRIOR_WEIGHT + centres.sum(axis=1)[inverse])

    def regress_values(
        self, target_ids: np.ndarray, centre_ids: np.ndarray, values: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """Estimate a value for each target from those of the centres near it (Nadaraya 1964; Watson 1964).

        Args:
            target_ids: Words that have a vector; int, shape (n,).
            centre_ids: The words whose values are known; int, shape (n_centres,). Those without a vector are dropped.
            values: The value of each centre; shape (n_centres,).
            weights: The positive weight of each centre; shape (n_centres,).

        Returns:
            The mean of `values`, weighted by `weights` × the kernel; shape (n,).
        """
        rows, inverse = factorize_ids(self._map_rows(target_ids))
        centre_rows = self._map_rows(centre_ids)
        has_vector = centre_rows >= 0
        summands = np.column_stack([weights * values, weights])[has_vector].astype(np.float32)
        sums = np.vstack(
            [self.compute_values(batch, centre_rows[has_vector]) @ summands for batch in _split_rows(rows)]
        )
        return np.divide(sums[:, 0], sums[:, 1], dtype=float)[inverse]

    def select_centres(self, counts: csr_array, max_centres: int) -> csr_array:
        """Select each row's most frequent words, and drop those without a vector.

        Args:
            counts: The counts, with a column for each word id; shape (n, n_words).
            max_centres: The number of words to select in each row.

        Returns:
            Their weights, with a column for each row of the space; float32, shape (n, n_rows).
        """
        entries = select_row_top_k(counts, max_centres)
        rows = self._map_rows(counts.indices[entries])
        has_vector = rows >= 0
        entries = entries[has_vector]
        indptr = np.searchsorted(entries, counts.indptr)
        shape = (counts.shape[0], len(self._space.rows))
        weights = np.sqrt(counts.data[entries], dtype=np.float32)
        return csr_array((weights, rows[has_vector], indptr), shape)

    def compute_values(self, target_rows: np.ndarray, centre_rows: np.ndarray) -> np.ndarray:
        """Evaluate the kernel for every target and centre.

        Args:
            target_rows: Rows of the space; int, shape (n_targets,).
            centre_rows: Rows of the space; int, shape (n_centres,).

        Returns:
            exp(cosine / temperature); shape (n_targets, n_centres).
        """
        return np.exp(self._space.compute_cosines(target_rows, centre_rows) / self._temperature)

    def _sum_crossed_values(self, target_rows: np.ndarray, centres: csr_array) -> np.ndarray:
        """Return the weighted sum of the kernel over each row of `centres` for each target; (n_rows, n_targets)."""
        centre_rows, columns = factorize_ids(centres.indices)
        weights = csr_array((centres.data, columns, centres.indptr), (centres.shape[0], len(centre_rows)), float)
        return np.hstack([weights @ self.compute_values(batch, centre_rows).T for batch in _split_rows(target_rows)])


def _split_rows(rows: np.ndarray) -> list[np.ndarray]:
    """Split `rows` into batches of at most `_TARGET_BATCH_SIZE`, which bounds the size of a kernel matrix."""
    return np.array_split(rows, 1 + len(rows) // _TARGET_BATCH_SIZE)
