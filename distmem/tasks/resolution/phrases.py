"""Resolve a word or phrase, with or without a tag, to the word of the vocabulary that stands for it."""

from collections.abc import Sequence
from typing import NamedTuple

from distmem.corpus.words import normalize_user_word, split_word
from distmem.tasks.resolution import english
from distmem.tasks.resolution.lemmas import LemmaFinder
from distmem.tasks.resolution.tags import OTHER_POS, Tag, split_tag

# The approximations, as notes show them.
HEAD_ONLY = "the head of the phrase"
NEGATION_DROPPED = "without its negation"
CASE_CHANGED = "in another letter case, which these vectors distinguish"

_PARTICIPLE_TAG = Tag("v", is_inflected=True)
_INFINITIVE_TAG = Tag("v")
_PHRASE_BOUNDARIES = english.PREPOSITIONS | english.PARTICLES - {"back"} | {"that", "who", "which"}
_AUXILIARIES = english.MODALS | english.DO_FORMS | english.PARTICIPLE_AUXILIARIES
_COMPOUND_SEPARATORS = ("-", "")
_IMPORTED_COMPOUND_SEPARATORS = ("_", " ")
_MAX_PHRASE_TOKENS = 50


class Reading(NamedTuple):
    """What a user's input stands for in the vocabulary.

    Attributes:
        word_id: The word, or None if there is none.
        approximation: How the word differs in meaning from the input, or "" if it does not.
        closed_class: The word class that explains why there is no word, such as "a pronoun".
    """

    word_id: int | None
    approximation: str = ""
    closed_class: str | None = None


def resolve_text(finder: LemmaFinder, text: str, pos: str | None) -> Reading:
    """Resolve a word or phrase that can end in a tag.

    Args:
        finder: The vocabulary's lemma finder.
        text: The user's input.
        pos: The letter of the part of speech that its slot implies, or None. A tag in `text` overrides it.

    Returns:
        The reading.
    """
    text = text.strip()
    if text.isalpha():
        return _resolve_token(finder, text, pos)
    labels = [text] if finder.is_imported else [text, normalize_user_word(text)]
    for label in labels:
        if (word_id := finder.find_label(label)) is not None:
            return Reading(word_id)
    form, tag = split_tag(text)
    if tag is None:
        return resolve_untagged_text(finder, text, pos)
    reading = resolve_untagged_text(finder, form, pos, tag)
    if split_word(text)[1] and reading.word_id is not None:
        return reading
    # What looks like a tag may belong to the word, as in ctrl-v and vitamin_a.
    word_id = _find_compound(finder, text.split("_"), pos, ["-"])
    return reading if word_id is None else Reading(word_id)


def resolve_untagged_text(finder: LemmaFinder, text: str, pos: str | None, tag: Tag | None = None) -> Reading:
    """Resolve a word or phrase whose tag, if it has one, is passed separately.

    Args:
        finder: The vocabulary's lemma finder.
        text: The user's input, without a final tag.
        pos: The letter of the part of speech that its slot implies, or None.
        tag: The user's tag, which overrides `pos`.

    Returns:
        The reading of the whole of `text` if it is a word or a compound, and otherwise that of its head.
    """
    if tag:
        pos = tag.pos
    if pos == OTHER_POS and not finder.is_imported:
        return Reading(None, closed_class=finder.get_closed_class(text, None) or "an adverb or a function word")
    reading = _resolve_token(finder, text, pos, tag)
    if reading.word_id is not None or reading.closed_class:
        return reading
    tokens = [token for part in text.split() for token in split_tag(part)[0].split("_") if token]
    if not 0 < len(tokens) <= _MAX_PHRASE_TOKENS:
        return reading
    if (
        finder.is_imported
        and (word_id := _find_compound(finder, tokens, pos, _IMPORTED_COMPOUND_SEPARATORS)) is not None
    ):
        return Reading(word_id)
    if not finder.vocabulary.is_english:
        return _resolve_head(finder, tokens, pos)
    if pos == "v":
        return _resolve_verb_phrase(finder, tokens)
    if pos is None and _is_verb_phrase(finder, tokens):
        reading = _resolve_verb_phrase(finder, tokens)
        if reading.word_id is not None or normalize_user_word(tokens[0]) not in english.MODALS:
            return reading
    while len(tokens) > 1 and normalize_user_word(tokens[0]) in english.DETERMINERS:
        tokens = tokens[1:]
        if not pos and finder.find_word(tokens[-1], "n") is not None:
            pos = "n"
    return _resolve_head(finder, tokens, pos)


def describe_case_change(text: str, label: str) -> str:
    """Describe the approximation of matching a word to a label with other capitals: bush is not Bush.

    Args:
        text: The user's input.
        label: The label that it was matched to.

    Returns:
        `CASE_CHANGED`, or "" if the label's lemma is lower-case or equals `text`.
    """
    lemma = split_word(label)[0]
    return CASE_CHANGED if lemma not in (text, lemma.lower()) else ""


def _resolve_token(finder: LemmaFinder, token: str, pos: str | None, tag: Tag | None = None) -> Reading:
    """Resolve one token, unless it belongs to a closed class."""
    if closed_class := finder.get_closed_class(token, pos):
        return Reading(None, closed_class=closed_class)
    word_id = finder.find_word(token, pos, tag)
    if word_id is not None and finder.is_imported:
        return Reading(word_id, describe_case_change(token, finder.vocabulary.words[word_id]))
    return Reading(word_id)


def _find_compound(
    finder: LemmaFinder, tokens: Sequence[str], pos: str | None, separators: Sequence[str]
) -> int | None:
    """Return the id of the word that `tokens` spell when joined by one of `separators`, or None."""
    word_ids = (finder.find_word(separator.join(tokens), pos) for separator in separators)
    return next((word_id for word_id in word_ids if word_id is not None), None)


def _resolve_head(finder: LemmaFinder, tokens: Sequence[str], pos: str | None, tag: Tag | None = None) -> Reading:
    """Resolve the compound that `tokens` spell, or else their head."""
    if len(tokens) == 1:
        return _resolve_token(finder, tokens[0], pos, tag)
    if (word_id := _find_compound(finder, tokens, pos, _COMPOUND_SEPARATORS)) is not None:
        return Reading(word_id)
    # "give up" and "cup of tea" have their head first, "swimming pool" last.
    boundaries = (index for index in range(1, len(tokens)) if normalize_user_word(tokens[index]) in _PHRASE_BOUNDARIES)
    end = next(boundaries, len(tokens))
    if end > 1 and finder.get_closed_class(tokens[end - 1], pos):  # vitamin A, number seven
        end -= 1
    head = tokens[0 if pos == "v" else end - 1]
    if pos is None and end > 1 and _is_mostly_verb(finder, head) and finder.find_word(head, "n") is not None:
        pos = "n"  # band saw
    return Reading(_resolve_token(finder, head, pos, tag).word_id, HEAD_ONLY)


def _is_verb_phrase(finder: LemmaFinder, tokens: Sequence[str]) -> bool:
    """Return whether `tokens` are a verb phrase, judging by the first two."""
    if len(tokens) == 1 or _find_compound(finder, tokens, None, _COMPOUND_SEPARATORS) is not None:
        return False
    first = english.expand_contraction(normalize_user_word(tokens[0]))[0]
    if first in english.MODALS:  # not "can opener"
        return len(tokens) > 2 or _is_mostly_verb(finder, tokens[1]) or normalize_user_word(tokens[0]) != first
    if first in _AUXILIARIES or first == "to":
        return True
    if finder.get_closed_class(first, None) in (english.ADVERB, english.PRONOUN) and first not in english.DETERMINERS:
        return _is_mostly_verb(finder, tokens[1])
    return normalize_user_word(tokens[1]) in english.PARTICLES and finder.find_word(first, "v") is not None


def _resolve_verb_phrase(finder: LemmaFinder, raw_tokens: Sequence[str]) -> Reading:
    """Drop negation, adverbs and auxiliaries, and resolve the main verb with whatever follows it."""
    tokens = [part for token in raw_tokens for part in english.expand_contraction(normalize_user_word(token))]
    is_negated = not english.NEGATIONS.isdisjoint(tokens)
    has_subject = len(tokens) > 1 and english.CLOSED_CLASSES.get(tokens[0]) == english.PRONOUN
    if has_subject:
        tokens = tokens[1:]
    content = [token for token in tokens if not _is_verb_modifier(finder, token)]
    if not content:  # "to still" has only a verb that is usually an adverb
        return _resolve_token(finder, tokens[-1], "v")
    start = 0
    while start + 1 < len(content) and _is_auxiliary(finder, content[start], content[start + 1 :], is_negated):
        start += 1
    tag = None
    if start > 0:
        tag = _PARTICIPLE_TAG if content[start - 1] in english.PARTICIPLE_AUXILIARIES else _INFINITIVE_TAG
    reading = _resolve_head(finder, content[start:], "v", tag)
    approximations = [HEAD_ONLY if has_subject else reading.approximation]
    if is_negated:
        approximations.append(NEGATION_DROPPED)
    return Reading(reading.word_id, ", ".join(filter(None, approximations)))


def _is_verb_modifier(finder: LemmaFinder, token: str) -> bool:
    """Return whether `token` is a negation or an adverb."""
    if token in english.NEGATIONS or token in english.AMBIGUOUS_ADVERBS:
        return True
    if english.CLOSED_CLASSES.get(token) == english.ADVERB or finder.get_closed_class(token, "v") == english.ADVERB:
        return True
    # An adverb whose adjective is too rare for the vocabulary. This excludes "rely", "family" and "apply".
    is_unknown = all(finder.find_word(token, pos) is None for pos in "nv")
    return is_unknown and token.endswith("ly") and not token.endswith(("ply", "fly"))


def _is_auxiliary(finder: LemmaFinder, token: str, following: Sequence[str], is_negated: bool) -> bool:
    """Return whether `token` only supports a verb in `following`, as in "has eaten" but not "has dinner"."""
    next_token = following[0]
    if token == "to":
        return True
    if next_token == "to" and len(following) > 1:
        takes_infinitive = token in _AUXILIARIES or token in english.INFINITIVE_AUXILIARIES
        return takes_infinitive and _can_be_verb(finder, following[1])
    if token in english.MODALS:
        return _can_be_verb(finder, next_token)
    if token in english.DO_FORMS:
        is_object = not is_negated and finder.find_word(next_token, "n") is not None
        return _is_mostly_verb(finder, next_token) if is_object else _can_be_verb(finder, next_token)
    if token not in english.PARTICIPLE_AUXILIARIES:
        return False
    is_chained = len(following) > 1 and _is_auxiliary(finder, next_token, following[1:], is_negated)  # is about to
    return is_chained or _is_participle(finder, next_token)


def _is_participle(finder: LemmaFinder, token: str) -> bool:
    """Return whether `token` can be a participle."""
    if token in english.UNINFLECTED_PARTICIPLES or token in ("been", "being"):
        return True
    if (verb_id := finder.find_word(token, "v", _PARTICIPLE_TAG)) is not None:
        return token.endswith("ed") or (finder.get_lemma(verb_id) != token and not token.endswith("s"))
    return token.endswith("ed") or _can_be_verb(finder, token)


def _can_be_verb(finder: LemmaFinder, token: str) -> bool:
    """Return True for a verb, and for an unknown word, whose auxiliary must not be scored instead of it."""
    if token in _AUXILIARIES or finder.find_word(token, "v") is not None:
        return True
    return token not in english.CLOSED_CLASSES and finder.find_word(token, None) is None


def _is_mostly_verb(finder: LemmaFinder, token: str) -> bool:
    """Return whether `token` resolves to a verb when no part of speech is required."""
    word_id = finder.find_word(token, None)
    return word_id is not None and split_word(finder.vocabulary.words[word_id])[1] == "v"
