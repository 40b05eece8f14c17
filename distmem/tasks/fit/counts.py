"""Score thematic fit without vectors: by the tuple's smoothed count, or by the filler's frequency alone."""

import numpy as np

from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tensor.tensor import Tensor

_PSEUDOCOUNT = 0.5
# From this many pairs that share their first word, reading all its cells is faster than searching for each pair.
_MIN_PAIRS_FOR_SCAN = 32


def score_pmi(model: FitModel, items: FitItems) -> np.ndarray:
    """Compute the smoothed PMI of filler and slot, plus that of the filler with each given argument.

    Args:
        model: The tensors.
        items: The items.

    Returns:
        The scores, with NaN for an empty slot; shape (n_items,).
    """
    return _mask_empty_slots(items, _add_given_pmi(model, items, compute_slot_pmi(items)))


def score_probability(model: FitModel, items: FitItems) -> np.ndarray:
    """Compute ln P(filler | slot), plus the filler's PMI with each given argument.

    The probability is smoothed with one count, distributed as the role's fillers are over all heads.

    Args:
        model: The tensors.
        items: The items.

    Returns:
        The scores, with NaN for an empty slot; shape (n_items,).
    """
    counts = items.slots.counts
    observed = counts.get_counts(items.filler_ids, items.head_ids)
    probabilities = (observed + _estimate_filler_priors(items)) / (counts.head_totals[items.head_ids] + 1)
    return _mask_empty_slots(items, _add_given_pmi(model, items, np.log(probabilities)))


def score_frequency(model: FitModel, items: FitItems) -> np.ndarray:
    """Compute the baseline: the natural logarithm of the filler's corpus frequency.

    Args:
        model: The vocabulary.
        items: The items.

    Returns:
        The scores; shape (n_items,).
    """
    return np.log(model.vocabulary.frequency[items.filler_ids])


def compute_smoothed_pmi(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Compute ln((observed + 0.5) / (expected + 0.5)), which is near 0 where the corpus has no evidence.

    Args:
        observed: The co-occurrence counts; shape (n,).
        expected: The counts expected under independence; shape (n,).

    Returns:
        The pointwise mutual information (Church and Hanks 1990); shape (n,).
    """
    return np.log((observed + _PSEUDOCOUNT) / (expected + _PSEUDOCOUNT))


def compute_slot_pmi(items: FitItems) -> np.ndarray:
    """Compute the smoothed PMI of each filler with its head, within their role.

    Args:
        items: The items.

    Returns:
        The PMI of each item, which is 0 for an empty slot; shape (n_items,).
    """
    counts = items.slots.counts
    observed = counts.get_counts(items.filler_ids, items.head_ids)
    expected = counts.head_totals[items.head_ids] * _estimate_filler_priors(items)
    return compute_smoothed_pmi(observed, expected)


def compute_any_link_pmi(
    tensor: Tensor, first_ids: np.ndarray, second_ids: np.ndarray, held_out_count: int = 0
) -> np.ndarray:
    """Compute the smoothed PMI of pairs of words over all links, in both directions.

    Args:
        tensor: The counts. Its weighting is ignored.
        first_ids: The first word of each pair; int, shape (n,).
        second_ids: The second word of each pair; int, shape (n,).
        held_out_count: The number of co-occurrences to subtract from each pair.

    Returns:
        The PMI of each pair; shape (n,).
    """
    totals = tensor.cells.w1_marginal + tensor.cells.w2_marginal
    if len(first_ids) >= _MIN_PAIRS_FOR_SCAN and (first_ids == first_ids[0]).all():
        cells = tensor.unweighted.select_cells(int(first_ids[0]), None, None)
        observed = np.bincount(cells.w2, cells.weights, len(totals))[second_ids]
    else:
        observed = tensor.unweighted.get_pair_weights(first_ids, second_ids).sum(axis=1)
    expected = totals[first_ids] / totals.sum() * totals[second_ids]
    return compute_smoothed_pmi(np.maximum(observed - held_out_count, 0), expected)


def _estimate_filler_priors(items: FitItems) -> np.ndarray:
    """Return the smoothed P(filler | role) of each item, over all heads."""
    totals = items.slots.counts.filler_totals
    return (totals[items.filler_ids] + _PSEUDOCOUNT) / (totals.sum() + _PSEUDOCOUNT * len(totals))


def _add_given_pmi(model: FitModel, items: FitItems, scores: np.ndarray) -> np.ndarray:
    """Add each given argument's PMI with the filler to `scores` in place, as in naive Bayes, and return them."""
    for given_ids in items.given_ids.values():
        is_given = given_ids >= 0
        scores[is_given] += compute_any_link_pmi(model.slot_source.dep, given_ids[is_given], items.filler_ids[is_given])
    return scores


def _mask_empty_slots(items: FitItems, scores: np.ndarray) -> np.ndarray:
    """Return `scores` with NaN for the items whose slot has no filler."""
    return np.where(items.slots.counts.head_totals[items.head_ids] > 0, scores, np.nan)
