"""Compute a 64-bit fingerprint for each sentence, which ignores letter case, white space and punctuation."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_intdigest

from distmem.corpus.parsed import ParsedCorpus
from distmem.numeric.categorical import Categorical

_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~«»\u2010-\u2027]+")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_MISSING_FORM = "_"  # in a treebank that is distributed without its text
# The constants of SplitMix64 (Steele, Lea and Flood 2014), with the finalizer of Stafford's variant 13.
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_MIXING_STEPS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


@dataclass(frozen=True, eq=False)
class ShardFingerprints:
    """One shard's sentences, and the documents that start in it.

    Attributes:
        hashes: uint64 array of shape (sentences,).
        word_counts: int32 array of shape (sentences,), which does not count punctuation.
        document_starts: The index of each document's first sentence.
        document_sources: The name of each document's source.
    """

    hashes: np.ndarray
    word_counts: np.ndarray
    document_starts: np.ndarray
    document_sources: Categorical


def compute_sentence_fingerprints(corpus: ParsedCorpus) -> ShardFingerprints:
    """Hash the words of each sentence, in their order.

    Args:
        corpus: One shard.

    Returns:
        The fingerprints of its sentences.
    """
    token_hashes = corpus.form.map_labels(_hash_word, np.uint64)
    if _MISSING_FORM in corpus.form.labels:
        is_missing = corpus.form.isin([_MISSING_FORM])
        token_hashes[is_missing] = corpus.lemma.map_labels(_hash_word, np.uint64)[is_missing]
    word_rows = np.flatnonzero(token_hashes)
    word_bounds = np.searchsorted(word_rows, np.append(corpus.sentence_starts, len(corpus)))
    return ShardFingerprints(
        hashes=hash_sequences(token_hashes[word_rows], word_bounds),
        word_counts=np.diff(word_bounds).astype(np.int32),
        document_starts=np.searchsorted(corpus.sentence_starts, corpus.document_starts),
        document_sources=corpus.document_source,
    )


def hash_sequences(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Compute an order-sensitive hash of each `values[bounds[i]:bounds[i + 1]]`.

    Args:
        values: Non-negative integer array of shape (n,).
        bounds: Sorted integer array of shape (sequences + 1,), from 0 to n.

    Returns:
        uint64 array of shape (sequences,), with 0 for an empty sequence.
    """
    mixed = np.arange(1, len(values) + 1, dtype=np.uint64)
    mixed -= np.repeat(bounds[:-1].astype(np.uint64), np.diff(bounds))
    mixed *= _INCREMENT
    mixed += values.astype(np.uint64, copy=False)
    for shift, multiplier in _MIXING_STEPS:
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(multiplier)
    sums = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(mixed, out=sums[1:])
    return np.diff(sums[bounds])


def _hash_word(form: str) -> int:
    """Hash a token, or return 0 if it has no letter or digit."""
    if form.isascii() and form.isalnum():  # most forms; the general case below gives the same hash
        return xxh3_64_intdigest(form.lower().encode())
    if not _WORD_CHARACTER.search(form):
        return 0
    word = _PUNCTUATION.sub("", unicodedata.normalize("NFKC", form).casefold())
    return xxh3_64_intdigest(word.encode(errors="replace"))
