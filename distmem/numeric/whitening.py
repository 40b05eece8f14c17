"""Partial whitening of weighted vectors."""

import numpy as np

from distmem.numeric.dense import multiply_transposed

# Lower bounds on a variance, so that a degenerate direction is not amplified without limit.
_MIN_RELATIVE_VARIANCE = 1e-6
_MIN_VARIANCE = 1e-12


def fit_whitening(sample: np.ndarray, weights: np.ndarray, strength: float) -> tuple[np.ndarray, np.ndarray]:
    """Fit the ZCA transform `(vectors - mean) @ transform`. Call it under `use_serial_blas`.

    Args:
        sample: Vectors, of shape (n, dimensions).
        weights: The vectors' weights, of shape (n,), which sum to 1.
        strength: From 0, which only centres the vectors, to 1, which makes their covariance the identity.

    Returns:
        The weighted mean, of shape (dimensions,), and the transform: the weighted covariance to the power
        -`strength` / 2, of shape (dimensions, dimensions).
    """
    mean = weights @ sample
    centred = (sample - mean) * np.sqrt(weights)[:, None]
    variances, axes = np.linalg.eigh(multiply_transposed(centred, centred, sample.dtype))
    min_variance = max(_MIN_RELATIVE_VARIANCE * variances[-1], _MIN_VARIANCE)
    scales = np.maximum(variances, min_variance) ** (-strength / 2)
    return mean, (axes * scales @ axes.T).astype(sample.dtype)
