"""Cosines between the rows of a sparse or dense matrix."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse

from distmem.numeric.arrays import compute_reciprocal
from distmem.numeric.ids import factorize_ids

if TYPE_CHECKING:
    from distmem.numeric.quantized_index import QuantizedIndex

# A numpy array or a SciPy CSR array. SciPy ships no type stubs, so a union would not be checked.
Matrix = Any

_PAIR_BATCH_SIZE = 256
_UNIT_NORM_TOLERANCE = 1e-6
# A quantized index repays the time to build it only for a large matrix that is searched repeatedly.
_SEARCHES_BEFORE_QUANTIZING = 8
_MIN_QUANTIZED_SIZE = 5_000_000


def get_stored_values(matrix: Matrix) -> np.ndarray:
    """Return the values that a matrix stores, without copying them.

    Args:
        matrix: A dense array or a CSR array.

    Returns:
        The dense array itself, or the CSR array's `data`.
    """
    return matrix.data if issparse(matrix) else matrix


class CosineMatrix:
    """A matrix whose rows are compared by cosine, with the derived arrays that make this fast.

    Each derived array is computed on first use. Threads may share an instance: at worst, two of them compute
    the same array.

    Args:
        matrix: A dense array or a CSR array of shape (row_count, column_count). It must not change afterwards.
        inverse_norms: The value of `inverse_norms`, if it is already known.
        by_column: The value of `by_column`, if it is already known.
    """

    def __init__(
        self, matrix: Matrix, *, inverse_norms: np.ndarray | None = None, by_column: csr_array | None = None
    ) -> None:
        self._matrix = matrix
        self._search_count = 0
        self._quantized_index: QuantizedIndex | None = None
        if inverse_norms is not None:
            self.inverse_norms = inverse_norms
        if by_column is not None:
            self.by_column = by_column

    @property
    def matrix(self) -> Matrix:
        """The vectors, as the rows of a numpy array or a SciPy CSR array."""
        return self._matrix

    @property
    def is_sparse(self) -> bool:
        """Whether `matrix` is a CSR array."""
        return issparse(self._matrix)

    @cached_property
    def inverse_norms(self) -> np.ndarray:
        """The reciprocal of each row's Euclidean norm, or 0 for a row of zeros."""
        if self.is_sparse:
            squared_norms = self._matrix.astype(float, copy=False).power(2).sum(axis=1)
        else:
            squared_norms = np.einsum("ij,ij->i", self._matrix, self._matrix)
        return compute_reciprocal(np.sqrt(squared_norms))

    @cached_property
    def by_column(self) -> csr_array:
        """The inverted index of a sparse matrix: the transpose of its unit rows."""
        transposed = csr_array(self._matrix.T.tocsr(), dtype=float)
        transposed.data *= self.inverse_norms[transposed.indices]
        return transposed

    @cached_property
    def _has_unit_rows(self) -> bool:
        """Whether every row has norm 1 or 0."""
        is_unit = abs(self.inverse_norms - 1) < _UNIT_NORM_TOLERANCE
        return bool(np.all(is_unit | (self.inverse_norms == 0)))

    def request_quantized_index(self) -> "QuantizedIndex | None":
        """Count one search of a dense matrix, and build its quantized index once that is worthwhile.

        Returns:
            The index, or None while there is none. A search gives the same answer either way.
        """
        search_count = self._search_count + 1  # a local, so that no thread's increment hides the threshold
        self._search_count = search_count
        if search_count == _SEARCHES_BEFORE_QUANTIZING and self._matrix.size >= _MIN_QUANTIZED_SIZE:
            from distmem.numeric.quantized_index import QuantizedIndex  # defers numba

            self._quantized_index = QuantizedIndex.from_matrix(self._matrix, self.inverse_norms)
        return self._quantized_index

    def get_row_entries(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the stored entries of one row of a sparse matrix.

        Args:
            row: The row's index.

        Returns:
            The entries' column indices, and their values as float64.
        """
        entries = slice(self._matrix.indptr[row], self._matrix.indptr[row + 1])
        return self._matrix.indices[entries], self._matrix.data[entries].astype(float, copy=False)

    def compute_unit_rows(self) -> Matrix:
        """Scale every row to unit length. A row of zeros stays as it is.

        Returns:
            A new matrix of the same shape, which is sparse if `matrix` is.
        """
        if self.is_sparse:
            return (diags_array(self.inverse_norms) @ self._matrix).sorted_indices()
        return self._matrix * self.inverse_norms[:, None]

    def compute_cosines(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Compute the cosine of each of `rows` with each of `others`.

        Args:
            rows: Row indices, of shape (m,).
            others: Row indices, of shape (n,).

        Returns:
            The cosines, of shape (m, n), with 0 for a row of zeros.
        """
        if isinstance(self._matrix, np.ndarray):
            products = (self._matrix.take(others, axis=0) @ self._matrix.take(rows, axis=0).T).T
        else:
            products = (self._matrix[rows] @ self._matrix[others].T).toarray()
        if self._has_unit_rows:
            return products
        return products * self.inverse_norms[rows, None] * self.inverse_norms[others]

    def compute_all_cosines(self, rows: np.ndarray) -> np.ndarray:
        """Compute the cosine of each of `rows` with every row.

        Args:
            rows: Row indices, of shape (m,).

        Returns:
            The cosines, of shape (m, row_count), with 0 for a row of zeros.
        """
        if self.is_sparse:
            return (self._matrix[rows] @ self.by_column).toarray() * self.inverse_norms[rows, None]
        cosines = (self._matrix[rows] * self.inverse_norms[rows, None]) @ self._matrix.T
        cosines *= self.inverse_norms
        return cosines

    def compute_paired_cosines(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Compute the cosine of `rows[i]` with `others[i]`, for each `i`.

        Args:
            rows: Row indices, of shape (n,), with -1 for a missing row.
            others: Row indices, of shape (n,), with -1 for a missing row.

        Returns:
            The cosines, of shape (n,), with NaN where either row is missing.
        """
        distinct_rows, row_inverse = factorize_ids(rows)
        distinct_others, other_inverse = factorize_ids(others)
        if _PAIR_BATCH_SIZE < len(distinct_rows) * len(distinct_others) <= len(rows):  # all pairs, as one product
            cosines = self.compute_cosines(distinct_rows, distinct_others)[row_inverse, other_inverse].astype(float)
        else:
            cosines = self._multiply_paired_rows(rows, others) * self.inverse_norms[rows] * self.inverse_norms[others]
        return np.where((rows >= 0) & (others >= 0), np.clip(cosines, -1, 1), np.nan)

    def sum_unit_rows(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Compute a weighted sum of unit rows.

        Args:
            rows: Row indices, of shape (n,).
            weights: The weight of each of `rows`, of shape (n,).

        Returns:
            A dense vector of shape (column_count,).
        """
        return self._matrix[rows].T @ (weights * self.inverse_norms[rows])

    def project_rows(self, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
        """Compute the dot products of unit rows with a vector.

        Args:
            rows: Row indices, of shape (n,).
            vector: A dense vector of shape (column_count,).

        Returns:
            The dot products, of shape (n,).
        """
        return self._matrix[rows] @ vector * self.inverse_norms[rows]

    def _multiply_paired_rows(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return the dot product of `rows[i]` with `others[i]`, for each `i`."""
        products = np.zeros(len(rows))
        for start in range(0, len(rows), _PAIR_BATCH_SIZE):
            batch = slice(start, start + _PAIR_BATCH_SIZE)
            first = self._matrix[rows[batch]]
            second = self._matrix[others[batch]]
            if self.is_sparse:
                products[batch] = (first.astype(float) * second).sum(axis=1)
            else:
                products[batch] = np.vecdot(first, second)
        return products
