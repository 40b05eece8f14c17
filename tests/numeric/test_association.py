"""Association weights, on a worked example."""

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.association import weight_matrix

# The expected counts are [[2, 2, 0], [2, 2, 0]].
COUNTS = np.array([[3.0, 1, 0], [1, 3, 0]])


def test_weigh_matrix_computes_lmi():
    weights, _ = weight_matrix(COUNTS, "lmi")
    np.testing.assert_allclose(weights.toarray(), 3 * np.log(1.5) * np.eye(2, 3))
    assert weights.nnz == 2


def test_weigh_new_uses_fitted_margins_and_ignores_empty_columns():
    _, weighting = weight_matrix(COUNTS, "ppmi")
    new_row = weighting.weight_new_counts(csr_array([[8, 0, 2]]), are_columns=False)
    new_column = weighting.weight_new_counts(csr_array([[0], [5]]), are_columns=True)
    np.testing.assert_allclose(new_row.toarray(), [[np.log(8 / 5), 0, 0]])
    np.testing.assert_allclose(new_column.toarray(), [[0], [np.log(2)]])
