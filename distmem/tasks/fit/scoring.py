"""Resolve the words of a user's items and score them. The `fit` query, `score` and `evaluate` all use this module."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from distmem.corpus.words import PARTS_OF_SPEECH
from distmem.links.role_definitions import ROLES
from distmem.numeric.categorical import Categorical
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.slots import Slots
from distmem.tasks.resolution.resolver import Matches, WordResolver
from distmem.tasks.resolution.statuses import WRONG_POS, Statuses

EMPTY_SLOT = "empty slot"


class RoleGroup(NamedTuple):
    """The items that share a role.

    Attributes:
        slots: The role.
        indices: The items; int, shape (n,).
    """

    slots: Slots
    indices: np.ndarray


class FitScores:
    """The resolved words, statuses and scores of a list of items. Every array has shape (item_count,).

    Args:
        item_count: The number of items.
        given_roles: The roles of the given arguments.

    Attributes:
        values: The scores, with NaN unless the status is "scored" or "approximate".
        statuses: The statuses and their notes.
        head_ids: The heads, with -1 for an unknown word.
        filler_ids: The fillers, with -1 for a word that the vocabulary lacks.
        filler_rows: The fillers' rows in the model's space, with -1 for a word without a vector.
        given_ids: The given arguments by role, with -1 for a blank or unknown word.
        role_groups: Each role with its items.
    """

    def __init__(self, item_count: int, given_roles: Sequence[str]) -> None:
        self.values = np.full(item_count, np.nan)
        self.statuses = Statuses(item_count)
        self.head_ids = np.full(item_count, -1)
        self.filler_ids = np.full(item_count, -1)
        self.filler_rows = np.full(item_count, -1)
        self.given_ids = {role: np.full(item_count, -1) for role in given_roles}
        self.role_groups: list[RoleGroup] = []

    def select_items(self, slots: Slots, indices: np.ndarray) -> FitItems:
        """Select some items of one role as the argument of a method.

        Args:
            slots: The role.
            indices: The items; int, shape (n,).

        Returns:
            Their word ids, without the given arguments in that role.
        """
        given_ids = {role: word_ids[indices] for role, word_ids in self.given_ids.items() if role != slots.role.name}
        return FitItems(slots, self.head_ids[indices], self.filler_ids[indices], self.filler_rows[indices], given_ids)

    def list_filler_labels(self, model: FitModel) -> list[str | None]:
        """List the label that each filler was resolved to.

        Args:
            model: The model that scored the items.

        Returns:
            Each filler's label in the vocabulary, or else in the space, or None for an unknown word.
        """
        words = model.vocabulary.words
        labels = [words[word_id] if word_id >= 0 else None for word_id in self.filler_ids.tolist()]
        if model.space is not None:
            for index in np.flatnonzero((self.filler_ids < 0) & (self.filler_rows >= 0)).tolist():
                labels[index] = model.space.rows[int(self.filler_rows[index])]
        return labels


def score_items(
    resolver: WordResolver,
    model: FitModel,
    heads: Sequence[str],
    fillers: Sequence[str],
    roles: Sequence[str],
    given: Mapping[str, Sequence[str]],
) -> FitScores:
    """Score each filler in its role of its head.

    Args:
        resolver: Resolves the words, and collects the notes that a query shows.
        model: The method and the parts of the memory that it reads.
        heads: The user's verbs.
        fillers: The user's nouns.
        roles: The role of each item.
        given: The other arguments of each item, by role. A blank one, or one in the item's own role, is ignored.

    Returns:
        The scores, with a status and a note for each item.

    Raises:
        QueryError: A role is unknown.
    """
    head_column = Categorical.from_strings(heads)
    filler_column = Categorical.from_strings(fillers)
    role_column = Categorical.from_strings(roles)
    given_columns = {role: Categorical.from_strings(words) for role, words in given.items()}
    scores = FitScores(len(heads), list(given))
    for code, name in enumerate(role_column.labels):
        indices = np.flatnonzero(role_column.codes == code)
        if not name.strip():
            scores.statuses.reject_items(indices, "no role")
            continue
        group = RoleGroup(model.slot_source.get_slots(name), indices)
        scores.role_groups.append(group)
        head_pos = group.slots.role.head_pos
        scores.head_ids[indices] = resolve_heads(
            resolver, scores.statuses, indices, head_column.take(indices), head_pos
        )
        _resolve_fillers(resolver, model, scores, group, filler_column.take(indices))
        for role, column in given_columns.items():
            _resolve_given(resolver, scores, group, role, column.take(indices))
        _score_group(resolver, model, scores, group)
    return scores


def score_word_ids(
    model: FitModel, slots: Slots, head_id: int, word_ids: np.ndarray, given_ids: Mapping[str, int]
) -> np.ndarray:
    """Score resolved words in one slot.

    Args:
        model: The method and the parts of the memory that it reads.
        slots: The role.
        head_id: The head of the slot.
        word_ids: The candidate fillers; int, shape (n,).
        given_ids: The event's other arguments, by role.

    Returns:
        The scores, with NaN for a word without a vector or for an empty slot; shape (n,).
    """
    rows = model.find_rows(word_ids)
    is_scorable = (rows >= 0) | (model.space is None)
    scores = np.full(len(word_ids), np.nan)
    if item_count := np.count_nonzero(is_scorable):
        items = FitItems(
            slots=slots,
            head_ids=np.full(item_count, head_id),
            filler_ids=word_ids[is_scorable].astype(np.int64),
            filler_rows=rows[is_scorable],
            given_ids={role: np.full(item_count, given_id) for role, given_id in given_ids.items()},
        )
        scores[is_scorable] = model.compute_scores(items)
    return scores


def resolve_heads(
    resolver: WordResolver, statuses: Statuses, indices: np.ndarray, heads: Categorical, pos: str | None
) -> np.ndarray:
    """Resolve the heads of some items.

    Args:
        resolver: Resolves the words, and collects the notes.
        statuses: The statuses of all items, which are updated.
        indices: The items; int, shape (n,).
        heads: The user's word for each of these items.
        pos: The part of speech of a head, or None for any.

    Returns:
        The word ids, with -1 for an unknown word; shape (n,).
    """
    matches = resolver.match_column(heads, pos)
    statuses.record_matches(indices, matches, "unknown verb")
    _reject_wrong_pos(resolver, statuses, indices, matches.ids, pos)
    return matches.ids


def resolve_counted_fillers(
    resolver: WordResolver, model: FitModel, statuses: Statuses, group: RoleGroup, fillers: Categorical
) -> tuple[np.ndarray, np.ndarray]:
    """Resolve fillers that need a word id, and also a vector if the model has a space.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        statuses: The statuses of all items, which are updated.
        group: The items and their role.
        fillers: The user's word for each of these items.

    Returns:
        The word ids and the rows in the model's space, each with -1 where there is none; shape (n,).
    """
    pos = group.slots.role.filler_pos
    matches = resolver.match_column(fillers, pos)
    word_ids = matches.ids
    rows = np.full(len(word_ids), -1)
    if model.space is not None:
        rows, row_notes = resolver.match_column(fillers, pos, model.space)
        lacks_vector = (word_ids >= 0) & (rows < 0)
        matches = Matches(np.minimum(word_ids, rows), np.where(lacks_vector, row_notes, matches.notes))
    statuses.record_matches(group.indices, matches, "unknown noun")
    _reject_wrong_pos(resolver, statuses, group.indices, word_ids, pos)
    return word_ids, rows


def record_empty_slots(
    resolver: WordResolver,
    model: FitModel,
    statuses: Statuses,
    group: RoleGroup,
    head_ids: np.ndarray,
    values: np.ndarray,
) -> None:
    """Reject the items that a method gave no score, and mark those that it scored from the role as a whole.

    Args:
        resolver: Collects the notes.
        model: The model that scored the items.
        statuses: The statuses of all items, which are updated.
        group: The items that the method was applied to, and their role.
        head_ids: The heads of all items; int, shape (n_items,).
        values: The scores of all items; shape (n_items,).
    """
    is_missing = np.isnan(values[group.indices])
    statuses.reject_items(group.indices[is_missing], EMPTY_SLOT)
    if model.method.backs_off:
        _mark_backed_off(resolver, statuses, RoleGroup(group.slots, group.indices[~is_missing]), head_ids)


def _resolve_fillers(
    resolver: WordResolver, model: FitModel, scores: FitScores, group: RoleGroup, fillers: Categorical
) -> None:
    """Store the group's filler ids, their rows and their statuses in `scores`."""
    if model.method.reads_counts:
        word_ids, rows = resolve_counted_fillers(resolver, model, scores.statuses, group, fillers)
    else:
        word_ids, rows = _resolve_vector_fillers(resolver, model, scores.statuses, group, fillers)
    scores.filler_ids[group.indices] = word_ids
    scores.filler_rows[group.indices] = rows


def _resolve_vector_fillers(
    resolver: WordResolver, model: FitModel, statuses: Statuses, group: RoleGroup, fillers: Categorical
) -> tuple[np.ndarray, np.ndarray]:
    """Return the word ids and rows of fillers that need only a vector, and record their statuses."""
    pos = group.slots.role.filler_pos
    matches = resolver.match_column(fillers, pos, model.space)
    # The space can have a compound of which the vocabulary has only the head.
    word_ids, word_notes = resolver.copy_without_notes().match_column(fillers, pos)
    is_same_word = (matches.ids < 0) | (word_notes == "") | (matches.notes != "")
    word_ids = np.where(is_same_word, word_ids, -1)
    statuses.record_matches(group.indices, matches, "unknown noun")
    _reject_wrong_pos(resolver, statuses, group.indices, word_ids, pos)
    return word_ids, matches.ids


def _resolve_given(resolver: WordResolver, scores: FitScores, group: RoleGroup, role: str, words: Categorical) -> None:
    """Store the ids of the group's given arguments in `role`, and their statuses, in `scores`."""
    is_filled = words.map_labels(lambda word: bool(word.strip()), bool)
    indices = group.indices[is_filled]
    pos = ROLES[role].filler_pos
    matches = resolver.match_column(words.take(is_filled), pos)
    if role == group.slots.role.name:
        differs = matches.ids != scores.filler_ids[indices]
        scores.statuses.mark_approximate(indices[differs], f"Left out the given {role}, since the noun has that role.")
        return
    scores.given_ids[role][indices] = matches.ids
    scores.statuses.record_matches(indices, matches, "unknown given")
    _reject_wrong_pos(resolver, scores.statuses, indices, matches.ids, pos)


def _reject_wrong_pos(
    resolver: WordResolver, statuses: Statuses, indices: np.ndarray, word_ids: np.ndarray, pos: str | None
) -> None:
    """Reject the items whose word has a tag that gave it a part of speech other than `pos`."""
    if pos is None:
        return
    is_wrong = word_ids >= 0
    is_wrong[is_wrong] = ~resolver.vocabulary.has_pos(pos)[word_ids[is_wrong]]
    labels = resolver.vocabulary.words
    notes = [f"The slot takes {PARTS_OF_SPEECH[pos]}s, not {labels[word_id]}." for word_id in word_ids[is_wrong]]
    for note in notes:
        resolver.add_note(note)
    statuses.reject_items(indices[is_wrong], WRONG_POS, np.array(notes, object))


def _score_group(resolver: WordResolver, model: FitModel, scores: FitScores, group: RoleGroup) -> None:
    """Apply the method to the group's items that are not rejected, and store their scores in `scores`."""
    indices = group.indices[scores.statuses.has_score[group.indices]]
    if not len(indices):
        return
    scores.values[indices] = model.compute_scores(scores.select_items(group.slots, indices))
    scored_group = RoleGroup(group.slots, indices)
    record_empty_slots(resolver, model, scores.statuses, scored_group, scores.head_ids, scores.values)


def _mark_backed_off(resolver: WordResolver, statuses: Statuses, group: RoleGroup, head_ids: np.ndarray) -> None:
    """Mark as approximate those of the group's items whose slot is empty. `head_ids` has the heads of all items."""
    slots = group.slots
    indices = group.indices[slots.counts.head_totals[head_ids[group.indices]] == 0]
    distinct_heads, inverse = np.unique(head_ids[indices], return_inverse=True)
    notes = [
        f"The corpus has no {slots.role.name} of {resolver.vocabulary.words[head_id]}, "
        "so the score is approximate: it is from the role as a whole."
        for head_id in distinct_heads
    ]
    for note in notes:
        resolver.add_note(note)
    statuses.mark_approximate(indices, np.array(notes, object)[inverse])
