"""Select the words that can be stimuli, by corpus evidence alone."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.usage import USAGE_COLUMNS
from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import POS_SUFFIX_LENGTH
from distmem.spaces.space import Space

# Shares of a word's tokens.
_MAX_PROPER_SHARE = 0.5
_MIN_LEMMA_FORM_SHARE = 0.1  # "scissor" and "datum" are lemmas that are hardly ever written
_MIN_DETERMINED_SHARE = 0.15
_MAX_MASS_DETERMINED_SHARE = 0.6  # above it, a noun without a plural is one like "the prettiest"
_MAX_OF_SHARE = 0.35  # "kind", "lot" and "rest" are incomplete without a complement

_MIN_READING_SHARE = 0.5  # of the tokens that are spelt like the lemma
_MIN_MASS_NOUN_FREQUENCY = 500  # a rarer noun without a plural is often a misspelling or a tagger error
_MIN_LENGTH = 3
_MIN_WHO_COUNT = 2
_MIN_WHO_RATIO = 2
_MIN_COMMON_WORDS = 100  # a corpus with fewer gives too little evidence for any test but that of names


class Candidates(NamedTuple):
    """The words that can be stimuli. Both masks have shape (n_words,).

    Attributes:
        is_usable: Whether the word passes the tests.
        is_person: Whether the word is a noun that takes "who" over twice as often as "which".
        note: What was excluded.
    """

    is_usable: np.ndarray
    is_person: np.ndarray
    note: str


def select_candidates(vocabulary: Vocabulary, usage: Space, pos: str | None) -> Candidates:
    """Exclude names, acronyms, tagger errors and nouns that cannot stand alone after "the".

    Args:
        vocabulary: The memory's words.
        usage: The value of `usage(dep)`.
        pos: The letter of the stimuli's part of speech, or None for any.

    Returns:
        The remaining words.
    """
    counts = dict(zip(USAGE_COLUMNS, csr_array(usage.matrix).toarray().T, strict=True))
    frequency = vocabulary.frequency
    is_person = (counts["who"] >= _MIN_WHO_COUNT) & (counts["who"] > _MIN_WHO_RATIO * counts["which"])
    is_no_name = vocabulary.has_pos(pos) & (counts["proper"] < _MAX_PROPER_SHARE * frequency)

    is_common = is_no_name & _mask_main_readings(vocabulary, counts["function_word"])
    if vocabulary.is_english:
        is_determined = counts["determined"] >= _MIN_DETERMINED_SHARE * frequency
        is_complete = counts["of"] <= _MAX_OF_SHARE * frequency
        is_mass_noun = counts["determined"] <= _MAX_MASS_DETERMINED_SHARE * frequency
        is_mass_noun &= frequency >= _MIN_MASS_NOUN_FREQUENCY
        has_plural = np.bincount(vocabulary.form_word, minlength=len(frequency)) > 1
        is_common &= (is_determined & is_complete & (has_plural | is_mass_noun)) | ~vocabulary.has_pos("n")
    if np.count_nonzero(is_common) < _MIN_COMMON_WORDS:
        return Candidates(is_no_name, is_person, "Names are excluded. The corpus is too small to detect tagger errors.")
    return Candidates(is_common, is_person, "Names, acronyms and tagger errors are excluded, by corpus evidence.")


def _mask_main_readings(vocabulary: Vocabulary, function_word_counts: np.ndarray) -> np.ndarray:
    """Return the mask of the words whose lemma is alphabetic, is in use as a form, and is mostly read as the word."""
    forms = vocabulary.form
    lemmas = np.array([word[:-POS_SUFFIX_LENGTH] for word in vocabulary.words], object)
    is_lemma_form = np.array(forms.labels, object)[forms.codes] == lemmas[vocabulary.form_word]
    word_ids = vocabulary.form_word[is_lemma_form]
    own_counts = vocabulary.form_count[is_lemma_form]
    form_totals = np.bincount(forms.codes, vocabulary.form_count)
    spelling_counts = form_totals[forms.codes[is_lemma_form]] + function_word_counts[word_ids]

    is_main_reading = np.zeros(len(lemmas), bool)
    is_main_reading[word_ids] = own_counts > _MIN_READING_SHARE * spelling_counts
    is_main_reading[word_ids] &= own_counts >= _MIN_LEMMA_FORM_SHARE * vocabulary.frequency[word_ids]
    return is_main_reading & np.fromiter(map(str.isalpha, lemmas), bool) & (vocabulary.lengths >= _MIN_LENGTH)
