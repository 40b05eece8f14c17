"""Count the observations that a score of thematic fit rests on."""

import numpy as np

from distmem.tasks.fit.scoring import FitScores


def count_evidence(scores: FitScores) -> tuple[np.ndarray, np.ndarray]:
    """Count how often each item's slot was filled, and how often by the item's filler.

    Args:
        scores: The items.

    Returns:
        The slot counts and the tuple counts, with -1 if a word is unknown or the tensor has no counts; both int64,
        with shape (n_items,).
    """
    slot_counts = np.full(len(scores.values), -1)
    tuple_counts = np.full(len(scores.values), -1)
    for slots, indices in scores.role_groups:
        if not slots.source.tensor.has_counts:
            continue
        with_head = indices[scores.head_ids[indices] >= 0]
        slot_counts[with_head] = slots.counts.head_totals[scores.head_ids[with_head]]
        with_both = with_head[scores.filler_ids[with_head] >= 0]
        tuple_counts[with_both] = slots.counts.get_counts(scores.filler_ids[with_both], scores.head_ids[with_both])
    return slot_counts, tuple_counts
