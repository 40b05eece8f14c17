"""`factorize_ids` agrees with `np.unique`."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from distmem.numeric.ids import factorize_ids


@given(st.lists(st.integers(-1, 8)))
def test_factorize_ids_matches_unique(values):
    ids = np.array(values, np.int64)
    for actual, expected in zip(factorize_ids(ids), np.unique(ids, return_inverse=True), strict=True):
        assert actual.tolist() == expected.tolist()
