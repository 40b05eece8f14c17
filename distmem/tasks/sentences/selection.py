"""Select what to score in a stimulus: its main event, or the event and the role of a target word."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from distmem.corpus.words import normalize_user_word, split_word
from distmem.tasks.fit.events import NO_ARGUMENT
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.sentences.extraction import COMMON_NOUN, EVENT_ROLES, Argument, Event, Stimulus

NO_SENTENCE = "no sentence"
NO_EVENT = "no event"
NO_TARGET = "no target"
TARGET_NOT_FOUND = "target not found"
AMBIGUOUS_TARGET = "ambiguous target"
NO_ROLE = "no role"

_CORE_ROLES = ("agent", "patient", "recipient")  # an event with an unknown noun in one of these has no score
_OCCURRENCE = re.compile(r"(.*?)\s*#\s*([0-9]{1,4})")
_EDGE_PUNCTUATION = ".,;:!?\"“”'()[]*_|^/ "


class Selection(NamedTuple):
    """The part of a stimulus to score.

    Attributes:
        event: The event, or None if there is none.
        argument: The argument to score given the others, or None to score the whole event.
        status: The reason why there is nothing to score, or "".
        note: The explanation of `status`.
    """

    event: Event | None = None
    argument: Argument | None = None
    status: str = ""
    note: str = ""


class Fillers(NamedTuple):
    """The arguments of an event that enter a score.

    Attributes:
        words: One noun for each role that has one.
        caveats: The arguments that were left out, and the other approximations.
    """

    words: dict[str, str]
    caveats: list[str]


def select_main_event(stimulus: Stimulus) -> Selection:
    """Select the main event of a stimulus.

    Args:
        stimulus: What was found in a sentence.

    Returns:
        The event, or the reason why there is none.
    """
    if not stimulus.forms:
        return Selection(status=NO_SENTENCE)
    if not stimulus.events:
        return Selection(status=NO_EVENT, note="Found no verb with an argument, other than be.")
    return Selection(stimulus.events[0])


def select_target(stimulus: Stimulus, target: str) -> Selection:
    """Select the verb or the argument that a target names. Of several events that have it, the main one comes first.

    Args:
        stimulus: What was found in a sentence.
        target: A word or a phrase of the sentence, or else a lemma. "dog#2" is the second occurrence of dog.

    Returns:
        The event and the argument, or the reason why there is none.
    """
    if not stimulus.forms:
        return Selection(status=NO_SENTENCE)
    numbered = _OCCURRENCE.fullmatch(target.strip())
    text = normalize_user_word(numbered[1] if numbered else target).strip(_EDGE_PUNCTUATION)
    if not text:
        return Selection(status=NO_TARGET, note="The target is blank.")
    spans = _find_spans(stimulus.forms, text) or _find_spans(stimulus.lemmas, split_word(text)[0])
    if numbered:
        spans = [span for number, span in enumerate(spans, 1) if number == int(numbered[2])]
    if not spans:
        return Selection(status=TARGET_NOT_FOUND, note=f"The sentence does not contain {target.strip()}.")
    if len(spans) > 1:
        note = f"The sentence has {text} {len(spans)} times. Write {text}#1 for the first, or {text}#2 for the second."
        return Selection(status=AMBIGUOUS_TARGET, note=note)

    (span,) = spans
    for event in stimulus.events:
        if event.position in span:
            return Selection(event)
    for event in stimulus.events:
        for argument in event.arguments:
            if argument.position in span:
                return select_argument(event, argument)
    return Selection(status=NO_ROLE, note=f"Found no event of which {text} is the verb or the head of an argument.")


def select_argument(event: Event, argument: Argument) -> Selection:
    """Select one argument of an event.

    Args:
        event: The event.
        argument: One of its arguments.

    Returns:
        Both, with the argument's kind as the status unless it is a common noun.
    """
    if argument.kind == COMMON_NOUN:
        return Selection(event, argument)
    return Selection(event, argument, argument.kind, f"Only common nouns are scored, and {argument.word} is not one.")


def select_fillers(resolver: WordResolver, event: Event, target: Argument | None) -> Fillers:
    """Select the first common noun in each of `EVENT_ROLES`, and describe what that leaves out.

    Args:
        resolver: Tests whether the memory has a noun.
        event: The event.
        target: An argument that takes precedence in its role, or None.

    Returns:
        The nouns, without `target`.
    """
    words: dict[str, str] = {}
    caveats = list(event.caveats)
    has_patient = any(argument.role == "patient" for argument in event.arguments)
    for argument in event.arguments:
        _, role, word, kind, caveat = argument
        if caveat:
            caveats.append(caveat)
        if argument == target:
            continue
        if role not in EVENT_ROLES:
            if not has_patient:  # then the phrase is probably the verb's complement, and not a mere adjunct
                caveats.append(f"Left out {word}, whose preposition gives none of the roles.")
        elif kind != COMMON_NOUN:
            caveats.append(f"Left out the {role} {word} ({kind}).")
        elif role in words or (target and role == target.role):
            caveats.append(f"Left out {word}, another {role}.")
        elif role not in _CORE_ROLES and not resolver.has_word(word, "n"):
            caveats.append(f"Left out the {role} {word} (unknown noun).")
        else:
            words[role] = word
    return Fillers(words, caveats)


def reject_empty_event(selection: Selection, fillers: Fillers) -> Selection:
    """Give the selection of a whole event the status `NO_ARGUMENT` if no noun enters its score.

    Args:
        selection: The selection.
        fillers: The result of `select_fillers` for it.

    Returns:
        The selection, with that status where it applies.
    """
    if selection.status or selection.argument or fillers.words:
        return selection
    return selection._replace(status=NO_ARGUMENT, note=" ".join(["No common noun has a role.", *fillers.caveats]))


def _find_spans(tokens: Sequence[str], text: str) -> list[range]:
    """Return the positions of each run of `tokens` that spells `text`, whatever its spaces."""
    letters = "".join(text.split())
    spans = []
    for start, token in enumerate(tokens):
        if not token or not letters.startswith(token):
            continue
        spelt = token
        end = start + 1
        while len(spelt) < len(letters) and end < len(tokens):
            spelt += tokens[end]
            end += 1
        if spelt == letters:
            spans.append(range(start, end))
    return spans
