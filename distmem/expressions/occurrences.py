"""Build the index of examples, by running a link scheme over the stored parse again."""

from functools import partial

import numpy as np

from distmem.corpus.parsed import ParsedCorpus
from distmem.errors import QueryError
from distmem.expressions.stored_parse import map_shards
from distmem.expressions.stored_tuples import TupleFinder
from distmem.links.registry import SCHEMES
from distmem.links.role_definitions import get_link_pattern
from distmem.runtime.resources import require_memory
from distmem.storage.store import MemoryStore
from distmem.tensor.occurrences import OccurrenceIndex, ShardOccurrences, compute_cell_keys
from distmem.tensor.tensor import Tensor

_PEAK_BYTES_PER_TOKEN = 15


def build_occurrence_index(tensor: Tensor, store: MemoryStore) -> OccurrenceIndex:
    """Index the tokens at which each cell of a tensor was counted.

    Args:
        tensor: The tensor of a built-in scheme.
        store: The memory that it belongs to.

    Returns:
        The index.

    Raises:
        QueryError: The scheme is a user's function, or the index would not fit in RAM.
    """
    if tensor.scheme not in SCHEMES:
        raise QueryError(
            f"Examples need one of {', '.join(SCHEMES)}: the function behind {tensor.scheme} is not stored."
        )
    require_memory(_PEAK_BYTES_PER_TOKEN * store.manifest.tokens, "The index of examples", "Use a machine with more.")
    index_shard = partial(
        _find_shard_occurrences,
        finder=TupleFinder.from_store(store, tensor.scheme),
        pattern_ids={pattern: index for index, pattern in enumerate(tensor.patterns)},
    )
    return OccurrenceIndex.from_shards(map_shards(store, index_shard, "Indexing examples"))


def _find_shard_occurrences(
    corpus: ParsedCorpus, *, finder: TupleFinder, pattern_ids: dict[str, int]
) -> ShardOccurrences:
    """Return the tuples of one shard whose words and pattern are in the tensor."""
    tuples, token_word_ids = finder.find_tuples(corpus)
    w1 = token_word_ids[tuples.w1]
    w2 = token_word_ids[tuples.w2]
    patterns = tuples.link.map_labels(lambda link: pattern_ids.get(get_link_pattern(link), -1), int)
    keys = compute_cell_keys(w1, w2, patterns, finder.word_count, len(pattern_ids))

    kept = np.flatnonzero((w1 >= 0) & (w2 >= 0) & (patterns >= 0))
    kept = kept[np.lexsort((tuples.w1[kept], keys[kept]))]  # so that the shards only need merging
    first = tuples.w1[kept]
    distance = tuples.w2[kept] - first
    distance_dtype = np.min_scalar_type(-1 - abs(distance).max(initial=0))
    return ShardOccurrences(keys[kept], first.astype(np.uint32), distance.astype(distance_dtype), len(corpus))
