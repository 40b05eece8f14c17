"""Operations on keyed and ranked data, against plain Python."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from distmem.numeric.arrays import KeyedSums, argsort_top_k, match_keys

KEYS = st.lists(st.integers(0, 5), max_size=12)


@given(st.lists(st.integers(-3, 3), max_size=300), st.integers(1, 20))
def test_argsort_top_k_equals_stable_sort(scores, top):
    expected = sorted(range(len(scores)), key=lambda index: -scores[index])[:top]
    assert argsort_top_k(np.array(scores), top).tolist() == expected


@given(KEYS, KEYS)
def test_match_keys_equals_nested_loop(queries, keys):
    expected = [[i, j] for i, query in enumerate(queries) for j, key in enumerate(keys) if query == key]
    assert np.transpose(match_keys(np.array(queries), np.array(keys))).tolist() == expected


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 2**55)), max_size=8), max_size=8))
def test_keyed_sums_are_exact_for_any_batching(batches):
    sums = KeyedSums()
    expected = Counter()
    for batch in batches:
        sums.add(*np.array(batch, np.int64).reshape(-1, 2).T)
        for key, count in batch:
            expected[key] += count
    keys, totals = sums.compute_totals()
    assert list(zip(keys.tolist(), totals.tolist(), strict=True)) == sorted(expected.items())
