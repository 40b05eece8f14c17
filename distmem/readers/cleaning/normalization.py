"""Normalize the characters and white space of text."""

import re
import unicodedata

MAX_WORD_LENGTH = 500  # characters; spaCy's tokenizer takes quadratic time in a word's length

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]")


def normalize_text(text: str) -> str:
    """Normalize text to NFC and single spaces, without the invisible characters that would split or hide a word.

    Args:
        text: Any text.

    Returns:
        The normalized text, in which a word of more than `MAX_WORD_LENGTH` characters is split.
    """
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    elif _is_single_spaced(text):
        return unicodedata.normalize("NFC", text)
    words = unicodedata.normalize("NFC", text).split()
    if len(text) > MAX_WORD_LENGTH and max(map(len, words), default=0) > MAX_WORD_LENGTH:
        words = [part for word in words for part in _split_long_word(word)]
    return " ".join(words)


def _split_long_word(word: str) -> list[str]:
    """Split `word` into parts of at most `MAX_WORD_LENGTH` characters."""
    return [word[start : start + MAX_WORD_LENGTH] for start in range(0, len(word), MAX_WORD_LENGTH)]


def _is_single_spaced(text: str) -> bool:
    """Return whether printable `text` needs no change to its spaces. This is much faster than splitting it."""
    window = MAX_WORD_LENGTH // 4  # an overlong word covers a whole window, even if NFC has lengthened it
    has_short_words = all(" " in text[start : start + window] for start in range(0, len(text) - window, window))
    return has_short_words and "  " not in text and text == text.strip()
