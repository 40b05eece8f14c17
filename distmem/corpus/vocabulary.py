"""Count a corpus's words, with their frequencies and the forms in which they occur."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from distmem.corpus.language import count_english_votes
from distmem.corpus.pair_counts import PairCountAccumulator, PairCounts, count_pairs
from distmem.corpus.parsed import ParsedCorpus
from distmem.corpus.words import NO_WORD, PARTS_OF_SPEECH, POS_SUFFIX_LENGTH, find_words
from distmem.numeric.categorical import Categorical

_POS_BY_SUFFIX = {f"-{letter}": letter for letter in PARTS_OF_SPEECH}
_NO_POS = "\0"
# The default `min_count` from each number of tokens upwards, largest first.
_DEFAULT_MIN_COUNTS = {10_000_000: 10, 1_000_000: 5, 100_000: 2}


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """The nouns, verbs and adjectives of a memory, as returned by `Memory.vocabulary`.

    `form`, `form_word` and `form_count` have a row for each form of each word, sorted by form. They are empty in an
    imported memory.

    Attributes:
        words: The words in sorted order, spelt like `dog-n`. A word's index is its index in every tensor.
        frequency: The number of occurrences of each word, shape (words,). In an imported memory, its number of cells.
        form: The lower-case form, such as `dogs`.
        form_word: The index in `words` of the word that has the form.
        form_count: The number of occurrences of the word in that form.
        language: One item, `english` or `other`.
    """

    words: Sequence[str]
    frequency: np.ndarray
    form: Categorical
    form_word: np.ndarray
    form_count: np.ndarray
    language: Sequence[str] = ("english",)

    def __repr__(self) -> str:
        return f"<Vocabulary: {len(self.words):,} words>"

    @property
    def is_english(self) -> bool:
        """Whether the corpus is English, so that the rules that list English words apply."""
        return self.language[0] == "english"

    @cached_property
    def lengths(self) -> np.ndarray:
        """The length of each word's lemma in characters, shape (words,)."""
        has_suffix = self._pos_codes != ord(_NO_POS)
        return np.fromiter(map(len, self.words), int) - POS_SUFFIX_LENGTH * has_suffix

    def has_pos(self, pos: str | None) -> np.ndarray:
        """Test each word's part of speech. An imported word that has none matches any.

        Args:
            pos: `n`, `v` or `j`, or None for any.

        Returns:
            A boolean mask of shape (words,).
        """
        if not pos:
            return np.ones(len(self.words), bool)
        return (self._pos_codes == ord(pos)) | (self._pos_codes == ord(_NO_POS))

    def has_lemma(self, lemmas: frozenset[str]) -> np.ndarray:
        """Test each word's lemma against a fixed list of English lemmas.

        Args:
            lemmas: Lower-case lemmas, without parts of speech.

        Returns:
            A boolean mask of shape (words,), all false if the corpus is not English. It is cached: do not modify it.
        """
        if lemmas not in self._lemma_masks:
            is_listed = np.fromiter((word[:-POS_SUFFIX_LENGTH] in lemmas for word in self.words), bool)
            self._lemma_masks[lemmas] = is_listed & self.is_english
        return self._lemma_masks[lemmas]

    @cached_property
    def _lemma_masks(self) -> dict[frozenset[str], np.ndarray]:
        """The cache of `has_lemma`. It is not a field, because fields are stored."""
        return {}

    @cached_property
    def _pos_codes(self) -> np.ndarray:
        """The ASCII code of each word's part of speech, or of `_NO_POS`."""
        letters = [_POS_BY_SUFFIX.get(word[-POS_SUFFIX_LENGTH:], _NO_POS) for word in self.words]
        return np.frombuffer("".join(letters).encode(), np.uint8)


class WordCounts(NamedTuple):
    """The words of one shard.

    Attributes:
        by_form: The counts of (form, word).
        english_votes: The result of `count_english_votes`.
    """

    by_form: PairCounts
    english_votes: int


def get_default_min_count(token_count: int) -> int:
    """Return the default `min_count`, which is lower for a small corpus so that enough words remain.

    Args:
        token_count: The size of the corpus.

    Returns:
        1, 2, 5 or 10.
    """
    for min_token_count, min_count in _DEFAULT_MIN_COUNTS.items():
        if token_count >= min_token_count:
            return min_count
    return 1


def count_words(corpus: ParsedCorpus) -> WordCounts:
    """Count each word of a shard in each of its forms.

    Args:
        corpus: The shard.

    Returns:
        The counts, and the shard's evidence for being English.
    """
    words = find_words(corpus)
    is_word = words.word_class != NO_WORD
    by_form = count_pairs(words.form.codes[is_word], words.form.labels, words.word.codes[is_word], words.word.labels)
    return WordCounts(by_form, count_english_votes(corpus))


def merge_word_counts(shards: Iterable[WordCounts], min_count: int) -> Vocabulary:
    """Sum the shards' counts of words.

    Args:
        shards: The result of `count_words` for each shard.
        min_count: The minimum frequency of a word.

    Returns:
        The vocabulary of the words that reach `min_count`.
    """
    totals = PairCountAccumulator()
    english_votes = 0
    for shard in shards:
        totals.add_counts(shard.by_form)
        english_votes += shard.english_votes
    form_codes, word_codes, counts = totals.compute_totals()
    frequency = np.zeros(len(totals.second_labels), np.int64)
    np.add.at(frequency, word_codes, counts)

    frequent_codes = np.flatnonzero(frequency >= min_count)
    words = Categorical.from_codes(frequent_codes, list(totals.second_labels))
    word_ids = np.full(len(frequency), -1, np.int32)
    word_ids[frequent_codes] = words.codes

    is_kept = word_ids[word_codes] >= 0
    forms = Categorical.from_codes(form_codes[is_kept], list(totals.first_labels))
    form_word = word_ids[word_codes[is_kept]]
    order = np.lexsort((form_word, forms.codes))
    return Vocabulary(
        words=words.labels,
        frequency=frequency[frequent_codes[np.argsort(words.codes)]],
        form=Categorical(forms.codes[order], forms.labels),
        form_word=form_word[order],
        form_count=counts[is_kept][order],
        language=["english" if english_votes >= 0 else "other"],
    )
