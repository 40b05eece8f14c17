"""Learn relations from labelled pairs, by nearest centroid (Baroni and Lenci 2010, section 6.2.2) or by networks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.vocabulary import Vocabulary
from distmem.errors import QueryError, format_truncated_list
from distmem.tasks.pairs import Pair, normalize_sparse_rows
from distmem.tasks.relations.model import RelationModel, ResolvedPairs, resolve_pairs
from distmem.tasks.relations.network import FeatureExtractor, NetworkEnsemble, train_ensemble
from distmem.tasks.resolution.resolver import WordResolver

MIN_CLASS_SIZE = 2

# A link is a feature if it joins more than one in `_PAIRS_PER_OCCURRENCE` training pairs, or `_SUFFICIENT_OCCURRENCES`.
_PAIRS_PER_OCCURRENCE = 100
_SUFFICIENT_OCCURRENCES = 5

LabelledPair = tuple[str, str, str]


@dataclass(frozen=True, eq=False)
class RelationClassifier:
    """A trained classifier of word pairs.

    Attributes:
        model: The spaces and the tensor.
        classes: The labels, in alphabetical order.
        class_sizes: The number of usable training pairs in each class, of shape (class_count,).
        centroids: The mean link vector of each class, of shape (class_count, link_count).
        ensemble: The networks, or None for the method "centroid".
    """

    model: RelationModel
    classes: list[str]
    class_sizes: np.ndarray
    centroids: csr_array
    ensemble: NetworkEnsemble | None

    def classify_pairs(self, resolver: WordResolver, pairs: Sequence[Pair]) -> list[tuple[str | None, float | None]]:
        """Predict the most probable class of each pair.

        Args:
            resolver: The resolver of the query's words.
            pairs: The pairs as the user wrote them.

        Returns:
            Each pair's label and its probability; both are None for a pair with an unknown word.
        """
        predictions: list[tuple[str | None, float | None]] = [(None, None)] * len(pairs)
        known_pairs = resolve_pairs(resolver, self.model, pairs)
        if len(known_pairs.positions):
            matrix = self.compute_probabilities(known_pairs)
            for position, probabilities in zip(known_pairs.positions.tolist(), matrix, strict=True):
                predictions[position] = (self.classes[probabilities.argmax()], probabilities.max().item())
        return predictions

    def compute_probabilities(self, pairs: ResolvedPairs) -> np.ndarray:
        """Compute the probability of each class. By centroid, it is the class's share of the positive cosines.

        Args:
            pairs: At least one pair.

        Returns:
            A matrix of shape (pair_count, class_count) whose rows sum to 1.
        """
        if self.ensemble is not None:
            features = self.ensemble.extractor.compute_features(pairs)
            return self.ensemble.predict_probabilities(features.values)
        vectors = self.model.pair_space.compute_expanded_vectors(*pairs.word_ids)
        cosines = np.maximum(0, (vectors @ normalize_sparse_rows(self.centroids).T).toarray())
        cosines[~cosines.any(axis=1)] = self.class_sizes  # a pair without links gets the prior
        return cosines / cosines.sum(axis=1, keepdims=True)


def train_classifier(
    vocabulary: Vocabulary, model: RelationModel, examples: Sequence[LabelledPair]
) -> RelationClassifier:
    """Train a classifier on the labelled pairs whose words are known.

    Args:
        vocabulary: The memory's words.
        model: The method, the spaces and the tensor.
        examples: Two words and a label for each training pair.

    Returns:
        The classifier.

    Raises:
        QueryError: Fewer than two classes have `MIN_CLASS_SIZE` known pairs, or a network would read a sparse space.
    """
    resolver = WordResolver(vocabulary, suggestions=0)
    training_pairs = resolve_pairs(resolver, model, [example[:2] for example in examples])
    known_labels = [examples[position][2] for position in training_pairs.positions.tolist()]
    classes, labels = np.unique(known_labels, return_inverse=True)
    class_sizes = np.bincount(labels)
    size_by_class = dict(zip(classes.tolist(), class_sizes.tolist(), strict=True))
    _check_classes(size_by_class, sorted({label for _, _, label in examples}))

    ensemble = None
    if model.method == "centroid":
        vectors = model.pair_space.compute_expanded_vectors(*training_pairs.word_ids)
    else:
        vectors = model.pair_space.compute_direct_vectors(*training_pairs.word_ids)
        extractor = FeatureExtractor(vocabulary, model, _select_frequent_links(vectors))
        ensemble = train_ensemble(extractor, training_pairs, labels)
    averaging = csr_array((1 / class_sizes[labels], (labels, np.arange(len(labels)))))
    return RelationClassifier(model, classes.tolist(), class_sizes, averaging @ vectors, ensemble)


def _select_frequent_links(vectors: csr_array) -> np.ndarray:
    """Return the indices of the links that enough of the training pairs have."""
    min_occurrences = min(_SUFFICIENT_OCCURRENCES, 1 + vectors.shape[0] // _PAIRS_PER_OCCURRENCE)
    return np.flatnonzero((vectors > 0).sum(axis=0) >= min_occurrences)


def _check_classes(size_by_class: dict[str, int], all_classes: list[str]) -> None:
    """Raise `QueryError` unless two of `all_classes` have enough known pairs."""
    if len(all_classes) < 2:
        problem = f"are all of one class, {all_classes[0]!r}" if all_classes else "are none"
        raise QueryError(f"The labelled pairs {problem}. Give pairs of two classes or more.")
    if not size_by_class:
        raise QueryError("The memory knows none of the labelled pairs. Are the columns word, word and label?")
    if sum(size >= MIN_CLASS_SIZE for size in size_by_class.values()) < 2:
        sizes = format_truncated_list([f"{name} has {size_by_class.get(name, 0)}" for name in all_classes])
        raise QueryError(
            f"Too few labelled pairs: two classes need {MIN_CLASS_SIZE} or more that the memory knows, but {sizes}."
        )
