"""Rank a score among those that its slot gives to a fixed sample of the words that fill its role of any head."""

import numpy as np

from distmem.numeric.arrays import group_indices
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.scoring import FitScores
from distmem.tasks.fit.slots import Slots

SAMPLE_SIZE = 500

_HEAD_BATCH_SIZE = 1024
# The fraction of a slot's range of scores within which two are tied. It exceeds the rounding error of float32, which
# depends on the batch, so a sampled word always ties with itself.
_TIE_TOLERANCE = 1e-5


def compute_item_percentiles(model: FitModel, scores: FitScores) -> np.ndarray:
    """Compute the percentiles of items in any roles.

    Args:
        model: The model that scored the items.
        scores: The items.

    Returns:
        The percentiles, as `compute_percentiles` defines them; shape (n_items,).
    """
    percentiles = np.full(len(scores.values), np.nan)
    for slots, indices in scores.role_groups:
        percentiles[indices] = compute_percentiles(model, slots, scores.head_ids[indices], scores.values[indices])
    return percentiles


def compute_percentiles(model: FitModel, slots: Slots, head_ids: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Compute the percentage of the role's sample that each slot scores below a score. A tie counts as half.

    The sample is scored without given arguments.

    Args:
        model: The model that gave `scores`.
        slots: The role.
        head_ids: The head of each score's slot; int, shape (n,). It is ignored where the score is NaN.
        scores: The scores, with or without given arguments; shape (n,).

    Returns:
        The percentiles, from 0 to 100, with NaN where the score is NaN or the slot cannot score the sample;
        shape (n,).
    """
    percentiles = np.full(len(scores), np.nan)
    scored_indices = np.flatnonzero(~np.isnan(scores))
    sample_ids = sample_fillers(model, slots)
    if not len(sample_ids):
        return percentiles
    groups = [scored_indices[group] for group in group_indices(head_ids[scored_indices])]
    for start in range(0, len(groups), _HEAD_BATCH_SIZE):
        batch = groups[start : start + _HEAD_BATCH_SIZE]
        batch_head_ids = head_ids[[indices[0] for indices in batch]]
        sample_scores = np.sort(_score_sample(model, slots, batch_head_ids, sample_ids))
        for indices, sorted_scores in zip(batch, sample_scores, strict=True):
            if not np.isnan(sorted_scores[-1]):
                percentiles[indices] = _rank_scores(scores[indices], sorted_scores)
    return percentiles


def compute_sample_medians(model: FitModel, slots: Slots, head_ids: np.ndarray) -> np.ndarray:
    """Compute the median of the scores that each slot gives to the role's sample, without given arguments.

    Args:
        model: The method and the parts of the memory that it reads.
        slots: The role.
        head_ids: The heads of the slots; int, shape (n,).

    Returns:
        The medians, with NaN where the slot cannot score the sample; shape (n,).
    """
    sample_ids = sample_fillers(model, slots)
    if not len(sample_ids):
        return np.full(len(head_ids), np.nan)
    distinct_heads, inverse = np.unique(head_ids, return_inverse=True)
    batches = np.array_split(distinct_heads, 1 + len(distinct_heads) // _HEAD_BATCH_SIZE)
    medians = [np.median(_score_sample(model, slots, batch, sample_ids), axis=1) for batch in batches]
    return np.concatenate(medians)[inverse]


def sample_fillers(model: FitModel, slots: Slots) -> np.ndarray:
    """Draw a systematic sample of the words that fill a role of any head.

    The words are sorted by their number of distinct heads and split into `SAMPLE_SIZE` equal strata, and the middle
    word of each is taken. A role with fewer words is taken whole.

    Args:
        model: The model that will score the sample. Words that lack a vector in its space are not drawn.
        slots: The role.

    Returns:
        The sorted word ids; int64, shape (n,) with n <= `SAMPLE_SIZE`.
    """
    word_ids = slots.counts.fillers_by_head_count
    sample_ids = _select_midpoints(word_ids)
    # Looking up every word's vector would add a tenth to a one-shot query, and the built-in spaces lack almost none.
    if model.space is not None and (model.find_rows(sample_ids) < 0).any():
        sample_ids = _select_midpoints(word_ids[model.find_rows(word_ids) >= 0])
    return np.sort(sample_ids)


def _select_midpoints(word_ids: np.ndarray) -> np.ndarray:
    """Return the middle word of each of `SAMPLE_SIZE` equal strata of `word_ids`, or all if there are no more."""
    if len(word_ids) <= SAMPLE_SIZE:
        return word_ids
    midpoints = (np.arange(SAMPLE_SIZE) + 0.5) * len(word_ids) / SAMPLE_SIZE
    return word_ids[midpoints.astype(int)]


def _score_sample(model: FitModel, slots: Slots, head_ids: np.ndarray, sample_ids: np.ndarray) -> np.ndarray:
    """Return the score of every sampled word in the slot of every head, with shape (n_heads, n_words)."""
    # Items that cross all heads with all fillers let the methods use matrix products.
    items = FitItems(
        slots=slots,
        head_ids=np.tile(head_ids.astype(np.int64), len(sample_ids)),
        filler_ids=np.repeat(sample_ids, len(head_ids)),
        filler_rows=np.repeat(model.find_rows(sample_ids), len(head_ids)),
        given_ids={},
    )
    return model.compute_scores(items).reshape(len(sample_ids), len(head_ids)).T


def _rank_scores(scores: np.ndarray, sorted_scores: np.ndarray) -> np.ndarray:
    """Return the mid-rank of each of `scores` in `sorted_scores`, as a percentage."""
    tolerance = _TIE_TOLERANCE * (sorted_scores[-1] - sorted_scores[0])
    lower_counts = sorted_scores.searchsorted(scores - tolerance, "left")
    lower_or_tied_counts = sorted_scores.searchsorted(scores + tolerance, "right")
    return 50 * (lower_counts + lower_or_tied_counts) / len(sorted_scores)
