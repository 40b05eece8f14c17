"""The word-context matrices: how often two tokens occur near each other in a sentence, or in a document."""

from dataclasses import replace
from typing import Literal

import numpy as np

from distmem.corpus.tokens import END_OF_SENTENCE, GAP, TokenStream
from distmem.numeric.cooccurrence import count_cooccurrences
from distmem.runtime.settings import Count, Fraction, Seed, WindowSize, validate_settings
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space

_TOKEN_BATCH_SIZE = 1 << 22
_END_OF_DOCUMENT = END_OF_SENTENCE  # a stream of words marks no sentences, so the id is free


@validate_settings("window")
def count_windows(
    stream: TokenStream,
    size: WindowSize = 5,
    dyn: Literal["none", "linear", "harmonic"] = "none",
    sub: Literal["none", "dirty", "clean"] = "none",
    threshold: Fraction = 1e-5,
    seed: Seed = 0,
) -> Space:
    """Count co-occurrences within a sentence, with the settings of Levy, Goldberg and Dagan (2015).

    Args:
        stream: The corpus's tokens.
        size: The number of tokens to each side.
        dyn: The weight at distance d: 1 for "none", (size - d + 1) / size for "linear", or 1 / d for "harmonic".
        sub: Subsampling of frequent tokens. "dirty" closes the gap that a removed token leaves; "clean" keeps it.
        threshold: With `sub`, a token of relative frequency f is kept with probability √(threshold / f).
        seed: The seed of the subsampling.

    Returns:
        A sparse, symmetric space of float64 counts, with tokens as rows and as columns.

    Raises:
        QueryError: A setting is invalid, or there is not enough free memory.
    """
    ids = stream.ids
    if sub != "none":
        ids = _subsample_tokens(stream, threshold, seed, closes_gaps=sub == "dirty")
    weights = _compute_distance_weights(size, dyn)
    counts = count_cooccurrences(ids, len(stream.labels), weights, boundary_id=END_OF_SENTENCE)
    axis = Axis(stream.labels)
    return Space(counts, axis, axis, "window")


@validate_settings("passage")
def count_passages(
    stream: TokenStream, size: WindowSize = 20, contexts: Count = 8000, threshold: Fraction = 1e-4, seed: Seed = 0
) -> Space:
    """Count co-occurrences across sentence ends, which relates the words of one scene: applaud and theater.

    Args:
        stream: The corpus's nouns, verbs and adjectives.
        size: The number of words to each side, within the document. Distance d has the weight (size - d + 1) / size.
        contexts: The number of most frequent words that are columns.
        threshold: A word of relative frequency f is kept with probability √(threshold / f), so 1 keeps all.
        seed: The seed of the subsampling.

    Returns:
        A sparse space of float64 counts, with a row for each word.

    Raises:
        QueryError: A setting is invalid, or there is not enough free memory.
    """
    document_ends = np.append(stream.document_starts, len(stream.ids))
    delimited = replace(stream, ids=np.insert(stream.ids, document_ends, _END_OF_DOCUMENT))
    ids = _subsample_tokens(delimited, threshold, seed, closes_gaps=True)
    columns = stream.labels[:contexts]
    weights = _compute_distance_weights(size, "linear")
    counts = count_cooccurrences(
        ids, len(stream.labels), weights, boundary_id=_END_OF_DOCUMENT, context_count=len(columns)
    )
    return Space(counts, Axis(stream.labels), Axis(columns), "passage")


def _compute_distance_weights(size: int, dyn: str) -> np.ndarray:
    """Return the weight of a co-occurrence at each distance from 1 to `size`."""
    distances = np.arange(1, size + 1)
    if dyn == "linear":
        return (size - distances + 1) / size
    if dyn == "harmonic":
        return 1 / distances
    return np.ones(size)


def _subsample_tokens(stream: TokenStream, threshold: float, seed: int, *, closes_gaps: bool) -> np.ndarray:
    """Return the ids of `stream`, with frequent tokens randomly removed or replaced by `GAP`."""
    keep_probabilities = np.sqrt(threshold * stream.frequency.sum() / stream.frequency)
    keep_probabilities = np.append(keep_probabilities, [1, 1])  # indexed by the two negative ids
    generator = np.random.default_rng(seed)
    batches = []
    for ids in np.split(stream.ids, range(_TOKEN_BATCH_SIZE, len(stream.ids), _TOKEN_BATCH_SIZE)):
        is_kept = generator.random(len(ids)) < keep_probabilities[ids]
        batches.append(ids[is_kept] if closes_gaps else np.where(is_kept, ids, np.int32(GAP)))
    return np.concatenate(batches)
