"""Measure how far a word is from everything that fills a slot.

A zero count is weak evidence, since most plausible tuples are unobserved too, and the lowest fit goes to words that
prefer another role, such as people as patients. Here the evidence is pooled over a class of words, as in Resnik (1996):
a word is anomalous if its nearest neighbours also avoid the slot, and the same slot of similar heads.
"""

import numpy as np

from distmem.numeric.arrays import argsort_top_k
from distmem.spaces.space import Space
from distmem.tasks.fit.slots import Slots

_MAX_CLASS_WORDS = 8000
_CLASS_SIZE = 50
_MIN_CLASS_COUNT = 10
_MAX_HEADS = 3000
_SIMILAR_HEAD_COUNT = 10
_SIMILAR_HEAD_WEIGHT = 0.5
_SMOOTHING = 0.02


class ClassAssociation:
    """The association of the slots of one role with the classes of words.

    Args:
        slots: The role.
        space: The vectors that define the classes.
        is_member: Whether each word can be in a class; bool, shape (n_words,).
    """

    def __init__(self, slots: Slots, space: Space, is_member: np.ndarray) -> None:
        self._counts = slots.counts
        self._space = space
        self._map_rows = space.get_row_mapper(slots.vocabulary.words)
        self._member_ids = self._select_frequent(slots.vocabulary.frequency * is_member, _MAX_CLASS_WORDS)
        self._head_ids = self._select_frequent(self._counts.head_totals, _MAX_HEADS)
        self._baseline = np.sqrt(slots.vocabulary.frequency[self._member_ids])
        self._classes: dict[int, np.ndarray] = {}

    def compute_associations(self, head_id: int, word_ids: np.ndarray) -> np.ndarray:
        """Compare the share of the slot that each word's class fills with the share that its frequency predicts.

        Args:
            head_id: The head of the slot.
            word_ids: The words; int, shape (n,).

        Returns:
            The natural logarithm of the ratio, with NaN for a word without a vector; shape (n,).
        """
        has_vector = self._map_rows(word_ids) >= 0
        associations = np.full(len(word_ids), np.nan)
        if len(self._member_ids) and has_vector.any():
            classes = self._find_classes(word_ids[has_vector].tolist())
            observed = self._estimate_filler_shares(head_id)[classes].sum(axis=1)
            expected = self._baseline[classes].sum(axis=1) / self._baseline.sum()
            associations[has_vector] = np.log(observed / expected + _SMOOTHING)
        return associations

    def _find_classes(self, word_ids: list[int]) -> np.ndarray:
        """Return each word's nearest members, as indices of `_member_ids`; shape (n, class size). They are cached."""
        if new_ids := [word_id for word_id in word_ids if word_id not in self._classes]:
            cosines = self._space.compute_cosines(self._map_rows(np.array(new_ids)), self._map_rows(self._member_ids))
            size = _limit_class_size(_CLASS_SIZE, len(self._member_ids))
            classes = np.argpartition(-cosines, size - 1, axis=1)[:, :size].copy()
            self._classes.update(zip(new_ids, classes, strict=True))
        return np.array([self._classes[word_id] for word_id in word_ids])

    def _estimate_filler_shares(self, head_id: int) -> np.ndarray:
        """Return each member's share of the slot, smoothed with the slots of similar heads."""
        shares = self._compute_shares(np.array([head_id]))
        head_rows = self._map_rows(np.array([head_id]))
        if head_rows[0] < 0 or not len(self._head_ids):
            return shares
        cosines = self._space.compute_cosines(head_rows, self._map_rows(self._head_ids))[0]
        similar_ids = self._head_ids[argsort_top_k(cosines, _limit_class_size(_SIMILAR_HEAD_COUNT, len(cosines)))]
        return (1 - _SIMILAR_HEAD_WEIGHT) * shares + _SIMILAR_HEAD_WEIGHT * self._compute_shares(similar_ids)

    def _compute_shares(self, head_ids: np.ndarray) -> np.ndarray:
        """Return each member's mean share of the heads' slots. Square roots keep one idiom from dominating."""
        weights = np.sqrt(self._counts.by_head[head_ids].toarray()[:, self._member_ids])
        return (weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)).mean(axis=0)

    def _select_frequent(self, counts: np.ndarray, top: int) -> np.ndarray:
        """Return the `top` words of the highest positive `counts`, less those without a vector."""
        word_ids = argsort_top_k(counts, top)
        return word_ids[(counts[word_ids] > 0) & (self._map_rows(word_ids) >= 0)]


def _limit_class_size(size: int, word_count: int) -> int:
    """Return `size`, or less if `word_count` is too small for `_MIN_CLASS_COUNT` such classes."""
    return min(size, 1 + word_count // _MIN_CLASS_COUNT)
