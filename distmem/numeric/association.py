"""Weights for co-occurrence counts: log, tf-idf, PPMI and LMI.

The same formulas weight a tensor's cells and a matrix's; only the expected counts differ.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.errors import QueryError
from distmem.numeric.cosine import Matrix


def compute_ppmi(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Compute positive pointwise mutual information, max(0, ln(O / E)) (Church and Hanks 1990).

    Args:
        observed: The counts O, of shape (n,).
        expected: The expected counts E, as floats of shape (n,). Overwritten, to avoid a third allocation.

    Returns:
        The array `expected`, which now holds the weights.
    """
    ratios = np.divide(observed, expected, out=expected)
    np.maximum(ratios, 1, out=ratios)
    return np.log(ratios, out=ratios)


def compute_lmi(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Compute local mutual information (Evert 2005) without its negative values: O × PPMI.

    Args:
        observed: The counts O, of shape (n,).
        expected: The expected counts E, as floats of shape (n,). Overwritten, to avoid a third allocation.

    Returns:
        The array `expected`, which now holds the weights.
    """
    return np.multiply(observed, compute_ppmi(observed, expected), out=expected)


ASSOCIATION_MEASURES = {"ppmi": compute_ppmi, "lmi": compute_lmi}


class Margins(NamedTuple):
    """The marginal statistics of a count matrix.

    Attributes:
        row_totals: The sum of each row.
        column_totals: The sum of each column.
        row_lengths: The number of non-zero entries in each row: a term's document frequency.
    """

    row_totals: np.ndarray
    column_totals: np.ndarray
    row_lengths: np.ndarray


@dataclass(frozen=True, eq=False)
class MatrixWeighting:
    """A weight that is fitted to a count matrix. It keeps the matrix's margins, and not the matrix.

    Attributes:
        weight: "log", "tfidf", "ppmi" or "lmi".
        neg: The shift of PPMI and LMI.
        cds: The exponent of the column totals in PPMI and LMI.
        margins: The margins of the count matrix.
        smoothed_total: The sum of the column totals, each raised to the power `cds`. Only PPMI and LMI have it.
        name: The count matrix's name in error messages.
    """

    weight: str
    neg: float
    cds: float
    margins: Margins
    smoothed_total: float
    name: str

    def weight_new_counts(self, counts: csr_array, are_columns: bool) -> csr_array:
        """Weight new rows or columns as those of the fitted matrix were weighted.

        Args:
            counts: New rows, of shape (n, column_count), or new columns, of shape (row_count, n).
            are_columns: Whether `counts` holds columns.

        Returns:
            The weights, in the shape of `counts`.

        Raises:
            QueryError: A count is negative.
        """
        counts = _to_positive_csr(counts, self.weight, self.name)
        new_margins = _compute_margins(counts)
        if are_columns:
            return self._weight_counts(counts, self.margins._replace(column_totals=new_margins.column_totals))
        return self._weight_counts(counts, new_margins._replace(column_totals=self.margins.column_totals))

    def _weight_counts(self, counts: csr_array, margins: Margins) -> csr_array:
        """Return the non-zero weights of `counts`, given the margins of its rows and columns."""
        if self.weight == "log":
            values = np.log1p(counts.data)
        elif self.weight == "tfidf":
            idf = np.log(len(self.margins.column_totals) / np.maximum(margins.row_lengths, 1))
            values = counts.data * np.repeat(idf, np.diff(counts.indptr))
        else:
            values = ASSOCIATION_MEASURES[self.weight](counts.data, self._compute_expected(counts, margins))
        weights = csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
        weights.eliminate_zeros()
        return weights

    def _compute_expected(self, counts: csr_array, margins: Margins) -> np.ndarray:
        """Return `neg` times the expected count of each entry of `counts` under independence."""
        expected = np.repeat(margins.row_totals, np.diff(counts.indptr))
        expected *= (margins.column_totals**self.cds)[counts.indices]
        expected /= self.smoothed_total / self.neg
        expected[expected == 0] = np.inf  # a new count in a row or column that is empty in the fitted matrix
        return expected


def weight_matrix(
    matrix: Matrix, weight: str, *, neg: float = 1, cds: float = 1, name: str = "the matrix"
) -> tuple[csr_array, MatrixWeighting]:
    """Weight a count matrix, with the shift and smoothing of Levy, Goldberg and Dagan (2015).

    Args:
        matrix: Counts, as a dense or CSR array of shape (row_count, column_count).
        weight: "log", "tfidf", "ppmi" or "lmi".
        neg: For PPMI and LMI, ln `neg` is subtracted from PMI.
        cds: For PPMI and LMI, the column totals are raised to this power.
        name: The name of `matrix` in error messages.

    Returns:
        The float64 weights, in the shape of `matrix`, and the weighting for new rows or columns.

    Raises:
        QueryError: A count is negative.
    """
    counts = _to_positive_csr(matrix, weight, name)
    margins = _compute_margins(counts)
    smoothed_total = _sum_smoothed_columns(matrix, cds) if weight in ASSOCIATION_MEASURES else np.nan
    weighting = MatrixWeighting(weight, neg, cds, margins, smoothed_total, name)
    return weighting._weight_counts(counts, margins), weighting


def _to_positive_csr(matrix: Matrix, weight: str, name: str) -> csr_array:
    """Return `matrix` as a float64 CSR array without explicit zeros, and reject negative values."""
    counts = csr_array(matrix, dtype=float)
    if (counts.data <= 0).any():
        if (counts.data < 0).any():
            raise QueryError(f"{weight} weights counts, but {name} has negative values.")
        counts = counts.copy()
        counts.eliminate_zeros()
    return counts


def _compute_margins(counts: csr_array) -> Margins:
    """Return the margins of a matrix that has no explicit zeros."""
    return Margins(counts.sum(axis=1), counts.sum(axis=0), np.diff(counts.indptr))


def _sum_smoothed_columns(matrix: Matrix, cds: float) -> float:
    """Return the sum of the positive column totals, each raised to the power `cds`."""
    totals = matrix.sum(axis=0, dtype=float)
    return (totals[totals > 0] ** cds).sum()
