"""Window counts, on a worked example."""

import numpy as np

from distmem.numeric.cooccurrence import count_cooccurrences


def test_count_cooccurrences_skips_gaps_and_stops_at_boundaries():
    ids = np.array([0, -1, 1, 2, -2, 0, 0, -2], np.int32)
    counts = count_cooccurrences(ids, 3, np.array([1, 0.5]), boundary_id=-2)
    assert counts.toarray().tolist() == [[2, 0.5, 0], [0.5, 0, 1], [0, 1, 0]]
    assert counts.has_sorted_indices
