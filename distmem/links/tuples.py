"""Define the occurrences that a link scheme finds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from distmem.numeric.categorical import Categorical

Pairs: TypeAlias = tuple[np.ndarray, np.ndarray]  # the rows of the first and of the second tokens


class Tuples(NamedTuple):
    """Occurrences of <w1, link, w2>, as columns of shape (occurrences,).

    Attributes:
        w1: The first token's row in the parsed corpus.
        link: The link.
        w2: The second token's row in the parsed corpus.
    """

    w1: np.ndarray
    link: Categorical
    w2: np.ndarray

    @classmethod
    def from_pairs(cls, pairs: Mapping[str, Pairs]) -> Self:
        """Build the columns from each link's pairs of tokens.

        Args:
            pairs: The w1 and w2 rows of each link. There is at least one link.

        Returns:
            The occurrences of each link in turn.
        """
        w1, w2 = zip(*pairs.values(), strict=True)
        codes = np.repeat(np.arange(len(pairs)), [len(rows) for rows in w1])
        return cls(np.concatenate(w1), Categorical.from_codes(codes, list(pairs)), np.concatenate(w2))

    @classmethod
    def concatenate(cls, parts: Sequence["Tuples"]) -> Self:
        """Join occurrences end to end.

        Args:
            parts: One or more sets of occurrences in the same shard.

        Returns:
            All the occurrences, in order.
        """
        w1, link, w2 = zip(*parts, strict=True)
        return cls(np.concatenate(w1), Categorical.concatenate(link), np.concatenate(w2))

    def take(self, rows: np.ndarray) -> "Tuples":
        """Select some of the occurrences.

        Args:
            rows: Integer indices, or a boolean mask of shape (occurrences,).

        Returns:
            The selected occurrences.
        """
        return Tuples(self.w1[rows], self.link.take(rows), self.w2[rows])
