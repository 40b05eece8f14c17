"""Classify pairs with an ensemble of small neural networks over word vectors, links and frequencies."""

import warnings
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from distmem.corpus.vocabulary import Vocabulary
from distmem.corpus.words import PARTS_OF_SPEECH
from distmem.runtime.progress import track_progress
from distmem.spaces.space import Space
from distmem.tasks.relations.model import RelationModel, ResolvedPairs

if TYPE_CHECKING:
    from sklearn.neural_network import MLPClassifier

LINK_GROUP = "links"

_NETWORK_COUNT = 3
_HIDDEN_UNITS = 256
_L2_PENALTY = 0.01
_BATCH_SIZE = 200  # scikit-learn's default
_MIN_EPOCHS = 10
_MIN_STEPS = 60

# These factors bring the groups of features to about the same scale.
_WORD_SCALE = 1.5
_PRODUCT_SCALE = 5
_COSINE_SCALE = 6
_LINK_SCALE = 0.5
_FREQUENCY_SCALE = 0.3
_POS_SCALE = 1.5

_FeatureBlock = tuple[str, np.ndarray]  # a group's name, and some of its columns


class Features(NamedTuple):
    """The input of the networks.

    Attributes:
        values: A float32 matrix of shape (pair_count, feature_count).
        groups: The name of each feature's group, such as "first word", of shape (feature_count,).
    """

    values: np.ndarray
    groups: np.ndarray


@dataclass(frozen=True, eq=False)
class FeatureExtractor:
    """The mapping from pairs to features.

    Attributes:
        vocabulary: The source of frequencies and parts of speech.
        model: The spaces and the tensor.
        links: The indices of the links that are features, in ascending order.
    """

    vocabulary: Vocabulary
    model: RelationModel
    links: np.ndarray

    def compute_features(self, pairs: ResolvedPairs) -> Features:
        """Compute the features of pairs.

        Args:
            pairs: The pairs.

        Returns:
            A row for each pair.

        Raises:
            QueryError: A space of the model is sparse.
        """
        blocks = []
        for space, rows in zip(self.model.spaces, pairs.rows, strict=True):
            blocks += _compute_vector_blocks(space, rows)
        if self.model.uses_links:
            blocks += self._compute_count_blocks(pairs.word_ids)
        values = np.hstack([columns for _, columns in blocks], dtype=np.float32)
        groups = np.repeat([group for group, _ in blocks], [columns.shape[1] for _, columns in blocks])
        return Features(values, groups)

    def _compute_count_blocks(self, word_ids: np.ndarray) -> list[_FeatureBlock]:
        """Return the features from link counts, frequencies and parts of speech, which are 0 for an unknown word."""
        is_known = word_ids >= 0
        counts = self.model.pair_space.tensor.unweighted.get_pair_weights(*(word_ids * is_known))
        counts = abs(csr_array(counts * (is_known[0] & is_known[1])[:, None]))
        log_frequencies = np.log(self.vocabulary.frequency[word_ids]) * is_known
        blocks = [
            (LINK_GROUP, _LINK_SCALE * np.log1p(counts[:, self.links].toarray())),
            ("frequencies", np.log1p(counts.sum(axis=1))[:, None]),
            ("frequencies", _FREQUENCY_SCALE * log_frequencies.T),
        ]
        for pos in PARTS_OF_SPEECH:
            has_pos = self.vocabulary.has_pos(pos)[word_ids] & is_known
            blocks.append(("parts of speech", _POS_SCALE * has_pos.T))
        return blocks


@dataclass(frozen=True, eq=False)
class NetworkEnsemble:
    """Trained networks whose predictions are averaged.

    Attributes:
        extractor: The mapping from pairs to features.
        networks: The networks, which differ in their random seeds.
        mean_features: The mean features of the training pairs, of shape (feature_count,).
    """

    extractor: FeatureExtractor
    networks: "list[MLPClassifier]"
    mean_features: np.ndarray

    def predict_probabilities(self, features: np.ndarray) -> np.ndarray:
        """Average the class probabilities of the networks.

        Args:
            features: A matrix of shape (pair_count, feature_count).

        Returns:
            A float64 matrix of shape (pair_count, class_count).
        """
        features = features.astype(np.float32)
        return np.mean([network.predict_proba(features) for network in self.networks], axis=0, dtype=float)


def train_ensemble(extractor: FeatureExtractor, pairs: ResolvedPairs, labels: np.ndarray) -> NetworkEnsemble:
    """Train the networks for a fixed number of epochs.

    Args:
        extractor: The mapping from pairs to features.
        pairs: The training pairs.
        labels: Their class indices, of shape (pair_count,).

    Returns:
        The trained ensemble.

    Raises:
        QueryError: A space of the model is sparse.
    """
    from sklearn.exceptions import ConvergenceWarning  # defers scikit-learn
    from sklearn.neural_network import MLPClassifier  # defers scikit-learn

    features = extractor.compute_features(pairs).values
    steps_per_epoch = ceil(len(labels) / _BATCH_SIZE)
    epoch_count = max(_MIN_EPOCHS, ceil(_MIN_STEPS / steps_per_epoch))
    networks = []
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is intended
        for seed in track_progress(range(_NETWORK_COUNT), "Training the classifier", _NETWORK_COUNT):
            network = MLPClassifier(_HIDDEN_UNITS, alpha=_L2_PENALTY, max_iter=epoch_count, random_state=seed)
            networks.append(network.fit(features, labels))
    return NetworkEnsemble(extractor, networks, features.mean(axis=0))


def _compute_vector_blocks(space: Space, rows: np.ndarray) -> list[_FeatureBlock]:
    """Return the unit vectors of the two words, their elementwise product and their cosine."""
    space.require_dense("A network", '`method="centroid"`')
    first, second = (space.matrix[side] * space.inverse_norms[side, None] for side in rows)
    return [
        ("first word", _WORD_SCALE * first),
        ("second word", _WORD_SCALE * second),
        ("their likeness", _PRODUCT_SCALE * first * second),
        ("their likeness", _COSINE_SCALE * np.vecdot(first, second)[:, None]),
    ]
