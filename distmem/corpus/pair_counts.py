"""Count pairs of strings in each shard, and sum the counts over the corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from distmem.numeric.arrays import KeyedSums
from distmem.numeric.categorical import Categorical, LabelEncoder

_CODE_BITS = 32  # a pair's int64 key holds its first code above its second
_CODE_MASK = (1 << _CODE_BITS) - 1


class PairCounts(NamedTuple):
    """The pairs of strings in one shard, as columns of shape (pairs,).

    Attributes:
        first: The first string.
        second: The second string.
        counts: The number of occurrences.
    """

    first: Categorical
    second: Categorical
    counts: np.ndarray


def count_pairs(
    first_codes: np.ndarray, first_labels: Sequence[str], second_codes: np.ndarray, second_labels: Sequence[str]
) -> PairCounts:
    """Count the distinct pairs of codes in two columns.

    Args:
        first_codes: Indices into `first_labels`, shape (rows,).
        first_labels: The strings of the first column.
        second_codes: Indices into `second_labels`, shape (rows,).
        second_labels: The strings of the second column.

    Returns:
        Each pair's strings and count.
    """
    keys, counts = np.unique(_encode_pairs(first_codes, second_codes), return_counts=True)
    first, second = _decode_pairs(keys)
    return PairCounts(
        Categorical.from_codes(first, first_labels), Categorical.from_codes(second, second_labels), counts
    )


class PairCountAccumulator:
    """The running totals of pairs of strings.

    Attributes:
        first_labels: The code of each first string, in order of appearance.
        second_labels: The code of each second string, in order of appearance.
    """

    def __init__(self) -> None:
        self.first_labels = LabelEncoder[str]()
        self.second_labels = LabelEncoder[str]()
        self._sums = KeyedSums()

    def add_counts(self, pairs: PairCounts) -> None:
        """Add one shard's counts.

        Args:
            pairs: The result of `count_pairs`.
        """
        first_codes = self.first_labels.encode_all(pairs.first.labels)[pairs.first.codes]
        second_codes = self.second_labels.encode_all(pairs.second.labels)[pairs.second.codes]
        self._sums.add(_encode_pairs(first_codes, second_codes), pairs.counts)

    def compute_totals(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Sum the counts that were added.

        Returns:
            The first code, the second code and the total of each distinct pair, each of shape (pairs,).
        """
        keys, totals = self._sums.compute_totals()
        return *_decode_pairs(keys), totals


def _encode_pairs(first_codes: np.ndarray, second_codes: np.ndarray) -> np.ndarray:
    """Return the int64 key of each pair of codes."""
    return first_codes.astype(np.int64, copy=False) << _CODE_BITS | second_codes


def _decode_pairs(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the two codes of each key."""
    return keys >> _CODE_BITS, keys & _CODE_MASK
