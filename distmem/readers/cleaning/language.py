"""Detect raw text that is not English, before an English pipeline parses it."""

import re
from collections.abc import Container

from distmem.corpus.language import ENGLISH_FUNCTION_WORDS

_WORD = re.compile(r"[^\W\d_]+")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_\0-\u02ff\u1e00-\u1eff]")

_TEXT_SAMPLE_LENGTH = 20_000  # characters
_MIN_DISTINCT_WORDS = 150  # a shorter or more repetitive English text may have no function words
_MIN_FUNCTION_WORD_SHARE = 0.12  # English prose has a third or more

_PARAGRAPH_SAMPLE_LENGTH = 300  # characters
_CHARACTERS_PER_MARKER = 160
_MIN_WORDS = 3
_MIN_UNKNOWN_SHARE = 0.25
_MIN_LOWER_CASE_SHARE = 0.2
_MIN_LOG_ODDS = 15.0  # against English; lists of names and of technical terms mostly stay below this
# Frequent in English, and not words of other widely written languages.
_ENGLISH_MARKER = re.compile(r" (?:the|The|and|with|that|you|from|this|which|were|have|his|she|they) ")
# Frequent in other languages, and quoted often enough to be in an English lexicon.
_FOREIGN_MARKERS = frozenset(
    """
    der die das den dem ein eine und ist sind nicht ich sie wir mit von auf le la les un une des du et est je il elle
    el los las una es y que por con del della che non um uma het een ik och og att jest nie
    """.split()
)


def is_foreign_text(text: str) -> bool:
    """Test whether a long text has too few English function words to be English.

    Args:
        text: The text, of which only the start is read.

    Returns:
        Whether it is in another language. False if it has too few distinct words to tell.
    """
    words = _WORD.findall(text[:_TEXT_SAMPLE_LENGTH].lower())
    if len(set(words)) < _MIN_DISTINCT_WORDS:
        return False
    function_word_count = sum(word in ENGLISH_FUNCTION_WORDS for word in words)
    return function_word_count < _MIN_FUNCTION_WORD_SHARE * len(words)


def is_foreign_paragraph(text: str, lexicon: Container[str]) -> bool:
    """Test whether a paragraph is clearly in a language other than English.

    Args:
        text: A normalized paragraph.
        lexicon: Lower-case English words. Only a paragraph with many other words is passed to the classifier.

    Returns:
        Whether its script or the classifier shows it to be in another language.
    """
    sample = text[:_PARAGRAPH_SAMPLE_LENGTH]
    if len(_ENGLISH_MARKER.findall(f" {sample} ")) > len(sample) // _CHARACTERS_PER_MARKER:
        return False
    words = _WORD.findall(sample)
    if not sample.isascii() and 2 * len(_NON_LATIN_LETTER.findall(sample)) > sum(map(len, words)):
        return True
    if not _has_many_unknown_words(words, lexicon):
        return False
    import py3langid  # defers py3langid, whose model takes most of a second to load

    log_probabilities = dict(py3langid.rank(sample))
    return max(log_probabilities.values()) - log_probabilities["en"] > _MIN_LOG_ODDS


def _has_many_unknown_words(words: list[str], lexicon: Container[str]) -> bool:
    """Return whether many lower-case words are not English. Capitalized names say little about the language."""
    if len(words) < _MIN_WORDS:
        return False
    if words[0].lower() in _FOREIGN_MARKERS:
        words = [words[0].lower(), *words[1:]]
    lower_case_words = [word for word in words if word.islower()]
    if len(lower_case_words) < _MIN_LOWER_CASE_SHARE * len(words):
        return False
    unknown_count = sum(word in _FOREIGN_MARKERS or word not in lexicon for word in lower_case_words)
    return unknown_count >= _MIN_UNKNOWN_SHARE * len(lower_case_words)
