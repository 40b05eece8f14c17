"""Cosines, against scikit-learn."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from sklearn.metrics.pairwise import cosine_similarity

from distmem.numeric.cosine import CosineMatrix


@pytest.mark.parametrize("array_type", [np.array, csr_array])
def test_cosines_equal_scikit_learn(array_type):
    matrix = random_array((8, 6), density=0.6, rng=0).toarray()
    matrix[2] = 0
    vectors = CosineMatrix(array_type(matrix))
    expected = cosine_similarity(matrix)
    rows = np.array([0, 2, 5])
    others = np.array([7, 1, -1])
    np.testing.assert_allclose(vectors.compute_all_cosines(rows), expected[rows])
    np.testing.assert_allclose(vectors.compute_cosines(rows, others[:2]), expected[rows][:, others[:2]])
    np.testing.assert_allclose(vectors.compute_paired_cosines(rows, others), [expected[0, 7], 0, np.nan])
