"""Rejoin words that a typesetter split at the end of a line."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cached_property

HYPHENS = "-\u2010\xad¬"  # OCR software writes ¬ for a line-end hyphen

_DISCRETIONARY_HYPHENS = "\xad¬"  # these never join a compound
_BREAK = re.compile(rf"([{HYPHENS}])(?<=\w.)(\s+)(?=(\w+))")
_BREAK_HINTS = ("- ", "-\n", *HYPHENS[1:])
_LAST_WORD = re.compile(r"\b\w+$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_MAX_WORD_LENGTH = 40
_CONJUNCTIONS = frozenset({"and", "or", "to", "nor"})  # as in "pre- and post-war"
# Each suffix, with the ending of the stem that it replaces.
_INFLECTIONS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))


class Dehyphenator:
    """A classifier of split words (govern-ment) and compounds (well-known), by the surrounding text and a lexicon.

    Args:
        texts: The surrounding paragraphs.
        lexicon: Lower-case words of the language.
    """

    def __init__(self, texts: Sequence[str], lexicon: Container[str]) -> None:
        self._texts = texts
        self._lexicon = lexicon

    def join_words(self, text: str, events: Counter[str]) -> str:
        """Resolve every hyphen that precedes white space.

        Args:
            text: A paragraph, with a newline after each line-end hyphen.
            events: Updated with the number of words rejoined.

        Returns:
            The paragraph with its split words and compounds joined.
        """
        if not any(map(text.__contains__, _BREAK_HINTS)):
            return text

        def resolve_break(match: re.Match[str]) -> str:
            hyphen, space, right = match.groups()
            last_word = _LAST_WORD.search(text, max(0, match.start() - _MAX_WORD_LENGTH), match.start())
            left = last_word[0] if last_word else ""
            is_line_end = "\n" in space
            if hyphen in _DISCRETIONARY_HYPHENS or self._is_split_word(left, right, is_line_end):
                events["words rejoined at a line-end hyphen"] += 1
                return ""
            return "-" if is_line_end and right not in _CONJUNCTIONS else match[0]

        return _BREAK.sub(resolve_break, text)

    def _is_split_word(self, left: str, right: str, is_line_end: bool) -> bool:
        """Return whether the parts before and after a hyphen are one unhyphenated word."""
        joined = left + right
        if not joined.isalpha() or len(left) < 2 or (right[0].isupper() and not joined.isupper()):
            return False
        left = left.lower()
        right = right.lower()
        joined = joined.lower()
        if not is_line_end:  # the line break may have become a space, but this is more often a dash
            return self._is_word(joined) and not (self._is_word(left) and self._is_word(right))
        joined_count = self._word_counts[joined]
        hyphenated_count = self._word_counts[f"{left}-{right}"]
        if joined_count or hyphenated_count:
            return joined_count >= hyphenated_count
        if self._is_word(joined):
            return True
        return right not in _CONJUNCTIONS and not (self._is_word(left) and self._is_word(right))

    def _is_word(self, word: str) -> bool:
        """Return whether the lexicon has `word`, or its stem."""
        stems = (word.removesuffix(suffix) + ending for suffix, ending in _INFLECTIONS if word[2:].endswith(suffix))
        return word in self._lexicon or any(stem in self._lexicon for stem in stems)

    @cached_property
    def _word_counts(self) -> Counter[str]:
        """The frequency of each lower-case word in the surrounding paragraphs."""
        return Counter(_WORD.findall(" ".join(self._texts).lower()))
