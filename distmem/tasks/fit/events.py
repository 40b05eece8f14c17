"""Score whole events: a verb with a noun in each of one or more roles.

An argument's fit is its score given the event's other arguments, exactly as the `fit` query computes it. The event's
fit is a mean of its arguments' fits, so events with different numbers of arguments are on one scale.

The default method takes a soft minimum, since one implausible argument makes the event implausible. It also counts
only a share of the given arguments' effect: every pair of arguments contributes to both their fits, and most of that
effect is association, which is the same when the roles are reversed.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from distmem.errors import QueryError
from distmem.links.role_definitions import ROLES
from distmem.numeric.categorical import Categorical
from distmem.tasks.fit.density import compute_association
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.scoring import RoleGroup, record_empty_slots, resolve_counted_fillers, resolve_heads
from distmem.tasks.resolution.resolver import WordResolver
from distmem.tasks.resolution.statuses import Statuses

EVENT_ROLES = tuple(name for name, role in ROLES.items() if role.head_pos == "v")
NO_ARGUMENT = "no argument"

# Chosen on development sets; docs/events.md describes the procedure.
GIVEN_EFFECT_SHARE = 0.15
SOFT_MINIMUM_TEMPERATURE = 8


class EventScores(NamedTuple):
    """The scores of a batch of events. Every array is float64, with shape (n_events,).

    Attributes:
        fit: The fit of the whole event, with NaN if it has no argument or one without a score.
        association: The mean association of every two of the event's words, whatever their roles. It is NaN where
            `fit` is, and throughout if the method reads no topical space.
        role_fits: By role, the argument's fit given the others, with NaN if it is absent or has no score.
    """

    fit: np.ndarray
    association: np.ndarray
    role_fits: dict[str, np.ndarray]


class ScoredEvents(NamedTuple):
    """The resolved words, statuses and scores of a user's events. Every array has shape (n_events,).

    Attributes:
        scores: The scores, with NaN unless the status is "scored" or "approximate".
        statuses: The statuses and their notes.
        verb_ids: The verbs, with -1 for an unknown word.
        argument_ids: The nouns by role, with -1 for a blank or unknown word.
    """

    scores: EventScores
    statuses: Statuses
    verb_ids: np.ndarray
    argument_ids: dict[str, np.ndarray]


def score_event_ids(model: FitModel, verb_ids: np.ndarray, argument_ids: Mapping[str, np.ndarray]) -> EventScores:
    """Score events whose words are resolved.

    Args:
        model: The method and the parts of the memory that it reads.
        verb_ids: The verbs, with -1 for an event to skip; int, shape (n_events,).
        argument_ids: The nouns by standard role name, with -1 where an event has none; int, shape (n_events,).

    Returns:
        The scores. A noun without a vector has none, nor does one in an empty slot unless the method backs off.
    """
    verb_ids = verb_ids.astype(np.int64)
    argument_ids = {role: word_ids.astype(np.int64) for role, word_ids in argument_ids.items()}
    role_fits = {}
    sums = np.zeros(len(verb_ids))
    argument_counts = np.zeros(len(verb_ids))
    has_given_effect = model.method.compute_given_effect is not None
    for role, word_ids in argument_ids.items():
        role_fits[role], effects = _score_role(model, verb_ids, argument_ids, role)
        summands = role_fits[role]
        if has_given_effect:
            summands = np.exp(-(summands - (1 - GIVEN_EFFECT_SHARE) * effects) / SOFT_MINIMUM_TEMPERATURE)
        sums += np.where(word_ids >= 0, summands, 0)
        argument_counts += word_ids >= 0
    fit = _divide_by_counts(sums, argument_counts)
    if has_given_effect:
        fit = -SOFT_MINIMUM_TEMPERATURE * np.log(fit)

    scored_verb_ids = np.where(np.isnan(fit), -1, verb_ids)
    return EventScores(fit, _compute_mean_association(model, scored_verb_ids, argument_ids), role_fits)


def score_events(
    resolver: WordResolver, model: FitModel, verbs: Sequence[str], arguments: Mapping[str, Sequence[str]]
) -> ScoredEvents:
    """Resolve the words of a user's events, and score them.

    Args:
        resolver: Resolves the words, and collects the notes that a query shows.
        model: The method and the parts of the memory that it reads.
        verbs: The verb of each event.
        arguments: The nouns of each event, by standard role name. A blank one is an absent argument.

    Returns:
        The scores, with a status and a note for each event. An event with an unknown word has no score at all.

    Raises:
        QueryError: A role is unknown, or is not a role of a verb.
    """
    statuses = Statuses(len(verbs))
    verb_ids = resolve_heads(resolver, statuses, np.arange(len(verbs)), Categorical.from_strings(verbs), "v")
    argument_ids = {
        role: _resolve_argument(resolver, model, statuses, role, Categorical.from_strings(nouns))
        for role, nouns in arguments.items()
    }
    has_argument = np.zeros(len(verbs), bool)
    for word_ids in argument_ids.values():
        has_argument |= word_ids >= 0
    statuses.reject_items(np.flatnonzero(~has_argument), NO_ARGUMENT, "Every role is blank.")

    scores = score_event_ids(model, np.where(statuses.has_score, verb_ids, -1), argument_ids)
    for role, word_ids in argument_ids.items():
        indices = np.flatnonzero(statuses.has_score & (word_ids >= 0))
        slots = model.slot_source.get_slots(role)
        record_empty_slots(resolver, model, statuses, RoleGroup(slots, indices), verb_ids, scores.role_fits[role])
    for values in scores.role_fits.values():
        values[~statuses.has_score] = np.nan
    return ScoredEvents(scores, statuses, verb_ids, argument_ids)


def _resolve_argument(
    resolver: WordResolver, model: FitModel, statuses: Statuses, role: str, nouns: Categorical
) -> np.ndarray:
    """Return the ids of the `nouns` in `role`, with -1 for a blank or unknown one, and record their statuses."""
    slots = model.slot_source.get_slots(role)
    if slots.role.head_pos != "v":
        raise QueryError(f"An event's arguments have roles of a verb, and {role} is not one. Use `fit` for it.")
    is_filled = nouns.map_labels(lambda noun: bool(noun.strip()), bool)
    indices = np.flatnonzero(is_filled)
    word_ids = np.full(len(is_filled), -1)
    word_ids[indices], _ = resolve_counted_fillers(
        resolver, model, statuses, RoleGroup(slots, indices), nouns.take(indices)
    )
    return word_ids


def _score_role(
    model: FitModel, verb_ids: np.ndarray, argument_ids: Mapping[str, np.ndarray], role: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the fit of each event's argument in `role`, or NaN; and the other arguments' effect on it, if known."""
    indices = np.flatnonzero((verb_ids >= 0) & (argument_ids[role] >= 0))
    rows = model.find_rows(argument_ids[role][indices])
    if model.space is not None:
        indices = indices[rows >= 0]
        rows = rows[rows >= 0]
    fits = np.full(len(verb_ids), np.nan)
    effects = np.zeros(len(verb_ids))
    if not len(indices):
        return fits, effects

    given_ids = {name: word_ids[indices] for name, word_ids in argument_ids.items() if name != role}
    slots = model.slot_source.get_slots(role)
    items = FitItems(slots, verb_ids[indices], argument_ids[role][indices], rows, given_ids)
    if model.method.compute_given_effect is None:
        fits[indices] = model.compute_scores(items)
    else:
        single_scores = model.compute_scores(items._replace(given_ids={}))
        effects[indices] = model.method.compute_given_effect(model, items, single_scores)
        fits[indices] = single_scores + effects[indices]
    return fits, effects


def _compute_mean_association(
    model: FitModel, verb_ids: np.ndarray, argument_ids: Mapping[str, np.ndarray]
) -> np.ndarray:
    """Return the mean association over the pairs of each event's words, or NaN where the verb is -1."""
    if model.topic_space is None:
        return np.full(len(verb_ids), np.nan)
    sums = np.zeros(len(verb_ids))
    pair_counts = np.zeros(len(verb_ids))
    for first_ids, second_ids in combinations([verb_ids, *argument_ids.values()], 2):
        indices = np.flatnonzero((verb_ids >= 0) & (first_ids >= 0) & (second_ids >= 0))
        if len(indices):
            sums[indices] += compute_association(model, first_ids[indices], second_ids[indices])
            pair_counts[indices] += 1
    return _divide_by_counts(sums, pair_counts)


def _divide_by_counts(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the means, with NaN where the count is 0."""
    return sums / np.where(counts > 0, counts, np.nan)
