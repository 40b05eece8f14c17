"""Compute metrics over weighted items, and their bootstrap intervals and tests (Efron and Tibshirani 1993).

Each metric takes `weights`, of shape (resample_count, item_count): how often each resample holds each item. It returns
a value for each resample. SciPy's bootstrap and scikit-learn's metrics would sort or encode each resample again.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from distmem.numeric.arrays import compute_reciprocal
from distmem.numeric.categorical import LabelEncoder

RESAMPLE_COUNT = 1000

_INTERVAL_PERCENTILES = (2.5, 97.5)
_MAX_BATCH_CELLS = 500_000
_MIN_RESIDUAL_VARIANCE = 1e-12
_SEED = 0

Statistic = Callable[[np.ndarray], np.ndarray]  # from `weights` to a value for each resample


def compute_spearman(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Compute Spearman's rank correlation.

    Args:
        first: Values of shape (item_count,).
        second: Values of shape (item_count,).
        weights: Item counts of shape (resample_count, item_count).

    Returns:
        The correlation in each resample, NaN where either variable is constant.
    """
    first_ranks = _compute_centred_ranks(first, weights)
    second_ranks = _compute_centred_ranks(second, weights)
    weighted_first_ranks = weights * first_ranks
    covariance = np.vecdot(weighted_first_ranks, second_ranks)
    first_variance = np.vecdot(weighted_first_ranks, first_ranks)
    second_variance = np.vecdot(weights * second_ranks, second_ranks)
    with np.errstate(invalid="ignore"):
        return covariance / np.sqrt(first_variance * second_variance)


def compute_partial_spearman(
    first: np.ndarray, second: np.ndarray, control: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Compute the correlation that remains when each variable's ranks are regressed on those of a third.

    Args:
        first: Values of shape (item_count,).
        second: Values of shape (item_count,).
        control: The values to partial out, of shape (item_count,).
        weights: Item counts of shape (resample_count, item_count).

    Returns:
        The partial correlation in each resample, NaN where `control` explains either variable entirely.
    """
    first_control = np.nan_to_num(compute_spearman(first, control, weights))
    second_control = np.nan_to_num(compute_spearman(second, control, weights))
    residual_variance = (1 - first_control**2) * (1 - second_control**2)
    residual_variance[residual_variance <= _MIN_RESIDUAL_VARIANCE] = np.nan
    return (compute_spearman(first, second, weights) - first_control * second_control) / np.sqrt(residual_variance)


def compute_auc(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Compute the area under the ROC curve, from the rank sum of the positive items (Hanley and McNeil 1982).

    Args:
        scores: Values of shape (item_count,).
        labels: 1 for a positive item and 0 for a negative one, of shape (item_count,).
        weights: Item counts of shape (resample_count, item_count).

    Returns:
        In each resample, the probability that a positive item scores above a negative one, with half the credit for a
        tie. NaN where a class is absent.
    """
    positive_weights = weights * labels
    positive_counts = positive_weights.sum(axis=1)
    negative_counts = weights.sum(axis=1) - positive_counts
    rank_sums = np.vecdot(positive_weights, _compute_centred_ranks(scores, weights))
    with np.errstate(invalid="ignore"):
        return 0.5 + rank_sums / (positive_counts * negative_counts)


def compute_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Compute the mean.

    Args:
        values: Values of shape (item_count,).
        weights: Item counts of shape (resample_count, item_count).

    Returns:
        The mean in each resample.
    """
    return weights @ values / weights.sum(axis=1)


def compute_purity(clusters: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Compute the share of items that belong to their cluster's majority class (Zhao and Karypis 2003).

    A cluster keeps the majority class of the whole sample in every resample. Choosing it again would reward each
    resample's chance repeats, and bias the interval upwards.

    Args:
        clusters: Each item's cluster, of shape (item_count,).
        classes: Each item's gold class, of shape (item_count,).
        weights: Item counts of shape (resample_count, item_count).

    Returns:
        The purity in each resample.
    """
    _, cluster_codes = np.unique(clusters, return_inverse=True)
    _, class_codes = np.unique(classes, return_inverse=True)
    (contingency,) = _compute_contingencies(cluster_codes, class_codes, np.ones((1, len(class_codes))))
    majority_classes = contingency.argmax(axis=1)
    return compute_mean(class_codes == majority_classes[cluster_codes], weights)


def compute_weighted_f1(predictions: np.ndarray, gold: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Compute the mean of the classes' F1 scores, weighted by their support.

    Args:
        predictions: Each item's predicted label, of shape (item_count,).
        gold: Each item's gold label, of shape (item_count,).
        weights: Item counts of shape (resample_count, item_count).

    Returns:
        The score in each resample.
    """
    encoder = LabelEncoder[str]()
    confusions = _compute_contingencies(encoder.encode_all(predictions), encoder.encode_all(gold), weights)
    true_positives = confusions.diagonal(axis1=1, axis2=2)
    supports = confusions.sum(axis=1)
    predicted_counts = confusions.sum(axis=2)
    weighted_scores = supports * 2 * true_positives * compute_reciprocal(supports + predicted_counts)
    return weighted_scores.sum(axis=1) / weights.sum(axis=1)


def bootstrap_statistics(statistics: Sequence[Statistic], item_count: int) -> np.ndarray:
    """Evaluate statistics on the same seeded resamples, so that their values are paired.

    Args:
        statistics: At least one function of `weights`.
        item_count: The number of items, at least 1.

    Returns:
        Values of shape (len(statistics), RESAMPLE_COUNT).
    """
    batches = [np.array([statistic(weights) for statistic in statistics]) for weights in _iter_weights(item_count)]
    return np.hstack(batches)


def compute_interval(values: np.ndarray) -> tuple[float, float]:
    """Compute the 95% percentile interval.

    Args:
        values: A statistic's value in each resample. NaN is ignored.

    Returns:
        The lower and upper bounds, or NaN if no value is defined.
    """
    defined_values = values[~np.isnan(values)]
    if not len(defined_values):
        return np.nan, np.nan
    low, high = np.percentile(defined_values, _INTERVAL_PERCENTILES).tolist()
    return low, high


def compute_paired_p(first: np.ndarray, second: np.ndarray) -> float:
    """Compute the two-sided p-value of the paired bootstrap test.

    Args:
        first: One statistic's value in each resample.
        second: Another's in the same resamples.

    Returns:
        Twice the smoothed share of differences on the rarer side of 0, or NaN if no difference is defined.
    """
    differences = first - second
    differences = differences[~np.isnan(differences)]
    if not len(differences):
        return np.nan
    tail_count = min((differences <= 0).sum(), (differences >= 0).sum())
    return min(1, 2 * (int(tail_count) + 1) / (len(differences) + 1))


def _iter_weights(item_count: int) -> Iterator[np.ndarray]:
    """Yield the weights of `RESAMPLE_COUNT` resamples, in batches of bounded size."""
    generator = np.random.default_rng(_SEED)
    batch_size = max(1, _MAX_BATCH_CELLS // item_count)
    for start in range(0, RESAMPLE_COUNT, batch_size):
        row_count = min(batch_size, RESAMPLE_COUNT - start)
        draws = generator.integers(item_count, size=(row_count, item_count))
        cell_indices = draws + item_count * np.arange(row_count)[:, None]
        counts = np.bincount(cell_indices.ravel(), minlength=row_count * item_count)
        yield counts.reshape(row_count, item_count).astype(float)


def _compute_centred_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each item's rank in each resample minus the mean rank. Ties share their mean rank."""
    _, levels, level_sizes = np.unique(values, return_inverse=True, return_counts=True)
    sorted_weights = weights[:, np.argsort(levels, kind="stable")]
    cumulative_weights = np.cumsum(sorted_weights, axis=1)[:, np.cumsum(level_sizes) - 1]
    level_ranks = cumulative_weights - np.diff(cumulative_weights, prepend=0) / 2 - cumulative_weights[:, -1:] / 2
    return level_ranks[:, levels]


def _compute_contingencies(row_codes: np.ndarray, column_codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return a square contingency table for each resample."""
    size = max(row_codes.max(), column_codes.max()) + 1
    cell_indices = row_codes * size + column_codes
    tables = [np.bincount(cell_indices, resample_weights, size**2) for resample_weights in weights]
    return np.array(tables).reshape(-1, size, size)
