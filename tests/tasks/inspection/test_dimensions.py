"""Test `dimensions`."""

import pytest

from distmem import QueryError


def test_dimensions_list_largest_loadings(toy, plane_space):
    assert toy.dimensions(plane_space, top=1).rows == [(1, "officer-n", 3), (2, "cake-n", 4)]


def test_dimensions_rejects_sparse_space(toy):
    with pytest.raises(QueryError, match=r"is sparse. Use svd\(dep.w1_lw2\)"):
        toy.query("dimensions of dep.w1_lw2")
