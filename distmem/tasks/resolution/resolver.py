"""Resolve a user's words to word ids or to rows of a space, singly or by the column."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH, normalize_user_word, split_word
from distmem.errors import QueryError, UnknownWordError
from distmem.numeric.categorical import Categorical
from distmem.spaces.space import Space
from distmem.tasks.resolution.lemmas import LemmaFinder
from distmem.tasks.resolution.notes import ResolutionLog
from distmem.tasks.resolution.phrases import Reading, resolve_text, resolve_untagged_text
from distmem.tasks.resolution.rows import find_space_row
from distmem.tasks.resolution.tags import Tag, split_tag
from distmem.tasks.resolution.unknown_words import describe_unknown_word, quote_text


class Match(NamedTuple):
    """The result of resolving one word.

    Attributes:
        id: A word id or a row index, or -1 if there is no match.
        note: The approximation that was made, or the reason why there is no match, or "".
    """

    id: int
    note: str = ""


class Matches(NamedTuple):
    """The results of resolving a column of words.

    Attributes:
        ids: Each cell's `Match.id`; int64, shape (n_cells,).
        notes: Each cell's `Match.note`; object, shape (n_cells,).
    """

    ids: np.ndarray
    notes: np.ndarray


class WordResolver:
    """A resolver for the words of one query, which records notes on how it read them.

    A `require_*` method raises an error for an unknown word. A `find_*` method records a note instead, so that the
    query's other words are still answered.

    Args:
        vocabulary: The memory's words.
        suggestions: The number of unknown words whose messages suggest similar spellings. That search is slow.
    """

    def __init__(self, vocabulary: Vocabulary, suggestions: int = 10) -> None:
        self.vocabulary = vocabulary
        self._finder = LemmaFinder(vocabulary)
        self._log = ResolutionLog()
        self._max_suggestion_searches = suggestions
        self._reading_cache: dict[tuple[str, str | None, Tag | None], Reading] = {}
        self._match_cache: dict[tuple[str | None, Space | None, Tag | None], dict[str, Match]] = {}
        self._message_cache: dict[tuple[str, str | None], str] = {}
        self._is_lemma_cache: dict[str, bool] = {}

    @property
    def notes(self) -> list[str]:
        """All notes for the query's result."""
        return self._log.format_notes()

    @property
    def failures(self) -> list[str]:
        """The reasons why words had no match."""
        return list(self._log.failures)

    @property
    def ambiguities(self) -> list[str]:
        """The note on forms that were read as another lemma although they are lemmas too, if there are any."""
        return self._log.format_ambiguities()

    def add_note(self, note: str) -> None:
        """Add a note to `notes`, unless it is there already.

        Args:
            note: A complete sentence.
        """
        self._log.remarks[note] = None

    def copy_without_notes(self) -> "WordResolver":
        """Create a resolver for lookups that the result should not report.

        Returns:
            A resolver that shares this one's cache of readings and has notes of its own.
        """
        copy = WordResolver(self.vocabulary, suggestions=0)
        copy._reading_cache = self._reading_cache
        return copy

    def has_word(self, text: str, pos: str | None) -> bool:
        """Test whether a word resolves, without recording a note.

        Args:
            text: The user's input.
            pos: The letter of the required part of speech, or None for any.

        Returns:
            Whether the vocabulary has a word for `text`.
        """
        return self._resolve_text(text, pos).word_id is not None

    def is_lemma(self, text: str) -> bool:
        """Test whether a word is a lemma rather than an inflected form.

        Args:
            text: The user's input.

        Returns:
            Whether `text` resolves, and is not most often a form of another lemma.
        """
        if text not in self._is_lemma_cache:
            is_known = self.has_word(text, None)
            form = normalize_user_word(text)
            counts = self._finder.count_readings(form)
            is_uninflected = not counts or self._finder.get_lemma(max(counts, key=counts.__getitem__)) == form
            self._is_lemma_cache[text] = is_known and is_uninflected
        return self._is_lemma_cache[text]

    def find_shared_pos(self, words: Sequence[str]) -> str | None:
        """Find the part of speech of a list of words, each resolved on its own.

        Args:
            words: The user's inputs.

        Returns:
            The letter that more than half of the known words have, or None.
        """
        word_ids = (self._resolve_text(text, None).word_id for text in words)
        letters = [self.vocabulary.words[word_id][-1] for word_id in word_ids if word_id is not None]
        most_frequent = max(PARTS_OF_SPEECH, key=letters.count)
        return most_frequent if 2 * letters.count(most_frequent) > len(letters) else None

    def require_word(self, text: str, pos: str | None = None) -> int:
        """Resolve a word that the query cannot be answered without.

        Args:
            text: The user's input.
            pos: The letter of the part of speech that the word's slot implies, or None for any.

        Returns:
            The word id.

        Raises:
            UnknownWordError: The memory has no such word.
        """
        return _require_match(self._match_word(text, pos))

    def require_row(self, space: Space, text: str, pos: str | None = None) -> int:
        """Resolve a word whose vector the query cannot be answered without.

        Args:
            space: The space. Its labels can also be forms, function words or documents.
            text: The user's input.
            pos: The letter of the part of speech that the word's slot implies, or None for any.

        Returns:
            The row index.

        Raises:
            UnknownWordError: `space` has no vector for the word.
        """
        return _require_match(self._match_row(space, text, pos))

    def find_word(self, text: str, pos: str | None = None) -> int | None:
        """Resolve a word, and record a note if it is unknown.

        Args:
            text: The user's input.
            pos: The letter of the part of speech that the word's slot implies, or None for any.

        Returns:
            The word id, or None.
        """
        return self._get_id_or_record_failure(self._match_word(text, pos))

    def find_row(self, space: Space, text: str, pos: str | None = None) -> int | None:
        """Resolve a word to a row of a space, and record a note if it has no vector.

        Args:
            space: The space.
            text: The user's input.
            pos: The letter of the part of speech that the word's slot implies, or None for any.

        Returns:
            The row index, or None.
        """
        return self._get_id_or_record_failure(self._match_row(space, text, pos))

    def find_words(self, words: Categorical, pos: str | None = None) -> np.ndarray:
        """Resolve a column of words.

        Args:
            words: The user's inputs.
            pos: The letter of the part of speech that their slot implies, or None for any.

        Returns:
            The word ids, with -1 for an unknown or blank word; int64, shape (n_words,).
        """
        return self.match_column(words, pos).ids

    def find_rows(self, space: Space, words: Categorical, pos: str | None = None) -> np.ndarray:
        """Resolve a column of words to rows of a space.

        Args:
            space: The space.
            words: The user's inputs.
            pos: The letter of the part of speech that their slot implies, or None for any.

        Returns:
            The row indices, with -1 for a word without a vector; int64, shape (n_words,).
        """
        return self.match_column(words, pos, space).ids

    def find_pairs(self, pairs: Sequence[tuple[str, str]], space: Space | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Resolve pairs of words.

        Args:
            pairs: The user's inputs.
            space: The space whose row indices to return, or None for word ids.

        Returns:
            The ids of the first words and those of the second, with -1 for no match; int64, shape (n_pairs,).
        """
        words = Categorical.from_strings(word for pair in pairs for word in pair)
        ids = self.match_column(words, None, space).ids
        return ids[::2], ids[1::2]

    def match_column(
        self, words: Categorical, pos: str | None = None, space: Space | None = None, tag: Tag | None = None
    ) -> Matches:
        """Resolve a column of words, each distinct word once.

        Args:
            words: The user's inputs.
            pos: The letter of the part of speech that their slot implies, or None for any.
            space: The space whose row indices to return, or None for word ids.
            tag: The tag to assume for the words that have none.

        Returns:
            The id and the note of each cell.
        """
        cache = self._match_cache.setdefault((pos, space, tag), {})
        match_text = self._match_word if space is None else partial(self._match_row, space)
        cache.update({text: match_text(text, pos, tag) for text in words.labels if text not in cache})
        matches = [cache[text] for text in words.labels]
        self._log.failures.update((match.note, None) for match in matches if match.id < 0)
        ids = np.array([match.id for match in matches], np.int64)
        notes = np.array([match.note for match in matches], object)
        return Matches(ids[words.codes], notes[words.codes])

    def count_label(self, label: object, space: Space) -> int:
        """Count the corpus occurrences of a row label.

        Args:
            label: A lemma with its suffix, or a form.
            space: The space that has the label.

        Returns:
            The frequency, or -1 if the vocabulary does not record it.
        """
        if self._finder.is_imported or not isinstance(label, str):
            return -1
        if (word_id := self._finder.find_label(label)) is not None:
            return int(self.vocabulary.frequency[word_id])
        if space.has_parts_of_speech or self._finder.get_closed_class(label, None):
            return -1
        return sum(self._finder.count_readings(normalize_user_word(label)).values()) or -1

    def _resolve_text(self, text: str, pos: str | None, default_tag: Tag | None = None) -> Reading:
        """Return the cached reading of `text` in the vocabulary."""
        if not isinstance(text, str):
            raise QueryError(f"A word must be a string, not {text!r}.")
        key = (text, pos, default_tag)
        if key not in self._reading_cache:
            if default_tag is None or split_tag(text.strip())[1]:
                self._reading_cache[key] = resolve_text(self._finder, text, pos)
            else:
                self._reading_cache[key] = resolve_untagged_text(self._finder, text.strip(), pos, default_tag)
        return self._reading_cache[key]

    def _match_word(self, text: str, pos: str | None, default_tag: Tag | None = None) -> Match:
        """Match `text` to a word id."""
        reading = self._resolve_text(text, pos, default_tag)
        if reading.word_id is None:
            return Match(-1, self._describe_failure(text, pos, default_tag, reading))
        return self._record_match(text, reading.word_id, self.vocabulary.words[reading.word_id], reading.approximation)

    def _match_row(self, space: Space, text: str, pos: str | None, default_tag: Tag | None = None) -> Match:
        """Match `text` to a row of `space`."""
        reading = self._resolve_text(text, pos, default_tag)
        row, approximation = find_space_row(space, self.vocabulary, text, reading, pos, default_tag)
        if row is not None:
            return self._record_match(text, row, space.rows[row], approximation)
        if reading.word_id is not None:
            return Match(-1, str(space.make_no_vector_error(self.vocabulary.words[reading.word_id])))
        if reading.closed_class and space.find_row("the") is not None:  # it has function words, but not this one
            return Match(-1, f"The word {quote_text(text)} is {reading.closed_class}, and no row of {space.name}.")
        return Match(-1, self._describe_failure(text, pos, default_tag, reading))

    def _record_match(self, text: str, match_id: int, label: str, approximation: str) -> Match:
        """Build the match of `text` to `label`, and record the reading unless the two are equal."""
        if label == text:
            return Match(match_id)
        if approximation:
            self._log.readings[f"{text} as {label} ({approximation})"] = None
            return Match(match_id, f"Read {quote_text(text)} as {label} ({approximation}).")
        self._log.readings[f"{text} as {label}"] = None
        if isinstance(label, str) and label[:-2] != text:
            self._record_ambiguity(normalize_user_word(text), label)
        return Match(match_id)

    def _record_ambiguity(self, form: str, label: str) -> None:
        """Record the true lemmas that are spelt `form`, if it was read as a form of the other lemma `label`."""
        if self._finder.is_imported or split_word(label)[0] == form:
            return
        word_ids = self._finder.find_lemmas(form, None)
        alternatives = [self.vocabulary.words[word_id] for word_id in word_ids if self._finder.is_true_lemma(word_id)]
        if alternatives:
            self._log.ambiguities[f"{form} as {label}, not {' or '.join(alternatives)}"] = None

    def _get_id_or_record_failure(self, match: Match) -> int | None:
        """Return the id of `match`, or record its failure and return None."""
        if match.id >= 0:
            return match.id
        self._log.failures[match.note] = None
        return None

    def _describe_failure(self, text: str, pos: str | None, default_tag: Tag | None, reading: Reading) -> str:
        """Return the cached message for a word that the vocabulary lacks."""
        if default_tag:
            pos = default_tag.pos
        if (text, pos) not in self._message_cache:
            suggest = len(self._message_cache) < self._max_suggestion_searches
            self._message_cache[text, pos] = describe_unknown_word(
                self._finder, text, pos, closed_class=reading.closed_class, suggest=suggest
            )
        return self._message_cache[text, pos]


def _require_match(match: Match) -> int:
    """Return the id of `match`, or raise `UnknownWordError` with its note."""
    if match.id < 0:
        raise UnknownWordError(match.note)
    return match.id
