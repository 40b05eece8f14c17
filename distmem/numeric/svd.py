"""Truncated singular value decomposition."""

from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array, issparse

from distmem.numeric.arrays import compute_reciprocal
from distmem.numeric.cosine import Matrix
from distmem.numeric.dense import multiply_tall, multiply_transposed, use_serial_blas
from distmem.numeric.sparse_kernels import multiply_gram, multiply_sparse
from distmem.runtime.progress import track_progress
from distmem.runtime.resources import require_memory

_OVERSAMPLING = 20
# The largest matrix that LAPACK decomposes in a second or two.
_MAX_EXACT_FLOPS = 4e9
_MIN_GRAM_SIZE = 500
_MIN_GRAM_EIGENVALUE_RATIO = 1e-4  # the Gram matrix squares the condition number
_MAX_EXACT_CELLS = 2e7
# Above this ratio of squared singular values, single precision would lose the small ones.
_MAX_FLOAT32_CONDITION = 1e4
# Relative to the largest value, anything smaller than these is rounding noise, and is set to 0.
_EXACT_TOLERANCE = 1e-13
_EXACT_ROW_TOLERANCE = 1e-10
_ITERATIVE_TOLERANCE = 1e-7
_EIGENVALUE_TOLERANCE = 1e-14


class SingularFactors(NamedTuple):
    """A truncated SVD: matrix ≈ left × diag(values) × rightᵀ.

    Attributes:
        left: The left singular vectors, of shape (row_count, rank).
        values: The singular values in descending order, of shape (rank,).
        right: The right singular vectors, of shape (column_count, rank). None for the iterative SVD of a matrix
            with no more rows than columns, where they may be very large; `compute_right_vectors` gives them.
    """

    left: np.ndarray
    values: np.ndarray
    right: np.ndarray | None


def compute_truncated_svd(matrix: Matrix, rank: int, *, iterations: int, seed: int) -> SingularFactors:
    """Compute the largest singular values of a matrix, and their vectors.

    A small matrix is decomposed exactly by LAPACK, in float64. A large one is decomposed in float32 by randomised
    subspace iteration (Halko, Martinsson and Tropp 2011), with the dynamic shift of Feng et al. (2024).

    Args:
        matrix: A dense or CSR array of shape (row_count, column_count), with at least one non-zero value.
        rank: The number of singular values, at most `min(matrix.shape)`.
        iterations: The number of subspace iterations. More are slower and more accurate.
        seed: The seed of the random initial subspace.

    Returns:
        The factors. Each left vector's entry of largest magnitude is positive.

    Raises:
        QueryError: There is not enough free memory.
    """
    short_size, long_size = sorted(matrix.shape)
    if short_size**2 * long_size <= _MAX_EXACT_FLOPS and short_size * long_size <= _MAX_EXACT_CELLS:
        left, values, right = _decompose_exactly(matrix, rank)
    else:
        left, values, right = _decompose_iteratively(matrix, rank, iterations, seed)
    signs = np.where(left.max(axis=0) >= -left.min(axis=0), 1, -1).astype(left.dtype)
    return SingularFactors(left * signs, values, None if right is None else right * signs)


def compute_right_vectors(matrix: Matrix, left: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Compute the right singular vectors from the left ones, as V = Aᵀ U / S.

    Args:
        matrix: The decomposed matrix A, of shape (row_count, column_count).
        left: Its left singular vectors U, of shape (row_count, rank).
        values: Its singular values S, of shape (rank,).

    Returns:
        V, of shape (column_count, rank), with a zero column for each singular value of 0.
    """
    return multiply_sparse(csr_array(matrix.T), left) * compute_reciprocal(values)


def _decompose_exactly(matrix: Matrix, rank: int) -> SingularFactors:
    """Truncate LAPACK's SVD."""
    dense = (matrix.toarray() if issparse(matrix) else matrix).astype(float)
    with use_serial_blas():
        left, values, right_transposed = _decompose_gram(dense, rank) or linalg.svd(dense, full_matrices=False)
    left = left[:, :rank]
    values = values[:rank]
    values[values < values[0] * _EXACT_TOLERANCE] = 0
    noise_level = values[0] * _EXACT_ROW_TOLERANCE
    left[np.linalg.norm(left * values, axis=1) < noise_level] = 0  # or noise would give the row a direction
    return SingularFactors(left, values, right_transposed[:rank].T)


def _decompose_gram(dense: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Return the leading U, S and Vᵀ from the Gram matrix, or None if that is no faster or would lose precision."""
    if min(dense.shape) < max(_MIN_GRAM_SIZE, rank + 1):
        return None
    is_wide = dense.shape[0] <= dense.shape[1]
    wide = dense if is_wide else dense.T
    eigenvalues, eigenvectors = np.linalg.eigh(wide @ wide.T)
    if eigenvalues[-rank] <= eigenvalues[-1] * _MIN_GRAM_EIGENVALUE_RATIO:
        return None
    values = np.sqrt(eigenvalues[::-1][:rank])
    short_vectors = np.ascontiguousarray(eigenvectors[:, ::-1][:, :rank])
    long_vectors = wide.T @ short_vectors / values
    return (short_vectors, values, long_vectors.T) if is_wide else (long_vectors, values, short_vectors.T)


def _decompose_iteratively(matrix: Matrix, rank: int, iterations: int, seed: int) -> SingularFactors:
    """Find the singular vectors of the shorter side by subspace iteration, and derive the left ones if needed."""
    row_count, column_count = matrix.shape
    subspace_bytes = 48 * min(matrix.shape) * (rank + _OVERSAMPLING)
    result_bytes = 12 * row_count * rank
    matrix_copy_bytes = 16 * matrix.size
    require_memory(subspace_bytes + result_bytes + matrix_copy_bytes, f"An SVD of rank {rank:,}", "Lower the rank.")
    is_wide = row_count <= column_count
    tall = csr_array(matrix.T if is_wide else matrix)
    with use_serial_blas():
        vectors, values = _find_right_vectors(tall, rank, iterations, seed)
    if is_wide:
        return SingularFactors(vectors, values, None)
    return SingularFactors(multiply_sparse(tall, vectors) * compute_reciprocal(values), values, vectors)


def _find_right_vectors(tall: csr_array, rank: int, iterations: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the leading right singular vectors and singular values of a tall matrix, in float32."""
    scale = max(tall.data.max(), -tall.data.min())  # so that float32 cannot overflow
    basis, image = _iterate_subspace(tall, scale, min(rank + _OVERSAMPLING, tall.shape[1]), iterations, seed)

    # Nyström's approximation, G ≈ Y (QᵀY)⁻¹ Yᵀ, gains half an iteration from the last product.
    eigenvalues, eigenvectors = np.linalg.eigh(multiply_transposed(basis, image, image.dtype))
    eigenvalues[eigenvalues < eigenvalues[-1] * _EIGENVALUE_TOLERANCE] = 0
    transform = (eigenvectors * compute_reciprocal(np.sqrt(eigenvalues))).astype(image.dtype)
    vectors, values = _orthonormalize_columns(multiply_tall(image, transform))
    values[values < values[0] * _ITERATIVE_TOLERANCE] = 0

    is_empty = np.ones(tall.shape[1], bool)
    is_empty[tall.indices] = False
    vectors[is_empty] = 0
    return vectors[:, :rank].astype(np.float32), (scale * values[:rank]).astype(np.float32)


def _iterate_subspace(
    tall: csr_array, scale: float, width: int, iterations: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Run shifted power iteration on G = AᵀA, where A = `tall` / `scale`. Return the basis Q and Y = GQ."""
    scaled_values = np.divide(tall.data, scale, out=np.empty(tall.nnz, np.float32))
    matrix = csr_array((scaled_values, tall.indices, tall.indptr), tall.shape)
    is_float32 = True
    shift = 0.0
    basis = np.random.default_rng(seed).standard_normal((tall.shape[1], width), np.float32)
    image = multiply_gram(matrix, basis)
    for iteration in track_progress(range(iterations), "SVD", iterations):
        if shift:
            image -= basis.dtype.type(shift) * basis
        new_basis, values = _orthonormalize_columns(image)
        if is_float32 and values[0] > _MAX_FLOAT32_CONDITION * values[-1]:
            is_float32 = False
            matrix = tall / float(scale)
            new_basis, values = _orthonormalize_columns(multiply_gram(matrix, basis.astype(float)))
        elif iteration and values[-1] > shift:
            shift = (shift + values[-1]) / 2
        basis = new_basis
        image = multiply_gram(matrix, basis)
    return basis, image


def _orthonormalize_columns(thin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the left singular vectors and the singular values of a thin matrix."""
    if thin.dtype == np.float64:
        vectors, values, _ = linalg.svd(thin, full_matrices=False, check_finite=False)
        return np.ascontiguousarray(vectors), values
    # The Gram matrix is far faster, and as exact as float32 allows up to `_MAX_FLOAT32_CONDITION`.
    eigenvalues, eigenvectors = np.linalg.eigh(multiply_transposed(thin, thin, np.float64))
    values = np.sqrt(np.maximum(eigenvalues[::-1], 0))
    transform = (eigenvectors[:, ::-1] * compute_reciprocal(values)).astype(np.float32)
    return multiply_tall(thin, transform), values
