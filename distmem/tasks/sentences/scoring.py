"""Score stimulus sentences. The `score sentence` query, `score` and `evaluate` all use this module."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distmem.errors import QueryError
from distmem.tasks.fit.events import EventScores, score_events
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.scoring import FitScores, score_items
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.resolution.statuses import Statuses
from distmem.tasks.sentences.extraction import EVENT_ROLES, Event, Stimulus
from distmem.tasks.sentences.selection import (
    NO_ROLE,
    Fillers,
    Selection,
    reject_empty_event,
    select_fillers,
    select_main_event,
    select_target,
)

VERB_ROLE = "verb"  # the role of a target that is the verb


class ScoredSentences(NamedTuple):
    """What was found in a batch of sentences, and its scores. Every list and array has an entry for each sentence.

    Attributes:
        fit: The fit of the target given the other arguments, or of the whole event if the target is the verb or there
            is none. It is NaN unless the status is "scored" or "approximate".
        statuses: The statuses and their notes.
        verb_words: The verb, such as `arrest-v`, or None if no event was found.
        argument_words: For each of `EVENT_ROLES`, the argument that was found, scored or not, or None.
        roles: The role of the target, `VERB_ROLE` where the whole event is scored, or None.
        events: The scores where the whole event is scored, and otherwise NaN, with each of `EVENT_ROLES`.
        targets: The scores and word ids where one argument is scored, and otherwise NaN and -1.
    """

    fit: np.ndarray
    statuses: Statuses
    verb_words: list[str | None]
    argument_words: dict[str, list[str | None]]
    roles: list[str | None]
    events: EventScores
    targets: FitScores


def score_stimuli(
    resolver: WordResolver, model: FitModel, stimuli: Sequence[Stimulus], targets: Sequence[str] | None = None
) -> ScoredSentences:
    """Score the main event of each sentence, or else its target.

    Args:
        resolver: Resolves the words, and collects the notes that a query shows.
        model: The method and the parts of the memory that it reads.
        stimuli: The result of `extract_stimuli` for the user's sentences.
        targets: A word of each sentence, as `select_target` takes it, or None.

    Returns:
        The scores, with a status and a note for each sentence.
    """
    if targets is None:
        selections = [select_main_event(stimulus) for stimulus in stimuli]
    else:
        selections = [select_target(stimulus, target) for stimulus, target in zip(stimuli, targets, strict=True)]
    scored = score_selections(resolver, model, selections)
    notes = scored.statuses.notes
    for index, stimulus in enumerate(stimuli):
        if stimulus.notes:
            notes[index] = " ".join([notes[index], *stimulus.notes]).strip()
    return scored


def score_selections(resolver: WordResolver, model: FitModel, selections: Sequence[Selection]) -> ScoredSentences:
    """Score whole events and single arguments.

    Args:
        resolver: Resolves the words, and collects the notes that a query shows.
        model: The method and the parts of the memory that it reads.
        selections: What to score.

    Returns:
        The scores, with a status and a note for each selection.
    """
    fillers = [
        select_fillers(resolver, event, argument) if event else Fillers({}, []) for event, argument, _, _ in selections
    ]
    selections = _reject_unknown_roles(model, list(map(reject_empty_event, selections, fillers)))
    verbs = [event.verb if event and not status else "" for event, _, status, _ in selections]
    nouns = {role: [words.get(role, "") for words, _ in fillers] for role in EVENT_ROLES}
    nouns = {role: words for role, words in nouns.items() if any(words)}
    arguments = [None if selection.status else selection.argument for selection in selections]
    has_target = np.array([argument is not None for argument in arguments], bool)

    target_words = [argument.word if argument else "" for argument in arguments]
    target_roles = [argument.role if argument else "" for argument in arguments]
    targets = score_items(resolver, model, verbs, target_words, target_roles, nouns)
    statuses = targets.statuses
    event_indices = np.flatnonzero(~has_target & (np.array(verbs, object) != ""))
    events = _score_whole_events(resolver, model, verbs, nouns, event_indices, statuses)
    _record_selections(statuses, selections, fillers)
    return ScoredSentences(
        fit=np.where(has_target, targets.values, events.fit),
        statuses=statuses,
        verb_words=[event.verb if event else None for event, *_ in selections],
        argument_words=_list_argument_words(selections, fillers),
        roles=[argument.role if argument else event and VERB_ROLE for event, argument, _, _ in selections],
        events=events,
        targets=targets,
    )


def _score_whole_events(
    resolver: WordResolver,
    model: FitModel,
    verbs: list[str],
    nouns: dict[str, list[str]],
    indices: np.ndarray,
    statuses: Statuses,
) -> EventScores:
    """Score the events at `indices`, and replace their entries in `statuses`. All other scores are NaN."""

    def select_words(words: list[str]) -> list[str]:
        return [words[index] for index in indices.tolist()]

    def expand_scores(values: np.ndarray | float) -> np.ndarray:
        expanded = np.full(len(verbs), np.nan)
        expanded[indices] = values
        return expanded

    arguments = {role: select_words(words) for role, words in nouns.items()}
    events = score_events(resolver, model, select_words(verbs), arguments)
    statuses.names[indices] = events.statuses.names
    statuses.notes[indices] = events.statuses.notes
    statuses.has_score[indices] = events.statuses.has_score
    scores = events.scores
    role_fits = {role: expand_scores(scores.role_fits.get(role, np.nan)) for role in EVENT_ROLES}
    return EventScores(expand_scores(scores.fit), expand_scores(scores.association), role_fits)


def _reject_unknown_roles(model: FitModel, selections: list[Selection]) -> list[Selection]:
    """Reject each argument whose role is a preposition that the memory has no link for."""
    notes = {}
    for role in {argument.role for _, argument, _, _ in selections if argument}:
        try:
            model.slot_source.get_slots(role)
        except QueryError:
            notes[role] = f"The memory has no link {role}."
    return [
        selection._replace(status=NO_ROLE, note=notes[selection.argument.role])
        if selection.argument and selection.argument.role in notes
        else selection
        for selection in selections
    ]


def _record_selections(statuses: Statuses, selections: Sequence[Selection], fillers: Sequence[Fillers]) -> None:
    """Store the reasons why selections have nothing to score, and the approximations of the others, in `statuses`."""
    for index, selection in enumerate(selections):
        if selection.status:
            statuses.names[index] = selection.status
            statuses.notes[index] = selection.note
    caveats = np.array([" ".join(caveats) for _, caveats in fillers], object)
    indices = np.flatnonzero(caveats != "")
    statuses.mark_approximate(indices, caveats[indices])


def _list_argument_words(selections: Sequence[Selection], fillers: Sequence[Fillers]) -> dict[str, list[str | None]]:
    """Return each role's word in each selection: the one that is scored, or else the first that was found."""
    rows = []
    for (event, target, _, _), (words, _) in zip(selections, fillers, strict=True):
        rows.append(_get_first_words(event) | words | ({target.role: target.word} if target else {}))
    return {role: [row.get(role) for row in rows] for role in EVENT_ROLES}


def _get_first_words(event: Event | None) -> dict[str, str]:
    """Return the first argument in each role of `event`."""
    return {argument.role: argument.word for argument in reversed(event.arguments)} if event else {}
