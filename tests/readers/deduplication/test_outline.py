import numpy as np

from distmem.numeric.categorical import Categorical
from distmem.readers.deduplication.fingerprints import ShardFingerprints
from distmem.readers.deduplication.outline import build_outline


def make_shard(hashes, sources_by_start):
    return ShardFingerprints(
        hashes=np.array(hashes, np.uint64),
        word_counts=np.array(hashes, np.int32) + 10,
        document_starts=np.array(list(sources_by_start), np.int64),
        document_sources=Categorical.from_strings(sources_by_start.values()),
    )


def test_build_outline_joins_stored_and_new_shards(tmp_path):
    shards = [
        make_shard([1, 2], {0: "texts/a"}),
        make_shard([3, 4, 5], {0: "texts/a"}),
        make_shard([6], {}),
        make_shard([7, 8, 9], {1: "texts/a", 2: "strings"}),
    ]
    paragraph_starts = [np.array([0, 2, 3]), np.array([0]), np.array([3])]
    outline = build_outline(iter(shards), paragraph_starts, tmp_path, stored_shard_count=1, string_sources=["strings"])
    assert outline.hashes.tolist() == list(range(1, 10))
    assert outline.word_counts.tolist() == list(range(11, 20))
    assert outline.shard_bounds.tolist() == [0, 2, 5, 6, 9]
    assert outline.paragraph_bounds.tolist() == [0, 2, 4, 5, 7, 8, 9]
    assert outline.document_bounds.tolist() == [0, 2, 7, 8, 9]
    assert outline.input_bounds.tolist() == [0, 2, 8, 9]
    assert outline.input_names == ["a", "a", "strings"]
    assert outline.is_string.tolist() == [False, False, False, True]
    assert outline.stored_count == 2
