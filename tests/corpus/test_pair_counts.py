"""Test counting pairs of strings against `collections.Counter`."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from distmem.corpus.pair_counts import PairCountAccumulator, count_pairs

LABELS = ["c", "a", "b", "a"]  # unsorted, with a duplicate
CODES = st.integers(0, len(LABELS) - 1)


@given(st.lists(st.lists(st.tuples(CODES, CODES), min_size=1), min_size=1, max_size=4))
def test_pair_totals_equal_counter(shards):
    accumulator = PairCountAccumulator()
    for shard in shards:
        first_codes, second_codes = np.array(shard, np.uint8).T
        accumulator.add_counts(count_pairs(first_codes, LABELS, second_codes, LABELS))
    first_labels = list(accumulator.first_labels)
    second_labels = list(accumulator.second_labels)
    totals = zip(*accumulator.compute_totals(), strict=True)
    actual = {(first_labels[first], second_labels[second]): total for first, second, total in totals}
    assert actual == Counter((LABELS[first], LABELS[second]) for shard in shards for first, second in shard)
