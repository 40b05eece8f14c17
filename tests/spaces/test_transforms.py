"""Normalising, pruning and joining spaces."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from distmem import QueryError, Space
from distmem.spaces.transforms import join_spaces, normalize_space, prune_columns


@pytest.mark.parametrize("array_type", [np.array, csr_array])
def test_normalize_and_prune_match_worked_example(array_type):
    space = Space.from_matrix(array_type([[3.0, 4], [0, 3]]), "ab", "xy")
    expected = {
        "rows": [[0.6, 0.8], [0, 1]],
        "columns": [[1, 0.8], [0, 0.6]],
        "both": [[1, 0.8 / 1.64**0.5], [0, 1 / 1.64**0.5]],
    }
    for nrm, matrix in expected.items():
        np.testing.assert_allclose(csr_array(normalize_space(space, nrm).matrix).toarray(), matrix)
    assert list(prune_columns(space, 2).columns) == ["y"]


@pytest.mark.parametrize("array_type", [np.array, csr_array])
def test_joined_cosine_is_mean_of_parts(array_type):
    bare = Space.from_matrix([[10, 0], [1, 1], [0, 1]], ["cat", "dog", "the"])
    tagged = Space.from_matrix(array_type([[1.0, 0], [0, 2], [1, 1]]), ["dog-n", "cat-n", "eat-v"])
    joined = join_spaces(bare, tagged)
    assert list(joined.rows) == ["dog-n", "cat-n"]
    assert joined.similarity("dog-n", "cat-n") == pytest.approx((0.5**0.5 + 0) / 2)


def test_join_requires_twice_the_size_of_its_result(monkeypatch):
    space = Space.from_matrix(np.ones((10, 5)), list("abcdefghij"))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1600))
    assert join_spaces(space, space).matrix.nbytes == 800
    with pytest.raises(QueryError, match=r"join\(.* needs about"):
        join_spaces(space, space, space)
