"""Count the usage of every word over the stored parse."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.usage import USAGE_COLUMNS, count_shard_usage
from distmem.expressions.stored_parse import map_shards
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space
from distmem.storage.store import MemoryStore, load_word_ids
from distmem.tensor.tensor import Tensor


def count_usage(tensor: Tensor, store: MemoryStore) -> Space:
    """Count how the tokens of each word are written and used.

    Args:
        tensor: The tensor whose words are the rows.
        store: The memory that it belongs to.

    Returns:
        A sparse space of int64 counts, with a row for each word and the columns `USAGE_COLUMNS`.
    """
    vocabulary = store.vocabulary
    count_shard = partial(_count_in_shard, vocabulary_path=store.vocabulary_path, is_english=vocabulary.is_english)
    counts = np.zeros((tensor.shape[0], len(USAGE_COLUMNS)), np.int64)
    for shard_counts in map_shards(store, count_shard, "Counting the usage of words"):
        counts += shard_counts
    return Space(csr_array(counts), Axis(vocabulary.words), Axis(USAGE_COLUMNS), "usage")


def _count_in_shard(corpus: ParsedCorpus, *, vocabulary_path: Path, is_english: bool) -> np.ndarray:
    """Read the vocabulary in a worker, and count the usage in one shard."""
    return count_shard_usage(corpus, load_word_ids(vocabulary_path), is_english)
