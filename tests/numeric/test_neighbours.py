"""Nearest-neighbour search, against a full sort."""

import numpy as np
import pytest

from distmem.numeric.cosine import CosineMatrix
from distmem.numeric.neighbours import iter_row_neighbours


@pytest.mark.parametrize("top", [1, 10, 5000])
def test_dense_search_equals_full_sort_in_batch_and_alone(top):
    matrix = np.random.default_rng(0).normal(size=(9000, 8))
    matrix[::7] = 0
    vectors = CosineMatrix(matrix)
    queries = [row for row in range(8000, 8020) if row % 7]
    for query, in_batch in zip(queries, iter_row_neighbours(vectors, queries, top), strict=True):
        others = np.array([row for row in range(9000) if row % 7 and row != query])
        cosines = matrix[others] @ matrix[query] / np.linalg.norm(matrix[others], axis=1)
        expected = others[np.argsort(-cosines)[:top]].tolist()
        [alone] = iter_row_neighbours(vectors, [query], top)
        assert [row for row, _ in in_batch] == expected
        assert [row for row, _ in alone] == expected
