"""Rank words in a slot: the user's words for `fit`, and the observed fillers for `expect`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from distmem.errors import QueryError, make_unknown_name_error
from distmem.links.role_definitions import ROLES, find_role_name
from distmem.numeric.arrays import argsort_top_k, search_sorted_keys
from distmem.result import Result
from distmem.spaces.space import Space
from distmem.tasks.fit.evidence import count_evidence
from distmem.tasks.fit.expectations import compose_expectations
from distmem.tasks.fit.model import FitModel
from distmem.tasks.fit.percentiles import compute_item_percentiles, compute_percentiles
from distmem.tasks.fit.scoring import EMPTY_SLOT, FitScores, score_items, score_word_ids
from distmem.tasks.fit.slots import Slots, SlotSource
from distmem.tasks.resolution.resolver import WordResolver


class FitQuery(NamedTuple):
    """The user's words in a `fit` query. Its items are each word in the first role, then each in the next.

    Attributes:
        words: The candidate fillers.
        roles: The roles or links.
        head: The head of the slots.
        given: The event's other arguments, by role.
    """

    words: Sequence[str]
    roles: Sequence[str]
    head: str
    given: Mapping[str, str]

    @property
    def item_words(self) -> list[str]:
        """The word of each item."""
        return [word for _ in self.roles for word in self.words]

    @property
    def item_roles(self) -> list[str]:
        """The role of each item."""
        return [role for role in self.roles for _ in self.words]


class ResolvedSlot(NamedTuple):
    """One slot of an event.

    Attributes:
        slots: The role.
        head_id: The head of the slot.
        given_ids: The event's other arguments, by role.
    """

    slots: Slots
    head_id: int
    given_ids: Mapping[str, int]


def score_query(resolver: WordResolver, model: FitModel, query: FitQuery) -> tuple[list[str], FitScores]:
    """Score the items of a `fit` query.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        query: The user's words.

    Returns:
        The label of each item's filler, or the user's input if it is unknown; and the scores.

    Raises:
        UnknownWordError: The head or a given word is unknown.
        QueryError: A role is unknown or has two words.
    """
    target_slots = [model.slot_source.get_slots(role) for role in query.roles]
    for slots in target_slots:
        resolver.require_word(query.head, slots.role.head_pos)
    given = validate_given(resolver, query.given, target_slots)

    words = query.item_words
    given_columns = {role: [word] * len(words) for role, word in given.items()}
    scores = score_items(resolver, model, [query.head] * len(words), words, query.item_roles, given_columns)
    labels = [label or word for label, word in zip(scores.list_filler_labels(model), words, strict=True)]
    return labels, scores


def rank_words(resolver: WordResolver, model: FitModel, query: FitQuery) -> Result:
    """Rank the items of a `fit` query.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        query: The user's words.

    Returns:
        The columns word, role, score, percentile, slot_count and tuple_count, best first.

    Raises:
        UnknownWordError: The head or a given word is unknown.
        QueryError: A role is unknown or has two words.
    """
    labels, scores = score_query(resolver, model, query)
    slot_counts, tuple_counts = count_evidence(scores)
    columns = {
        "word": labels,
        "role": [role.lower() for role in query.item_roles],
        "score": scores.values.tolist(),
        "percentile": compute_item_percentiles(model, scores).tolist(),
        "slot_count": _list_counts(slot_counts),
        "tuple_count": _list_counts(tuple_counts),
    }
    rows = [[column[index] for column in columns.values()] for index in argsort_top_k(scores.values).tolist()]

    notes = resolver.notes
    for slots, indices in scores.role_groups:
        if EMPTY_SLOT in scores.statuses.names[indices]:
            notes.append(_describe_empty_slot(slots, scores.head_ids[indices[0]], model.space))
        else:
            notes.append(model.describe_scores(slots))
    if missing_count := np.isnan(scores.values).sum():
        notes.append(f"Scored {len(rows) - missing_count} of {len(rows)}.")
    return Result(list(columns), rows, notes)


def resolve_slot(
    resolver: WordResolver, slot_source: SlotSource, role: str, head: str, given: Mapping[str, str]
) -> ResolvedSlot:
    """Resolve the words that specify one slot.

    Args:
        resolver: Resolves the words, and collects the notes.
        slot_source: The tensors that hold the fillers.
        role: The role or link.
        head: The head of the slot.
        given: The event's other arguments, by role.

    Returns:
        The slot.

    Raises:
        UnknownWordError: The head or a given word is unknown.
        QueryError: A role is unknown or has two words.
    """
    slots = slot_source.get_slots(role)
    head_id = resolver.require_word(head, slots.role.head_pos)
    return ResolvedSlot(slots, head_id, resolve_given(resolver, slots, given))


def resolve_given(resolver: WordResolver, slots: Slots, given: Mapping[str, str]) -> dict[str, int]:
    """Resolve the given arguments of a query about one role.

    Args:
        resolver: Resolves the words, and collects the notes.
        slots: The role that the query is about.
        given: The event's other arguments, by role.

    Returns:
        The word ids, by standard role name.

    Raises:
        UnknownWordError: A given word is unknown.
        QueryError: A role is unknown or has two words.
    """
    given = validate_given(resolver, given, [slots])
    return {role: resolver.require_word(word, ROLES[role].filler_pos) for role, word in given.items()}


def validate_given(resolver: WordResolver, given: Mapping[str, str], target_slots: Sequence[Slots]) -> dict[str, str]:
    """Check that the roles of the given arguments are free, and that their words are known.

    Args:
        resolver: Resolves the words, and collects the notes.
        given: The user's words, by the user's names for their roles.
        target_slots: The roles that the query is about.

    Returns:
        The user's words, by standard role name.

    Raises:
        UnknownWordError: A given word is unknown.
        QueryError: A role is unknown or has two words.
    """
    if not isinstance(given, Mapping):
        raise QueryError(f'`given` must map roles to words, as in {{"agent": "mechanic"}}; got {given!r}.')
    target_roles = {slots.role.name for slots in target_slots}
    words_by_role: dict[str, str] = {}
    for name, word in given.items():
        role = find_role_name(str(name))
        if role is None:
            raise make_unknown_name_error("role for a given word", str(name), ROLES)
        if role in words_by_role or role in target_roles:
            raise QueryError(f"The query has two words as {role}. `given` is for the event's other roles.")
        resolver.require_word(word, ROLES[role].filler_pos)
        words_by_role[role] = word
    return words_by_role


def rank_fillers_by_fit(
    resolver: WordResolver, model: FitModel, slot: ResolvedSlot, is_allowed: np.ndarray, top: int | None
) -> Result:
    """Rank the observed fillers of a slot by a method's score.

    Args:
        resolver: The resolver of `slot`, whose notes the result shows.
        model: The method and the parts of the memory that it reads.
        slot: The slot.
        is_allowed: Whether each word can be listed; bool, shape (n_words,).
        top: The maximum number of rows, or None for all.

    Returns:
        The columns word, score, count and percentile, best first.
    """
    word_ids, scores = score_observed_fillers(model, slot)
    table = _build_filler_table(resolver, slot, word_ids, scores, is_allowed, top, model.describe_scores(slot.slots))
    percentiles = compute_percentiles(model, slot.slots, np.full(len(table), slot.head_id), np.array(table["score"]))
    return append_percentiles(table, percentiles)


def rank_fillers_by_weight(
    resolver: WordResolver, slot_source: SlotSource, slot: ResolvedSlot, is_allowed: np.ndarray, top: int | None
) -> Result:
    """Rank the fillers of a slot by their weight, to which the given arguments add their expectations.

    Args:
        resolver: The resolver of `slot`, whose notes the result shows.
        slot_source: The tensors that hold the weights.
        slot: The slot.
        is_allowed: Whether each word can be listed; bool, shape (n_words,).
        top: The maximum number of rows, or None for all.

    Returns:
        The columns word, score and count, best first.
    """
    word_ids, weights = compose_expectations(slot_source, slot.slots, slot.head_id, slot.given_ids)
    return _build_filler_table(resolver, slot, word_ids, weights, is_allowed, top, slot.slots.describe_weights())


def score_observed_fillers(model: FitModel, slot: ResolvedSlot) -> tuple[np.ndarray, np.ndarray]:
    """Score every word that was observed in a slot.

    Args:
        model: The method and the parts of the memory that it reads.
        slot: The slot.

    Returns:
        The ids of the fillers that have a score, the most frequent first, and their scores; shape (n_fillers,).
    """
    fillers = slot.slots.find_fillers(slot.head_id)
    order = argsort_top_k(fillers.counts if slot.slots.source.tensor.has_counts else fillers.weights)
    word_ids = fillers.words[order[fillers.counts[order] != 0]]  # a decomposition also lists unobserved words
    scores = score_word_ids(model, slot.slots, slot.head_id, word_ids, slot.given_ids)
    has_score = ~np.isnan(scores)
    return word_ids[has_score], scores[has_score]


def append_percentiles(table: Result, percentiles: np.ndarray) -> Result:
    """Append the column `percentile` to a table.

    Args:
        table: A ranking.
        percentiles: The percentile of each row's score; shape (n_rows,).

    Returns:
        A new table with the same notes.
    """
    rows = [(*row, percentile) for row, percentile in zip(table, percentiles.tolist(), strict=True)]
    return Result([*table.columns, "percentile"], rows, table.notes)


def _list_counts(counts: np.ndarray) -> list[int | None]:
    """Return `counts` as cells, with None for -1."""
    return [None if count < 0 else count for count in counts.tolist()]


def _build_filler_table(
    resolver: WordResolver,
    slot: ResolvedSlot,
    word_ids: np.ndarray,
    scores: np.ndarray,
    is_allowed: np.ndarray,
    top: int | None,
    description: str,
) -> Result:
    """Build the table of the `top` allowed words that are not given arguments, with their counts in the slot."""
    candidates = np.flatnonzero(is_allowed[word_ids] & ~np.isin(word_ids, list(slot.given_ids.values())))
    best = candidates[argsort_top_k(scores[candidates], top)]
    labels = [resolver.vocabulary.words[word_id] for word_id in word_ids[best]]

    fillers = slot.slots.find_fillers(slot.head_id)
    indices, is_filler = search_sorted_keys(word_ids[best], fillers.words)
    counts = [
        fillers.counts[index].item() if is_match else 0 for index, is_match in zip(indices, is_filler, strict=True)
    ]

    note = description if len(fillers.words) else _describe_empty_slot(slot.slots, slot.head_id, None)
    rows = list(zip(labels, scores[best].tolist(), counts, strict=True))
    return Result(["word", "score", "count"], rows, [*resolver.notes, note])


def _describe_empty_slot(slots: Slots, head_id: int, space: Space | None) -> str:
    """Return the note for a slot that has no fillers, or none with a vector in `space`."""
    note = f"No word in this memory is associated with the {slots.role.name} of {slots.vocabulary.words[head_id]}"
    if space is not None and len(slots.find_fillers(head_id).words):
        return f"{note} and has a vector in {space.name}."
    return f"{note}."
