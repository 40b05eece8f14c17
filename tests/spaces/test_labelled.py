"""Lookup and similarity by label."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array
from scipy.spatial.distance import cosine

from distmem import QueryError, Space, UnknownWordError

MATRICES = arrays(float, (6, 5), elements=st.sampled_from([0, 0, 0.5, 1, 3, 7])).filter(lambda matrix: matrix[0].any())


@given(MATRICES, st.sampled_from([np.array, csr_array]))
def test_similarity_and_neighbours_equal_scipy(matrix, array_type):
    space = Space.from_matrix(array_type(matrix), range(6))
    expected = {row: 1 - cosine(matrix[0], matrix[row]) for row in range(1, 6) if matrix[row].any()}
    assert {row: space.similarity(0, row) for row in expected} == pytest.approx(expected)
    if array_type is csr_array:
        expected = {row: score for row, score in expected.items() if score}
    assert dict(space.neighbours(0)) == pytest.approx(expected)
    top_scores = sorted(expected.values(), reverse=True)[:2]
    assert [score for _, score in space.neighbours(0, 2)] == pytest.approx(top_scores)


def test_similarity_rejects_row_of_zeros():
    with pytest.raises(UnknownWordError, match="'b' has no vector"):
        Space.from_matrix([[1, 0], [0, 0]], "ab").similarity("a", "b")


def test_row_mapper_matches_tagged_words_to_bare_labels():
    space = Space.from_matrix([[1], [0], [2]], ["dog", "cat", "run"])
    map_ids = space.get_row_mapper(["run-v", "cat-n", "bird-n", "dog-n"])
    assert map_ids(np.array([3, 3])).tolist() == [0, 0]
    assert map_ids(np.arange(4)).tolist() == [2, -1, -1, 0]
    assert space.get_row_mapper(["dog-n"])(np.array([0])).tolist() == [0]


def test_require_dense_rejects_only_sparse_space():
    Space.from_matrix([[1]], "a").require_dense("whiten")
    with pytest.raises(QueryError, match=r"whiten needs dense vectors.*Use svd\(matrix\), or less\."):
        Space.from_matrix(csr_array([[1]]), "a").require_dense("whiten", "less")
