"""Constructing and copying a space."""

from unittest.mock import Mock

import numpy as np
import pytest
from scipy.sparse import csr_array

from distmem import QueryError, Space
from distmem.spaces.axes import Axis


@pytest.mark.parametrize(
    ("matrix", "rows", "message"),
    [
        ([1, 2], "ab", "two dimensions"),
        ([[1], [2]], "aa", "1 distinct"),
        ([[np.nan]], "a", "NaN"),
        ("x", "a", "numbers"),
    ],
)
def test_from_matrix_rejects_invalid_input(matrix, rows, message):
    with pytest.raises(QueryError, match=message):
        Space.from_matrix(matrix, rows)


@pytest.mark.parametrize("attribute", ["matrix", "rows", "columns"])
def test_space_rejects_assignment(attribute):
    with pytest.raises(AttributeError):
        setattr(Space.from_matrix([[1]], "a"), attribute, None)


def test_with_name_shares_precomputed_arrays():
    inverse_norms = np.array([0.5])
    by_column = csr_array([[1.0]])
    space = Space(csr_array([[2.0]]), Axis("a"), Axis("x"), "old", inverse_norms=inverse_norms, by_column=by_column)
    renamed = space.with_name("new")
    assert (space.name, renamed.name) == ("old", "new")
    assert renamed.inverse_norms is inverse_norms
    assert renamed.by_column is by_column


def test_with_lazy_weighting_computes_source_once_on_first_use():
    weighted = Space.from_matrix([[1, 3]], "a").weighted("log")
    compute_space = Mock(return_value=weighted)
    restored = Space(weighted.matrix, weighted.rows, weighted.columns).with_lazy_weighting(compute_space)
    assert compute_space.call_count == 0
    for count in (1.0, 7.0):
        assert restored.weight_new_counts(csr_array([[count, 0]]), False)[0, 0] == pytest.approx(np.log(1 + count))
    assert compute_space.call_count == 1
