"""Non-negative factorizations: NMF under two losses, and PLSA."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import compute_reciprocal
from distmem.numeric.convergence import iterate_until_converged
from distmem.numeric.sparse_kernels import multiply_ratios, multiply_sparse, update_nonnegative_factor

_FOLD_IN_ITERATIONS = 200
_MIN_FACTOR_VALUE = 1e-100  # smaller values are set to 0, since arithmetic on subnormal numbers is very slow


class NonnegativeFactors(NamedTuple):
    """A non-negative factorization: matrix ≈ left × diag(strengths) × rightᵀ.

    The columns of `left` and `right` have unit Euclidean norm under the Frobenius loss, and otherwise sum to 1.

    Attributes:
        left: float64, of shape (row_count, rank).
        strengths: Each component's weight, in descending order, of shape (rank,).
        right: float64, of shape (column_count, rank).
        losses: The loss at each iteration.
    """

    left: np.ndarray
    strengths: np.ndarray
    right: np.ndarray
    losses: np.ndarray


def fit_nmf(
    matrix: csr_array, rank: int, *, loss: Literal["frobenius", "kl"], iterations: int, tolerance: float, seed: int
) -> NonnegativeFactors:
    """Fit a non-negative matrix factorization.

    Args:
        matrix: Non-negative float64 values, of shape (row_count, column_count), not all 0.
        rank: The number of components.
        loss: "frobenius" minimises the Frobenius norm of the error by coordinate descent (HALS; Cichocki and Phan
            2009). "kl" minimises the generalised Kullback-Leibler divergence by multiplicative updates (Lee and
            Seung 2001).
        iterations: The maximum number of iterations.
        tolerance: Iteration stops once the loss falls by less than this fraction of itself. 0 never stops early.
        seed: The seed of the random initial factors.

    Returns:
        The factors.
    """
    left, right = _initialize_factors(matrix, rank, seed)
    iter_updates = _iter_frobenius_updates if loss == "frobenius" else _iter_kl_updates
    losses = iterate_until_converged(iter_updates(matrix, left, right), "NMF", iterations, tolerance)
    return _normalize_factors(left, right, losses, norm_order=2 if loss == "frobenius" else 1)


def fit_plsa(matrix: csr_array, rank: int, *, iterations: int, tolerance: float, seed: int) -> NonnegativeFactors:
    """Fit P(w, d) = Σ P(z) P(w | z) P(d | z) by expectation-maximisation (PLSA; Hofmann 1999).

    Args:
        matrix: Counts as float64, of shape (row_count, column_count), not all 0. Their sum is N.
        rank: The number of topics z.
        iterations: The maximum number of iterations.
        tolerance: Iteration stops once the loss falls by less than this fraction of itself. 0 never stops early.
        seed: The seed of the random initial factors.

    Returns:
        The factors P(w | z), N P(z) and P(d | z). The losses are negative log-likelihoods.
    """
    left, right = _initialize_factors(matrix, rank, seed)
    losses = iterate_until_converged(_iter_em_updates(matrix, left, right), "PLSA", iterations, tolerance)
    return _normalize_factors(left, right, losses, norm_order=1)


def fit_left_factor(rows: csr_array, right: np.ndarray, *, loss: Literal["frobenius", "kl"]) -> np.ndarray:
    """Fit `rows` ≈ left × rightᵀ for a non-negative `left`, with `right` fixed.

    Args:
        rows: float64, of shape (n, column_count).
        right: The fitted right factor, of shape (column_count, rank).
        loss: The loss that `right` was fitted under. PLSA's is equivalent to "kl".

    Returns:
        `left`, of shape (n, rank).
    """
    left = np.ones((rows.shape[0], right.shape[1]))
    if loss == "frobenius":
        update_nonnegative_factor(left, multiply_sparse(rows, right), right.T @ right, _FOLD_IN_ITERATIONS)
        return left
    inverse_totals = compute_reciprocal(right.sum(axis=0))
    for _ in range(_FOLD_IN_ITERATIONS):
        numerators, _ = multiply_ratios(rows, left, right)
        left *= numerators * inverse_totals
    return left


def _initialize_factors(matrix: csr_array, rank: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return random factors whose product has the same sum as `matrix`."""
    generator = np.random.default_rng(seed)
    left = generator.random((matrix.shape[0], rank))
    right = generator.random((matrix.shape[1], rank))
    left *= matrix.sum() / (left.sum(axis=0) @ right.sum(axis=0))
    return left, right


def _normalize_factors(left: np.ndarray, right: np.ndarray, losses: np.ndarray, norm_order: int) -> NonnegativeFactors:
    """Move the norms of the factors' columns into `strengths`, and sort the components by it."""
    left_norms = np.linalg.norm(left, norm_order, axis=0)
    right_norms = np.linalg.norm(right, norm_order, axis=0)
    strengths = left_norms * right_norms
    order = np.argsort(-strengths, kind="stable")
    left = np.take(left * compute_reciprocal(left_norms), order, axis=1)
    right = np.take(right * compute_reciprocal(right_norms), order, axis=1)
    return NonnegativeFactors(left, strengths[order], right, losses)


def _iter_frobenius_updates(matrix: csr_array, left: np.ndarray, right: np.ndarray) -> Iterator[float]:
    """Update the factors in place, and yield the Frobenius norm of the error after each iteration."""
    transposed = matrix.T.tocsr()
    squared_norm = matrix.data @ matrix.data
    while True:
        update_nonnegative_factor(left, multiply_sparse(matrix, right), right.T @ right)
        target = multiply_sparse(transposed, left)
        gram = left.T @ left
        update_nonnegative_factor(right, target, gram)
        squared_error = squared_norm - 2 * np.vdot(target, right) + np.vdot(gram, right.T @ right)
        yield np.sqrt(max(0, squared_error))


def _iter_kl_updates(matrix: csr_array, left: np.ndarray, right: np.ndarray) -> Iterator[float]:
    """Update the factors in place, and yield the divergence at the start of each iteration."""
    transposed = matrix.T.tocsr()
    values = matrix.data[matrix.data > 0]
    constant_term = values @ np.log(values) - values.sum()
    while True:
        numerators, log_likelihood = multiply_ratios(matrix, left, right)
        divergence = constant_term - log_likelihood + left.sum(axis=0) @ right.sum(axis=0)
        _apply_multiplicative_update(left, numerators, right.sum(axis=0))
        _apply_multiplicative_update(right, multiply_ratios(transposed, right, left)[0], left.sum(axis=0))
        yield divergence


def _iter_em_updates(matrix: csr_array, left: np.ndarray, right: np.ndarray) -> Iterator[float]:
    """Update `left` = N P(w, z) and `right` = P(d | z) in place, and yield each negative log-likelihood."""
    transposed = matrix.T.tocsr()
    total = matrix.sum()
    while True:
        left_numerators, log_likelihood = multiply_ratios(matrix, left, right)
        right_numerators, _ = multiply_ratios(transposed, right, left)
        _apply_multiplicative_update(left, left_numerators, np.ones(left.shape[1]))
        _apply_multiplicative_update(right, right_numerators, left.sum(axis=0))
        yield total * np.log(total) - log_likelihood


def _apply_multiplicative_update(factor: np.ndarray, numerators: np.ndarray, denominators: np.ndarray) -> None:
    """Multiply `factor` in place by `numerators` / `denominators`, overwriting `numerators`."""
    numerators *= compute_reciprocal(denominators)
    factor *= numerators
    factor[factor < _MIN_FACTOR_VALUE] = 0
