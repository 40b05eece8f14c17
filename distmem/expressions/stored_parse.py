"""Compute over the stored parse of a memory, one shard to a worker."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from distmem.corpus.forms import FormCounts, count_shard_forms, merge_forms
from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.tokens import (
    ShardTokens,
    TokenStream,
    Unit,
    extract_shard_tokens,
    extract_shard_words,
    merge_tokens,
    restore_skipped_starts,
)
from distmem.errors import QueryError
from distmem.runtime.progress import track_progress
from distmem.runtime.resources import require_memory
from distmem.runtime.settings import Count, validate_settings
from distmem.storage.parts import read_record
from distmem.storage.store import MemoryStore

Output = TypeVar("Output")

_BYTES_PER_TOKEN = 10


def map_shards(
    store: MemoryStore, function: Callable[[ParsedCorpus], Output], title: str, every: int = 1
) -> Iterator[Output]:
    """Apply a function to the stored shards, on every core.

    Args:
        store: The memory.
        function: A picklable function of one shard.
        title: The title of the progress bar.
        every: The step between the shards that are read.

    Yields:
        The results, in corpus order.

    Raises:
        QueryError: The memory has no corpus.
    """
    from distmem.runtime.executors import create_executor  # defers loky

    store.require_corpus(title)
    paths = store.shard_paths[::every]
    with create_executor(None, None, store.manifest.tokens) as executor:
        results = executor.map(_apply_to_shard, ((function, path) for path in paths))
        yield from track_progress(results, title, len(paths))


@validate_settings("tokens")
def read_tokens(
    store: MemoryStore, unit: Unit = "lemma", min_count: Count | None = None, every: Count = 1
) -> TokenStream:
    """Convert the stored parse to a stream of token ids. The settings are part of the expression language.

    Args:
        store: The memory.
        unit: Whether a token is a lemma or a form.
        min_count: The lowest frequency of a token that is kept. The default is the memory's own.
        every: The step between the shards that are read.

    Returns:
        The tokens, in corpus order.

    Raises:
        QueryError: The memory has no corpus, the stream would not fit in RAM, or no token reaches `min_count`.
    """
    return _read_stream(store, partial(extract_shard_tokens, unit=unit), min_count, every)


@validate_settings("words")
def read_words(store: MemoryStore, names: bool = True, min_count: Count | None = None, every: Count = 1) -> TokenStream:
    """Convert the stored parse to a stream of its words. The settings are part of the expression language.

    Args:
        store: The memory.
        names: Whether to keep proper nouns.
        min_count: The lowest frequency of a word that is kept. The default is the memory's own.
        every: The step between the shards that are read.

    Returns:
        The nouns, verbs and adjectives, in corpus order, without sentence boundaries.

    Raises:
        QueryError: The memory has no corpus, the stream would not fit in RAM, or no word reaches `min_count`.
    """
    return _read_stream(store, partial(extract_shard_words, keeps_names=names), min_count, every)


def count_forms(store: MemoryStore) -> FormCounts:
    """Count the word forms of the stored parse.

    Args:
        store: The memory.

    Returns:
        The counts of the forms, filtered by the memory's `min_count`.

    Raises:
        QueryError: The memory has no corpus.
    """
    return merge_forms(map_shards(store, count_shard_forms, "Reading forms"), store.manifest.min_count)


def _read_stream(
    store: MemoryStore, extract_tokens: Callable[[ParsedCorpus], ShardTokens], min_count: int | None, every: int
) -> TokenStream:
    """Merge the tokens that `extract_tokens` finds in every `every`-th shard."""
    min_count = min_count or store.manifest.min_count
    size = _BYTES_PER_TOKEN * store.manifest.tokens / every
    require_memory(size, "Reading all tokens", "Sample them with every=N.")
    shard_tokens = map_shards(store, extract_tokens, "Reading tokens", every)
    stream = merge_tokens(restore_skipped_starts(shard_tokens, store.read_shard_text, every), min_count)
    if not stream.labels:
        raise QueryError(f"No token occurs {min_count:,} times. Lower min_count.")
    return stream


def _apply_to_shard(function: Callable[[ParsedCorpus], Output], path: Path) -> Output:
    """Read the shard at `path` in a worker, and apply `function` to it."""
    return function(read_record(ParsedCorpus, path))
