"""Score thematic fit by the published methods, which compare a word's vector with those of the slot's fillers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.numeric.arrays import argsort_top_k, group_indices
from distmem.numeric.cosine import Matrix
from distmem.numeric.ids import factorize_ids
from distmem.spaces.space import Space
from distmem.tasks.fit.expectations import compose_expectations
from distmem.tasks.fit.model import FitItems, FitModel
from distmem.tasks.fit.slots import Slots

_MAX_CLUSTERS = 10
_MIN_PARTITIONS = 3  # a second difference needs three values
_MIN_SCATTER = 1e-12  # avoids division by zero for identical vectors
_MAX_APSYN_FEATURES = 2000


class TypicalFillers(NamedTuple):
    """The fillers that represent a slot, by descending weight. Every array has shape (n_fillers,).

    Attributes:
        word_ids: Their word ids.
        rows: Their rows in the model's space.
        weights: Their weights, all positive.
    """

    word_ids: np.ndarray
    rows: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class FillerComparison:
    """A method that selects a slot's typical fillers and compares each candidate with them.

    Attributes:
        compare: A function of the space, the candidates and the fillers, which returns the scores.
        max_fillers: The number of fillers of highest weight to select, or None for all.
        multiply: Whether a given argument's expectations multiply the weights rather than add to them.
        encode: A function of the space and some of its rows, which returns the candidates that `compare` takes. It
            runs once for all slots. None passes the row indices themselves.
    """

    compare: Callable[[Space, Matrix, TypicalFillers], np.ndarray]
    max_fillers: int | None
    multiply: bool = False
    encode: Callable[[Space, np.ndarray], Matrix] | None = None

    def score_items(self, model: FitModel, items: FitItems) -> np.ndarray:
        """Score items, selecting the fillers once for each distinct head and given arguments.

        Args:
            model: A model that has `space`.
            items: The items.

        Returns:
            The scores, with NaN for a slot that has no typical filler; shape (n_items,).
        """
        assert model.space is not None
        scores = np.full(len(items.head_ids), np.nan)
        rows, inverse = factorize_ids(items.filler_rows)
        candidates = rows if self.encode is None else self.encode(model.space, rows)
        for indices in group_indices(items.head_ids, *items.given_ids.values()):
            first = indices[0]
            fillers = self.select_fillers(model, items.slots, items.head_ids[first], items.get_given_words(first))
            if len(fillers.rows):
                scores[indices] = self.compare(model.space, candidates[inverse[indices]], fillers)
        return scores

    def select_fillers(
        self, model: FitModel, slots: Slots, head_id: int, given_ids: Mapping[str, int]
    ) -> TypicalFillers:
        """Select the typical fillers of one slot.

        Args:
            model: A model that has `space`.
            slots: The role.
            head_id: The head of the slot.
            given_ids: The event's other arguments, by role.

        Returns:
            Those of the `max_fillers` best fillers that have a positive weight and a vector.
        """
        word_ids, weights = compose_expectations(model.slot_source, slots, head_id, given_ids, multiply=self.multiply)
        best = argsort_top_k(weights, self.max_fillers)
        rows = model.find_rows(word_ids[best])
        is_kept = (rows >= 0) & (weights[best] > 0)
        return TypicalFillers(word_ids[best[is_kept]], rows[is_kept], weights[best[is_kept]])


def compute_prototype(space: Space, fillers: TypicalFillers) -> np.ndarray:
    """Sum the unit vectors of a slot's typical fillers.

    Args:
        space: The vectors.
        fillers: The typical fillers. Their weights are ignored.

    Returns:
        The prototype; shape (n_columns,).
    """
    return space.sum_unit_rows(fillers.rows, np.ones(len(fillers.rows)))


def compare_with_prototype(space: Space, rows: np.ndarray, fillers: TypicalFillers) -> np.ndarray:
    """Compute each candidate's cosine with the prototype (Baroni and Lenci 2010).

    Args:
        space: The vectors.
        rows: The candidates; int, shape (n,).
        fillers: The typical fillers.

    Returns:
        The cosines; shape (n,).
    """
    prototype = compute_prototype(space, fillers)
    return space.project_rows(rows, prototype) / np.linalg.norm(prototype)


def compare_with_exemplars(space: Space, rows: np.ndarray, fillers: TypicalFillers) -> np.ndarray:
    """Compute each candidate's weighted mean cosine with the fillers (Erk, Padó and Padó 2010).

    Args:
        space: The vectors.
        rows: The candidates; int, shape (n,).
        fillers: The typical fillers.

    Returns:
        The mean cosines; shape (n,).
    """
    mean_vector = space.sum_unit_rows(fillers.rows, fillers.weights / fillers.weights.sum())
    return space.project_rows(rows, mean_vector)


def compare_with_clusters(space: Space, rows: np.ndarray, fillers: TypicalFillers) -> np.ndarray:
    """Compute each candidate's best cosine with a filler cluster's prototype (Greenberg, Sayeed and Demberg 2015).

    Args:
        space: The vectors.
        rows: The candidates; int, shape (n,).
        fillers: The typical fillers.

    Returns:
        The highest cosines; shape (n,).
    """
    cosines = space.compute_cosines(np.append(fillers.rows, rows), fillers.rows)
    filler_cosines, candidate_cosines = np.split(cosines, [len(fillers.rows)])
    membership = _encode_one_hot(_cluster_vectors(filler_cosines))
    prototype_norms = np.sqrt(_compute_squared_sum_norms(membership, filler_cosines))
    return (candidate_cosines @ membership / prototype_norms).max(axis=1)


def compare_by_apsyn(space: Space, ranks: csr_array, fillers: TypicalFillers) -> np.ndarray:
    """Sum 1 / mean rank over the top features that each candidate shares with the prototype (Santus et al. 2017).

    Args:
        space: The vectors.
        ranks: The candidates, as `rank_features` encodes them; shape (n, n_columns).
        fillers: The typical fillers. The prototype is the sum of their unnormalized vectors.

    Returns:
        The APSyn scores; shape (n,).
    """
    prototype = csr_array(np.ones((1, len(fillers.rows)))) @ csr_array(space.matrix[fillers.rows])
    prototype_ranks = _rank_top_features(prototype.sorted_indices()).toarray()[0, ranks.indices]
    summands = np.where(prototype_ranks > 0, 2 / (ranks.data + prototype_ranks), 0)
    return csr_array((summands, ranks.indices, ranks.indptr), ranks.shape).sum(axis=1)


def rank_features(space: Space, rows: np.ndarray) -> csr_array:
    """Rank the top features of some words, for `compare_by_apsyn`.

    Args:
        space: The vectors.
        rows: The words; int, shape (n,).

    Returns:
        The ranks from 1 of each word's largest positive values; int16, shape (n, n_columns).
    """
    return _rank_top_features(csr_array(space.matrix[rows]))


def _cluster_vectors(cosines: np.ndarray) -> np.ndarray:
    """Return average-linkage cluster labels, at the lowest second difference of the variance ratio criterion."""
    from scipy.cluster.hierarchy import cut_tree, linkage  # defers scipy.cluster

    vector_count = len(cosines)
    partition_count = min(_MAX_CLUSTERS + 1, vector_count - 1)
    if partition_count < _MIN_PARTITIONS:
        return np.zeros(vector_count, int)
    distances = np.maximum(0, 1 - cosines[np.triu_indices(vector_count, 1)])
    cluster_counts = np.arange(1, partition_count + 1)
    partitions = cut_tree(linkage(distances, "average"), cluster_counts).T

    within_scatter = np.array([_compute_within_scatter(_encode_one_hot(labels), cosines) for labels in partitions])
    between_variance = (within_scatter[0] - within_scatter) / np.maximum(cluster_counts - 1, 1)
    within_variance = np.maximum(within_scatter, _MIN_SCATTER) / (vector_count - cluster_counts)
    return partitions[1 + np.argmin(np.diff(between_variance / within_variance, 2))]


def _compute_within_scatter(membership: np.ndarray, cosines: np.ndarray) -> float:
    """Return the sum of the squared distances of unit vectors from their clusters' means, given their cosines."""
    return len(cosines) - (_compute_squared_sum_norms(membership, cosines) / membership.sum(axis=0)).sum()


def _compute_squared_sum_norms(membership: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Return the squared norm of the sum of each cluster's unit vectors, given their cosines."""
    return np.vecdot(membership.T @ cosines, membership.T)


def _encode_one_hot(labels: np.ndarray) -> np.ndarray:
    """Return the membership matrix of cluster labels, with shape (n_vectors, n_clusters)."""
    return np.eye(labels.max() + 1)[labels]


def _rank_top_features(matrix: csr_array) -> csr_array:
    """Replace the largest positive values of each row with their ranks from 1, and drop the others."""
    ranks = np.zeros(matrix.nnz, np.int16)
    for start, end in pairwise(matrix.indptr.tolist()):
        best = start + argsort_top_k(matrix.data[start:end], _MAX_APSYN_FEATURES)
        best = best[matrix.data[best] > 0]
        ranks[best] = np.arange(1, len(best) + 1)
    entries = np.flatnonzero(ranks)
    return csr_array((ranks[entries], matrix.indices[entries], np.searchsorted(entries, matrix.indptr)), matrix.shape)


PROTOTYPE = FillerComparison(compare_with_prototype, max_fillers=20)
PRODUCT = FillerComparison(compare_with_prototype, max_fillers=20, multiply=True)
CLUSTERS = FillerComparison(compare_with_clusters, max_fillers=20)
EXEMPLARS = FillerComparison(compare_with_exemplars, max_fillers=None)
APSYN = FillerComparison(compare_by_apsyn, max_fillers=30, encode=rank_features)
