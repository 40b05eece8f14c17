"""Update a slot's fillers with the expectations of the event's other arguments (Lenci 2011)."""

from collections.abc import Mapping

import numpy as np

from distmem.numeric.arrays import sum_by_key
from distmem.tasks.fit.slots import Slots, SlotSource


def compose_expectations(
    slot_source: SlotSource, slots: Slots, head_id: int, given_ids: Mapping[str, int], *, multiply: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Combine the weights of a slot's fillers with those of each given argument's co-arguments.

    Args:
        slot_source: The tensors that hold the co-arguments.
        slots: The role.
        head_id: The head of the slot.
        given_ids: The event's other arguments, by role.
        multiply: Whether to multiply the weights, which keeps only the shared words, rather than add them.

    Returns:
        The sorted word ids and their weights; both have shape (n_fillers,).
    """
    word_ids, weights, _ = slots.find_fillers(head_id)
    for given_role, given_id in given_ids.items():
        coarguments = slot_source.get_coargument_slots(slots.role, given_role).find_fillers(given_id)
        if multiply:
            word_ids, filler_indices, coargument_indices = np.intersect1d(
                word_ids, coarguments.words, assume_unique=True, return_indices=True
            )
            weights = weights[filler_indices] * coarguments.weights[coargument_indices]
        else:
            all_weights = np.append(weights, coarguments.weights)
            word_ids, weights = sum_by_key(np.append(word_ids, coarguments.words), all_weights)
    return word_ids, weights
