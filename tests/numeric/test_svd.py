"""Truncated SVD, against numpy and scikit-learn."""

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.decomposition import TruncatedSVD

from distmem.numeric.svd import compute_right_vectors, compute_truncated_svd


def test_exact_svd_equals_scikit_learn():
    matrix = random_array((30, 50), density=0.3, rng=0, format="csr")
    left, values, right = compute_truncated_svd(matrix, 5, iterations=1, seed=0)
    peer = TruncatedSVD(5, algorithm="arpack", random_state=0)
    expected = peer.fit_transform(matrix) @ peer.components_
    np.testing.assert_allclose(values, peer.singular_values_)
    np.testing.assert_allclose(left * values @ right.T, expected, atol=1e-9)
    np.testing.assert_array_equal(left.max(axis=0), abs(left).max(axis=0))


@pytest.mark.parametrize("shape", [(150, 400), (400, 150)])
@pytest.mark.parametrize("decay", [0.97, 0.6], ids=["float32", "float64"])
def test_iterative_svd_agrees_with_lapack(monkeypatch, shape, decay):
    monkeypatch.setattr("distmem.numeric.svd._MAX_EXACT_FLOPS", 0)
    generator = np.random.default_rng(0)
    row_basis, column_basis = (np.linalg.qr(generator.normal(size=(size, 150)))[0] for size in shape)
    matrix = 1e6 * row_basis * decay ** np.arange(150) @ column_basis.T
    left, values, right = compute_truncated_svd(matrix, 20, iterations=10, seed=0)
    assert (right is None) == (shape[0] < shape[1])
    if right is None:
        right = compute_right_vectors(matrix, left, values)
    u, expected_values, vt = np.linalg.svd(matrix)
    np.testing.assert_allclose(values, expected_values[:20], rtol=1e-4)
    np.testing.assert_allclose(abs(left.T @ u[:, :20]), np.eye(20), atol=5e-3)
    np.testing.assert_allclose(left * values @ right.T, u[:, :20] * expected_values[:20] @ vt[:20], atol=20)


@pytest.mark.parametrize("shape", [(520, 700), (700, 520)])
@pytest.mark.parametrize("true_rank", [10, 520])
def test_exact_svd_of_medium_matrix_equals_numpy(shape, true_rank):
    generator = np.random.default_rng(0)
    matrix = generator.normal(size=(shape[0], true_rank)) @ generator.normal(size=(true_rank, shape[1]))
    left, values, right = compute_truncated_svd(matrix, 20, iterations=1, seed=0)
    expected_left, expected_values, expected_right = np.linalg.svd(matrix, full_matrices=False)
    expected = expected_left[:, :20] * expected_values[:20] @ expected_right[:20]
    np.testing.assert_allclose(values, expected_values[:20], atol=1e-8)
    np.testing.assert_allclose(left * values @ right.T, expected, atol=1e-8)


def test_exact_svd_gives_no_direction_to_disconnected_row():
    matrix = np.random.default_rng(0).random((520, 700))
    matrix[260] = matrix[:, 350] = 0
    matrix[260, 350] = 5
    left, _, _ = compute_truncated_svd(matrix, 20, iterations=1, seed=0)
    assert np.flatnonzero(~left.any(axis=1)).tolist() == [260]
