"""Find a word's row in a space, whose labels can be lemmas, forms, function words or documents."""

from collections.abc import Iterable, Sequence

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH, fold_case, normalize_user_word, split_word
from distmem.spaces.space import Space
from distmem.tasks.resolution.lemmas import find_case_variant
from distmem.tasks.resolution.phrases import Reading, describe_case_change
from distmem.tasks.resolution.tags import OTHER_POS, Tag, split_tag

_COMPOUND_SEPARATORS = " _-"


def find_space_row(
    space: Space, vocabulary: Vocabulary, text: str, reading: Reading, pos: str | None, default_tag: Tag | None
) -> tuple[int | None, str]:
    """Choose between the row of a word's reading and the rows that spell the input literally.

    Args:
        space: The space to search.
        vocabulary: The vocabulary that `reading` refers to.
        text: The user's input.
        reading: What `text` resolved to in the vocabulary.
        pos: The letter of the part of speech that the word's slot implies, or None.
        default_tag: The tag to assume if `text` has none.

    Returns:
        The row index, or None if there is none; and the approximation that was made, or "".
    """
    form, tag = split_tag(text.strip())
    tag = tag or default_tag
    if tag:
        pos = tag.pos
    row = None if reading.word_id is None else space.match_word(vocabulary.words[reading.word_id])
    approximation = reading.approximation

    # Imported vectors have words, compounds and capitals that the vocabulary lacks.
    is_exact = reading.word_id is not None and not approximation
    if not reading.closed_class and (not is_exact or form != form.lower()):
        tagged_row = _find_tagged_row(space, [form] if is_exact else _list_spellings(form), pos)
        if tagged_row is not None:
            row = tagged_row
            approximation = ""

    spellings = _list_spellings(text)
    if tag and (pos == OTHER_POS or not space.has_parts_of_speech):
        spellings += _list_spellings(form)
    literal_row = _find_first_row(space, spellings)
    # If a space has both the modal "can" and can-n, the lower row index is the more frequent word.
    if literal_row is not None and (
        row is None or not space.has_parts_of_speech or (pos is None and literal_row < row)
    ):
        return literal_row, ""

    if row is None and reading.word_id is None and not reading.closed_class:
        row = _find_row_ignoring_case(space, form, pos)
        approximation = "" if row is None else describe_case_change(form, space.rows[row])
    return row, approximation


def _list_spellings(text: str) -> list[str]:
    """Return the labels that can spell `text`, those in its own letter case first."""
    if text.isascii() and text.isalpha() and text.islower():
        return [text]
    spellings = [text]
    for variant in (text.strip(), normalize_user_word(text)):
        spellings += [variant.replace(" ", separator) for separator in _COMPOUND_SEPARATORS]
    return spellings


def _find_tagged_row(space: Space, spellings: Sequence[str], pos: str | None) -> int | None:
    """Return the first row whose label is one of `spellings` with the suffix of `pos`, or with any if it is None."""
    letters = pos or PARTS_OF_SPEECH
    return _find_first_row(space, (f"{spelling}-{letter}" for spelling in spellings for letter in letters))


def _find_row_ignoring_case(space: Space, form: str, pos: str | None) -> int | None:
    """Return the row whose label differs from `form` only in letter case or in a part-of-speech suffix."""
    folded = fold_case(form)
    lemmas = (split_word(label)[0] for label in space.rows if isinstance(label, str))
    variant = find_case_variant(space, lemmas, folded) or folded
    row = space.find_row(variant)
    return _find_tagged_row(space, [variant], pos) if row is None else row


def _find_first_row(space: Space, labels: Iterable[str]) -> int | None:
    """Return the row of the first of `labels` that has a vector."""
    for label in labels:
        if (row := space.find_row(label)) is not None:
            return row
    return None
