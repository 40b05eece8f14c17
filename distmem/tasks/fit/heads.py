"""Rank the verbs that were observed with a word in a role, for `list verbs`."""

from collections.abc import Mapping

import numpy as np

from distmem.corpus.words import PARTS_OF_SPEECH
from distmem.errors import QueryError
from distmem.numeric.arrays import argsort_top_k
from distmem.result import Result
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.percentiles import compute_percentiles
from distmem.tasks.fit.ranking import append_percentiles, resolve_given
from distmem.tasks.fit.slots import Fillers, Slots, SlotSource
from distmem.tasks.resolution.resolver import WordResolver


def rank_heads_by_fit(
    resolver: WordResolver,
    model: FitModel,
    word: str,
    role: str,
    given: Mapping[str, str],
    is_allowed: np.ndarray,
    top: int | None,
) -> Result:
    """Rank the observed verbs of a filler by the score that `fit` gives it in their slots.

    Args:
        resolver: Resolves the words, and collects the notes.
        model: The method and the parts of the memory that it reads.
        word: The filler.
        role: The role or link.
        given: The event's other arguments, by role.
        is_allowed: Whether each word can be listed; bool, shape (n_words,).
        top: The maximum number of rows, or None for all.

    Returns:
        The columns word, score, count and percentile, best first.

    Raises:
        UnknownWordError: `word` or a given word is unknown, or `word` has no vector.
        QueryError: The method ignores the verb, or a role is unknown, has two words or does not fit `word`.
    """
    if not model.method.reads_slots:
        raise QueryError(f"The method {model.method.name} gives every verb the same score. Choose another `method`.")
    slots = model.slot_source.get_slots(role)
    filler_id = _resolve_filler(resolver, slots, word)
    filler_row = -1 if model.space is None else resolver.require_row(model.space, word, slots.role.filler_pos)
    given_ids = resolve_given(resolver, slots, given)

    verbs = _find_verbs(slots, filler_id)
    order = argsort_top_k(verbs.counts if slots.source.tensor.has_counts else verbs.weights)
    verbs = verbs.take(order[verbs.counts[order] != 0])  # a decomposition also lists unobserved verbs
    scores = _score_heads(model, slots, verbs.words, filler_id, filler_row, given_ids)
    best = _select_best(scores, is_allowed[verbs.words], top)

    note = model.describe_scores(slots) if len(verbs.words) else _describe_unobserved_filler(slots, filler_id)
    table = _build_head_table(resolver, verbs.take(best), scores[best], note)
    return append_percentiles(table, compute_percentiles(model, slots, verbs.words[best], scores[best]))


def rank_heads_by_weight(
    resolver: WordResolver, slot_source: SlotSource, word: str, role: str, is_allowed: np.ndarray, top: int | None
) -> Result:
    """Rank the verbs of a filler by its weight in their slots.

    Args:
        resolver: Resolves the word, and collects the notes.
        slot_source: The tensors that hold the weights.
        word: The filler.
        role: The role or link.
        is_allowed: Whether each word can be listed; bool, shape (n_words,).
        top: The maximum number of rows, or None for all.

    Returns:
        The columns word, score and count, best first.

    Raises:
        UnknownWordError: `word` is unknown.
        QueryError: The role is unknown or does not fit `word`.
    """
    slots = slot_source.get_slots(role)
    filler_id = _resolve_filler(resolver, slots, word)
    verbs = _find_verbs(slots, filler_id)
    best = _select_best(verbs.weights, is_allowed[verbs.words], top)
    note = slots.describe_weights() if len(verbs.words) else _describe_unobserved_filler(slots, filler_id)
    return _build_head_table(resolver, verbs.take(best), verbs.weights[best], note)


def _resolve_filler(resolver: WordResolver, slots: Slots, word: str) -> int:
    """Return the id of `word`, after checking that the role is a verb's and takes its part of speech."""
    role = slots.role
    if role.head_pos not in ("v", None):
        raise QueryError(f"`role` must be a role of a verb; got {role.name!r}. `sketch` lists a word's other links.")
    filler_id = resolver.require_word(word, role.filler_pos)
    if role.filler_pos is not None and not slots.vocabulary.has_pos(role.filler_pos)[filler_id]:
        label = slots.vocabulary.words[filler_id]
        raise QueryError(f"The role {role.name} takes {PARTS_OF_SPEECH[role.filler_pos]}s, not {label}.")
    return filler_id


def _find_verbs(slots: Slots, filler_id: int) -> Fillers:
    """Return the heads of a filler that are verbs. The head of a preposition can be any word."""
    heads = slots.find_heads(filler_id)
    return heads.take(slots.vocabulary.has_pos("v")[heads.words])


def _score_heads(
    model: FitModel, slots: Slots, head_ids: np.ndarray, filler_id: int, filler_row: int, given_ids: Mapping[str, int]
) -> np.ndarray:
    """Return the score of one filler in the slot of each of `head_ids`."""
    head_count = len(head_ids)
    if not head_count:
        return np.zeros(0)
    items = FitItems(
        slots=slots,
        head_ids=head_ids.astype(np.int64),
        filler_ids=np.full(head_count, filler_id),
        filler_rows=np.full(head_count, filler_row),
        given_ids={role: np.full(head_count, given_id) for role, given_id in given_ids.items()},
    )
    return model.compute_scores(items)


def _select_best(scores: np.ndarray, is_allowed: np.ndarray, top: int | None) -> np.ndarray:
    """Return the indices of the `top` highest scores that are allowed and not NaN."""
    candidates = np.flatnonzero(is_allowed & ~np.isnan(scores))
    return candidates[argsort_top_k(scores[candidates], top)]


def _build_head_table(resolver: WordResolver, verbs: Fillers, scores: np.ndarray, note: str) -> Result:
    """Build the table of `verbs` with their scores and the filler's count in each slot."""
    labels = [resolver.vocabulary.words[word_id] for word_id in verbs.words.tolist()]
    rows = zip(labels, scores.tolist(), verbs.counts.tolist(), strict=True)
    return Result(["word", "score", "count"], rows, [*resolver.notes, note])


def _describe_unobserved_filler(slots: Slots, filler_id: int) -> str:
    """Return the note for a word that fills the role of no verb."""
    label = slots.vocabulary.words[filler_id]
    return f"No verb in this memory has {label} as {slots.role.name}. `fit` scores it with any verb."
