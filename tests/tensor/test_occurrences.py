from collections import defaultdict
from itertools import pairwise

import numpy as np

from distmem.tensor.occurrences import OccurrenceIndex, ShardOccurrences


def test_from_shards_matches_dictionary_oracle():
    generator = np.random.default_rng(0)
    token_count = 200  # so that a shard's token indices fit in uint8, and those of the corpus do not
    shards = []
    expected = defaultdict(list)
    for shard_index, occurrence_count in enumerate([30, 0, 50]):
        keys = np.sort(generator.integers(0, 12, occurrence_count))
        first = np.sort(generator.integers(0, token_count, occurrence_count)).astype(np.uint32)
        distance = generator.integers(-5, 5, occurrence_count, np.int8)
        shards.append(ShardOccurrences(keys, first, distance, token_count))
        for key, token, offset in zip(keys.tolist(), first.tolist(), distance.tolist(), strict=True):
            expected[key].append((shard_index * token_count + token, offset))

    index = OccurrenceIndex.from_shards(iter(shards))
    occurrences = list(zip(index.first.tolist(), index.distance.tolist(), strict=True))
    assert index.keys.tolist() == sorted(expected)
    assert [occurrences[start:end] for start, end in pairwise(index.bounds)] == [expected[key] for key in index.keys]
    assert index.shard_starts.tolist() == [0, 200, 400, 600]
