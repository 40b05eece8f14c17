"""The quantized index, which must never change the result of a search."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from distmem.numeric.cosine import CosineMatrix
from distmem.numeric.neighbours import find_vector_neighbours
from distmem.numeric.quantized_index import QuantizedIndex


@given(st.integers(0, 2**32 - 1), st.integers(1, 70), st.integers(1, 12))
def test_candidates_include_every_neighbour_and_no_empty_row(seed, top, width):
    generator = np.random.default_rng(seed)
    matrix = generator.normal(size=width) + generator.normal(size=(60, width)) * 10.0 ** generator.integers(-3, 2)
    matrix[5] = 0
    vectors = CosineMatrix(matrix)
    query = matrix[0] / np.linalg.norm(matrix[0])
    candidates = QuantizedIndex.from_matrix(matrix, vectors.inverse_norms).find_candidates(query, top)
    assert {row for row, _ in find_vector_neighbours(vectors, query, top)} <= set(candidates)
    assert 5 not in candidates


def test_repeated_search_builds_index_and_keeps_its_result(monkeypatch):
    monkeypatch.setattr("distmem.numeric.cosine._MIN_QUANTIZED_SIZE", 0)
    vectors = CosineMatrix(np.random.default_rng(0).normal(size=(500, 20)))
    query = vectors.compute_unit_rows()[7]
    assert vectors.request_quantized_index() is None
    first, *_, last = (find_vector_neighbours(vectors, query, 11) for _ in range(10))
    assert len(vectors.request_quantized_index().find_candidates(query, 11)) < 30
    assert dict(last) == pytest.approx(dict(first))
