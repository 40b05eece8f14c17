"""Resolve a single word form to a word of the vocabulary."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH, fold_case, normalize_user_word, split_word
from distmem.tasks.resolution import english
from distmem.tasks.resolution.tags import Tag

# Lemmatizers leave some inflected forms unchanged ("Isle of Dogs" gives dogs-n). A true lemma, such as
# saw-v, has at least this share of its tokens in other forms.
_MIN_INFLECTED_SHARE = 0.1
# A form that is also a true lemma takes another reading only if that is this many times as frequent.
_SAME_POS_RATIO = 2  # found is find-v, but lay stays lay-v
_OTHER_POS_RATIO = 4  # saw is see-v, but meaning stays meaning-n
# From this vocabulary size, a lemma that never occurs in its own spelling is a lemmatizer error (speciman-n).
_MIN_WORDS_TO_ATTEST_LEMMAS = 2000

_ALL_POS_LETTERS = "".join(PARTS_OF_SPEECH)
_CASE_VARIANT_CACHE = WeakKeyDictionary[object, dict[str, str]]()


class LemmaFinder:
    """A lookup that chooses among the words that a form can stand for, by their corpus counts.

    Args:
        vocabulary: The memory's words and forms.

    Attributes:
        is_imported: Whether the vocabulary has no corpus, and therefore no forms or true frequencies.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.is_imported = not len(vocabulary.form)

    def find_label(self, label: str) -> int | None:
        """Find a word by its exact label.

        Args:
            label: A label such as "dog-n".

        Returns:
            The word id, or None.
        """
        return _find_sorted_index(self.vocabulary.words, label)

    def find_lemmas(self, lemma: str, pos: str | None) -> list[int]:
        """Find the words that have a lemma.

        Args:
            lemma: The exact lemma, without a suffix.
            pos: The letter of the required part of speech, or None for any.

        Returns:
            The word ids, at most one for each part of speech.
        """
        word_ids = []
        for letter in pos or _ALL_POS_LETTERS:
            if (word_id := _find_sorted_index(self.vocabulary.words, f"{lemma}-{letter}")) is not None:
                word_ids.append(word_id)
        return word_ids

    def find_word(self, token: str, pos: str | None, tag: Tag | None = None) -> int | None:
        """Find the word that a form stands for.

        Args:
            token: The form, in any letter case and without a tag.
            pos: The letter of the required part of speech, or None for any.
            tag: The user's tag. An inflected tag prefers another lemma, and any other the lemma spelt `token`.

        Returns:
            The word id, or None.
        """
        if self.is_imported:
            return self._find_imported_word(unicodedata.normalize("NFC", token), pos)
        form = normalize_user_word(token)
        if (word_id := self._choose_reading(form, pos, tag)) is not None:
            return word_id
        folded = fold_case(form)
        variant = find_case_variant(self.vocabulary, self._iterate_spellings(), folded) or folded
        return None if variant == form else self._choose_reading(variant, pos, tag)

    def count_readings(self, form: str) -> dict[int, int]:
        """Count the occurrences of a form as each word.

        Args:
            form: The normalized form.

        Returns:
            The corpus counts by word id; empty for an unknown form.
        """
        if (code := _find_sorted_index(self.vocabulary.form.labels, form)) is None:
            return {}
        codes, word_ids, counts = self._form_columns
        start = bisect_left(codes, code)
        end = bisect_right(codes, code, start)
        return {word_ids[row]: counts[row] for row in range(start, end)}

    def get_lemma(self, word_id: int) -> str:
        """Get a word's lemma.

        Args:
            word_id: The word.

        Returns:
            Its label without the part-of-speech suffix.
        """
        return split_word(self.vocabulary.words[word_id])[0]

    def is_true_lemma(self, word_id: int) -> bool:
        """Test whether a word is a lemma rather than a form that the lemmatizer left unchanged.

        Args:
            word_id: The word.

        Returns:
            Whether enough of its occurrences are inflected.
        """
        uninflected_count = self.count_readings(self.get_lemma(word_id)).get(word_id, 0)
        return bool(uninflected_count <= (1 - _MIN_INFLECTED_SHARE) * self.vocabulary.frequency[word_id])

    def get_closed_class(self, token: str, pos: str | None) -> str | None:
        """Get the class of an English pronoun, function word, numeral or adverb.

        The vocabulary has many of these as nouns or adjectives, but only through tagger errors.

        Args:
            token: The form, in any letter case and without a tag.
            pos: The letter of the part of speech that the word's slot implies, or None.

        Returns:
            A phrase for messages, such as "a pronoun", or None for any other word.
        """
        form = normalize_user_word(token)
        if form not in english.CLOSED_CLASSES and not form.endswith("ly"):
            return None
        if self.is_imported or not self.vocabulary.is_english or token in english.ACRONYMS:
            return None
        if pos and pos in english.HOMOGRAPH_POS.get(form, ""):
            return None
        return english.ADVERB if self._is_derived_adverb(form) else english.CLOSED_CLASSES.get(form)

    @cached_property
    def _form_columns(self) -> list[memoryview]:
        """The vocabulary's form table as memory views, whose items are much faster to read than an array's."""
        vocabulary = self.vocabulary
        columns = (vocabulary.form.codes, vocabulary.form_word, vocabulary.form_count)
        return [np.require(column, requirements=["CONTIGUOUS", "ALIGNED"]).data for column in columns]

    def _is_derived_adverb(self, form: str) -> bool:
        """Return whether `form` is an adjective plus -ly, and too rare and uninflected to be a word of its own."""
        word_id = self._choose_reading(form, None, None)
        if word_id is not None and self.is_true_lemma(word_id):
            return False
        form_frequency = 0 if word_id is None else self.vocabulary.frequency[word_id]
        return any(
            self._get_frequency(f"{stem}-j") > max(form_frequency, self._get_frequency(f"{stem}-n"))
            for stem in english.list_adjective_stems(form)
        )

    def _choose_reading(self, form: str, pos: str | None, tag: Tag | None) -> int | None:
        """Choose between the word whose lemma is `form` and the word that `form` most frequently stands for."""
        labels = self.vocabulary.words
        frequency = self.vocabulary.frequency
        letters = pos or _ALL_POS_LETTERS
        readings = self.count_readings(form)
        counts = {word_id: count for word_id, count in readings.items() if labels[word_id][-1] in letters}
        if len(counts) == 1:  # a fast path for most forms
            (only_id,) = counts
            if labels[only_id][:-2] == form:
                return only_id

        lemma_ids = self.find_lemmas(form, pos)
        literal_id = max(lemma_ids, key=frequency.__getitem__, default=None)
        if literal_id is not None and tag and tag.is_inflected:
            counts.pop(literal_id, None)
        dominant_id = max(counts, key=counts.__getitem__, default=literal_id)
        if literal_id is None or dominant_id is None or dominant_id == literal_id:
            return dominant_id
        if dominant_id not in lemma_ids and not self.is_true_lemma(literal_id):
            return dominant_id
        # Taggers mistake a noun before another noun for an adjective, so mammal-j must not displace mammal-n.
        if not self._is_attested(dominant_id) or (dominant_id in lemma_ids and labels[literal_id][-1] == "n"):
            return literal_id
        if tag:
            return dominant_id if tag.is_inflected else literal_id

        literal_count = counts.get(literal_id, 0)
        if labels[dominant_id][-1] == labels[literal_id][-1]:
            is_decisive = counts[dominant_id] > min(_SAME_POS_RATIO * literal_count, frequency[literal_id])
        else:
            is_decisive = counts[dominant_id] >= _OTHER_POS_RATIO * literal_count
        return dominant_id if is_decisive else literal_id

    def _is_attested(self, word_id: int) -> bool:
        """Return whether a word occurs in its lemma's spelling, or the vocabulary is too small to expect that."""
        is_small = len(self.vocabulary.words) < _MIN_WORDS_TO_ATTEST_LEMMAS
        return is_small or word_id in self.count_readings(self.get_lemma(word_id))

    def _find_imported_word(self, token: str, pos: str | None) -> int | None:
        """Find `token` among imported words, which keep their capitals; the spelling of `token` has priority."""
        folded = fold_case(token)
        for spelling in dict.fromkeys([token, normalize_user_word(token), token.capitalize(), folded]):
            if (word_id := self._find_imported_spelling(spelling, pos)) is not None:
                return word_id
        variant = find_case_variant(self.vocabulary, self._iterate_spellings(), folded)
        return None if variant is None else self._find_imported_spelling(variant, pos)

    def _find_imported_spelling(self, spelling: str, pos: str | None) -> int | None:
        """Return the most frequent word with this exact spelling; an imported word can lack a part of speech."""
        word_ids = self.find_lemmas(spelling, pos)
        if (untagged_id := self.find_label(spelling)) is not None:
            word_ids.append(untagged_id)
        return max(word_ids, key=self.vocabulary.frequency.__getitem__, default=None)

    def _iterate_spellings(self) -> Iterator[str]:
        """Yield the lemmas and forms that can differ from their case folding; a corpus's ASCII ones cannot."""
        for label in self.vocabulary.words:
            if self.is_imported or not label.isascii():
                yield split_word(label)[0]
        yield from (form for form in self.vocabulary.form.labels if not form.isascii())

    def _get_frequency(self, label: str) -> int:
        """Return the frequency of `label`, or 0 if the vocabulary lacks it."""
        word_id = self.find_label(label)
        return 0 if word_id is None else int(self.vocabulary.frequency[word_id])


def find_case_variant(cache_key: object, labels: Iterable[str], folded: str) -> str | None:
    """Find a label by its case folding.

    Args:
        cache_key: The vocabulary or space that has `labels`. Their index is built once, and lives as long as this.
        labels: The candidates. They are read only when the index is built.
        folded: The case-folded text.

    Returns:
        The first label that differs from `folded` and folds to it, or None.
    """
    if (variants := _CASE_VARIANT_CACHE.get(cache_key)) is None:
        variants = {}
        for label in labels:
            if (key := fold_case(label)) != label:
                variants.setdefault(key, label)
        _CASE_VARIANT_CACHE[cache_key] = variants
    return variants.get(folded)


def _find_sorted_index(sorted_strings: Sequence[str], text: str) -> int | None:
    """Return the index of `text` in `sorted_strings` by binary search, or None."""
    index = bisect_left(sorted_strings, text)
    return index if index < len(sorted_strings) and sorted_strings[index] == text else None
