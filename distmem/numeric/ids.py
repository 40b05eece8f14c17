"""Find the distinct values of an array of ids."""

import numpy as np


def factorize_ids(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the distinct ids and the index of each id among them, as `np.unique` does, but in linear time.

    Args:
        ids: Indices into an array, of shape (n,), with -1 for a missing one.

    Returns:
        The distinct ids in ascending order, and the indices into them that reconstruct `ids`.
    """
    if len(ids) <= ids.max(initial=0):  # sorting a few ids is faster than scanning their range
        return np.unique(ids, return_inverse=True)
    shifted_ids = ids + 1
    is_present = np.bincount(shifted_ids) > 0
    return np.flatnonzero(is_present) - 1, (np.cumsum(is_present) - 1)[shifted_ids]
