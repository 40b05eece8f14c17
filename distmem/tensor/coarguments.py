"""Model co-arguments: which nouns fill two roles of the same verb token, whatever the verb.

The lift of two nouns is their joint probability in the two roles over the product of their own. Few pairs are ever
observed, so it is estimated from the nouns' vectors. With the canonical variates u and v of the two roles and their
correlations ρ, lift − 1 = Σ ρ u v (Lancaster 1958). It is directed: exchanging the roles gives other variates.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import argsort_top_k
from distmem.numeric.canonical import compute_canonical_variates
from distmem.numeric.dense import use_serial_blas
from distmem.runtime.resources import map_in_threads
from distmem.spaces.space import Space

LINKS = ("A0", "A1", "A2", "AM-MNR", "AM-LOC", "AM-TMP")
LINK_PAIRS = tuple(combinations(LINKS, 2))

MAX_NOUNS = 15_000
MAX_RANK = 200
RIDGE = 0.3  # as a multiple of the mean square of a unit vector's components
_PAIR_BATCH_SIZE = 4096


@dataclass(frozen=True, eq=False, repr=False)
class CoargumentLift:
    """The canonical variates of each of `LINK_PAIRS`, as float32. Field names are stored names.

    Attributes:
        means: The mean vector of each side; shape (n_link_pairs, 2, n_features).
        projections: The map from a centred vector to each side's variates; shape (n_link_pairs, 2, n_features, rank).
        correlations: The canonical correlations, which are 0 for roles that never co-occur; shape (n_link_pairs, rank).
    """

    means: np.ndarray
    projections: np.ndarray
    correlations: np.ndarray

    @classmethod
    def from_counts(cls, counts: Sequence[csr_array], spaces: Sequence[Space], words: Sequence[str]) -> Self:
        """Fit the model to the square roots of the counts of the `MAX_NOUNS` most frequent co-arguments.

        Args:
            counts: For each of `LINK_PAIRS`, the counts of its first role's fillers by its second's;
                shape (n_words, n_words).
            spaces: The dense spaces that give a word's features.
            words: The labels of the word ids.

        Returns:
            The model.
        """
        totals = sum((matrix.sum(axis=0) + matrix.sum(axis=1) for matrix in counts), np.zeros(len(words)))
        noun_ids = argsort_top_k(totals, MAX_NOUNS)
        noun_ids = noun_ids[totals[noun_ids] > 0]
        features = build_features(spaces, words, noun_ids)
        has_features = features.any(axis=1)
        noun_ids = noun_ids[has_features]
        features = features[has_features]

        feature_count = features.shape[1]
        rank = min(MAX_RANK, feature_count)

        def fit_link_pair(matrix: csr_array) -> tuple[np.ndarray, ...]:
            weights = matrix[noun_ids][:, noun_ids].sqrt()
            return compute_canonical_variates(weights, features, rank, RIDGE / feature_count)

        with use_serial_blas():  # so that the result does not depend on the number of cores
            variates = map_in_threads(fit_link_pair, counts)
        return cls(*map(np.stack, zip(*variates, strict=True)))

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Convert the model for the cache.

        Returns:
            The constructor's arguments, by name.
        """
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def estimate_excess_lift(
        self,
        spaces: Sequence[Space],
        words: Sequence[str],
        links: tuple[str, str],
        word_ids: tuple[np.ndarray, np.ndarray],
    ) -> np.ndarray:
        """Estimate lift − 1 for pairs of nouns.

        Args:
            spaces: The spaces that the model was fitted with.
            words: The labels of the word ids.
            links: Two different members of `LINKS`, in any order.
            word_ids: The nouns in each of those roles; int, shape (n,).

        Returns:
            The estimates, with 0 for independent nouns or if either has no vector; shape (n,). They are linear in
            the features, so they can be less than −1.
        """
        if links not in LINK_PAIRS:
            return self.estimate_excess_lift(spaces, words, (links[1], links[0]), (word_ids[1], word_ids[0]))
        pair = LINK_PAIRS.index(links)
        first_ids, first_inverse = np.unique(word_ids[0], return_inverse=True)
        second_ids, second_inverse = np.unique(word_ids[1], return_inverse=True)
        first = self._project_features(pair, 0, build_features(spaces, words, first_ids)) * self.correlations[pair]
        second = self._project_features(pair, 1, build_features(spaces, words, second_ids))

        estimates = np.zeros(len(first_inverse))
        for start in range(0, len(estimates), _PAIR_BATCH_SIZE):
            batch = slice(start, start + _PAIR_BATCH_SIZE)
            estimates[batch] = np.vecdot(first[first_inverse[batch]], second[second_inverse[batch]])
        return estimates

    def _project_features(self, pair: int, side: int, features: np.ndarray) -> np.ndarray:
        """Return the variates of one side of a pair of links, with zeros for a word without features."""
        variates = (features - self.means[pair, side]) @ self.projections[pair, side]
        return variates * features.any(axis=1, keepdims=True)


def build_features(spaces: Sequence[Space], words: Sequence[str], word_ids: np.ndarray) -> np.ndarray:
    """Concatenate the unit vectors that words have in several spaces.

    Args:
        spaces: Dense spaces.
        words: The labels of the word ids.
        word_ids: The words; int, shape (n,).

    Returns:
        Rows of unit length, or of zeros for a word that some space lacks; float32, shape (n, n_features).
    """
    rows_by_space = [space.get_row_mapper(words)(word_ids) for space in spaces]
    parts = [
        space.matrix[rows] * space.inverse_norms[rows, None] for space, rows in zip(spaces, rows_by_space, strict=True)
    ]
    features = (np.hstack(parts) / np.sqrt(len(spaces))).astype(np.float32)
    features[np.min(rows_by_space, axis=0) < 0] = 0
    return features
