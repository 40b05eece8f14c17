"""Sparse products, against dense numpy."""

import numpy as np
import pytest
from scipy.sparse import random_array

from distmem.numeric.sparse_kernels import multiply_gram, multiply_ratios, multiply_sparse


def test_sparse_products_equal_numpy():
    matrix = random_array((20, 30), density=0.3, rng=0, format="csr")
    dense = matrix.toarray()
    generator = np.random.default_rng(0)
    left = generator.random((20, 40))  # wider than one panel of `multiply_gram`
    right = generator.random((30, 40))
    np.testing.assert_allclose(multiply_sparse(matrix, right), dense @ right)
    np.testing.assert_allclose(multiply_gram(matrix, right), dense.T @ dense @ right)
    numerators, log_likelihood = multiply_ratios(matrix, left, right)
    np.testing.assert_allclose(numerators, dense / (left @ right.T) @ right)
    assert log_likelihood == pytest.approx((dense * np.log(left @ right.T)).sum())
