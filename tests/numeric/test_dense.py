"""Blocked dense products, against numpy."""

import numpy as np

from distmem.numeric.dense import multiply_tall, multiply_transposed


def test_block_products_equal_numpy():
    left, right = np.random.default_rng(0).random((2, 40_000, 3))
    np.testing.assert_allclose(multiply_tall(left, right[:3]), left @ right[:3])
    np.testing.assert_allclose(multiply_transposed(left, right, np.float64), left.T @ right)
    np.testing.assert_allclose(multiply_transposed(left, left, np.float32), left.T @ left, rtol=1e-5)
