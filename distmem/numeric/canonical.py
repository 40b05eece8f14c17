"""Find the canonical correlations of two sets of vectors whose rows are paired by a table of weights."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array


class CanonicalVariates(NamedTuple):
    """Two linear maps whose outputs are centred and whitened, and correlate only dimension by dimension.

    Attributes:
        means: The mean vector of each side; shape (2, n_features).
        projections: The map from a centred vector of each side to its variates; shape (2, n_features, rank).
        correlations: The correlation of each dimension, in descending order; shape (rank,).
    """

    means: np.ndarray
    projections: np.ndarray
    correlations: np.ndarray


def compute_canonical_variates(weights: csr_array, vectors: np.ndarray, rank: int, ridge: float) -> CanonicalVariates:
    """Run a regularized canonical correlation analysis (Hotelling 1936; Vinod 1976).

    Args:
        weights: The weight of each pair of rows of `vectors`, the first side by the second; shape (n, n).
        vectors: The features of both sides; float32, shape (n, n_features).
        rank: The number of dimensions to keep, at most n_features.
        ridge: The positive constant that is added to the diagonal of each side's covariance.

    Returns:
        The variates, as float32. Every value is 0 if there are no pairs.
    """
    feature_count = vectors.shape[1]
    if not weights.nnz:
        shapes = [(2, feature_count), (2, feature_count, rank), (rank,)]
        return CanonicalVariates(*(np.zeros(shape, np.float32) for shape in shapes))

    probabilities = (weights / weights.sum()).astype(np.float32)
    first_rows = np.flatnonzero(probabilities.sum(axis=1))
    second_rows = np.flatnonzero(probabilities.sum(axis=0))
    probabilities = probabilities[first_rows][:, second_rows]
    first_mean, first, first_whitening = _whiten_side(vectors[first_rows], probabilities.sum(axis=1), ridge)
    second_mean, second, second_whitening = _whiten_side(vectors[second_rows], probabilities.sum(axis=0), ridge)

    cross_covariance = first.T @ (probabilities @ second)
    left, correlations, right = np.linalg.svd(first_whitening.T @ cross_covariance @ second_whitening)
    means = np.stack([first_mean, second_mean])
    projections = np.stack([first_whitening @ left[:, :rank], second_whitening @ right[:rank].T])
    return CanonicalVariates(means, projections.astype(np.float32), correlations[:rank].astype(np.float32))


def _whiten_side(
    vectors: np.ndarray, probabilities: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mean of `vectors`, the centred vectors, and a matrix that whitens their regularized covariance."""
    mean = probabilities @ vectors
    centred = vectors - mean
    scaled = centred * np.sqrt(probabilities)[:, None]
    covariance = scaled.T @ scaled + ridge * np.eye(vectors.shape[1])
    return mean, centred, np.linalg.inv(np.linalg.cholesky(covariance)).T
