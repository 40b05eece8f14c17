"""Prefer a part of speech without requiring it."""

from distmem.tasks.resolution.resolver import WordResolver


def prefer_pos(resolver: WordResolver, word: str, pos: str | None) -> str | None:
    """Choose the part of speech under which to resolve a word whose context only suggests one.

    Args:
        resolver: The resolver of the query's words.
        word: The word as the user wrote it.
        pos: The letter of the suggested part of speech, or None.

    Returns:
        `pos` if the memory has `word` with it, and otherwise None, which allows any.
    """
    return pos if resolver.has_word(word, pos) else None
