"""Describe why a word has no match, and suggest alternatives."""

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH, normalize_user_word
from distmem.tasks.resolution import english
from distmem.tasks.resolution.lemmas import LemmaFinder
from distmem.tasks.resolution.phrases import resolve_untagged_text
from distmem.tasks.resolution.tags import split_tag

_MAX_QUOTED_LENGTH = 80
_MAX_SUGGESTIONS = 5
_MIN_LENGTH_FOR_TWO_EDITS = 5


def describe_unknown_word(
    finder: LemmaFinder, text: str, pos: str | None, *, closed_class: str | None, suggest: bool
) -> str:
    """Build the message for a word that the vocabulary lacks.

    Args:
        finder: The vocabulary's lemma finder.
        text: The user's input.
        pos: The letter of the required part of speech, or None for any. A tag in `text` overrides it.
        closed_class: The closed word class of `text`, such as "a pronoun", or None.
        suggest: Whether to search the vocabulary for similar spellings, which is slow.

    Returns:
        The cause, followed by advice if there is any.
    """
    form, tag = split_tag(text.strip())
    form = normalize_user_word(form)
    if closed_class:
        return f"The word {quote_text(text)} is {closed_class}. {_suggest_spaces(form)}"
    if tag:
        pos = tag.pos
    message = f"The memory has no {PARTS_OF_SPEECH.get(pos or '', 'word')} {quote_text(text)}."
    return f"{message} {_suggest_words(finder, form, pos)}" if suggest else message


def quote_text(text: str) -> str:
    """Quote a user's input for a message.

    Args:
        text: The input.

    Returns:
        The `repr` of the input, truncated if it is long.
    """
    return repr(text[:_MAX_QUOTED_LENGTH])


def _suggest_words(finder: LemmaFinder, form: str, pos: str | None) -> str:
    """Suggest `form` in another part of speech and similar spellings, or else say what the vocabulary holds."""
    vocabulary = finder.vocabulary
    word_ids = _find_similar_spellings(vocabulary, form, pos)
    homograph_id = resolve_untagged_text(finder, form, None).word_id
    if homograph_id is not None:
        word_ids.insert(0, homograph_id)
    if word_ids:
        return f"Did you mean: {', '.join(vocabulary.words[word_id] for word_id in dict.fromkeys(word_ids))}?"
    if form.endswith("ly") and vocabulary.is_english and not finder.is_imported:
        return f"It looks like an adverb. {_suggest_spaces(form)}"
    return "It holds the nouns, verbs and adjectives that its corpus has often enough."


def _find_similar_spellings(vocabulary: Vocabulary, form: str, pos: str | None) -> list[int]:
    """Return the ids of the words nearest to `form`, sorted by edit distance and then by descending frequency."""
    from rapidfuzz import distance, process  # defers rapidfuzz

    lemmas = [label[:-2] if not pos or label[-1] == pos else None for label in vocabulary.words]
    max_edit_distance = 1 if len(form) < _MIN_LENGTH_FOR_TWO_EDITS else 2
    matches = process.extract(form, lemmas, scorer=distance.OSA.distance, score_cutoff=max_edit_distance, limit=None)
    edit_distances = {word_id: edit_distance for _, edit_distance, word_id in matches}
    word_ids = sorted(edit_distances, key=lambda word_id: (edit_distances[word_id], -vocabulary.frequency[word_id]))
    return word_ids[:_MAX_SUGGESTIONS]


def _suggest_spaces(form: str) -> str:
    """Name the built-in spaces that can have a row for the closed-class word `form`."""
    spaces = "The space `forms` has" if form in english.INFLECTED_FUNCTION_WORDS else "`relatedness` and `forms` have"
    return (
        "The tensor and the default space hold only nouns, verbs and adjectives. "
        f"{spaces} such words, if the corpus has them often enough: add `in forms` to a similarity query."
    )
