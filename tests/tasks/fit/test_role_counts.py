"""`RoleCounts` agrees with a dense count matrix."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

from distmem.tasks.fit.role_counts import RoleCounts

MATRIX = np.array([[0, 2, 0], [5, 1, 3], [0, 4, 0]])


def test_get_counts_matches_dense_matrix():
    filler_ids, head_ids = np.indices(MATRIX.shape).reshape(2, -1)
    assert_array_equal(RoleCounts.from_matrix(csr_array(MATRIX)).get_counts(filler_ids, head_ids), MATRIX.ravel())


@pytest.mark.parametrize(("filler_id", "head_id"), list(np.ndindex(MATRIX.shape)))
def test_exclude_tuple_matches_zeroed_cell(filler_id, head_id):
    expected = MATRIX.copy()
    expected[filler_id, head_id] = 0
    original = RoleCounts.from_matrix(csr_array(MATRIX))
    counts = original.exclude_tuple(filler_id, head_id)
    assert_array_equal(counts.by_filler.toarray()[filler_id], expected[filler_id])
    assert_array_equal(counts.by_head.toarray()[head_id], expected[:, head_id])
    assert_array_equal(counts.filler_totals, expected.sum(axis=1))
    assert_array_equal(counts.head_totals, expected.sum(axis=0))
    assert_array_equal(original.filler_totals, MATRIX.sum(axis=1))


@pytest.mark.parametrize("head_id", range(3))
def test_exclude_tuple_ignores_unknown_filler(head_id):
    counts = RoleCounts.from_matrix(csr_array(MATRIX))
    assert counts.exclude_tuple(-1, head_id) is counts
