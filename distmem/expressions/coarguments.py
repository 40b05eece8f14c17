"""Build the model of co-arguments, by running the `role` scheme over the stored parse again."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.parsed import ParsedCorpus
from distmem.expressions.stored_parse import map_shards
from distmem.expressions.stored_tuples import TupleFinder
from distmem.numeric.arrays import KeyedSums, match_keys
from distmem.spaces.space import Space
from distmem.storage.store import MemoryStore
from distmem.tensor.coarguments import LINK_PAIRS, LINKS, CoargumentLift

# A verb token with more nouns than this heads a list, whose pairs would grow quadratically.
MAX_ARGUMENTS = 100


def build_coargument_lift(first_space: Space, second_space: Space, store: MemoryStore) -> CoargumentLift:
    """Count a memory's co-arguments, and smooth the counts over two spaces.

    Args:
        first_space: Dense vectors of the memory's words.
        second_space: Other dense vectors of them.
        store: The memory.

    Returns:
        The model.

    Raises:
        QueryError: A space is sparse, or the memory has no corpus.
    """
    spaces = (first_space, second_space)
    for space in spaces:
        space.require_dense("coarguments")
    return CoargumentLift.from_counts(count_coarguments(store), spaces, store.vocabulary.words)


def count_coarguments(store: MemoryStore) -> list[csr_array]:
    """Count the pairs of words that fill two different roles of one verb token.

    Args:
        store: The memory.

    Returns:
        For each of `LINK_PAIRS`, the counts of its first role's fillers by its second's; shape (n_words, n_words).

    Raises:
        QueryError: The memory has no corpus.
    """
    finder = TupleFinder.from_store(store, "role")
    pair_sums = [KeyedSums() for _ in LINK_PAIRS]
    for shard_keys in map_shards(store, partial(_find_shard_pairs, finder=finder), "Counting co-arguments"):
        for sums, keys in zip(pair_sums, shard_keys, strict=True):
            sums.add(keys, np.ones_like(keys))

    shape = (finder.word_count, finder.word_count)
    totals = [sums.compute_totals() for sums in pair_sums]
    return [csr_array((counts, np.divmod(keys, finder.word_count)), shape) for keys, counts in totals]


def _find_shard_pairs(corpus: ParsedCorpus, *, finder: TupleFinder) -> list[np.ndarray]:
    """Return, for each of `LINK_PAIRS`, the row-major index of each pair of words that occurs in one shard."""
    tuples, token_word_ids = finder.find_tuples(corpus)
    is_kept = (token_word_ids[tuples.w1] >= 0) & (np.bincount(tuples.w2)[tuples.w2] <= MAX_ARGUMENTS)
    arguments = {link: tuples.take(is_kept & tuples.link.map_labels(link.__eq__, bool)) for link in LINKS}
    shard_keys = []
    for first_link, second_link in LINK_PAIRS:
        first = arguments[first_link]
        second = arguments[second_link]
        first_indices, second_indices = match_keys(first.w2, second.w2)
        first_ids = token_word_ids[first.w1[first_indices]]
        shard_keys.append(first_ids * finder.word_count + token_word_ids[second.w1[second_indices]])
    return shard_keys
