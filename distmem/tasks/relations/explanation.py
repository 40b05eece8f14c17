"""Split a classifier's confidence in a label into the contributions of links and other features."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from distmem.tasks.contributions import Contribution, SourceDescription, select_largest_contributions
from distmem.tasks.pairs import Pair, make_link_describer, normalize_sparse_rows
from distmem.tasks.relations.classifier import RelationClassifier
from distmem.tasks.relations.model import ResolvedPairs, resolve_pairs
from distmem.tasks.relations.network import LINK_GROUP, NetworkEnsemble
from distmem.tasks.resolution.resolver import WordResolver


def explain_pair(
    resolver: WordResolver, classifier: RelationClassifier, pair: Pair, source_count: int | None
) -> tuple[list[Contribution], float | None, str | None]:
    """Classify one pair, and split the confidence in its label.

    Args:
        resolver: The resolver of the query's words.
        classifier: The trained classifier.
        pair: The pair as the user wrote it.
        source_count: The number of links to list, or None for all.

    Returns:
        The contributions, the confidence that they sum to, and the label. A pair with an unknown word has none.
    """
    resolved = resolve_pairs(resolver, classifier.model, [pair])
    if not len(resolved.positions):
        return [], None, None
    (probabilities,) = classifier.compute_probabilities(resolved)
    class_index = int(probabilities.argmax())
    confidence = probabilities[class_index]
    describe_link = make_link_describer(classifier.model.pair_space, *resolved.word_ids)
    if classifier.ensemble is None:
        shares = _compute_link_shares(classifier, resolved, class_index)
        contributions = select_largest_contributions(LINK_GROUP, shares, source_count, describe_link)
    else:
        contributions = _attribute_features(classifier.ensemble, resolved, class_index, source_count, describe_link)
    if not contributions:
        contributions = [Contribution("class size", None, confidence)]
    return contributions, confidence, classifier.classes[class_index]


def _compute_link_shares(classifier: RelationClassifier, pair: ResolvedPairs, class_index: int) -> np.ndarray:
    """Return each link's part of the pair's cosine with one centroid, over the sum of its cosines with all."""
    vector = classifier.model.pair_space.compute_expanded_vectors(*pair.word_ids)
    products = csr_array(normalize_sparse_rows(classifier.centroids) * vector).toarray()
    return products[class_index] / (products.sum() or 1)


def _attribute_features(
    ensemble: NetworkEnsemble,
    pair: ResolvedPairs,
    class_index: int,
    source_count: int | None,
    describe_link: Callable[[int], SourceDescription],
) -> list[Contribution]:
    """Attribute a class's probability to the groups of features and the single links, from an average pair."""
    (features,), groups = ensemble.extractor.compute_features(pair)
    is_link = groups == LINK_GROUP
    group_names = [name for name in dict.fromkeys(groups.tolist()) if name != LINK_GROUP]
    link_columns = np.flatnonzero(is_link & (features > 0))
    links = ensemble.extractor.links[np.flatnonzero(features[is_link] > 0)]
    masks = [groups == name for name in group_names]
    masks += [np.arange(len(groups)) == column for column in link_columns]
    baseline = np.where(is_link, 0, ensemble.mean_features)

    def trace_probability(ordered_masks: list[np.ndarray]) -> np.ndarray:
        """Return the probability at the baseline, and after each mask's features have been set to the pair's."""
        is_set = np.cumsum([np.zeros(len(groups)), *ordered_masks], axis=0) > 0
        return ensemble.predict_probabilities(np.where(is_set, features, baseline))[:, class_index]

    # The change that a mask causes depends on the order, so one order and its reverse are averaged.
    forward = trace_probability(masks)
    backward = trace_probability(masks[::-1])
    changes = (np.diff(forward) + np.diff(backward)[::-1]) / 2
    group_changes, link_changes = np.split(changes, [len(group_names)])

    contributions = [Contribution("an average pair, with no link", None, backward[0].item())]
    for name, change in zip(group_names, group_changes.tolist(), strict=True):
        contributions.append(Contribution(name, None, change))
    contributions += select_largest_contributions(
        LINK_GROUP, link_changes, source_count, lambda index: describe_link(links[index])
    )
    return contributions
