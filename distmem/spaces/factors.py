"""The labelled factors of an SVD, NMF or PLSA."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy.sparse import csr_array

from distmem.errors import QueryError
from distmem.numeric.arrays import compute_reciprocal
from distmem.numeric.cosine import get_stored_values
from distmem.runtime.resources import require_memory
from distmem.spaces.axes import Axis
from distmem.spaces.labelled import LabelledMatrix

if TYPE_CHECKING:
    from distmem.numeric.nmf import NonnegativeFactors

DEFAULT_RANK = 300


@dataclass(frozen=True, eq=False, repr=False)
class Factors:
    """A decomposition of a source matrix: source ≈ left × diag(strengths) × rightᵀ.

    The field names are the names of the arrays in the cache.

    Attributes:
        method: "svd", "plsa", or the loss of an NMF: "frobenius" or "kl".
        rows: The source's row labels.
        columns: The source's column labels.
        left: The factor of the rows, of shape (len(rows), rank).
        strengths: The weight of each dimension, in descending order, of shape (rank,).
        right: The factor of the columns, of shape (len(columns), rank). None for a large SVD, whose source may
            have millions of columns; `Factorization.right` then computes it.
        losses: The loss at each iteration of an NMF or PLSA. Empty for an SVD.
    """

    method: str
    rows: Axis
    columns: Axis
    left: np.ndarray
    strengths: np.ndarray
    right: np.ndarray | None
    losses: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def scale_vectors(self, factor: np.ndarray, eig: float) -> np.ndarray:
        """Turn the rows of a factor into vectors: `factor` × `strengths` ^ `eig`.

        Args:
            factor: Rows of either factor, of shape (n, rank).
            eig: The exponent of the strengths.

        Returns:
            The vectors, of shape (n, rank). For PLSA, each is normalised to sum to 1.
        """
        scales = np.where(self.strengths > 0, self.strengths**eig, 0)
        vectors = factor * scales.astype(factor.dtype)
        if self.method == "plsa":
            return vectors * compute_reciprocal(vectors.sum(axis=1, keepdims=True))
        return vectors

    def swap_sides(self, right: np.ndarray) -> "Factors":
        """Return the factors of the transposed source.

        Args:
            right: The factor of the columns, which the field may lack.

        Returns:
            The factors, with rows and columns exchanged.
        """
        return replace(self, rows=self.columns, columns=self.rows, left=right, right=self.left)

    def project_rows(self, new_rows: csr_array, source: LabelledMatrix) -> np.ndarray:
        """Compute the rows of `left` for new rows of the source, with the other factors fixed.

        Args:
            new_rows: Rows that are weighted as the source's were, of shape (n, len(columns)).
            source: The decomposed matrix.

        Returns:
            An array of shape (n, rank).
        """
        inverse_strengths = compute_reciprocal(self.strengths)
        if self.right is None:  # an SVD, where V = Aᵀ U / S
            return (new_rows @ source.matrix.T) @ self.left * inverse_strengths**2
        if self.method == "svd":
            return new_rows @ self.right * inverse_strengths
        from distmem.numeric.nmf import fit_left_factor  # defers numba

        left = fit_left_factor(new_rows, self.right, loss="frobenius" if self.method == "frobenius" else "kl")
        return left * inverse_strengths


def compute_svd_factors(source: LabelledMatrix, rank: int | None, *, iterations: int, seed: int) -> Factors:
    """Decompose a labelled matrix with `compute_truncated_svd`.

    Args:
        source: The matrix.
        rank: The number of dimensions. None is `DEFAULT_RANK`, or the full rank of a smaller matrix.
        iterations: The number of subspace iterations.
        seed: The random seed.

    Returns:
        The factors.

    Raises:
        QueryError: `rank` is too high, every value is 0, or there is not enough free memory.
    """
    from distmem.numeric.svd import compute_truncated_svd  # defers numba

    rank = rank or min(DEFAULT_RANK, *source.matrix.shape)
    _check_rank(source, rank, "svd")
    left, values, right = compute_truncated_svd(source.matrix, rank, iterations=iterations, seed=seed)
    return Factors("svd", source.rows, source.columns, left, values, right)


def compute_nmf_factors(
    source: LabelledMatrix, rank: int, *, loss: Literal["frobenius", "kl"], iterations: int, tolerance: float, seed: int
) -> Factors:
    """Decompose a labelled matrix with `fit_nmf`.

    Args:
        source: The matrix.
        rank: The number of components.
        loss: The loss to minimise.
        iterations: The maximum number of iterations.
        tolerance: The relative fall of the loss below which iteration stops.
        seed: The random seed.

    Returns:
        The factors.

    Raises:
        QueryError: `rank` is too high, a value is negative, every value is 0, or there is not enough free memory.
    """
    from distmem.numeric.nmf import fit_nmf  # defers numba

    matrix = _prepare_nonnegative_matrix(source, rank, "nmf")
    factors = fit_nmf(matrix, rank, loss=loss, iterations=iterations, tolerance=tolerance, seed=seed)
    return _label_nonnegative_factors(factors, source, loss)


def compute_plsa_factors(source: LabelledMatrix, rank: int, *, iterations: int, tolerance: float, seed: int) -> Factors:
    """Decompose a labelled matrix with `fit_plsa`.

    Args:
        source: The matrix.
        rank: The number of topics.
        iterations: The maximum number of iterations.
        tolerance: The relative fall of the loss below which iteration stops.
        seed: The random seed.

    Returns:
        The factors.

    Raises:
        QueryError: `rank` is too high, a value is negative, every value is 0, or there is not enough free memory.
    """
    from distmem.numeric.nmf import fit_plsa  # defers numba

    matrix = _prepare_nonnegative_matrix(source, rank, "plsa")
    factors = fit_plsa(matrix, rank, iterations=iterations, tolerance=tolerance, seed=seed)
    return _label_nonnegative_factors(factors, source, "plsa")


def _check_rank(source: LabelledMatrix, rank: int, function_name: str) -> None:
    """Raise `QueryError` if `source` is smaller than `rank`, or all 0."""
    row_count, column_count = source.matrix.shape
    max_rank = min(row_count, column_count)
    if rank > max_rank:
        raise QueryError(
            f"{function_name} cannot have rank {rank:,}: {source.name} is {row_count:,} × {column_count:,}, "
            f"so the rank can be at most {max_rank:,}."
        )
    if not get_stored_values(source.matrix).any():
        raise QueryError(f"{function_name} has nothing to decompose: every value of {source.name} is 0.")


def _prepare_nonnegative_matrix(source: LabelledMatrix, rank: int, function_name: str) -> csr_array:
    """Check that a non-negative factorization of `source` is possible, and return its matrix as float64 CSR."""
    _check_rank(source, rank, function_name)
    factor_bytes = 32 * sum(source.matrix.shape) * rank  # the factors and three temporaries, in float64
    matrix_bytes = 24 * source.matrix.size  # the matrix and its transpose
    advice = f"Lower the rank, or drop rare columns: prune({source.name})."
    require_memory(factor_bytes + matrix_bytes, f"{function_name} of rank {rank:,}", advice)
    matrix = csr_array(source.matrix, dtype=float)
    if (matrix.data < 0).any():
        raise QueryError(f"{function_name} needs values of 0 or more, but {source.name} has negative ones.")
    return matrix


def _label_nonnegative_factors(factors: "NonnegativeFactors", source: LabelledMatrix, method: str) -> Factors:
    """Attach the labels of `source`. A row without a vector in `source` gets none from the factors."""
    left, strengths, right, losses = factors
    left[source.inverse_norms == 0] = 0
    return Factors(method, source.rows, source.columns, left, strengths, right, losses)
